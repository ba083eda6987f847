"""Adding, dropping and swapping single columns, which finds good subsets among thousands.

The regression of every column on the chosen ones is kept up to date, so one pass over it weighs all swaps.
Cross products lose half the digits. That is enough to choose by; whoever reports an SSE computes it again.
"""

import math
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints, StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.constants import ZERO

_DEPENDENT = 1e-8  # of a column's sum of squares, which is 1
_EXACT = 1e-11  # of the response's
_NOTHING_LEFT = 1e-9  # of a column's length
_ROUNDING = 1e-15
_DRIFT = 1e-3  # of the SSE
_GAIN = 1 - 1e-7
_UNLIKELY = 10.0  # a column whose log odds are so far behind the best is never drawn
_FAST = {"reassoc", "contract"}


class Walk(NamedTuple):
    """A model, and the best of each size that it has been. The response is the last of the columns."""

    columns: Floats  # (columns, rows), each of length 1 or 0
    products: Floats  # (columns, columns); a line is computed when first needed, so few take any memory
    lines: Ints  # by column: its line of `products`, or −1. The last entry counts the lines in use.
    chosen: Ints  # (largest size,)
    slopes: Floats  # (largest size, columns) of every column on the chosen ones
    inverse: Floats  # of the chosen columns' products
    left: Floats  # each column's residual sum of squares
    shared: Floats  # the product of its residuals with the response's
    gains: Floats  # scratch
    best_sse: Floats  # by size
    best: Ints  # (sizes, largest size)
    effort: Floats  # (1,) multiplications so far


@kernel(_nrt=False, fastmath=_FAST)
def _learn_products(walk: Walk, column: int) -> None:
    if walk.lines[column] < 0:
        line, own = walk.products[walk.lines[-1]], walk.columns[column]
        columns, last = walk.columns, len(line) - 1
        for j in range(0, len(line), 4):  # four sums at once keep the processor busy on few rows
            k, m, r = min(j + 1, last), min(j + 2, last), min(j + 3, last)
            first = second = third = fourth = 0.0
            for i in range(len(own)):
                first, second = first + own[i] * columns[j, i], second + own[i] * columns[k, i]
                third, fourth = third + own[i] * columns[m, i], fourth + own[i] * columns[r, i]
            line[j], line[k], line[m], line[r] = first, second, third, fourth
        walk.lines[column] = walk.lines[-1]
        walk.lines[-1] += 1
        walk.effort[0] += walk.columns.size


@kernel(_nrt=False, fastmath=_FAST)
def _subtract(line: Floats, factor: float, other: Floats) -> None:
    for j in range(len(line)):
        line[j] -= factor * other[j]


@kernel(_nrt=False, fastmath=_FAST)
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@kernel(_nrt=False, fastmath=_FAST)
def unit_residuals(X: Floats, taken: Ints, roots: Floats, basis: Floats, centred: bool, out: Floats) -> None:
    """What an orthonormal `basis` leaves of these lines of X times `roots`: of length 1, or 0 if rounding.

    If the basis spans the constant, `centred` first takes off a far origin, which rounds nothing.
    """
    weight = _dot(roots, roots)
    for j in range(len(taken)):
        column, left, origin = X[taken[j]], out[j], X[taken[j], 0] * centred
        for i in range(len(left)):
            left[i] = (column[i] - origin) * roots[i]
        rounding = max(_NOTHING_LEFT**2 * _dot(left, left), weight * (_ROUNDING * origin) ** 2)
        for k in range(len(basis)):
            _subtract(left, _dot(basis[k], left), basis[k])
        squares = _dot(left, left)
        factor = 1 / math.sqrt(squares) if squares > rounding else 0.0
        for i in range(len(left)):
            left[i] *= factor


@kernel(_nrt=False, fastmath=_FAST)
def _account(walk: Walk, line: Floats, factor: float, size: int) -> None:
    """For the column with these slopes, which has come or gone and left a model of this size."""
    left, shared, response = walk.left, walk.shared, line[-1]
    for j in range(len(line)):
        left[j] += factor * line[j] * line[j]
        shared[j] += factor * line[j] * response
    walk.effort[0] += (size + 8) * (len(line) + size) + 500


