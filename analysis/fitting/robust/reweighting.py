"""Iteratively reweighted least squares: trim, exp, Huber, bisquare, and the second half of MM."""

import functools
import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from analysis.arrays import Floats
from analysis.fitting.robust.estimate import Estimate, Stage
from analysis.fitting.robust.lts import nearest_rows
from analysis.fitting.robust.normal import central_edge, edge_pull
from analysis.fitting.robust.problem import RobustProblem, reach
from analysis.work import Work

HUBER_TUNING = 1.345
BISQUARE_TUNING = 4.685
MM_TUNING = 4.685065
EXP_RATE = 3.0
COLLAPSED = 1e-14  # a scale this small, beside a typical response of 1, is rounding
_MOST_ROUNDS = 500
_SETTLED = 1e-8  # how far the fit may still move, as a share of the residuals
_ROUNDING = (
    1e-5  # a move this small that is no smaller than the last is the noise of an ill-conditioned design
)

Weigh = Callable[[Floats], Floats]


def median_scale(residuals: Floats) -> float:
    return float(np.median(np.abs(residuals))) / 0.6745


def huber_weights(u: Floats) -> Floats:
    return 1 / np.maximum(np.abs(u), 1)


def biweights(u: Floats) -> Floats:
    return np.asarray(np.square(1 - np.square(np.clip(u, -1, 1))))


def in_units_of(length: float, residuals: Floats) -> Floats:
    return residuals / max(length, COLLAPSED)


def averaging_one(weights: Floats) -> Floats:
    return weights / max(float(weights.mean()), 1 / len(weights) ** 2)


def _least_squares_stage(problem: RobustProblem, work: Work) -> Stage:
    ones = functools.partial(np.ones, problem.n)
    return Stage("Least squares", problem.least_squares(ones(), work), ones)


def huber(problem: RobustProblem, work: Work) -> Estimate:
    estimate = _from_least_squares(problem, huber_weights, HUBER_TUNING, work)
    residuals = problem.residuals(estimate.fit)
    u = in_units_of(HUBER_TUNING * estimate.scale, residuals)
    return replace(
        estimate, spread=_spread(residuals * huber_weights(u), np.where(np.abs(u) <= 1, 1.0, 0.0), problem.p)
    )


def bisquare(problem: RobustProblem, work: Work) -> Estimate:
    estimate = _from_least_squares(problem, biweights, BISQUARE_TUNING, work)
    return _with_biweight_errors(problem, estimate, BISQUARE_TUNING)


def mm(problem: RobustProblem, start: Estimate, work: Work) -> Estimate:
    """Go on from the S estimate, holding its scale."""
    stages, notes = _until_settled(
        problem, start.stages, lambda e: biweights(in_units_of(MM_TUNING * start.scale, e)), work
    )
    return _with_biweight_errors(problem, replace(start, stages=stages, notes=notes), MM_TUNING)


def _with_biweight_errors(problem: RobustProblem, estimate: Estimate, tuning: float) -> Estimate:
    """XᵀX is weighted (Yohai, Stahel and Zamar), so that rejected leverage points lend no precision."""
    residuals = problem.residuals(estimate.fit)
    u = np.clip(in_units_of(tuning * estimate.scale, residuals), -1, 1)
    weights = biweights(u)
    spread = _spread(residuals * weights, (1 - u * u) * (1 - 5 * u * u), problem.p)
    return replace(estimate, spread=spread, information=averaging_one(weights))


def exponential(problem: RobustProblem, rounds: int, work: Work) -> Estimate:
    def decay(residuals: Floats) -> Floats:
        distances = np.abs(residuals)
        return EXP_RATE * in_units_of(distances.max(), distances)

    stages = _rounds(problem, rounds, lambda residuals: np.exp(-decay(residuals)), work)
    exponents = decay(problem.residuals(stages[-1].fit))
    return _after_rounds(problem, stages, float(np.average(exponents, weights=np.exp(-exponents))))


