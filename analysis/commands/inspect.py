"""`forwardfit inspect`: how a file is read."""

import argparse
from typing import Any

from analysis.commands.command import Command, Output, Request
from analysis.commands.printing import text_table
from analysis.data.table import Column, Table
from analysis.sheet import Field, Sheet
from analysis.wording import count, listing

_FIRST_VALUES = 3


def _run(request: Request) -> Output:
    table, with_values = request.table, request.arguments.values
    return Output(
        lambda: {"rows": table.row_count, "columns": [_fields(c, with_values) for c in table.columns]},
        lambda: _text(table, with_values),
    )


def _fields(column: Column, with_values: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "name": column.name,
        "kind": column.kind,
        "missing": column.missing,
        "identifier": column.identifier,
    }
    if column.kind == "category":
        fields["levels"] = column.levels
    if with_values:
        cells = map(column.cell, range(len(column.values)))
        fields["values"] = column.values if column.kind == "number" else list(cells)
    return fields


def _text(table: Table, with_values: bool) -> str:
    columns = table.columns
    summary = [
        Field("column", table.names),
        Field("kind", [column.kind + ", identifier" * column.identifier for column in columns]),
        Field("missing", [column.missing for column in columns]),
        Field("values", list(map(_glimpse, columns))),
    ]
    blocks = [f"{count(table.row_count, 'row')}, {count(len(columns), 'column')}"]
    blocks.append(text_table(Sheet("Columns", summary)))
    if with_values:
        rows = range(table.row_count)
        cells = [Field(column.name, list(map(column.cell_text, rows))) for column in columns]
        blocks.append(text_table(Sheet("Values", [Field("row", range(1, len(rows) + 1)), *cells])))
    return "\n\n".join(blocks)


def _glimpse(column: Column) -> str:
    if column.kind == "category":
        return f"{count(len(column.levels), 'level')}: {listing(column.levels, 5)}"
    first = [column.cell_text(index) or "–" for index in range(min(len(column.values), _FIRST_VALUES))]
    return ", ".join(first + ["…"] * (len(column.values) > _FIRST_VALUES))


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--values", action="store_true", help="Also print every value.")


COMMAND = Command(_run, sections=(), add_arguments=_add_arguments)
