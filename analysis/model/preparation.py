"""Edits that prepare a table. The user's file is never changed.

Every edit but `Rename` calls a column by the name that it has in the prepared table.
"""

from collections import defaultdict
from dataclasses import replace

import msgspec
import numpy as np

from analysis import limits
from analysis.data.table import Column, Table
from analysis.errors import InputError
from analysis.model.evaluation import evaluate_numbers
from analysis.model.expression import parse
from analysis.work import Work


class _Edit(msgspec.Struct, frozen=True, tag=True):
    column: str


class Rename(_Edit, frozen=True):
    name_in_file: str


class ComputedColumn(_Edit, frozen=True):
    expression: str  # in the columns to its left, as corrected


class TimeTrend(_Edit, frozen=True):
    """Counts the rows, with zero in the middle. No expression can: a column may be called `row`."""


class CorrectCell(_Edit, frozen=True):
    row: int
    value: float | str | None  # a number, days since 1970, a level, or missing


class TreatAsCategory(_Edit, frozen=True):
    pass


class TreatAsNumber(_Edit, frozen=True):
    pass


class ReferenceLevel(_Edit, frozen=True):
    level: str


Edit = Rename | ComputedColumn | TimeTrend | CorrectCell | TreatAsCategory | TreatAsNumber | ReferenceLevel


def prepare(table: Table, edits: tuple[Edit, ...], work: Work) -> Table:
    return table