def trimmed(problem: RobustProblem, share: float, rounds: int, work: Work) -> Estimate:
    left_out = min(math.ceil(round(share * problem.n, 9)), max(problem.n - problem.p - 1, 0))
    coverage = problem.n - left_out
    stages = _rounds(problem, rounds, lambda residuals: nearest_rows(residuals, coverage)[0], work)
    residuals = problem.residuals(stages[-1].fit)
    # Where the rows left out are gross errors, few lie at the edge; the edge is never inside the normal one.
    edge = max(
        reach(in_units_of(median_scale(residuals), residuals), coverage), central_edge(coverage / problem.n)
    )
    return _after_rounds(
        problem, stages, edge_pull(edge) * problem.n / coverage, 2 * reach(residuals, coverage)
    )


def _weights_from(problem: RobustProblem, fit: Floats, weigh: Weigh) -> Callable[[], Floats]:
    return lambda: weigh(problem.residuals(fit))


def _rounds(problem: RobustProblem, rounds: int, weigh: Weigh, work: Work) -> tuple[Stage, ...]:
    stages = [_least_squares_stage(problem, work)]
    for number in range(1, rounds + 1):
        weights = _weights_from(problem, stages[-1].fit, weigh)
        stages.append(Stage(f"Round {number}", problem.least_squares(weights(), work), weights))
        work.report(number, rounds + 1)
    return tuple(stages)


def _until_settled(
    problem: RobustProblem, earlier: tuple[Stage, ...], weigh: Weigh, work: Work
) -> tuple[tuple[Stage, ...], tuple[str, ...]]:
    stages = list(earlier)
    before, last_move = problem.residuals(stages[-1].fit), np.inf
    for number in range(1, _MOST_ROUNDS + 1):
        weights, fit = weigh(before), stages[-1].fit
        stages.append(
            Stage(f"Round {number}", problem.refit(fit, weights, work), _weights_from(problem, fit, weigh))
        )
        after = problem.residuals(stages[-1].fit)
        size = math.sqrt(np.mean((weights * after) ** 2))
        move = math.sqrt(np.mean(weights * (after - before) ** 2))
        if size < COLLAPSED or move < _SETTLED * size or last_move <= move < _ROUNDING * size:
            return tuple(stages), ()
        before, last_move = after, move
    return tuple(stages), (f"The fit was still moving after {_MOST_ROUNDS} rounds, so it is approximate.",)


def _from_least_squares(problem: RobustProblem, shape: Weigh, tuning: float, work: Work) -> Estimate:
    def weigh(residuals: Floats) -> Floats:
        return shape(in_units_of(tuning * median_scale(residuals), residuals))

    stages, notes = _until_settled(problem, (_least_squares_stage(problem, work),), weigh, work)
    scale = median_scale(problem.residuals(stages[-1].fit))
    return Estimate(stages, scale, np.nan, np.ones(problem.n), notes=notes)


def _spread(psi: Floats, slopes: Floats, p: int) -> float:
    """√(Σψ²/(n − p))/mean ψ′, with Huber's correction for the number of coefficients."""
    n, slope = len(psi), float(slopes.mean())
    if slope <= 0:
        return np.nan
    correction = 1 + p / n * float(slopes.var(ddof=1)) / slope**2
    return math.sqrt(float(np.sum(psi * psi)) / (n - p)) * correction / slope


def _after_rounds(
    problem: RobustProblem, stages: tuple[Stage, ...], carried: float, bound: float = np.inf
) -> Estimate:
    """A round's error is that of its own weighted fit, plus the share `carried` of the error before it.

    No row hands on more than `bound` from the start.
    """
    residuals, weights = problem.residuals(stages[-1].fit), stages[-1].weights()
    information = averaging_one(weights)
    influence = np.clip(residuals, -bound, bound)
    for _ in stages[1:]:
        influence = min(carried, 1) * influence + information * residuals
    spread = math.sqrt(float(np.sum(influence * influence)) / (problem.n - problem.p))
    return Estimate(stages, median_scale(residuals), spread, information)
