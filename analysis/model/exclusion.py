"""Choosing rows to leave out. Rows are the table's row numbers."""

from dataclasses import replace

import numpy as np

from analysis.arrays import Ints, Mask
from analysis.data.table import Table
from analysis.errors import InputError
from analysis.model.evaluation import evaluate_numbers
from analysis.model.expression import parse
from analysis.model.spec import ModelSpec
from analysis.work import Work


def marked(rows: Ints | tuple[int, ...], row_count: int) -> Mask:
    """True at the index of each of these rows that the table has."""
    numbers = np.asarray(rows, dtype=np.int64)
    mask = np.zeros(row_count, dtype=bool)
    mask[numbers[numbers <= row_count] - 1] = True
    return mask


def with_excluded(spec: ModelSpec, rows: Ints, excluded: bool, table: Table) -> ModelSpec:
    mask = marked(spec.excluded_rows, table.row_count)
    mask[marked(rows, table.row_count)] = excluded
    return replace(spec, excluded_rows=tuple((np.flatnonzero(mask) + 1).tolist()))


def rows_where(condition: str, table: Table, work: Work) -> Ints:
    """A row in which the condition meets a missing value does not match."""
    values = evaluate_numbers(parse(condition, table), table, "A condition")
    if np.any((values != 0) & (values != 1) & ~np.isnan(values)):
        raise InputError(f"“{condition}” is a number, not a condition. Compare it with <, >, == or !=.")
    return np.flatnonzero(values == 1) + 1
