"""Elemental subsets: p rows of `data` (see `residuals`), and the fit that passes through them.

Subset number i of a seed is the same whichever others are drawn, so ranges can go to different threads.
"""

import numpy as np

from analysis.arrays import Floats, Ints, StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.constants import RANK_TOLERANCE, ZERO
from analysis.kernels.householder import SPARSE
from analysis.kernels.search.random_numbers import random_below
from analysis.kernels.search.singular_subsets import mend_subset

FittingRoom = tuple[Floats, Ints, Floats, Floats, Ints]
_ATTEMPTS = 4  # at mending a subset: now and then rounding passes a row that adds no rank
_LOOKED_AT = 32  # rows
_LANES = 248  # subsets solved side by side, so that elimination uses vector instructions


@kernel(_nrt=False)
def draw_subsets(n: int, seed: int, first: int, subsets: Ints) -> None:
    """Fill (count, p) `subsets` with the random subsets numbered from `first`, each of distinct rows."""
    for index in range(len(subsets)):
        rows, draw, size = subsets[index], ZERO, 0
        while size < len(rows):
            rows[size] = random_below(n, seed, first + index, draw)
            draw += 1
            fresh = True
            for i in range(size):
                fresh &= rows[i] != rows[size]
            size += fresh


@kernel(_nrt=False)
def list_subsets(n: int, subsets: Ints) -> None:
    """Fill `subsets` with those that follow `subsets[0]` in dictionary order."""
    p = subsets.shape[1]
    for index in range(1, len(subsets)):
        moved = p - 1
        while subsets[index - 1, moved] == n - p + moved:
            moved -= 1
        for i in range(p):
            subsets[index, i] = subsets[index - 1, min(i, moved)] + max(i - moved + 1, 0)


def elemental_fits(data: Floats, seed: int, first: int, count: int, stop: StopFlag) -> tuple[Ints, Floats]:
    """Random subsets numbered from `first`, non-singular by construction, and their fits: both (count, p).

    A fit is NaN only if the columns are dependent, or too nearly so, on all rows.
    """
    subsets = np.empty((count, len(data) - 1), dtype=np.int64)
    draw_subsets(data.shape[1], seed, first, subsets)
    fits = np.empty(subsets.shape)
    fit_subsets(data, subsets, True, seed, first, fits, fitting_room(data.shape[1], subsets), stop)
    return subsets, fits


def fitting_room(n: int, subsets: Ints) -> FittingRoom:
    count, p = subsets.shape
    lanes = min(max(2**18 // (p + 1) ** 2, 8), _LANES)
    pending, order = np.empty(count, dtype=np.int64), np.empty(p + 1, dtype=np.int64)
    return np.empty((p + 2, p + 1, lanes)), pending, np.empty((p + 1, p)), np.empty(n), order


@kernel(_nrt=False)
def fit_subsets(
    data: Floats,
    subsets: Ints,
    mend: bool,
    seed: int,
    first: int,
    fits: Floats,
    room: FittingRoom,
    stop: StopFlag,
) -> None:
    """Fit the subsets numbered from `first`. A singular one is changed if `mend`, and otherwise gets NaN."""
    systems, pending, free, hits, order = room
    _sparse_first(data, order)
    count = len(subsets)
    for index in range(count):
        pending[index] = index
    for attempt in range(1 + _ATTEMPTS * mend):
        for index in pending[: count if attempt else 0]:
            mend_subset(
                data, subsets[index], seed + attempt - 1, -1 - first - index, attempt > 1, free, hits, stop
            )
        count = _fit_in_lanes(data, order, subsets, pending[:count], systems, fits, stop)


@kernel(_nrt=False)
def _sparse_first(data: Floats, order: Ints) -> None:
    """Eliminating a dense column would fill in the indicators of rare levels."""
    n, placed = data.shape[1], 0
    for sparse in (True, False):
        for j in range(len(data)):
            filled = 0
            for i in range(_LOOKED_AT):
                filled += data[j, i * n // _LOOKED_AT] != 0
            if sparse == (j < len(data) - 1 and filled * SPARSE <= _LOOKED_AT):
                order[placed] = j
                placed += 1


@kernel(inline="always")
def _fit_in_lanes(
    data: Floats, order: Ints, subsets: Ints, pending: Ints, systems: Floats, fits: Floats, stop: StopFlag
) -> int:
    """Fit the pending subsets, move the singular ones to the front of `pending`, and count them.

    `systems` is (equation, column, lane). Its two spare equations hold column sizes and scratch.
    """
    count, p = len(pending), subsets.shape[1]
    found = 0
    for first in range(0, count, systems.shape[2]):
        lanes = min(systems.shape[2], count - first)
        numbers, rows = pending[first : first + lanes], systems[p + 1, 0].view(np.uint64)
        for i in range(p):
            for lane in range(lanes):
                rows[lane] = subsets[np.uint64(numbers[lane]), i]
            for j in range(p + 1):
                entries, column = systems[i, j], data[order[j]]
                for lane in range(lanes):
                    entries[lane] = column[rows[lane]]
        for j in range(p):
            sizes = systems[p, j]
            for i in range(p):
                entries = systems[i, j]
                for lane in range(lanes):
                    sizes[lane] = abs(entries[lane]) + (sizes[lane] if i else 0.0)
        for j in range(p):
            if stop[0]:
                return 0
            _eliminate(systems, j, lanes)
        _substitute(systems, lanes)
        for lane in range(lanes):
            index, failed = pending[first + lane], np.isnan(systems[0, p, lane])
            pending[found] = index
            found += failed
            for j in range(p):
                fits[index, order[j]] = np.nan if failed else systems[j, p, lane]
    return found


@kernel(_nrt=False)
def _eliminate(systems: Floats, j: int, lanes: int) -> None:
    """Clear column j below the diagonal, pivoting between each pair of equations."""
    p = systems.shape[1] - 1
    pivots, swaps, ratios = systems[j, j], systems[p + 1, 0], systems[p + 1, 1]
    for i in range(j + 1, p):
        leads, filled = systems[i, j], False
        for lane in range(lanes):
            filled |= leads[lane] != 0
        if not filled:  # as under a level's indicator
            continue
        for lane in range(lanes):
            upper, lower = pivots[lane], leads[lane]
            swap = abs(lower) > abs(upper)
            larger, smaller = (lower, upper) if swap else (upper, lower)
            pivots[lane], swaps[lane] = larger, 1.0 if swap else 0.0
            ratios[lane] = smaller / (larger if larger != 0 else 1.0)
        for column in range(j + 1, p + 1):
            uppers, lowers = systems[j, column], systems[i, column]
            for lane in range(lanes):
                upper, lower = uppers[lane], lowers[lane]
                kept, other = (lower, upper) if swaps[lane] != 0 else (upper, lower)
                uppers[lane], lowers[lane] = kept, other - ratios[lane] * kept


@kernel(_nrt=False)
def _substitute(systems: Floats, lanes: int) -> None:
    """Turn the last column into the coefficients. A negligible pivot makes the first of them NaN."""
    p = systems.shape[1] - 1
    for j in range(p - 1, -1, -1):
        solved, pivots, sizes = systems[j, p], systems[j, j], systems[p, j]
        for lane in range(lanes):
            solved[lane] /= pivots[lane] if abs(pivots[lane]) > RANK_TOLERANCE * sizes[lane] else np.nan
        for i in range(j):
            sides, entries = systems[i, p], systems[i, j]
            for lane in range(lanes):
                sides[lane] -= entries[lane] * solved[lane]
