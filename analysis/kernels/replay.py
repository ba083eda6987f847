"""Least squares of other columns on the subsets that a forward search has already chosen."""

import numpy as np

from analysis.arrays import Floats, StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.forward_search import Positions
from analysis.kernels.updating import SPARE_LINES, include, rank_of, residual_squares

RSS, RANK, LAST_SQUARES, LAST_SLOPE = range(4)
_INSIDE, _IN_CORE = 1, 2  # the states of a row in the subset


def replay(
    data: Floats, entering: Positions, leaving: Positions, gone: Positions, resolution: float, stop: StopFlag
) -> Floats:
    """The four lines named above, for the last len(gone) steps. The arguments are as in `forward_search`.

    The last column before the response has LAST_SQUARES left by those before it, and the slope LAST_SLOPE.
    """
    k, n = data.shape
    factors, rows = np.zeros((2, k + SPARE_LINES, k)), np.zeros((2, n), np.int32)
    out = np.empty((4, len(gone)))
    _replay(data, entering, leaving, gone, resolution, factors, rows, out, stop)
    return out


@kernel(_nrt=False)
def _replay(
    data: Floats,
    entering: Positions,
    leaving: Positions,
    gone: Positions,
    resolution: float,
    factors: Floats,
    rows: Positions,
    out: Floats,
    stop: StopFlag,
) -> None:
    k, n = data.shape
    factor, core, state, exits = factors[0], factors[1], rows[0], rows[1]
    for i in range(len(leaving)):
        exits[leaving[i]] += 1
    entered = left = 0
    for step in range(len(gone)):
        if stop[0]:
            return
        m = n + 1 - len(gone) + step
        accurate = step > 0
        while entered < m + gone[step]:
            row, entered = int(np.int64(entering[entered])), entered + 1
            state[row] += _INSIDE
            accurate = accurate and include(factor, data, row, 1.0)
        while left < gone[step]:
            row, left = int(np.int64(leaving[left])), left + 1
            state[row] -= _INSIDE
            exits[row] -= 1
            accurate = accurate and include(factor, data, row, -1.0)
        if not accurate:
            # Rows that will never leave go into a core once, so that building again costs only the others.
            for row in range(n):
                if state[row] == _INSIDE and not exits[row] and not stop[0]:
                    include(core, data, row, 1.0)
                    state[row] = _IN_CORE
            for line in range(len(core)):
                for j in range(k):
                    factor[line, j] = core[line, j]
            for row in range(n):
                if state[row] == _INSIDE and not stop[0]:
                    include(factor, data, row, 1.0)
        out[RSS, step], out[RANK, step] = residual_squares(factor, m, resolution), rank_of(factor)
        out[LAST_SQUARES, step], out[LAST_SLOPE, step] = factor[k - 2, k - 2], factor[k - 2, k - 1]
