"""Telling gross rows from the long tail of skewed errors, which a symmetric law would call gross too."""

import math

import numpy as np

from analysis.arrays import Floats, Mask
from analysis.recommendation.explanation import Explanation
from analysis.recommendation.prices import law_price

_MODES = np.linspace(0, 1, 21)  # quantiles of the kept rows' residuals
_AT_ONCE = 5_000  # rows for which all the modes are tried together
LEAST_CLUSTER = 5  # rows


def beyond_any_tail(found: Explanation) -> Mask:
    """Its gross rows, less the nearest ones if errors that fall off exponentially describe those better.

    Each side of that law has its own scale (the asymmetric Laplace law), so its fit has a closed form.
    """
    rows, t, gross = found.response.rows, found.state.t, found.gross
    if not gross.any():
        return gross
    variances = _variances(found)
    order = np.flatnonzero(gross)[np.argsort(np.abs(t[gross]), kind="stable")]
    uniform = (rows.gross_deviance - np.log(variances))[order]
    each, kept, hidden = law_price(len(t)), t[~gross], rows.rounding / variances
    left = np.arange(len(order), -1, -1)  # gross, as the nearest come back one by one
    aside = rows.gross_prices[left] + np.append(np.cumsum(uniform[::-1])[::-1], 0.0)

    standing = _normal_deviance(kept, hidden[~gross]) + aside[0] - cluster_gain(found)
    in_turn = np.append(np.flatnonzero(~gross), order)
    t, hidden, roots = t[in_turn], hidden[in_turn], []
    for modes in np.array_split(np.quantile(kept, _MODES), min(len(t) // _AT_ONCE + 1, len(_MODES))):
        distances = t - modes[:, None]
        blurred, signed = (
            np.cumsum(np.add.reduceat(each, [0, *range(len(kept), len(t))], axis=1), axis=1)
            for each in (np.sqrt(distances**2 + hidden), distances)
        )
        roots += list(np.sqrt(np.abs(blurred + signed) / 2) + np.sqrt(np.abs(blurred - signed) / 2))
    sizes = len(t) - left
    skewed = 2 * sizes * (np.log(np.min(roots, axis=0) ** 2 / sizes) + 1) + each + aside
    back = int(np.argmin(skewed)) if skewed.min() < standing else 0
    beyond = gross.copy()
    beyond[order[:back]] = False
    return beyond


def cluster_gain(found: Explanation) -> float:
    """How much better than the uniform law one shared slip describes the gross rows, if at all."""
    gross = found.gross
    if np.count_nonzero(gross) < LEAST_CLUSTER:
        return 0.0
    uniform = np.sum(found.response.rows.gross_deviance[gross] - np.log(_variances(found)[gross]))
    return max(
        float(uniform) - _normal_deviance(found.state.t[gross], np.zeros(1), 1.0) - law_price(len(gross)), 0.0
    )


def _variances(found: Explanation) -> Floats:
    return found.variance * found.state.spread**2 / found.response.rows.precision


def _normal_deviance(t: Floats, hidden: Floats, least: float = 0.0) -> float:
    return len(t) * (math.log(2 * math.pi * max(t.var() + hidden.mean(), least)) + 1)
