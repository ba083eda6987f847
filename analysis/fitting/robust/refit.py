"""Least squares on the rows near a robust fit, and the test that tells outliers from the tail.

This is the reweighting that ends LMS and LTS, and the source of every method's outliers.
"""

import functools
import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from analysis.arrays import Floats, Mask
from analysis.fitting.robust.estimate import Estimate, Stage
from analysis.fitting.robust.lts import nearest_rows
from analysis.fitting.robust.normal import central_edge, central_variance, trimming_efficiency
from analysis.fitting.robust.problem import RobustProblem
from analysis.fitting.robust.reweighting import COLLAPSED
from analysis.kernels.concentration import biweight_scale
from analysis.work import Work

KEPT_SHARE = 0.995  # of normal errors
FALSE_ALARMS = 0.01  # the chance that the largest of n normal errors is called an outlier
_MOST_ROUNDS = 20
_SETTLED = 1e-4  # the share of rows that may still be changing sides


@dataclass(frozen=True, eq=False)
class Screening:
    estimate: Estimate
    kept_share: float
    outliers: Mask


def screen(problem: RobustProblem, fit: Floats, steps: Floats, work: Work) -> Screening:
    """Refit until the rows kept are those whose deletion residuals are in the central 99.5%.

    A row within one recording step of the fit is always kept.
    """
    residuals = problem.residuals(fit)
    # Counting the degrees of freedom undoes most of the way in which a robust fit flatters its own rows.
    scale = biweight_scale(residuals, (problem.n - problem.p) / 2, 0.0, np.empty(problem.n))
    kept = np.abs(residuals) <= np.maximum(central_edge(KEPT_SHARE) * scale, steps)
    stages = []
    for number in range(1, _MOST_ROUNDS + 1):
        if np.count_nonzero(kept) < problem.half:
            kept |= nearest_rows(residuals, problem.half)[0] > 0
        weights = kept.astype(float)
        fit = problem.refit(fit, weights, work)
        stages.append(Stage(f"Reweighting {number}", fit, functools.partial(kept.astype, float)))
        residuals = problem.residuals(fit)
        df = int(np.count_nonzero(kept)) - problem.p
        scale = math.sqrt(float(np.sum(residuals[kept] ** 2)) / df / central_variance(KEPT_SHARE))
        leverages = problem.leverages(problem.inverse_root(weights, work))
        t = _deletion_residuals(residuals / max(scale, COLLAPSED), leverages, kept, df)
        t[np.abs(residuals) <= steps] = 0.0
        before, kept = kept, t <= np.where(kept, _t_edge(df - 1, 1 - KEPT_SHARE), _t_edge(df, 1 - KEPT_SHARE))
        if np.count_nonzero(kept != before) <= _SETTLED * problem.n:
            break
    limit = _t_edge(df, FALSE_ALARMS / problem.n)
    spread = scale * math.sqrt(KEPT_SHARE / trimming_efficiency(KEPT_SHARE))
    estimate = Estimate(tuple(stages), scale, spread, weights)
    return Screening(estimate, float(weights.mean()), ~before & (t > limit))


def _t_edge(df: int, tails: float) -> float:
    return -float(stdtrit(df, tails / 2)) if df > 0 else math.inf


def _deletion_residuals(standardised: Floats, leverages: Floats, kept: Mask, df: int) -> Floats:
    """Each row's |t| against the kept rows other than itself; zero for a row that has no such test."""
    squares = standardised**2 / np.maximum(np.where(kept, 1 - leverages, 1 + leverages), 1e-9)
    return np.sqrt(np.where(kept, squares * (df - 1) / np.maximum(df - squares, 1e-9), squares))
