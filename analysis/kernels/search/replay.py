"""Least squares of other columns on the subsets that a forward search has already chosen."""

import numpy as np

from analysis.arrays import Floats, StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.search.forward_search import Positions
from analysis.kernels.search.updating import SPARE_LINES, clear, include, rank_of, residual_squares

RSS, RANK, LAST_SQUARES, LAST_SLOPE = range(4)
_INSIDE, _IN_CORE = 1, 2  # the states of a row in the subset


def replay(
    data: Floats,
    entering: Positions,
    leaving: Positions,
    gone: Positions,
    steps: int,
    resolution: float,
    stop: StopFlag,
) -> Floats:
    """The four quantities named above, shaped (4, searches, steps), for the last steps of a `Record`.

    The last column before the response has LAST_SQUARES left by those before it, and the slope LAST_SLOPE.
    """
    k, n = data.shape
    factors, rows = np.empty((2, k + SPARE_LINES, k)), np.empty((2, n), np.int32)
    out = np.empty((4, len(gone), steps))
    _replay_each(data, entering, leaving, gone, resolution, factors, rows, out, stop)
    return out


@kernel(_nrt=False)
def _replay_each(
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
    (k, n), steps = data.shape, out.shape[2]
    factor, core, state, exits = factors[0], factors[1], rows[0], rows[1]
    for model in range(len(gone)):
        clear(core)
        for row in range(n):
            state[row] = exits[row] = 0
        for i in range(gone[model, -1]):
            exits[leaving[model, i]] += 1
        entered = left = 0
        for step in range(steps):
            if stop[0]:
                return
            m, exits_so_far, accurate = n + 1 - steps + step, gone[model, step - steps], step > 0
            while entered < m + exits_so_far:
                row, entered = int(np.int64(entering[model, entered])), entered + 1
                state[row] += _INSIDE
                accurate = accurate and include(factor, data, row, 1.0)
            while left < exits_so_far:
                row, left = int(np.int64(leaving[model, left])), left + 1
                state[row] -= _INSIDE
                exits[row] -= 1
                accurate = accurate and include(factor, data, row, -1.0)
            if not accurate:
                _rebuild(data, factor, core, state, exits, stop)
            out[RSS, model, step] = residual_squares(factor, m, resolution)
            out[RANK, model, step] = rank_of(factor)
            out[LAST_SQUARES, model, step] = factor[k - 2, k - 2]
            out[LAST_SLOPE, model, step] = factor[k - 2, k - 1]


@kernel(inline="always")
def _rebuild(
    data: Floats, factor: Floats, core: Floats, state: Positions, exits: Positions, stop: StopFlag
) -> None:
    """Rows that will never leave go into the core once, so that building again costs only the others."""
    for row in range(len(state)):
        if state[row] == _INSIDE and not exits[row] and not stop[0]:
            include(core, data, row, 1.0)
            state[row] = _IN_CORE
    for line in range(core.shape[0]):
        for j in range(core.shape[1]):
            factor[line, j] = core[line, j]
    for row in range(len(state)):
        if state[row] == _INSIDE and not stop[0]:
            include(factor, data, row, 1.0)
