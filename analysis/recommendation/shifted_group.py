"""Many rows that share one slip. They can begin right where the good rows end, and hide one another."""

import math
from dataclasses import replace

import numpy as np

from analysis.arrays import Floats
from analysis.recommendation.candidates import Members
from analysis.recommendation.explanation import Explanation, Law, Scorer
from analysis.recommendation.improving import with_rows_fixed
from analysis.recommendation.long_tail import LEAST_CLUSTER, cluster_gain
from analysis.recommendation.sample import Response

_FAR = 2.2  # standard deviations
_SHIFTS = (3.5, 8.0)  # a smaller one makes no outliers, and a larger one is found row by row
_LEAST_ROWS = 100  # fewer can often be parted in two by chance
_LEAST_SHARE = 0.03
_ODDS = 2  # that a row belongs to the group, before it is set aside
_ROUNDS = 6


def shifted_group(scorer: Scorer, response: Response, full: Members, weights: Floats) -> Explanation | None:
    if (parted := without_the_shifted(scorer, response, full, Law(), weights, _SHIFTS[1])) is None:
        return None
    found = with_rows_fixed(scorer, response, parted)
    return replace(found, score=found.score - cluster_gain(found))


def without_the_shifted(
    scorer: Scorer, response: Response, full: Members, law: Law, weights: Floats, farthest: float = math.inf
) -> Floats | None:
    """Part the rows between the fit under these weights and a copy of it that is shifted."""
    n, edge, members = scorer.sample.n, _FAR, full
    if n < _LEAST_ROWS:
        return None
    for turn in range(_ROUNDS):
        t = scorer.fit(response, members, law, weights, free=False).state.t
        t = t if np.sum(np.sign(t[np.abs(t) > edge])) >= 0 else -t
        size = np.count_nonzero(t > edge)
        if size < max(LEAST_CLUSTER, _LEAST_SHARE * n) or 2 * size > n:
            return None
        if not (_SHIFTS[0] if turn > 1 else _FAR) < (shift := float(np.median(t[t > edge]))) < farthest:
            return None
        edge = min(shift / 2 + math.log(_ODDS * (n - size) / size) / shift, response.rows.nearest_gross + 1)
        weights = scorer.sample.precision * ((t < edge) & (t > -response.rows.nearest_gross - 1))
        if turn == _ROUNDS - 2:  # judged with an idle term in the fit, close calls would flatter that term
            members = scorer.descend(response, weights, scorer.candidates.mask(full), [full])
    return weights
