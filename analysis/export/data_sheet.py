"""The user's table with results beside it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.data.clock import SECONDS_IN
from analysis.data.table import SECONDS_PER_DAY, Column, Table
from analysis.export.file_columns import file_columns
from analysis.export.tables import Time
from analysis.project.project import Project
from analysis.sheet import Field, Sheet


def data_sheet(project: Project, table: Table, rows: ArrayLike, results: Sequence[Field]) -> Sheet:
    """Every row of the table; `results` belong to the row numbers `rows`, and are empty elsewhere.

    The table's columns come first, where the exported spreadsheet formula looks for them.
    """
    fields = [Field(name, _cells(column)) for name, column in file_columns(project, table).items()]
    added = [Field("Row", np.arange(1, table.row_count + 1))]
    for result in results:
        values = np.full(table.row_count, np.nan)
        values[np.subtract(rows, 1)] = result.values
        added.append(Field(result.heading, values))
    taken = {name.casefold() for name in table.names}
    for field in added:
        heading = field.heading
        while heading.casefold() in taken:
            heading += " (ForwardFit)"
        fields.append(Field(heading, field.values))
    return Sheet("Data with results", fields)


def _cells(column: Column) -> NDArray[Any]:
    values = column.values
    if column.has_levels:
        return np.array([*column.levels, ""], dtype=object)[np.nan_to_num(values, nan=-1).astype(np.int64)]
    if unit := SECONDS_IN.get(column.written):
        times = (Time.of(unit * x, column.written == "minutes") if x == x else "" for x in values.tolist())
        return np.fromiter(times, dtype=object)
    if column.kind == "number":
        return values
    moments = np.rint(values * SECONDS_PER_DAY * 1000).astype("datetime64[ms]")
    return moments if (values % 1 > 0).any() else moments.astype("datetime64[D]")
