"""A fit along one variable. The others are held at typical values, and the points are adjusted to match.

With no other variable the points are the data themselves; otherwise they are partial residuals.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.data.table import Column, Table
from analysis.fitting.fit import Fit
from analysis.fitting.new_rows import table_of, typical_row, typical_text, variables_of
from analysis.fitting.prediction import estimates_at

Sums = Callable[[Floats], Floats]  # fitted values, from coefficients

_GRID = 160
_MOST_CURVES = 40
_MOST_CURVES_AMONG_OTHERS = 8  # where the category is one of several further variables
_HALF_LEVEL = 0.35  # of the distance between two levels on an axis
_DAYS_PER_YEAR = 365.2425


@dataclass(frozen=True, eq=False)
class Axis:
    label: str
    positions: Floats  # (n,)
    levels: tuple[str, ...] = ()  # of a category, at 0, 1, 2, ...


@dataclass(frozen=True, eq=False)
class Curves:
    """One model's, one for each level of the grouping category."""

    fit: Fit
    X: Floats  # (curves, grid, p); NaN where the curve is broken
    confidence: tuple[Floats, Floats]  # the band's lower and upper edge, each (curves, grid)
    prediction: tuple[Floats, Floats]
    rows: Table  # the grid, once for each curve

    def heights(self, coefficients: Floats) -> Floats:
        """(curves, grid)"""
        return self.fit.outcome.predicted(self.fit.sums(coefficients, self.X, self.rows))


@dataclass(frozen=True, eq=False)
class Section:
    axis: Axis
    grid: Floats  # positions on the axis, ascending
    curves: tuple[Curves, ...]  # of each model
    groups: Ints | None  # (n,) the curve that each row belongs to
    group_names: tuple[str, ...]
    held: tuple[str, ...]  # as "wind = 5"
    adjustment: tuple[Sums, Sums] | None  # the first model on the rows: with the others held, and as they are
    ready: tuple[Floats, Floats] | None = None  # coefficients and their points, so that the window need not

    def points(self, coefficients: Floats) -> Floats:
        if self.ready and coefficients is self.ready[0]:
            return self.ready[1]
        fit, y = self.curves[0].fit, self.curves[0].fit.design.y
        if self.adjustment:
            y = y + self.adjustment[0](coefficients) - self.adjustment[1](coefficients)
        return fit.outcome.restored(y)


def sums_on(fit: Fit, rows: Table | None = None) -> Sums:
    """By default on its own rows."""
    if rows is None:
        return partial(
            fit.sums, X=fit.ordinary.X, rows=table_of(variables_of(fit.design, fit.model), fit.design.n)
        )
    return partial(fit.sums, X=fit.at(rows)[1], rows=rows)


def axis_of(column: Column) -> Axis:
    """Dates are shown in years. A level's rows are spread a little, so that they do not hide one another."""
    if not column.has_levels:
        label = f"{column.name} (year)" if column.kind == "date" else column.name
        return Axis(label, _positions(column, column.values))
    known = ~np.isnan(column.values)
    codes, places = _levels_present(column.values[known])
    spread = (np.arange(len(places)) * (np.sqrt(5) - 1) / 2 + 0.5) % 1 - 0.5
    positions = np.full(len(known), np.nan)
    positions[known] = places + _HALF_LEVEL * spread
    return Axis(column.name, positions, tuple(column.levels[code] for code in codes))


def natural_variable(variables: Sequence[Column], fit: Fit) -> Column | None:
    """The one along which the data can be shown as they are."""
    numbers = [each for each in variables if not each.has_levels]
    if len(variables) == 1 or (len(variables) == 2 and len(numbers) == 1):
        return (numbers or variables)[0]
    return max(variables, key=lambda each: len(each.levels)) if _are_crossed(variables, fit) else None


def _are_crossed(variables: Sequence[Column], fit: Fit) -> bool:
    """Two categories that act together: with either held, the other's effect would mislead."""
    are_two = len(variables) == 2 and all(each.has_levels for each in variables)
    return are_two and any(len(fit.design.terms[term].variables) == 2 for term in fit.model)


