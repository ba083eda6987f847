"""Reading and checking the covariance matrix of the errors."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from analysis.arrays import Floats
from analysis.data.options import ReadOptions
from analysis.data.reading import read_table
from analysis.errors import InputError
from analysis.model.design import Design
from analysis.wording import count
from analysis.work import Work

_STORED = "<f8"
_ASYMMETRY = 1e-6  # in the correlations; a matrix written with few digits may round its halves apart


@dataclass(frozen=True)
class Covariance:
    """The matrix itself and not its path, so that a project stands alone."""

    name: str  # of the file that it came from, without the folder
    numbers: bytes = field(repr=False)  # little-endian floats, row by row


def read_covariance(path: Path, work: Work) -> Covariance:
    """Headings and a first column of row labels are both optional."""
    table = read_table(path, ReadOptions(keep_rows=True), work)
    if table.row_count == len(table.columns) + 1 or np.isnan(table.columns[0].values[0]):
        # Headings that are numbers look like data. Only the shape tells them apart.
        table = read_table(path, ReadOptions(header=1, keep_rows=True), work)
    columns = table.columns[1:] if len(table.columns) == table.row_count + 1 else table.columns
    if len(columns) != table.row_count:
        shape = f"{count(table.row_count, 'row')} and {count(len(table.columns), 'column')}"
        raise InputError(f"A covariance matrix is square, but “{path.name}” has {shape}.")
    for position, column in enumerate(columns, 1):
        if column.kind != "number" or column.missing:
            raise InputError(f"Column {position} of the covariance matrix “{path.name}” is not all numbers.")
    matrix = np.column_stack([column.values for column in columns])
    return Covariance(path.name, matrix.astype(_STORED).tobytes())


def matrix_on_rows(covariance: Covariance, design: Design) -> Floats:
    """The rows and columns that belong to the design's rows, made exactly symmetric."""
    size = math.isqrt(len(covariance.numbers) // 8)
    name = f"The covariance matrix “{covariance.name}”"
    if size != design.table.row_count:
        raise InputError(
            f"{name} is {size:,} by {size:,}, but the table has {count(design.table.row_count, 'row')}. "
            "It needs a row and a column for each of them."
        )
    whole = np.frombuffer(covariance.numbers, _STORED, size * size).reshape(size, size)
    matrix = whole[np.ix_(design.rows - 1, design.rows - 1)]
    variances = np.diagonal(matrix)
    if len(bad := np.flatnonzero(~(np.isfinite(matrix).all(axis=1) & (variances > 0)))):
        rows = design.rows[bad]
        raise InputError(f"{name} needs finite numbers and a positive variance in row {rows[0]}.", rows=rows)
    deviations = np.sqrt(variances)
    if len(unequal := np.argwhere(np.abs(matrix - matrix.T) > _ASYMMETRY * np.outer(deviations, deviations))):
        i, j = design.rows[unequal[0]]
        raise InputError(f"{name} is not symmetric: row {i}, column {j} differs from row {j}, column {i}.")
    return np.asarray((matrix + matrix.T) / 2)
