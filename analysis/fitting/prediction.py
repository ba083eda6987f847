"""Predictions with their intervals, and a flag where they go beyond the data."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Mask
from analysis.data.table import Column, Table
from analysis.fitting.aliasing import estimable
from analysis.fitting.fit import Fit
from analysis.fitting.inference import row_multiplier, spent_df, t_multipliers
from analysis.fitting.new_rows import matched, table_of, variables_of
from analysis.model.design import Design
from analysis.model.error_law import ErrorLaw
from analysis.model.evaluation import evaluate_numbers
from analysis.model.expression import columns_in, parse, substituted
from analysis.model.serial import Timeline

_SLACK = 1e-6  # so that rounding cannot flag a row of the data itself
_STEP = 1e-4  # standard errors, for a slope
_SHARES = 50


@dataclass(frozen=True, eq=False)
class Estimates:
    """One value for each new row, in the units of `name`."""

    name: str
    X: Floats  # (rows, p) the model's columns there; NaN where a term is undefined
    held: Mask  # where the model's guard has acted
    values: Floats  # the equation, transformed back
    means: (
        Floats  # the expected values, which differ from those if the equation is not of the response itself
    )
    standard_errors: Floats  # of the values
    confidence: tuple[Floats, Floats]  # lower and upper limits for the values
    prediction: tuple[Floats, Floats]  # for one new row


@dataclass(frozen=True, eq=False)
class Predictions:
    fit: Fit
    inputs: list[Column]  # as given
    estimates: Estimates  # NaN where a term is undefined
    extrapolated: Mask
    remarks: list[str]  # why a row is flagged, or has no prediction
    notes: tuple[str, ...]


def estimates_at(fit: Fit, rows: Table, times: Floats | None = None) -> Estimates:
    """`rows` holds the model's variables, coded as the design's table has them, and perhaps the weight.

    With their `times`, serially dependent errors are carried over from the nearest rows of the data.
    """
    law, outcome = fit.design.errors or ErrorLaw(), fit.outcome
    free, X = fit.at(inside := outcome.holding(rows))
    sums, estimated = outcome.limited(free), X
    moved = (np.abs(a.values - b.values) > 0 for a, b in zip(rows.columns, inside.columns, strict=True))
    variances = _variances(fit.design, rows)
    noise = law.spread_at(sums, rows) * np.sqrt(_typical_variance(fit) if variances is None else variances)

    held = np.any([np.abs(sums - free) > 0, *moved], axis=0)
    if law.serial and times is not None:
        sums, estimated, noise = fit.ordinary.foretold(law.serial, times, fit.residuals, sums, X, noise)
    errors = _lengths(estimated, fit.covariance_root)
    # The search has fitted noise too, which no coefficient's standard error shows.
    doubt = np.hypot(errors, fit.scale * noise * np.sqrt(spent_df(fit) / fit.design.n))
    doubt = np.hypot(doubt, fit.disagreement(rows))

    def within(reach: Floats) -> tuple[Floats, Floats]:
        return outcome.interval(sums - reach, sums + reach)

    values = means = outcome.restored(sums)
    slopes = np.ones(len(sums))
    if outcome.transforms:
        means = np.mean([outcome.restored(sums + noise * each) for each in _typical_errors(fit)], axis=0)
        low, high = within(_STEP * errors)
        slopes = (high - low) / np.where(errors > 0, 2 * _STEP * errors, 1.0)
    return Estimates(
        outcome.name,
        X,
        held,
        values,
        means,
        slopes * doubt,
        within(t_multipliers(fit, estimated) * doubt),
        within(row_multiplier(fit, law.tails) * np.hypot(doubt, fit.scale * noise)),
    )


def predict(fit: Fit, table: Table, times: Floats | None = None) -> Predictions:
    """`times` are for rows of the fit's own table; those of new rows are worked out."""
    known = variables_of(fit.design, fit.model)
    new = matched(known, table)
    names = {each.name for each in new}
    rows = table_of([*new, *(each for each in table.columns if each.name not in names)], table.row_count)
    notes = []
    if (serial := fit.design.serial) and times is None:
        times, note = _times(fit.design, serial.timeline, table)
        notes.append(note)
    estimates = estimates_at(fit, rows, times)
    X, undefined = estimates.X, np.isnan(estimates.values)

    remarks = np.full(len(X), "", dtype=object)  # a later reason replaces an earlier one
    root = fit.ordinary.solution.root
    remarks[_lengths(X, root) > (1 + _SLACK) * _lengths(fit.ordinary.X, root).max()] = (
        "the data have no such combination of values"
    )
    remarks[~estimable(fit.ordinary, X)] = "not determined: aliased terms differ here"
    for old, given in reversed(list(zip(known, new, strict=True))):
        if not old.has_levels:
            remarks[given.values < old.values.min()] = f"{old.name} is below the data"
            remarks[given.values > old.values.max()] = f"{old.name} is above the data"
    extrapolated = (remarks != "") & ~undefined
    remarks[undefined] = "a term is undefined"
    for old, given in reversed(list(zip(known, new, strict=True))):
        if old.has_levels:
            remarks[undefined & ~np.isin(given.values, old.values)] = f"{old.name} has a level not in the fit"
        remarks[np.isnan(table.column(old.name).values)] = f"{old.name} is missing"

    remarks[estimates.held & ~undefined] += "; the model is held at the edge of the data"
    if _variances(fit.design, rows) is None and _typical_variance(fit) != 1:
        notes.append("Prediction intervals are for a new row as precise as the median row of the data.")
    inputs = [table.column(each.name) for each in known]
    texts = [remark.removeprefix("; ") for remark in remarks.tolist()]
    return Predictions(
        fit, inputs, estimates, extrapolated | (estimates.held & ~undefined), texts, tuple(notes)
    )


