"""Confidence limits of a curve's coefficients, from the profile of the sum of squares.

A limit is the value at which holding the coefficient, and refitting the rest, raises the sum of squares by
(t·s)². It follows a lopsided likelihood where the estimate ± t standard errors cannot, and it may not exist.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Mask
from analysis.curves.problem import CLOSE, Problem
from analysis.curves.setup import Setup
from analysis.fitting.fit import Fit
from analysis.fitting.inference import t_multipliers
from analysis.work import Work

_MOST_WORK = 1.5e8  # rows × coefficients × (coefficients² + 100): a few seconds
_MOST_STEPS = 60
_FARTHEST = 1e5  # times the first step; a profile that has not risen by then never will
_SLACK = 1e20
_ACCURACY = 1e-5


class Limits(NamedTuple):
    lower: Floats  # infinite where the data set no limit; NaN where nothing can be said
    upper: Floats
    profiled: bool

    @property
    def is_open(self) -> Mask:
        return np.asarray(np.isinf(self.lower) | np.isinf(self.upper))


def limits_of(fit: Fit, setup: Setup, converged: bool, work: Work) -> Limits:
    """Too large a fit gets ± t standard errors, which is what the profile tends to as rows are added."""
    point, problem, (least, most) = fit.coefficients, setup.problem, setup.bounds
    multipliers = t_multipliers(fit)
    reach = multipliers * fit.standard_errors
    is_quick = fit.design.n * len(point) * (len(point) ** 2 + 100) <= _MOST_WORK
    if not (is_quick and converged and fit.scale > 0 and fit.residual_df):
        return Limits(np.maximum(point - reach, least), np.minimum(point + reach, most), False)
    if setup.placed:  # or one coefficient's automatic bound would pass for a limit of another
        problem = setup.placed.bounded(replace(problem, lower=least, upper=most), _SLACK)
    if fit.robust:
        problem = problem.weighted(problem.weights * fit.robust.weights)
    rises = multipliers * fit.scale
    if fit.robust or fit.options.errors == "hc3" or (fit.design.errors and fit.design.errors.inflation > 1):
        # The rise at which a straight model's limits would be this fit's own ± t standard errors.
        used = fit.ordinary.solution.independent
        columns = fit.design.X[:, used] * np.sqrt(problem.weights)[:, None]
        lengths = np.fmax(np.linalg.norm(columns, axis=0), 1e-150)
        with np.errstate(all="ignore"):
            own = reach[used] * lengths / np.linalg.norm(np.linalg.pinv(columns / lengths), axis=1)
        rises[used] = np.where(np.isfinite(own), own, rises[used])
    ends = np.full((2, len(point)), np.nan)
    for j in np.flatnonzero(problem.free):
        for side, (sign, bound) in enumerate(((-1, least[j]), (1, most[j]))):
            room = abs((setup.problem.lower, setup.problem.upper)[side][j] - point[j])
            end = _limit(fit, problem, int(j), sign, rises[j], room, work)
            ends[side, j] = bound if math.isinf(end) else end
    return Limits(ends[0], ends[1], True)


def _limit(fit: Fit, problem: Problem, j: int, sign: int, wanted: float, room: float, work: Work) -> float:
    """Infinite if the profile stays low all the way to a bound, or to where the formula is undefined."""
    point, root = fit.coefficients, np.nan_to_num(fit.covariance_root)
    lowest = float(np.sum(problem.whitened(fit.residuals) ** 2))
    error = float(np.linalg.norm(root[:, j]))
    trend = root.T @ root[:, j] / error**2 if error > 0 else np.zeros(len(point))
    size = abs(point[j])
    first = wanted / fit.scale * error if fit.identified[j] and error else size or 1.0
    # The rise is nearly proportional to the distance, so the secant through two trials is a good guide.
    inner, inner_rise, outer, outer_rise, near = 0.0, 0.0, math.inf, math.inf, point
    # A long first step could land on another branch of the formula, as across zero.
    distance = first if problem.linear[j] else min(first, size / 2 or first)
    for step in range(_MOST_STEPS):
        distance = min(distance, room)
        starts = np.array([near, near + trend * sign * (distance - inner)])
        held = problem.holding(j, point[j] + sign * distance).best(starts, CLOSE, work)
        rise = math.sqrt(max(held.sse - lowest, 0.0))
        if abs(rise - wanted) < _ACCURACY * wanted:
            return float(point[j] + sign * distance)
        if rise > wanted:
            outer, outer_rise = distance, rise
        elif distance >= min(room, _FARTHEST * first):
            return sign * math.inf
        else:
            inner, inner_rise, near = distance, rise, held.point
            trend = (near - point) / (sign * distance)
        if math.isinf(outer):
            distance *= min(max(wanted / max(rise, wanted / 4), 1 + step**2 / 200), 4)
        elif outer - inner < _ACCURACY * outer:
            break
        else:
            share = (wanted - inner_rise) / (outer_rise - inner_rise) if step % 3 < 2 else 0.5
            distance = inner + (share or 0.5) * (outer - inner)
    return float(point[j] + sign * inner) if math.isfinite(outer_rise) else sign * math.inf
