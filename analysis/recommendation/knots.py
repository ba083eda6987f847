"""Moving the knots of broken lines from the coarse grid of the search to where they fit best."""

import itertools
from dataclasses import replace

import numpy as np

from analysis.recommendation.explanation import Explanation, Scorer, lowest
from analysis.recommendation.shapes import are_close, bend_column, cliff_width, rows_needed

_REACH = 0.08  # of the rows, to either side
_TRIED = 17
_WORTH_MOVING = 1.0  # in the score


def with_knots_moved(scorer: Scorer, best: Explanation) -> Explanation:
    """Two neighbours on the grid may only stand in for one knot between them, so that is tried too."""
    shapes = scorer.candidates.shapes
    needed = {parent for member in best.members for parent in shapes[member].parents}
    bends = [
        member
        for member in best.members
        if shapes[member].kind in ("above", "below") and member not in needed
    ]
    bends.sort(key=lambda member: (shapes[member].variable, shapes[member].number))
    for member, following in itertools.zip_longest(bends, bends[1:]):
        if member in best.members and not scorer.is_spent:
            tried = [best, _moved(scorer, best, member, {member})]
            if following is not None and shapes[following].variable == shapes[member].variable:
                tried.append(_moved(scorer, best, member, {member, following}))
            best = lowest(tried)
    return best


def _moved(scorer: Scorer, best: Explanation, member: int, replaced: set[int]) -> Explanation:
    candidates, sample = scorer.candidates, scorer.sample
    shape, others = candidates.shapes[member], tuple(each for each in best.members if each not in replaced)
    x = sample.X[sample.design.terms[shape.variable].first_column]
    ordered, least = np.sort(x), int(rows_needed(sample.n))
    places = np.searchsorted(ordered, shape.number) + sample.n * _REACH * np.linspace(-1, 1, _TRIED)
    knots = np.unique(ordered[np.clip(places.astype(int), least, sample.n - 1 - least)])
    width = cliff_width(x, shape.logged)
    for other in (candidates.shapes[each] for each in others):
        if other.variable == shape.variable and other.kind in ("above", "below"):
            knots = knots[~are_close(knots, other.number, width, shape.logged)]
    if not len(knots):
        return best
    columns = np.array([bend_column(x, shape.kind, knot, shape.logged) for knot in knots])

    root = np.sqrt(best.state.weights)
    basis = np.linalg.qr((candidates.matrix(others) * root).T)[0]
    left = np.vstack([columns, best.response.rows.response]) * root
    left -= (left @ basis) @ basis.T
    chosen = int(np.argmax((left[:-1] @ left[-1]) ** 2 / (np.sum(left[:-1] ** 2, axis=1) + 1e-300)))
    if knots[chosen] == shape.number and len(replaced) == 1:
        return best
    moved = replace(shape, number=float(knots[chosen]), price=shape.price + _WORTH_MOVING)
    scorer.candidates = candidates.extended([moved], [columns[chosen : chosen + 1]])
    return scorer.fit(best.response, (*others, len(candidates)), best.law, best.state.weights)
