"""Computing an expression's values. An undefined or infinite value is NaN, and stays NaN."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from analysis import limits
from analysis.arrays import Floats, Ints
from analysis.data.table import SECONDS_PER_DAY, Column, Table
from analysis.errors import InputError
from analysis.model.expression import Node, fold
from analysis.model.functions import CATEGORY, CONSTANTS, FUNCTIONS, OPERATORS
from analysis.wording import listing

Rows = Ints | slice  # indices into the table
ALL_ROWS = slice(None)
_Value = Floats | Column | str


@dataclass(frozen=True)
class Coding:
    """How a category becomes indicator columns."""

    levels: tuple[str, ...]  # any other level is undefined
    has_reference: bool = True  # the first level then gets no column

    @property
    def indicated(self) -> tuple[str, ...]:
        return self.levels[self.has_reference :]


def categories_in(node: Node, table: Table) -> tuple[str, ...]:
    """The categories that spread a term over several columns: those not merely compared with a level."""

    def combine(each: Node, found: list[tuple[str, ...]]) -> tuple[str, ...]:
        if each.kind == "column":
            return (each.text,) if table.column(each.text).has_levels else ()
        if each.kind == "call" and each.text == CATEGORY:
            return (each.arguments[0].text,)
        names = tuple(dict.fromkeys(itertools.chain(*found)))
        if any(argument.kind == "string" for argument in each.arguments):
            return ()
        is_factor = each.kind == "operator" and (each.text == "*" or (each.text == "/" and not found[1]))
        if names and not is_factor:
            raise InputError(
                f"“{names[0]}” holds words, not numbers. It can stand alone, be multiplied by another term, "
                f'or be compared with one of its values, as in {names[0]} == "value".'
            )
        return names

    return fold(node, combine)


def evaluate(node: Node, table: Table, rows: Rows = ALL_ROWS) -> Floats:
    """One value per row. A category counts as 1 where it is present: `spread` gives it its columns."""
    length = table.row_count if isinstance(rows, slice) else len(rows)

    def combine(each: Node, arguments: list[_Value]) -> _Value:
        match each.kind:
            case "number":
                return _defined(np.array(float(each.text)))
            case "constant":
                return np.array(CONSTANTS[each.text])
            case "string":
                return each.text
            case "row":
                return np.arange(1.0, table.row_count + 1)[rows]
            case "column":
                return table.column(each.text)
            case "call" if each.text == CATEGORY:
                return 1 + 0 * _numbers(arguments[0], rows)
        if each.kind == "operator" and any(isinstance(argument, str) for argument in arguments):
            numbers = _read_string_beside_column(each.text, arguments, rows)
        else:
            numbers = [_numbers(argument, rows) for argument in arguments]
        compute = FUNCTIONS[each.text].compute if each.kind == "call" else OPERATORS[each.text, len(numbers)]
        result = np.asarray(compute(*numbers), dtype=np.float64)
        for argument in numbers:  # NaN^0 and comparisons would hide a missing value
            if (undefined := np.isnan(argument)).any():
                result = np.where(undefined, np.nan, result)
        return _defined(result)

    with np.errstate(all="ignore"):
        return np.broadcast_to(_numbers(fold(node, combine), rows), length)


def evaluate_numbers(node: Node, table: Table, purpose: str) -> Floats:
    """Evaluate what must be a single column of numbers; `purpose` is as in "The response"."""
    if categories := categories_in(node, table):
        raise InputError(f"{purpose} must be a number, but “{categories[0]}” holds words.")
    return evaluate(node, table)


def spread(values: Floats, codings: Mapping[str, Coding], table: Table, rows: Rows, out: Floats) -> None:
    """Put the `values` from `evaluate` into zeros that have one column per combination of levels."""
    if not codings:
        out[:, 0] = values
        return
    columns, indicated = np.zeros(len(values)), np.ones(len(values), dtype=bool)
    for name, coding in codings.items():
        position = level_positions(table.column(name), coding.levels, rows) - coding.has_reference
        columns, indicated = columns * len(coding.indicated) + position, indicated & (position >= 0)
    out[indicated, columns[indicated].astype(np.int64)] = values[indicated]
    out[np.isnan(values + columns)] = np.nan


def levels_of(column: Column, indices: Ints) -> tuple[str, ...]:
    """Those that occur in these rows. A number's level is the number as it is written."""
    if column.has_levels:
        return column.levels_in(indices)
    firsts = np.unique(column.values[indices], return_index=True)[1]
    limits.refuse_above(
        limits.LEVELS, len(firsts), f"different values in “{column.name}”", "It is no category."
    )
    return tuple(dict.fromkeys(map(column.cell_text, indices[firsts])))


def level_positions(column: Column, levels: tuple[str, ...], rows: Rows) -> Floats:
    """Each row's index in `levels`, matched by name: a second table may order its levels otherwise."""
    index = {level: float(position) for position, level in enumerate(levels)}
    codes: Floats | Ints = column.values[rows]
    if column.has_levels:
        names = list(column.levels)
    else:
        _, firsts, codes = np.unique(codes, return_index=True, return_inverse=True)
        names = [column.cell_text(row) for row in np.arange(len(column.values))[rows][firsts]]
    lookup = np.array([index.get(name, np.nan) for name in names] + [np.nan])
    return lookup[np.where(np.isnan(codes), -1, codes).astype(np.int64)]


def _defined(values: Floats) -> Floats:
    infinite = np.isinf(values)
    return np.where(infinite, np.nan, values) if infinite.any() else values


def _numbers(value: _Value, rows: Rows) -> Floats:
    if isinstance(value, str):
        raise InputError(f'"{value}" is text. Put a column\'s name in backticks instead: `{value}`.')
    if isinstance(value, Column):
        return 1 + 0 * value.values[rows] if value.has_levels else _defined(value.values[rows])
    return value


def days_of(date: str) -> float:
    """Since 1970, as a date column holds them."""
    return int(np.datetime64(date, "s").astype(np.int64)) / SECONDS_PER_DAY


def _read_string_beside_column(operator: str, arguments: list[_Value], rows: Rows) -> list[Floats]:
    """Give a quoted level or date the number that it has in the column beside it."""
    text = next(argument for argument in arguments if isinstance(argument, str))
    column = next((argument for argument in arguments if isinstance(argument, Column)), None)
    if column and column.kind == "date":
        try:
            code = days_of(text)
        except ValueError:
            raise InputError(f'"{text}" is not a date. Write it like "2024-01-31".') from None
    elif column and column.has_levels and operator in ("==", "!="):
        if text not in column.levels:
            raise InputError(f"“{column.name}” has no value “{text}”. It has {listing(column.levels)}.")
        code = column.levels.index(text)
    else:
        return [_numbers(argument, rows) for argument in arguments]
    return [column.values[rows] if each is column else np.array(float(code)) for each in arguments]
