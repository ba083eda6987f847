"""LMS, LTS and S: the fits that resist up to half of the rows being bad, wherever they lie."""

import math

import numpy as np

from analysis.arrays import Floats
from analysis.fitting.robust.estimate import Estimate, Stage
from analysis.fitting.robust.lts import nearest_rows
from analysis.fitting.robust.normal import central_variance
from analysis.fitting.robust.problem import RobustProblem
from analysis.fitting.robust.reweighting import averaging_one, biweights, in_units_of
from analysis.fitting.robust.search import Criterion, Descent, Effort
from analysis.kernels.concentration import S_TUNING
from analysis.work import Work

_ROWS_PER_COEFFICIENT = 5


def coverage_for(problem: RobustProblem, share: float) -> int:
    """From h = ⌊(n + p + 1)/2⌋ at a half, evenly up to n."""
    return problem.half + math.floor(round((2 * share - 1) * (problem.n - problem.half), 9))


def s_level(problem: RobustProblem) -> float:
    """Σρ at the S scale: n/2, but (n − p)/2 in a wide table, where p zero residuals would collapse it."""
    return (problem.n - problem.p * (problem.n <= _ROWS_PER_COEFFICIENT * problem.p)) / 2


def s_estimate(problem: RobustProblem, subsets: int, seed: int, work: Work) -> Estimate:
    search = Descent(problem, Criterion(False, s_level(problem)), seed, work)
    winner = search.run(Effort.for_scale(subsets, problem))
    scale = float(winner.objectives[0])

    def stage(label: str, fit: Floats) -> Stage:
        return Stage(label, fit, lambda: biweights(in_units_of(S_TUNING * scale, problem.residuals(fit))))

    stages = stage("Winning start", winner.starts[0]), stage("S fit", winner.fits[0])
    return Estimate(stages, scale, np.nan, averaging_one(stages[-1].weights()), scale * problem.y_unit)


def least_trimmed_squares(
    problem: RobustProblem, coverage: int, subsets: int, seed: int, work: Work
) -> Estimate:
    winner = Descent(problem, Criterion(True, coverage), seed, work).run(
        Effort.for_trimming(subsets, problem)
    )
    weights, objective = nearest_rows(problem.residuals(winner.fits[0]), coverage)
    share = coverage / problem.n
    scale = math.sqrt(objective / coverage / central_variance(share) / _small_sample_factor(problem.n, share))
    stages = (
        trimmed_stage("Winning start", problem, winner.starts[0], coverage),
        trimmed_stage("LTS fit", problem, winner.fits[0], coverage),
    )
    return Estimate(stages, scale, np.nan, averaging_one(weights), objective * problem.y_unit**2)


def trimmed_stage(label: str, problem: RobustProblem, fit: Floats, coverage: int) -> Stage:
    return Stage(label, fit, lambda: nearest_rows(problem.residuals(fit), coverage)[0])


def _small_sample_factor(n: int, share: float) -> float:
    """Pison, Van Aelst and Willems (2002)."""
    at_half = 1 - math.exp(0.262024211897096) / n**0.604756680630497
    at_seven_eighths = 1 - math.exp(-0.351584646688712) / n**1.01646567502486
    return float(np.interp(share, [0.5, 0.875, 1], [at_half, at_seven_eighths, 1]))
