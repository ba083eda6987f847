"""From collected cells to a table."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from analysis.data.columns import ColumnReader
from analysis.data.footer import ends_with_sums, is_total
from analysis.data.grid import Grid, refuse_size
from analysis.data.names import distinct_names
from analysis.data.notes import Notes, quoted
from analysis.data.options import ReadOptions
from analysis.data.raw import RawColumn
from analysis.data.survey import Survey
from analysis.data.table import Column, Table
from analysis.errors import InputError
from analysis.wording import count, rows_phrase
from analysis.work import Work

COLLECTED = 0.7  # the share of the work that is done when all cells have been collected
_SEARCHED_LEVELS = 20_000


def assemble(
    grid: Grid, options: ReadOptions, work: Work, verify: Callable[[Survey], None] = lambda _: None
) -> Table:
    """`verify` sees each column's survey before anything is decided from it, and may raise."""
    table = _table(grid, grid.columns, options, work, verify)
    if options.keep_rows or len(grid.columns[0].pieces[-1]) > 1 or not ends_with_sums(table.columns):
        return table
    grid.notes.add("Skipped the last row, which holds the sums of the others (see --keep-rows).")
    return _table(grid, [replace(raw, pieces=raw.pieces[:-1]) for raw in grid.columns], options, work, verify)


def _table(
    grid: Grid, raws: Sequence[RawColumn], options: ReadOptions, work: Work, verify: Callable[[Survey], None]
) -> Table:
    notes, surveys = copy.deepcopy(grid.notes), []
    for raw in raws:
        surveys.append(Survey(replace(raw)))
        verify(surveys[-1])
        work.report(COLLECTED + (1 - COLLECTED) * len(surveys) / len(raws) / 2, 1)
    surveys = _without_margins(surveys, grid.row_count, notes)
    refuse_size(grid.row_count, len(surveys))
    headings = [survey.raw.name if grid.layout.header else f"x{j}" for j, survey in enumerate(surveys, 1)]
    for survey, name in zip(surveys, distinct_names(headings, notes), strict=True):
        survey.raw.name = name
    columns = []
    for column in ColumnReader(surveys, grid.separator, options, notes).columns(headings):
        columns.append(column)
        _point_out_totals(column, notes)
        work.report(COLLECTED + (1 - COLLECTED) * (1 + len(columns) / len(surveys)) / 2, 1)
    return Table(tuple(columns), notes.written())


def _without_margins(surveys: list[Survey], rows: int, notes: Notes) -> list[Survey]:
    """Without the unnamed columns that are empty, or hold only a few remarks beside the table."""
    kept, empty = [], []
    for position, survey in enumerate(surveys):
        filled = survey.stored + sum(amount for shape, amount in survey.shapes.items() if shape.strip())
        if survey.raw.name or (filled and (position == 0 or survey.holds_values or 4 * filled > rows)):
            kept.append(survey)
        elif filled:
            remark = survey.raw.text(int(np.argmax(survey.raw.having(str.strip))))
            notes.add(f"Skipped remarks beside the table, such as {quoted(remark)}.")
        elif kept:
            empty.append(len(kept))
    if not kept:
        raise InputError("It is empty: there is no table in it.")
    if between := sum(place < len(kept) for place in empty):
        notes.add(f"Skipped {count(between, 'empty column')}.")
    return kept


def _point_out_totals(column: Column, notes: Notes) -> None:
    if codes := [code for code, level in enumerate(column.levels[:_SEARCHED_LEVELS]) if is_total(level)]:
        rows = rows_phrase(np.flatnonzero(np.isin(column.values, codes)) + 1)
        label = quoted(column.levels[codes[0]])
        notes.add(f"{quoted(column.name)} says {label} in {rows}. Exclude such rows if they sum up others.")
