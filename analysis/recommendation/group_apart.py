"""A row, or a group of rows, that stands apart from the others.

By the score alone it could buy itself a bend or a term, which would then rest on that group and nothing else.
"""

from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Mask
from analysis.recommendation.candidates import Members
from analysis.recommendation.explanation import Explanation, Law, Scorer
from analysis.recommendation.improving import begun, with_rows_fixed
from analysis.recommendation.prices import parameter_price
from analysis.recommendation.result import CLEARLY
from analysis.recommendation.sample import Response
from analysis.recommendation.shapes import is_evener_as_log, is_measured

_FEW = 3  # rows; fewer must lie further out
_MOST_SHARE = 0.3  # a larger one is a part of the data, which the model must describe
_SUSPECT = 3.0  # standard deviations
_REMOTE = 2.5  # of the middle of the group, in the predictors
_MISFIT = 4.0  # and in its residuals
_REACH = 4.0  # of a row from that middle, in the group's own spread
_LOOSEST = 0.4  # that spread, as a share of the group's distance
_GAP = (0.42, 0.62)  # of the way to the group
_STRAGGLERS = 0.12  # rows in the gap, for each in the group
_FAR_BEHIND = 14.0  # in the score
_AS_WELL = 10.0  # how much worse a form that takes in the group may suit the other rows


class Apart(NamedTuple):
    group: Mask
    without: Explanation  # in which the group is gross


def find_apart(scorer: Scorer, response: Response, full: Members, weights: Floats) -> Apart | None:
    """A group that stands apart from the rows with these weights, if those follow a plain model."""
    precision, nearest = scorer.sample.precision, response.rows.nearest_gross
    sizes = np.abs(t := scorer.fit(response, full, Law(), weights, free=False).state.t)
    if (group := _beyond_a_gap(scorer.sample.X, t, weights > 0)) is None:
        return None
    ordinary = precision * (~group & (sizes < nearest))
    plain = begun(scorer, response, ordinary, free=False, bends=False)
    if plain.score > with_rows_fixed(scorer, response, ordinary).score + CLEARLY:
        return None
    without = begun(scorer, response, precision * (~group & (sizes < nearest + 1)), free=False, bends=False)
    # With many columns and few rows, some rows are remote in some direction, and the rest fit too well.
    caution = 1 + 2 * len(full) / max(int(np.sum(~without.gross)) - len(full), 1)
    is_clear = without.score < np.inf and _miss(without, group) > nearest * caution
    return Apart(group, without) if is_clear else None


def is_far_behind(apart: Apart, best: Explanation) -> bool:
    """Even with a mean and a spread of the group's own, and its rows named for free by their predictors.

    The best form has then found more in the group than a shift, or more in the other rows.
    """
    found, group = apart.without, apart.group
    rows, state, size, aside = found.response.rows, found.state, int(group.sum()), int(found.gross.sum())
    variance = min((rows.response - state.fitted)[group].var(), rows.response[group].var())
    variance = max(variance, found.variance * np.median(state.spread[~group]) ** 2)
    as_gross = rows.gross_deviance[group].sum() + rows.gross_prices[aside] - rows.gross_prices[aside - size]
    as_own_kind = size * (np.log(2 * np.pi * variance) + 1) + 2 * parameter_price(len(group))
    return bool(found.score - as_gross + as_own_kind > best.score + _FAR_BEHIND)


def can_take_in(scorer: Scorer, apart: Apart, response: Response) -> bool:
    """Whether a simple form, such as a logarithm, fits the group at no cost to the other rows."""
    whole, others = begun(scorer, response, scorer.sample.precision, bends=False), ~apart.without.gross
    keeps_all = np.count_nonzero(whole.gross) <= np.count_nonzero(apart.without.gross) / 4
    reaches = _miss(whole, apart.group) < _SUSPECT
    return bool(
        keeps_all and reaches and whole.deviance_of(others) < apart.without.deviance_of(others) + _AS_WELL
    )


def _miss(found: Explanation, group: Mask) -> float:
    """In standard deviations of a middling row, so that being vague about the group does not count."""
    state = found.state
    return abs(float(np.median((state.t * state.spread)[group]) / np.median(state.spread[~group])))


def _beyond_a_gap(X: Floats, t: Floats, trusted: Mask) -> Mask | None:
    """Rows that lie together and far out, both in the predictors, (columns, n), and in their residuals."""
    far = ~trusted & (np.abs(t) > _SUSPECT)
    sizes = t if np.sum(np.sign(t[far])) >= 0 else -t  # on the side where most of them are
    suspects = far & (sizes > 0)
    if not suspects.any():
        return None
    # The top of a few doses is no group apart, nor is the far end of a skewed column.
    X = np.array(
        [
            np.log(x) if x.min() > 0 and is_evener_as_log(x[trusted]) else x
            for x in X
            if is_measured(x[trusted])
        ]
    )
    if not len(X):
        return None
    X = X - np.median(X[:, trusted], axis=1, keepdims=True)
    X = X / np.abs(X[:, trusted]).max(axis=1, keepdims=True)
    direction = np.linalg.lstsq(np.atleast_2d(np.cov(X[:, trusted])), np.median(X[:, suspects], axis=1))[0]
    along = np.einsum("j,ji->i", direction, X)
    places = np.column_stack([along / (along[~suspects].std() or np.inf), sizes])
    middle = np.median(places[suspects], axis=0)
    spread = np.maximum(1.5 * np.median(np.abs(places[suspects] - middle), axis=0), 1.0)
    remote = _REMOTE * max(_FEW / np.count_nonzero(suspects), 1) ** 0.5
    if middle[0] < remote or middle[1] < _MISFIT or np.any(spread > np.maximum(_LOOSEST * middle, 1.5)):
        return None
    way = places @ middle / (middle @ middle)  # 0 for an ordinary row, 1 in the middle of the group
    group = (way > _GAP[1]) & (np.hypot(*((places - middle) / spread).T) < _REACH)
    size, between = int(group.sum()), int(np.sum((way > _GAP[0]) & (way <= _GAP[1])))
    is_clear = between <= max(_STRAGGLERS * size, size > _FEW)
    return group if is_clear and 0 < size <= _MOST_SHARE * len(t) else None