@kernel(_nrt=False)
def _sure_sse(walk: Walk, size: int) -> float:
    """Of the slopes as they stand. It is never too low, as `left` can be after nearly dependent columns."""
    sse, lengths = 1.0, 1.0
    for i in range(size):
        products, slope = walk.products[walk.lines[walk.chosen[i]]], walk.slopes[i, -1]
        share = -2 * products[-1]
        for j in range(size):
            share += walk.slopes[j, -1] * products[walk.chosen[j]]
        sse, lengths = sse + slope * share, lengths + slope * slope
    sse += _ROUNDING * lengths
    return _EXACT if sse < _EXACT else sse


@kernel(_nrt=False)
def _keep_if_best(walk: Walk, size: int) -> None:
    bar = _GAIN * walk.best_sse[size]
    sse = _sure_sse(walk, size) if walk.left[-1] < bar else math.inf
    if sse < bar:
        walk.best_sse[size] = sse
        for i in range(size):
            walk.best[size, i] = walk.chosen[i]


@kernel(_nrt=False)
def _add(walk: Walk, size: int, column: int) -> None:
    _learn_products(walk, column)
    products, pivot = walk.products[walk.lines[column]], walk.left[column]
    slopes, inverse, new = walk.slopes, walk.inverse, walk.slopes[size]
    for j in range(len(new)):
        new[j] = products[j] * (1 / pivot)
    for i in range(size):
        _subtract(new, products[walk.chosen[i]] / pivot, slopes[i])
        inverse[size, i] = inverse[i, size] = -slopes[i, column] / pivot
    for i in range(size):
        _subtract(inverse[i, :size], slopes[i, column], inverse[size])
        _subtract(slopes[i], slopes[i, column], new)
    inverse[size, size], walk.chosen[size] = 1 / pivot, column
    _account(walk, new, -pivot, size + 1)
    walk.left[column] = 0.0
    _keep_if_best(walk, size + 1)


@kernel(_nrt=False)
def _drop(walk: Walk, size: int, place: int) -> None:
    slopes, inverse, last = walk.slopes, walk.inverse, size - 1
    pivot = inverse[place, place]
    for i in range(size):
        if i != place:
            share = inverse[i, place] / pivot
            _subtract(slopes[i], share, slopes[place])
            _subtract(inverse[i, :size], share, inverse[place])
    walk.chosen[place] = walk.chosen[last]
    _account(walk, slopes[place], 1 / pivot, last)
    gone, moved = slopes[place], slopes[last]
    for j in range(len(gone)):
        gone[j] = moved[j]
    for i in range(last):
        inverse[place, i] = inverse[i, place] = inverse[last, last if i == place else i]
    _keep_if_best(walk, last)


@kernel(_nrt=False)
def _restart(walk: Walk, columns: Ints) -> None:
    """With these columns, and free of the rounding that has built up."""
    _learn_products(walk, len(walk.left) - 1)
    for j in range(len(walk.left)):
        walk.left[j], walk.shared[j] = 1.0, walk.products[walk.lines[-2], j]
    for i in range(len(columns)):
        _add(walk, i, columns[i])


@kernel(_nrt=False)
def _mend_drift(walk: Walk, size: int) -> None:
    if not abs(_sure_sse(walk, size) - walk.left[-1]) < _DRIFT * walk.left[-1] + 2 * _EXACT:
        _restart(walk, walk.chosen[:size])


@kernel(_nrt=False, fastmath=_FAST)
def _weigh(walk: Walk, line: Floats, factor: float, bar: float) -> int:
    """Set the fall in SSE from each addition, after `_account` with this line. Gives the best above `bar`."""
    left, shared, gains, response = walk.left, walk.shared, walk.gains, line[-1]
    above = 0
    for j in range(len(gains)):
        squares, product = left[j] + factor * line[j] * line[j], shared[j] + factor * line[j] * response
        gains[j] = product * product / max(squares, _DEPENDENT) * (squares > _DEPENDENT)
        above += gains[j] > bar
    walk.effort[0] += 4 * len(gains)
    best = -1
    for j in range(len(gains) if above else 0):
        if gains[j] * _GAIN > bar:  # of twins, the first
            best, bar = j, gains[j]
    return best


