"""A check on the response's scale, in the units that predictions are judged in.

The density rewards a logarithm for fitting the small values well. Transformed back, its misses of the large
ones can still be far worse than those of a plainer scale.
"""

import numpy as np

from analysis.arrays import Floats, Mask
from analysis.recommendation.explanation import Explanation

_BEHIND_PER_ROW = 0.2  # a scale that is further behind is simply wrong
_MUCH_SMALLER = 0.85


def misses_far_more(found: Explanation, plainer: Explanation, y: Floats) -> bool:
    if plainer.response.power <= found.response.power or plainer.score > found.score + _BEHIND_PER_ROW * len(
        y
    ):
        return False
    rows = ~(found.gross | plainer.gross)
    return _typical_miss(plainer, y, rows) < _MUCH_SMALLER * _typical_miss(found, y, rows)


def _typical_miss(found: Explanation, y: Floats, rows: Mask) -> float:
    """Between the mean and the root mean square, with each row predicted from the others."""
    response, state = found.response, found.state
    errors = state.t * state.spread * np.sqrt(found.variance / response.rows.precision)
    z = response.rows.response
    predicted = response.centre + response.unit * np.clip(z - errors, z.min(), z.max() + np.ptp(z) / 10)
    restored = np.exp(predicted) if response.power == 0 else np.abs(predicted) ** (1 / response.power)
    misses = np.abs(y - (predicted if response.power == 1 else restored))[rows] / np.ptp(y)
    return float(np.sqrt(misses.mean() * np.sqrt(np.mean(misses**2))))
