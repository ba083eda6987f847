"""The table inside a project file. Its numbers are kept bit for bit, and checked when they come back."""

from typing import IO, Annotated

import msgspec
import numpy as np

from analysis import limits
from analysis.data.table import Column, ColumnKind, Table, Written
from analysis.work import Work

_NUMBER = np.dtype("<f8")
_FARTHEST_DAY = 1e8


class StoredColumn(msgspec.Struct):
    name: str
    kind: ColumnKind
    levels: tuple[str, ...]
    identifier: bool
    written: Written = ""
    spellings: tuple[tuple[str, str], ...] = ()


class StoredTable(msgspec.Struct):
    rows: Annotated[int, msgspec.Meta(ge=1)]
    columns: Annotated[list[StoredColumn], msgspec.Meta(min_length=1)]
    notes: tuple[str, ...]


def describe_table(table: Table) -> StoredTable:
    columns = [
        StoredColumn(c.name, c.kind, c.levels, c.identifier, c.written, c.spellings) for c in table.columns
    ]
    return StoredTable(table.row_count, columns, table.notes)


def write_values(table: Table, file: IO[bytes]) -> None:
    for column in table.columns:
        file.write(np.ascontiguousarray(column.values, _NUMBER).data.cast("B"))


def load_table(stored: StoredTable, file: IO[bytes], size: int, work: Work) -> Table:
    """Raises ValueError where the description and the `size` bytes of numbers do not agree."""
    cells = stored.rows * len(stored.columns)
    for limit, amount, what in (
        (limits.ROWS, stored.rows, "rows"),
        (limits.COLUMNS, len(stored.columns), "columns"),
        (limits.CELLS, cells, "cells"),
    ):
        limits.refuse_above(limit, amount, f"{what} in its table", "Use a smaller table.")
    if size != cells * _NUMBER.itemsize:
        raise ValueError(f"the table should have {cells:,} numbers, but has {size // _NUMBER.itemsize:,}")
    if len({column.name for column in stored.columns}) < len(stored.columns):
        raise ValueError("two columns have the same name")
    columns = []
    for done, each in enumerate(stored.columns):
        work.report(done, len(stored.columns))
        content = file.read(stored.rows * _NUMBER.itemsize)
        values = np.frombuffer(content, _NUMBER, stored.rows).astype(np.float64)
        columns.append(_checked(Column(values=values, **msgspec.structs.asdict(each))))
    return Table(tuple(columns), stored.notes)


def _checked(column: Column) -> Column:
    if column.kind == "date" and (np.abs(column.values) > _FARTHEST_DAY).any():
        raise ValueError(f"“{column.name}” holds an impossible date")
    if column.has_levels:
        codes = column.values[~np.isnan(column.values)]
        named = (codes >= 0) & (codes < len(column.levels)) & (codes == np.floor(codes))
        if not named.all() or len(set(column.levels)) < len(column.levels):
            raise ValueError(f"the values of “{column.name}” do not match its levels")
    return column
