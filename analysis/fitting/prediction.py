"""Predictions with their intervals, and a flag where they go beyond the data."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Mask
from analysis.data.table import Column, Table
from analysis.fitting.aliasing import estimable
from analysis.fitting.fit import Fit
from analysis.fitting.inference import t_multiplier
from analysis.fitting.new_rows import matched, matrix_at, variables_of
from analysis.model.design import Design
from analysis.model.evaluation import evaluate_numbers
from analysis.model.expression import columns_in, parse
from analysis.model.spec import ModelSpec

_SLACK = 1e-6  # so that rounding cannot flag a row of the data itself


@dataclass(frozen=True, eq=False)
class Estimates:
    """One value for each row of a matrix. An interval is the value plus or minus its reach."""

    values: Floats
    standard_errors: Floats  # of the mean
    confidence_reach: Floats  # for the mean
    prediction_reach: Floats  # for one new row


@dataclass(frozen=True, eq=False)
class Predictions:
    fit: Fit
    inputs: list[Column]  # as given
    estimates: Estimates  # NaN where a term is undefined
    extrapolated: Mask
    remarks: list[str]  # why a row is flagged, or has no prediction
    notes: tuple[str, ...]


def estimates_at(fit: Fit, X: Floats, variances: Floats | None = None) -> Estimates:
    """`variances` are the new rows' 1/w. The default, a middling row's, keeps the weights relative."""
    errors = _lengths(X, fit.covariance_root)
    noise = fit.scale * np.sqrt(fit.ordinary.typical_variance if variances is None else variances)
    multiplier = t_multiplier(fit)
    return Estimates(X @ fit.coefficients, errors, multiplier * errors, multiplier * np.hypot(errors, noise))


def predict(fit: Fit, table: Table, spec: ModelSpec) -> Predictions:
    known = variables_of(fit.design, fit.model)
    new = matched(known, table)
    X = matrix_at(fit.design, fit.model, new, table.row_count)
    undefined = np.isnan(X).any(axis=1)
    X[undefined] = np.nan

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

    variances = _variances(fit.design, table, spec)
    notes = []
    if variances is None and fit.ordinary.typical_variance != 1:
        notes.append("Prediction intervals are for a new row as precise as the median row of the data.")
    inputs = [table.column(each.name) for each in known]
    return Predictions(
        fit, inputs, estimates_at(fit, X, variances), extrapolated, remarks.tolist(), tuple(notes)
    )


def _lengths(X: Floats, root: Floats) -> Floats:
    return np.asarray(np.linalg.norm(X @ root.T, axis=1))


def _variances(design: Design, table: Table, spec: ModelSpec) -> Floats | None:
    """From the new rows' own weights, if they have them."""
    if design.weights is None or not spec.weights:
        return None
    node = parse(spec.weights, design.table)
    if not columns_in(node) or not all(map(table.find, columns_in(node))):
        return None
    given = evaluate_numbers(node, table, "A weight")
    return np.where(given > 0, given, np.nan) ** (2.0 if spec.weight_kind == "sd" else -1.0)
