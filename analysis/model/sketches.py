"""Thumbnails: the distribution of a column, and the shape and cost of a term."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from analysis.arrays import Floats, Mask
from analysis.data.table import Column, Table
from analysis.errors import InputError
from analysis.model.evaluation import categories_in, evaluate
from analysis.model.exclusion import marked
from analysis.model.expression import Node, parse, walk, with_row_as_column
from analysis.model.spec import ModelSpec
from analysis.work import Work

_BARS = 12
_CURVE_POINTS = 48
_SURFACE_POINTS = 8
_ROW = ""  # stands for the row number; no column has this name


@dataclass(frozen=True, eq=False)
class Sketch:
    kind: Literal["bars", "curve", "surface"]
    heights: Floats  # from 0 to 1, NaN where undefined; a surface has two axes


@dataclass(frozen=True)
class TermFacts:
    sketch: Sketch | None = None
    rows_lost: int = 0  # of those that the response, the weight and the exclusions leave
    error: str = ""


def histograms(columns: tuple[Column, ...], work: Work) -> Iterator[dict[Column, Sketch]]:
    found: dict[Column, Sketch] = {}
    for column in columns:
        found[column] = histogram(column)
        work.report(len(found), len(columns))
        yield dict(found)


def histogram(column: Column) -> Sketch:
    values = column.values[np.isfinite(column.values)]
    bars = min(len(column.levels), _BARS) if column.has_levels else _BARS
    if not len(values):
        return Sketch("bars", np.zeros(bars))
    shares = (values + 0.5) / len(column.levels) if column.has_levels else _from_0_to_1(values)
    counts = np.bincount(np.minimum((shares * bars).astype(np.int64), bars - 1), minlength=bars)
    return Sketch("bars", counts / counts.max())


def describe_terms(
    table: Table, spec: ModelSpec, texts: tuple[str, ...], work: Work
) -> Iterator[dict[str, TermFacts]]:
    """The terms of `spec` play no part: a term's cost does not depend on the others."""
    usable = _usable_rows(table, spec)
    found: dict[str, TermFacts] = {}
    yield {}
    for text in texts:
        try:
            node = parse(text, table)
            categories = categories_in(node, table)
            lost = int(np.count_nonzero(np.isnan(evaluate(node, table)) & usable))
            sketch = histogram(table.column(categories[0])) if categories else _shape(node, table)
            found[text] = TermFacts(sketch, lost)
        except InputError as error:
            found[text] = TermFacts(error=str(error))
        work.report(len(found), len(texts))
        yield dict(found)


def _usable_rows(table: Table, spec: ModelSpec) -> Mask:
    usable = ~marked(spec.excluded_rows, table.row_count)
    with contextlib.suppress(InputError):  # a bad response or weight is reported where it is typed
        usable &= ~np.isnan(evaluate(parse(spec.response, table), table))
        if spec.weights:
            usable &= evaluate(parse(spec.weights, table), table) > 0
    return usable


def _shape(node: Node, table: Table) -> Sketch:
    """The term over the ranges of its first two variables, with any others in the middle of theirs."""
    node = with_row_as_column(node, _ROW)
    names = list(dict.fromkeys(each.text for each in walk(node) if each.kind == "column")) or [_ROW]
    shape = (_CURVE_POINTS,) if len(names) == 1 else (_SURFACE_POINTS, _SURFACE_POINTS)
    shares = [axis.ravel() / (shape[0] - 1) for axis in np.indices(shape)]
    shares += [np.full_like(shares[0], 0.5)] * (len(names) - len(shares))
    rows = Column(_ROW, "number", np.array([1.0, table.row_count]))
    columns = (rows if name == _ROW else table.column(name) for name in names)
    heights = _from_0_to_1(evaluate(node, Table(tuple(map(_across, columns, shares)))))
    return Sketch("curve" if len(names) == 1 else "surface", heights.reshape(shape))


def _across(column: Column, shares: Floats) -> Column:
    """The column's values at these shares of its range."""
    present = column.values[np.isfinite(column.values)]
    values = (1 - shares) * present.min() + shares * present.max() if len(present) else shares * np.nan
    return replace(column, values=np.round(values) if column.has_levels else values)


def _from_0_to_1(values: Floats) -> Floats:
    halves = values / 2  # whose range cannot overflow
    low, high = np.fmin.reduce(halves), np.fmax.reduce(halves)
    scaled: Floats = (halves - low) / (high - low) if high > low else halves * 0 + 0.5
    return scaled
