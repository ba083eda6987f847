"""Completing a group of outliers that begins right where the clean rows end.

The rule keeps every row that a clean sample could hold, so the mildest rows of such a group stay in, and they
all pull one way. Here the deletion residuals are fitted, by EM, as a mixture of clean errors and a group of
outliers on either side. If a gap parts the outliers from the other rows, nothing changes.
"""

import numpy as np
from scipy.special import expit

from analysis.arrays import Floats, Mask
from analysis.fitting.robust.problem import RobustProblem
from analysis.work import Work

_CAUTION = np.array([0.5, 0.2])  # on the odds of an ordinary and of a remote row: good rows should stay
_DOUBT = 0.05
_MOST_ROUNDS = 30
_SETTLED = 0.02  # the largest change in any row's weight
_FAR = 1e6  # standard deviations; keeps the squares finite
_DECIDING = 1e-8  # a row whose leverage is this near 1 has no deletion residual
_IDLE = (9.0, 2.0)  # k columns are idle if together they explain less than 9 + 2k error variances


def with_overlap(data: Floats, flagged: Mask, trusted: Mask, remote: Mask, work: Work) -> Mask:
    """The flagged rows, and those that more probably belong with them than with the clean rows.

    The first fit is to the `trusted` rows. The `remote` rows have a share of outliers of their own.
    """
    chances = _fit_mixture(data, flagged, trusted, remote, work)
    if np.any(chances[~flagged] > _DOUBT):
        # Judged with a useless term in the fit, the close calls would go whichever way flatters that term.
        needed = np.append(_needed_columns(data, 1 - chances, work), True)
        chances = _fit_mixture(data[needed], flagged, trusted, remote, work)
    widened = chances > 0.5
    return widened if 2 * np.count_nonzero(widened) < len(widened) - len(data) else flagged


def deletion_residuals(data: Floats, weights: Floats, work: Work) -> Floats:
    """Each row's error of prediction from the fit to the others, with the variance of one clean error."""
    problem = _problem(data)
    leverages = problem.leverages(problem.inverse_root(weights, work))
    spreads = (1 - weights * leverages) * (1 + (1 - weights) * leverages)
    residuals = problem.residuals(problem.least_squares(weights, work))
    return residuals / np.sqrt(np.where(spreads > _DECIDING, spreads, np.inf))


def _problem(data: Floats) -> RobustProblem:
    p = len(data) - 1
    return RobustProblem(data, np.ones(p + 1), np.arange(p), p)


def _fit_mixture(data: Floats, flagged: Mask, trusted: Mask, remote: Mask, work: Work) -> Floats:
    """Each row's chance of being an outlier."""
    weights, chances = (trusted & ~flagged).astype(float), flagged.astype(float)
    for _ in range(_MOST_ROUNDS):
        residuals = deletion_residuals(data, weights, work)
        sd = np.sqrt(np.average((residuals * ~flagged) ** 2, weights=weights))
        if not sd:
            break
        chances = np.maximum(_chances(np.clip(residuals / sd, -_FAR, _FAR), chances, remote), flagged)
        # Even at a small weight, a few doubtful remote rows would draw the fit to their group.
        before, weights = weights, np.where(remote & (chances > _DOUBT), 0.0, 1 - chances)
        if np.abs(weights - before).max() < _SETTLED:
            break
    return chances


def _chances(z: Floats, before: Floats, remote: Mask) -> Floats:
    """One round. A group is normal, and at least as wide as the clean errors."""
    after = np.zeros(len(z))
    clean = np.bincount(remote, 1 - before, 2) + 1
    for side in (z < 0, z > 0):
        members, values, strata = before[side], z[side], remote[side]
        if members.sum() < 0.5:
            continue
        squares = (values - np.average(values, weights=members)) ** 2
        variance = max(np.average(squares, weights=members), 1.0)
        odds = _CAUTION * (np.bincount(strata, members, 2) + 0.5) / clean / np.sqrt(variance)
        after[side] = expit(np.log(odds)[strata.astype(int)] + (values**2 - squares / variance) / 2)
    return after


def _needed_columns(data: Floats, weights: Floats, work: Work) -> Mask:
    """Those that backward elimination leaves; at least one."""
    problem = _problem(data)
    fit, root = problem.least_squares(weights, work), problem.inverse_root(weights, work)
    variance = np.sum((np.sqrt(weights) * problem.residuals(fit)) ** 2) / (weights.sum() - problem.p)
    needed, lost = np.count_nonzero(root, axis=0) > 0, 0.0
    for dropped in range(1, np.count_nonzero(needed)):
        lengths = np.where(needed, np.hypot.reduce(root, axis=0), np.nan)
        weakest = np.nanargmin(np.abs(fit) / lengths)
        effect, direction = fit[weakest] / lengths[weakest], root[:, weakest] / lengths[weakest]
        if (lost := lost + effect**2) > (_IDLE[0] + _IDLE[1] * dropped) * variance:
            break
        shared = direction @ root
        fit, root, needed[weakest] = fit - effect * shared, root - np.outer(direction, shared), False
        work.check()
    return np.asarray(needed)
