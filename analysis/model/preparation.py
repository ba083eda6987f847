"""Edits that prepare a table. The user's file is never changed.

Every edit but `Rename` calls a column by the name that it has in the prepared table.
"""

import itertools
from collections import Counter, defaultdict
from dataclasses import replace

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from analysis import limits
from analysis.arrays import Floats
from analysis.data.table import Column, Table
from analysis.errors import InputError
from analysis.late import late
from analysis.model.evaluation import evaluate_numbers
from analysis.model.expression import parse
from analysis.wording import rows_phrase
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
    """Columns that no edit changes are shared with `table`."""
    if not edits:
        return table
    added = [edit for edit in edits if isinstance(edit, ComputedColumn | TimeTrend)]
    _refuse_wider(table, len(added))
    columns = _renamed(table, [edit for edit in edits if isinstance(edit, Rename)])
    _check_names([column.name for column in columns] + [edit.column for edit in added], edits)
    by_column: dict[str, list[Edit]] = defaultdict(list)
    for edit in edits:
        by_column[edit.column].append(edit)
    notes = list(table.notes)

    def edited(column: Column) -> Column:
        work.check()
        for kind, run in itertools.groupby(by_column[column.name], type):
            if kind is CorrectCell:  # together, so that the column is copied once
                column = _corrected(column, [edit for edit in run if isinstance(edit, CorrectCell)])
            else:
                for edit in run:
                    column = _converted(column, edit, notes)
        return column

    columns = [edited(column) for column in columns]
    for addition in added:
        columns.append(edited(_computed(addition, Table(tuple(columns)))))
    return replace(table, columns=tuple(columns), notes=tuple(notes))


def trend_origin(row_count: int) -> int:
    """The row in which a time trend is zero."""
    return row_count // 2 + 1


def _refuse_wider(table: Table, added: int) -> None:
    width, remedy = len(table.columns) + added, "Type the expression as a term instead of adding a column."
    limits.refuse_above(limits.COLUMNS, width, "columns in the table", remedy)
    limits.refuse_above(limits.CELLS, width * table.row_count, "cells in the table", remedy)


def _renamed(table: Table, renames: list[Rename]) -> list[Column]:
    names = {table.column(edit.name_in_file).name: edit.column for edit in renames}
    return [replace(each, name=names[each.name]) if each.name in names else each for each in table.columns]


def _check_names(names: list[str], edits: tuple[Edit, ...]) -> None:
    """Edits may outlive their table, which can be read again in another way."""
    counts = Counter(names)
    for edit in edits:
        if counts[edit.column] > 1:
            raise InputError(f"Two columns would be called “{edit.column}”.")
        if not counts[edit.column]:
            raise InputError(f"The column “{edit.column}” was changed, but is not in the table.")


def _computed(edit: ComputedColumn | TimeTrend, table: Table) -> Column:
    if isinstance(edit, TimeTrend):
        return Column(
            edit.column, "number", np.arange(1.0, table.row_count + 1) - trend_origin(table.row_count)
        )
    purpose = f"The computed column “{edit.column}”"
    values = evaluate_numbers(parse(edit.expression, table), table, purpose)
    return Column(edit.column, "number", np.ascontiguousarray(values), expression=edit.expression)


def _corrected(column: Column, corrections: list[CorrectCell]) -> Column:
    values = column.values.copy()
    codes = {level: code for code, level in enumerate(column.levels)}
    for edit in corrections:
        value = edit.value
        if not 1 <= edit.row <= len(values):
            raise InputError(f"Row {edit.row} was corrected, but the last row is {len(values)}.")
        if value is not None and isinstance(value, str) != column.has_levels:
            raise InputError(f"“{value}” does not suit row {edit.row} of the {column.kind} “{column.name}”.")
        code = codes.setdefault(value, len(codes)) if isinstance(value, str) else value
        values[edit.row - 1] = np.nan if code is None else code
    return replace(column, values=values, levels=tuple(codes))


def _converted(column: Column, edit: Edit, notes: list[str]) -> Column:
    match edit:
        case TreatAsCategory():
            return _as_category(column)
        case TreatAsNumber() if column.has_levels:
            return _as_number(column, notes)
        case ReferenceLevel():
            return _with_reference(column, edit.level)
    return column


def _as_category(column: Column) -> Column:
    present = np.flatnonzero(np.isfinite(column.values))
    _, firsts, codes = np.unique(column.values[present], return_index=True, return_inverse=True)
    what = f"different values in “{column.name}”"
    limits.refuse_above(limits.LEVELS, len(firsts), what, "It cannot be a category.")
    # Numbers that differ only by rounding, as 0.1 + 0.2 and 0.3 do, are written alike and are one level.
    levels: dict[str, int] = {}
    merged = [levels.setdefault(column.cell_text(index), len(levels)) for index in present[firsts]]
    values = np.full(len(column.values), np.nan)
    values[present] = np.array(merged)[codes]
    return Column(column.name, "category", values, tuple(levels))


def _as_number(column: Column, notes: list[str]) -> Column:
    values = per_row(column, late.data.cell.read_numbers(column.levels))
    if np.isnan(values).all():
        raise InputError(f"“{column.name}” cannot be a number: none of its values is one.")
    if len(lost := np.flatnonzero(np.isnan(values) & ~np.isnan(column.values))):
        notes.append(f"“{column.name}” is not a number in {rows_phrase(lost + 1)}, and is missing there.")
    return Column(column.name, "number", values)


def _with_reference(column: Column, level: str) -> Column:
    if level not in column.levels:
        raise InputError(f"“{column.name}” has no level “{level}” to be its reference.")
    order = sorted(range(len(column.levels)), key=lambda code: column.levels[code] != level)
    levels = tuple(column.levels[code] for code in order)
    return replace(column, values=per_row(column, np.argsort(order)), levels=levels)


def per_row(column: Column, per_level: ArrayLike) -> Floats:
    """Each row's entry in a list that has one number for each level; NaN where the row has no level."""
    lookup = np.append(np.asarray(per_level, dtype=np.float64), np.nan)
    return lookup[np.nan_to_num(column.values, nan=-1).astype(np.int64)]
