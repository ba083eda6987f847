"""A table's columns and values, for showing how a file was read."""

from analysis.data.table import Column, Table
from analysis.sheet import Field, Sheet
from analysis.wording import count, listing

_FIRST_VALUES = 3


def columns_sheet(table: Table) -> Sheet:
    fields = [
        Field("column", table.names),
        Field("kind", list(map(_kind, table.columns))),
        Field("missing", [column.missing for column in table.columns]),
        Field("values", list(map(_glimpse, table.columns))),
    ]
    return Sheet("Columns", fields)


def values_sheet(table: Table, most: int, with_kinds: bool = False) -> Sheet:
    indices = range(min(table.row_count, most))
    fields = [Field("row", [str(index + 1) for index in indices])]
    for column in table.columns:
        heading = f"{column.name}\n{_kind(column)}" if with_kinds else column.name
        fields.append(Field(heading, list(map(column.cell_text, indices))))
    return Sheet("Values", fields)


def _kind(column: Column) -> str:
    return "identifier" if column.identifier and column.kind != "text" else column.kind


def _glimpse(column: Column) -> str:
    if column.kind == "category":
        return f"{count(len(column.levels), 'level')}: {listing(column.levels, 5)}"
    first = [column.cell_text(index) or "–" for index in range(min(len(column.values), _FIRST_VALUES))]
    return ", ".join(first + ["…"] * (len(column.values) > _FIRST_VALUES))