@kernel(_nrt=False)
def _grow(walk: Walk, size: int) -> bool:
    column = _weigh(walk, walk.left, 0.0, 0.0) if walk.left[-1] > _EXACT else -1
    if column >= 0:
        _add(walk, size, column)
    return column >= 0


@kernel(_nrt=False)
def _swap_while_better(walk: Walk, size: int) -> None:
    for _ in range(2 * size):
        best, leaving, entering = 1e-6 * walk.left[-1] + _EXACT, -1, -1
        for place in range(size):
            line, factor = walk.slopes[place], 1 / walk.inverse[place, place]
            loss = factor * line[-1] ** 2
            column = _weigh(walk, line, factor, (loss + best) / _GAIN)
            if column >= 0:
                best, leaving, entering = walk.gains[column] - loss, place, column
        if leaving < 0:
            return
        _drop(walk, size, leaving)
        _add(walk, size - 1, entering)
        _mend_drift(walk, size)


@kernel(_nrt=False)
def _drop_cheapest(walk: Walk, size: int) -> None:
    cheapest, least = 0, math.inf
    for place in range(size):
        loss = walk.slopes[place, -1] ** 2 / walk.inverse[place, place]
        if loss < least:
            cheapest, least = place, loss
    _drop(walk, size, cheapest)


@kernel(_nrt=False)
def _lower(walk: Walk, prices: Floats, size: int, other: int) -> int:
    """The size whose best model has the lower log(SSE) + price."""
    gain = math.log(walk.best_sse[size] / walk.best_sse[other])
    return other if gain > prices[other] - prices[size] else size


@kernel(_nrt=False)
def climb(walk: Walk, prices: Floats, hopes: Floats, beyond: int, stop: StopFlag) -> None:
    """From no column to `beyond` more than the best size under the lower prices of `hopes`.

    Then back to as many fewer than the best size under `prices`, with swaps where it is near.
    """
    size = lowest = hoped = ZERO
    least = hopes[0]
    _restart(walk, walk.chosen[:size])
    while size < min(hoped + beyond, len(walk.chosen)) and not stop[0] and _grow(walk, size):
        size += 1
        lowest, score = _lower(walk, prices, lowest, size), math.log(max(walk.left[-1], _EXACT)) + hopes[size]
        if score < least:
            hoped, least = size, score
    _swap_while_better(walk, size)
    while size > max(lowest - beyond, 1) and not stop[0]:
        _drop_cheapest(walk, size)
        size -= 1
        if size < lowest + beyond:
            _swap_while_better(walk, size)
        lowest = _lower(walk, prices, lowest, size)


@kernel(_nrt=False)
def wander(walk: Walk, size: int, sharpness: float, draws: Floats, around: int, stop: StopFlag) -> None:
    """Leave the best model of this size by random swaps, then look `around` where they end.

    Each pair of uniform `draws` drops a column and draws another, with odds of SSE^−sharpness.
    """
    _restart(walk, walk.best[size, :size])
    gains = walk.gains
    for step in range(len(draws)):
        if stop[0] or walk.left[-1] <= _EXACT:
            return
        _drop(walk, size, int(draws[step, 0] * size))
        entering = _weigh(walk, walk.left, 0.0, 0.0)
        if entering < 0:
            return
        sse, total = walk.left[-1], 0.0
        least = max(sse - gains[entering], _EXACT)
        bar = max(sse - least * math.exp(_UNLIKELY / sharpness), 0.0)
        for j in range(len(gains)):
            if gains[j] > bar:
                total += (least / max(sse - gains[j], _EXACT)) ** sharpness
                walk.effort[0] += 100
            gains[j] = total
        if total:
            entering = int(np.searchsorted(gains, (1 - draws[step, 1]) * total))
        _add(walk, size - 1, entering)
        _mend_drift(walk, size)
    _swap_while_better(walk, size)
    largest = size
    while largest < min(size + around, len(walk.chosen)) and _grow(walk, largest):
        largest += 1
        _swap_while_better(walk, largest)
    for smaller in range(largest - 1, max(size - 3 * around, 1) - 1, -1):
        _drop_cheapest(walk, smaller + 1)
        _swap_while_better(walk, smaller)