def _times(design: Design, timeline: Timeline, table: Table) -> tuple[Floats, str]:
    carried = "Predictions add to the equation what the nearest rows' errors foretell"
    if not timeline.column:
        times = design.table.row_count + np.arange(table.row_count, dtype=float)
        return times, f"{carried}. The new rows are taken to follow the file's last row, in their order."
    if not table.find(timeline.column):
        return np.full(
            table.row_count, np.nan
        ), f"With “{timeline.column}”, the new rows would be forecast better."
    clock = matched([design.table.column(timeline.column)], table)[0]
    return clock.values / timeline.step, f"{carried}, by {timeline.column}."


def _lengths(X: Floats, root: Floats) -> Floats:
    return np.asarray(np.linalg.norm(X @ root.T, axis=1))


def _typical_variance(fit: Fit) -> float:
    if fit.design.errors is None or fit.options.covariance:
        return fit.ordinary.typical_variance
    return fit.design.weighting.typical if fit.design.weighting else 1.0


def _variances(design: Design, rows: Table) -> Floats | None:
    """From the new rows' own weights, if they have them or all that they are computed from."""
    if not design.weighting:
        return None
    node = design.weighting.node
    while lacking := [design.table.column(name) for name in columns_in(node) if not rows.find(name)]:
        if not all(each.expression for each in lacking):
            return None
        node = substituted(node, {each.name: parse(each.expression, design.table) for each in lacking})
    if not columns_in(node):
        return None
    given = evaluate_numbers(node, rows, "A weight")
    return np.where(given > 0, given, np.nan) ** design.weighting.power


def _typical_errors(fit: Fit) -> Floats:
    """The residuals of rows of unit spread, as the means of equal shares of them (Duan's smearing)."""
    design = fit.design
    rows = table_of(variables_of(design, fit.model), design.n)
    spreads = (design.errors or ErrorLaw()).spread_at(fit.fitted, rows) * np.sqrt(design.own_variances)
    shares = min(_SHARES, design.n)
    sums = np.append(0.0, np.cumsum(np.sort(fit.residuals / spreads)))
    edges = np.interp(np.linspace(0, design.n, shares + 1), np.arange(design.n + 1), sums)
    return np.asarray(np.diff(edges) * (shares / design.n))