def section_along(along: Column, fits: Sequence[Fit], own_sums: Sums | None = None) -> Section:
    """Sections may share `own_sums`, which is `sums_on` the first fit."""
    first = fits[0]
    design = first.design
    others = [each for each in variables_of(design, *(fit.model for fit in fits)) if each.name != along.name]
    group = _grouping(others) if not along.has_levels or _are_crossed([along, *others], first) else None
    held = {each: typical_row(each) for each in others if each is not group}

    def among_held(varied: list[Column]) -> Table:
        rows = len(varied[0].values)
        fixed = [replace(each, values=np.broadcast_to(each.values[row], rows)) for each, row in held.items()]
        return Table((*varied, *fixed))

    values, grid, breaks = _grid(
        along, any(along.name in design.terms[t].codings for f in fits for t in f.model)
    )
    codes, groups = _levels_present(group.values) if group else (np.zeros(1, dtype=np.int64), None)
    on_grid = [replace(along, values=np.tile(values, len(codes)))]
    on_rows = [along]
    if group:
        on_grid.append(replace(group, values=np.repeat(codes, len(grid)).astype(float)))
        on_rows.append(group)
    return Section(
        axis_of(along),
        grid,
        tuple(_curves(fit, among_held(on_grid), breaks) for fit in fits),
        groups,
        tuple(f"{group.name} = {group.levels[code]}" for code in codes) if group else (),
        tuple(f"{each.name} = {typical_text(each)}" for each in held),
        (sums_on(first, among_held(on_rows)), own_sums or sums_on(first)) if held else None,
    )


def _grouping(others: list[Column]) -> Column | None:
    categories = [each for each in others if each.has_levels]
    most = _MOST_CURVES if len(others) == 1 else _MOST_CURVES_AMONG_OTHERS
    return categories[0] if len(categories) == 1 and len(np.unique(categories[0].values)) <= most else None


def _levels_present(values: Floats) -> tuple[Ints, Ints]:
    """Their codes, and each row's place among them."""
    codes = values.astype(np.int64)
    present = np.bincount(codes) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[codes]


def _positions(column: Column, values: Floats) -> Floats:
    return 1970 + values / _DAYS_PER_YEAR if column.kind == "date" else values


def _grid(along: Column, coded: bool) -> tuple[Floats, Floats, Mask]:
    """The variable's values, their positions on the axis, and where the curve is broken."""
    if along.has_levels:
        codes = _levels_present(along.values)[0]
        positions = np.arange(len(codes))[:, None] + _HALF_LEVEL * np.array([-1, -1, 1, 1])
        return (
            np.repeat(codes, 4).astype(float),
            positions.ravel(),
            np.tile([True, False, False, True], len(codes)),
        )
    # Quantiles add detail where the rows crowd, as near the origin of a logarithm.
    quantiles = np.quantile(along.values, np.linspace(0, 1, _GRID // 2))
    evenly = np.linspace(quantiles[0], quantiles[-1], _GRID)
    if quantiles[0] >= 0 and len(positive := along.values[along.values > 0]):  # the axis may be logarithmic
        least = positive.min() * (1 if quantiles[0] else (positive.min() / quantiles[-1]) ** 0.2)
        evenly = np.append(evenly, np.geomspace(least, quantiles[-1], _GRID))
    values = np.unique(along.values if coded else np.concatenate([evenly, quantiles]))
    return values, _positions(along, values), np.zeros(len(values), dtype=bool)


def _curves(fit: Fit, rows: Table, breaks: Mask) -> Curves:
    estimates = estimates_at(fit, rows)
    middle = estimates.values.reshape(-1, len(breaks))

    def band(edges: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
        low, high = (np.where(breaks, middle, edge.reshape(middle.shape)) for edge in edges)
        return low, high

    broken = np.where(breaks[:, None], np.nan, estimates.X.reshape(*middle.shape, -1))
    return Curves(fit, broken, band(estimates.confidence), band(estimates.prediction), rows)
