"""Nested bands of rows round the cut, outside which no row can have changed sides.

Band 0 holds every distinct row, and each further band a small part of the one before. With A = XᵀX on the
subset when band 0 was last measured, a row's *reach* is √(xᵀA⁻¹x), and a change d in the coefficients moves
its residual by at most reach·√(dᵀAd). A band of width w was made by leaving out the rows that stay on their
side so long as the cut moves less than w and the fit moves a row of typical reach less than w.

All bands lie side by side in `pool`, whose lines are those of `data` and then the four named below.
"""

import numpy as np

from analysis.arrays import Floats, Ints, StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.constants import ZERO
from analysis.kernels.order import kth_smallest
from analysis.kernels.search.distinct import COPIES, TAKEN
from analysis.kernels.search.residuals import absolute_residuals
from analysis.kernels.search.updating import solve

POOL_LINES = 4
REACH = -1
SIDE = -2  # −1 if every copy of the row is in the subset, 1 if none is, otherwise 0
ERROR = -3
_SLACK = -4

# Each line of `bands` holds the whitened coefficients at which the band was made, and then these.
BAND_COLUMNS = 2
_CUT = -1
_WIDTH = -2

MOST_BANDS = 24  # each is at most half the one before
NARROW_ENOUGH = 300
LEVERAGE_GROWTH = 2.0  # bands for deletion residuals allow a leverage of this times the squared reach
_SAMPLE = 32
_GOLDEN = 40_503  # 2¹⁶ over the golden ratio: spreads the sample without falling in step with the data
_SHRINKAGE = 8


@kernel(_nrt=False)
def side_of(kinds: Ints, kind: int) -> float:
    return 1.0 if kinds[TAKEN, kind] == 0 else -1.0 if kinds[TAKEN, kind] == kinds[COPIES, kind] else 0.0


@kernel(_nrt=False)
def measure_reach(
    pool: Floats, count: int, factor: Floats, metric: Floats, scratch: Floats, stop: StopFlag
) -> None:
    """Set band 0's reaches, and the triangle `metric` with metricᵀ·metric = A."""
    p = len(metric)
    reach, part = pool[REACH, :count], pool[_SLACK, :count]
    for i in range(count):
        reach[i] = 0.0
    for j in range(p):
        if stop[0]:
            return
        solve(factor, scratch[:j])
        absolute_residuals(pool, ZERO, scratch[:j], part)
        length = np.sqrt(factor[j, j])
        inverse = 1 / factor[j, j]
        for i in range(count):
            reach[i] += part[i] * part[i] * inverse
        for i in range(j, p):
            metric[j, i] = length * (factor[j, i] if i > j else 1.0)
    for i in range(count):
        reach[i] = np.sqrt(reach[i])


@kernel(_nrt=False)
def whiten(metric: Floats, coefficients: Floats, whitened: Floats) -> None:
    for j in range(len(metric)):
        total = 0.0
        for i in range(j, len(metric)):
            total += metric[j, i] * coefficients[i]
        whitened[j] = total


@kernel(_nrt=False)
def steady_depth(bands: Floats, depth: int, whitened: Floats, typical_reach: float) -> int:
    """The deepest band that the fit has not outrun."""
    for band in range(1, depth + 1):
        moved = 0.0
        for j in range(len(whitened)):
            moved += (whitened[j] - bands[band, j]) ** 2
        if not moved * typical_reach**2 <= bands[band, _WIDTH] ** 2:
            return band - 1
    return depth


@kernel(_nrt=False)
def holds_cut(bands: Floats, depth: int, cut: float, tie: float) -> bool:
    held = True
    for band in range(1, depth + 1):
        held &= abs(cut - bands[band, _CUT]) + 2 * tie < bands[band, _WIDTH]
    return held


@kernel(_nrt=False)
def widen(pool: Floats, origins: Ints, edges: Ints, depth: int, wanted: int) -> int:
    """Go back to the band `wanted`. Only the rows of the bands that are left can have changed sides."""
    sides = pool[SIDE]
    for place in range(edges[depth + 1] - 1, edges[wanted + 1] - 1, -1):
        sides[np.uint64(origins[place])] = sides[place]
    return wanted


@kernel(_nrt=False)
def narrow(
    pool: Floats,
    ids: Ints,
    origins: Ints,
    edges: Ints,
    bands: Floats,
    depth: int,
    whitened: Floats,
    cut: float,
    tie: float,
    typical_reach: float,
    growth: float,
) -> bool:
    """Make band `depth + 1` from the errors and sides in band `depth`, unless it would be over half as big.

    With `growth` above zero, rows also stay whose deletion residual could fall to the cut.
    """
    low, high = edges[depth], edges[depth + 1]
    size = high - low
    errors, sides, reaches = pool[ERROR, low:high], pool[SIDE, low:high], pool[REACH, low:high]
    slack, per_reach = pool[_SLACK, :size], 1 / typical_reach
    for i in range(size):
        error, side, reach = errors[i], sides[i], reaches[i]
        inflation = np.sqrt(1 + growth * reach * reach * (side > 0)) if growth else 1.0
        slack[i] = side * (error - inflation * cut) / (inflation + reach * per_reach)

    sample, found = pool[_SLACK, size : size + _SAMPLE], 0
    for i in range(_SAMPLE):
        sample[found] = slack[(i * _GOLDEN & 0xFFFF) * size >> 16]
        found += sample[found] > 4 * tie
    if not found:
        return False
    width = kth_smallest(sample[:found], found // _SHRINKAGE)

    chosen, count = origins[high : high + size], 0
    for i in range(size):
        chosen[np.uint64(count)] = low + i
        count += not slack[i] >= width
    if count > size // 2:
        return False
    for line in range(len(pool)):
        source, target = pool[line], pool[line, high : high + count]
        for i in range(count if line != len(pool) + _SLACK else 0):
            target[i] = source[np.uint64(chosen[i])]
    for i in range(count):
        ids[high + i] = ids[chosen[i]]
    edges[depth + 2] = high + count
    for j in range(len(whitened)):
        bands[depth + 1, j] = whitened[j]
    bands[depth + 1, _CUT], bands[depth + 1, _WIDTH] = cut, width
    return True
