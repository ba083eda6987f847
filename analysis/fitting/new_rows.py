"""The model's columns at values that are not in the table: typed, read from a file, or along a curve."""

import contextlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.arrays import Floats
from analysis.data.cell import read_cell
from analysis.data.options import ReadOptions
from analysis.data.reading import read_table
from analysis.data.table import Column, Table
from analysis.errors import InputError
from analysis.model.design import Design, Model
from analysis.model.evaluation import ALL_ROWS, level_positions
from analysis.model.expression import parse, walk, with_row_as_column
from analysis.model.preparation import ComputedColumn, Edit, Rename, prepare
from analysis.wording import listing
from analysis.work import Work

_RANGE_DIGITS = 4


def variables_of(design: Design, *models: Model) -> list[Column]:
    """What the models' terms and spread are computed from, on the design's rows; perhaps the row number."""
    names = [name for model in models for index in model for name in design.terms[index].variables]
    if design.errors and design.errors.column:
        names.append(design.errors.column)
    return [variable(design, name) for name in dict.fromkeys(names)]


def variable(design: Design, name: str) -> Column:
    if name == "row" and not design.table.find(name):
        return Column(name, "number", design.rows.astype(float))
    column = design.table.column(name)
    is_whole = design.n == design.table.row_count and not len(design.rows_dropped)
    return column if is_whole else replace(column, values=column.values[design.rows - 1])


def typical_row(column: Column) -> int:
    """The index of a row with the commonest level, or with the median."""
    if column.has_levels:
        return int(np.argmax(column.values == np.bincount(column.values.astype(np.int64)).argmax()))
    middle = (len(column.values) - 1) // 2
    return int(np.argpartition(column.values, middle)[middle])


def typical_text(column: Column) -> str:
    """The typical value, without the digits that mean nothing beside the column's range."""
    row, values = typical_row(column), column.values
    if column.kind == "number" and (spread := np.ptp(values)):
        rounded = round(float(values[row]), _RANGE_DIGITS - math.floor(math.log10(spread)))
        if values.min() <= rounded <= values.max():
            return f"{rounded:.15g}"
    return column.cell_text(row)


def table_of(columns: Sequence[Column], rows: int) -> Table:
    """A model may have no variable, but a table needs a column."""
    return Table(tuple(columns) or (Column("", "number", np.zeros(rows)),))


def matrix_at(design: Design, model: Model, rows: Table) -> Floats:
    """`rows` holds the model's variables, with the levels that they have in the design's table."""
    terms = tuple(replace(term, node=with_row_as_column(term.node, "row")) for term in design.terms)
    return replace(design, terms=terms).matrix_for(model, rows)


def typed_row(variables: Sequence[Column], texts: Mapping[str, str]) -> Table:
    columns = []
    for each in variables:
        try:
            cell = read_cell(texts[each.name], each.kind, each.levels)
        except InputError as error:
            raise InputError(f"{each.name}: {error}") from None
        if cell is None:
            raise InputError(f"Type a value for “{each.name}”.")
        value, levels = (0.0, (cell,)) if isinstance(cell, str) else (cell, ())
        columns.append(Column(each.name, each.kind, np.array([value]), levels))
    return table_of(columns, 1)


def read_new_rows(path: Path, reading: ReadOptions, edits: Sequence[Edit], work: Work) -> Table:
    """Read with the data's conventions but not its layout, and with the project's new names and columns."""
    table = read_table(path, replace(reading, sheet=None, header=None, separator=None, encoding=None), work)
    for edit in sorted(edits, key=lambda each: not isinstance(each, Rename)):
        if isinstance(edit, Rename | ComputedColumn) and not table.find(edit.column):
            with contextlib.suppress(InputError):  # if the model needs the column, its absence is reported
                if isinstance(edit, Rename) or not _counts_rows(edit.expression, table):
                    table = prepare(table, (edit,), work)
    return table


def matched(variables: Sequence[Column], table: Table) -> list[Column]:
    """The table's values of these variables, coded as they are. An unknown level is missing."""
    if absent := [f"“{each.name}”" for each in variables if not table.find(each.name)]:
        raise InputError(
            f"The rows to predict lack {listing(absent)}. Their columns are {listing(table.names, 12)}."
        )
    return [replace(each, values=_coded_as(each, table.column(each.name))) for each in variables]


def _counts_rows(expression: str, table: Table) -> bool:
    return any(node.kind == "row" for node in walk(parse(expression, table)))


def _coded_as(known: Column, new: Column) -> Floats:
    if known.has_levels:
        return level_positions(new, known.levels if new.has_levels else _as_numbers(known.levels), ALL_ROWS)
    if new.kind != known.kind and new.missing < len(new.values):
        raise InputError(f"“{known.name}” holds {known.kind}s in the data, but not in the rows to predict.")
    return new.values


def _as_numbers(levels: tuple[str, ...]) -> tuple[str, ...]:
    """With no word beside it in the new rows, the level 01 is read as 1."""
    bare = [level.lstrip("0") or "0" if level.isdecimal() else level for level in levels]
    return tuple(bare) if len(set(bare)) == len(levels) else levels
