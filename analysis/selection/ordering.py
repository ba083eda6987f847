"""From a criterion to an order of models. Every criterion but PRESS orders as offset + slope·SSE does."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from analysis.arrays import Floats, Ints, Mask
from analysis.fitting import criteria
from analysis.model.design import Design
from analysis.selection.candidates import Candidates

LIKELIHOOD_CRITERIA = ("aic", "aicc", "bic", "ebic")
_MANY_CANDIDATES = 20
_UNDEFINED_SLOPE = 1e200  # after all models with a value, unless exact
_FEWEST_FOR_AICC = 5  # rows; with fewer, it is undefined even for a straight line
LAST = 1e300


class Contest(NamedTuple):
    """Sizes compete in groups: each size alone, or all together. The arrays are indexed by size."""

    group: Ints
    slope: Floats
    offset: Floats
    places: int  # in each group
    rounding: float  # of √SSE


def default_criterion(design: Design, rank: int) -> str:
    if design.n < _FEWEST_FOR_AICC:
        return "bic"
    if design.candidates > _MANY_CANDIDATES:
        return "ebic"
    return "aicc" if design.n < 4 * rank else "bic"


def likelihood_criterion(
    design: Design, name: str, sse: ArrayLike, n: int, size: Ints | int, log_weights: float = 0.0
) -> Floats:
    if name != "ebic":
        formula = {"aic": criteria.aic, "aicc": criteria.aicc, "bic": criteria.bic}[name]
        return formula(sse, n, size, log_weights)
    # Past half the candidates the models get fewer again, which is no reason to favour them.
    offered = design.candidates
    taken = np.clip(size - len(design.columns_of(design.forced)), 0, offered // 2)
    choices = gammaln(offered + 1) - gammaln(taken + 1) - gammaln(offered - taken + 1)
    return criteria.ebic(sse, n, size, choices, log_weights)


def penalties(design: Design, name: str, sizes: Ints | int, rows: int | None = None) -> Floats:
    """What one of the LIKELIHOOD_CRITERIA adds to the deviance, on the design's rows or on so many."""
    n = rows or design.n
    return likelihood_criterion(design, name, 1.0, n, sizes) - criteria.deviance(1.0, n)


def overall_contest(candidates: Candidates, criterion: str, places: int) -> Contest:
    n, factor = candidates.design.n, candidates.factor
    sizes = np.arange(factor.rank + 1)
    slope, offset = np.ones(len(sizes)), np.zeros(len(sizes))
    if criterion in LIKELIHOOD_CRITERIA:
        slope = np.exp(np.minimum(penalties(candidates.design, criterion, sizes) / n, 300))
    elif criterion == "adj-r2":
        slope = criteria.error_variance(1.0, n, sizes)
    elif criterion == "cp":
        offset = candidates.variance * (criteria.cp(0.0, n, sizes, candidates.variance) + n)
    if criterion != "sse":
        offset[n:] = LAST  # as many coefficients as rows fit anything
    slope = np.nan_to_num(slope, nan=_UNDEFINED_SLOPE)
    return Contest(np.zeros_like(sizes), slope, offset, places, factor.rounding)


def contest_by_size(candidates: Candidates, sizes: range, places: int) -> Contest:
    factor = candidates.factor
    group = np.arange(sizes.stop) - sizes.start
    return Contest(group, np.ones(len(group)), np.zeros(len(group)), places, factor.rounding)


def best_first(contest: Contest, squares: Floats, size: Ints, members: Mask) -> Ints:
    """The order by SSE or PRESS under this contest. Of ties, the smaller model wins, then library order."""
    slope = contest.slope[size]
    keys = np.nan_to_num(contest.offset[size] + slope * squares, nan=LAST)
    order = np.argsort(keys)
    margins = np.nan_to_num(2 * slope * np.sqrt(squares) * contest.rounding)[order]
    ties_with_next = np.diff(keys[order]) <= np.minimum(margins[1:], margins[:-1])
    if ties_with_next.any():
        starts = np.append(True, ~ties_with_next)
        tied = ~(starts & np.append(starts[1:], True))
        models = order[tied]
        library_order = np.packbits(~members[models], axis=1).T[::-1]
        order[tied] = models[np.lexsort([*library_order, size[models], np.cumsum(starts)[tied]])]
    return order


def place_within_size(size: Ints) -> Ints:
    """For each model in a list, how many of its size come before it."""
    by_size = np.argsort(size, kind="stable")
    places = np.empty_like(by_size)
    places[by_size] = np.arange(len(size)) - np.searchsorted(size[by_size], size[by_size])
    return places
