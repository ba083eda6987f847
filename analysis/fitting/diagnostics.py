"""The diagnostic plots of a fit, as numbers: a point for each row, and guide lines."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from analysis.arrays import Floats
from analysis.fitting.curves import Axis, axis_of
from analysis.fitting.fit import Fit
from analysis.fitting.new_rows import variable
from analysis.fitting.smoother import smooth

Curve = tuple[Floats, Floats]
_STANDARDISED = "Std. residual"
_COOK_LEVELS = (0.5, 1.0)


@dataclass(frozen=True, eq=False)
class Diagnostic:
    axis: Axis
    y_label: str
    y: Floats  # (n,)
    guides: tuple[Curve, ...]  # what to compare the points with
    smooth: Curve | None = None


def residuals_against(fit: Fit, column: str | None) -> Diagnostic:
    """A column's name, "" for the row order, or None for the fitted values."""
    design = fit.design
    if column is None:
        axis = Axis(f"Fitted {design.response}", fit.fitted)
    else:
        axis = axis_of(variable(design, column)) if column else Axis("Row", design.rows.astype(float))
    if design.weights is None:
        label, residuals = "Residual", fit.residuals
    else:
        label, residuals = "Weighted residual", fit.ordinary.whitened(fit.residuals)
    trend = None if axis.levels else smooth(axis.positions, residuals)
    return Diagnostic(axis, label, residuals, (_level(axis, 0.0),), trend)


def normal_quantiles(fit: Fit) -> Diagnostic:
    """The guide passes through the quartiles, so that outliers do not tilt it."""
    residuals = fit.standardised
    count = int(np.count_nonzero(np.isfinite(residuals)))
    order = np.argsort(residuals, kind="stable")[:count]
    offset = 3 / 8 if count <= 10 else 1 / 2
    quantiles = np.full(len(residuals), np.nan)
    quantiles[order] = ndtri((np.arange(1, count + 1) - offset) / (count + 1 - 2 * offset))
    guides = []
    if count:
        lower, upper = np.quantile(residuals[order], [0.25, 0.75])
        ends = quantiles[order[[0, -1]]]
        guides.append((ends, (lower + upper) / 2 + ends * (upper - lower) / (2 * ndtri(0.75))))
    return Diagnostic(Axis("Normal quantile", quantiles), _STANDARDISED, residuals, tuple(guides))


def residuals_by_leverage(fit: Fit) -> Diagnostic:
    """With contours of Cook's distance, which belong to least squares."""
    axis = Axis("Leverage", fit.influence.leverage)
    guides = [_level(axis, 0.0)]
    if not fit.robust:
        h = np.linspace(0, min(1.1 * axis.positions.max() or 1.0, 1.0), 101)[1:]
        guides += [(h, sign * np.sqrt(d * fit.rank * (1 - h) / h)) for d in _COOK_LEVELS for sign in (-1, 1)]
    return Diagnostic(axis, _STANDARDISED, fit.standardised, tuple(guides))


def cooks_distances(fit: Fit) -> Diagnostic:
    axis = Axis("Row", fit.design.rows.astype(float))
    guides = tuple(_level(axis, level) for level in _COOK_LEVELS)
    return Diagnostic(axis, "Cook's distance", fit.influence.cooks_distance, guides)


def _level(axis: Axis, height: float) -> Curve:
    return np.array([np.fmin.reduce(axis.positions), np.fmax.reduce(axis.positions)]), np.full(2, height)
