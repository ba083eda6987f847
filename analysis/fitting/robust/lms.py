"""Least median of squares: the fit with the narrowest band that holds h rows."""

import math

import numpy as np

from analysis.arrays import Floats
from analysis.fitting.robust.estimate import Estimate
from analysis.fitting.robust.high_breakdown import trimmed_stage
from analysis.fitting.robust.normal import band_scale
from analysis.fitting.robust.problem import RobustProblem, reach
from analysis.fitting.robust.search import BATCH, Criterion, Descent, Effort
from analysis.fitting.robust.starts import robust_start
from analysis.kernels.search.residuals import resolution_of
from analysis.work import Work

_POWERS = (2, 2, 4, 4, 4, 8, 8, 8, 8, *(16,) * 6, *(32,) * 8, *(64,) * 8)
_WORTH_COMPLETING = 3
_AFFORDABLE = 10_000_000  # cells of data, times fits narrowed, times their steps


def least_median_of_squares(
    problem: RobustProblem, coverage: int, subsets: int, seed: int, work: Work
) -> Estimate:
    """The best fit through p rows, judged on all rows, and a few concentrated fits, each then narrowed."""
    affordable = _AFFORDABLE // problem.data.size
    rivals = min(max(affordable // len(_POWERS), 1), 10)
    effort = Effort(min(subsets, BATCH * rivals), rivals, 0, 0)
    starts = list(Descent(problem, Criterion(True, coverage), seed, work.part()).finalists(effort).fits)
    if math.comb(problem.n, problem.p) <= _WORTH_COMPLETING * subsets:
        subsets = 0  # all of them
    resolution = resolution_of(problem.data[-1])
    if elemental := robust_start(problem.data, coverage, False, subsets, seed, resolution, work):
        starts.insert(0, elemental.coefficients)

    powers = _POWERS[: max(affordable // 4, 2)]
    narrowed = list(work.map(lambda start: _narrowed(problem, start, coverage, powers, work), starts))
    (width, fit), start = min(zip(narrowed, starts, strict=True), key=lambda pair: pair[0][0])
    scale = band_scale(width, problem.n, problem.p, coverage / problem.n)
    stages = (
        trimmed_stage("Winning start", problem, start, coverage),
        trimmed_stage("LMS fit", problem, fit, coverage),
    )
    note = "LMS has no standard errors until it is reweighted."
    return Estimate(stages, scale, np.nan, np.ones(problem.n), (width * problem.y_unit) ** 2, (note,))


def _narrowed(
    problem: RobustProblem, start: Floats, coverage: int, powers: tuple[int, ...], work: Work
) -> tuple[float, Floats]:
    """The narrowest band met, as half-width and fit, in Newton steps on Σ|e|^q over the nearest rows.

    As q grows, the minimum of that sum nears the minimax fit of those rows.
    """
    best, fit = _centred(problem, start, coverage), start
    for power in powers:
        distances = np.abs(problem.residuals(fit))
        width = reach(distances, coverage)
        best = min(best, (width, fit), key=lambda band: band[0])
        if width == 0:
            return best
        weights = (distances <= width) * (1e-6 + (np.minimum(distances, width) / width) ** (power - 2))
        fit = fit + (problem.refit(fit, weights, work) - fit) / (power - 1)
    return min(best, _centred(problem, fit, coverage), key=lambda band: band[0])


def _centred(problem: RobustProblem, fit: Floats, coverage: int) -> tuple[float, Floats]:
    """With the constant, if there is one, moved to the middle of the narrowest band of h residuals."""
    place = np.argmin(problem.independent)  # of the first of the given columns
    first = problem.data[place]
    if np.ptp(first) == 0:
        residuals = np.sort(problem.residuals(fit))
        lows, highs = residuals[: problem.n - coverage + 1], residuals[coverage - 1 :]
        band = np.argmin(highs - lows)
        fit = fit.copy()
        fit[place] += (lows[band] + highs[band]) / 2 / first[0]
    return reach(problem.residuals(fit), coverage), fit
