"""Elemental subsets: p rows of `data` (see `residuals`), and the fit that passes through them.

Subset number i of a seed is the same whichever others are drawn, so ranges can go to different threads.
"""

import numpy as np

from analysis.arrays import Floats, Ints, StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.literals import ZERO
from analysis.model.scaling import RANK_TOLERANCE

_PATIENCE = 8  # random rows that add no rank, before looking through all rows for those that do
_ATTEMPTS = 4  # at mending a subset: now and then rounding passes a row that adds no rank
_LANES = 256  # subsets solved side by side, so that elimination uses vector instructions


@kernel(_nrt=False)
def random_below(limit: int, seed: int, stream: int, draw: int) -> int:
    """Draw number `draw` of a seed's stream: a whole number from 0 to limit − 1, by SplitMix64."""
    bits = np.uint64(seed)
    for counter in (stream, draw):
        bits += np.uint64(counter + 1) * np.uint64(0x9E3779B97F4A7C15)
        bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        bits ^= bits >> np.uint64(31)
    return int(np.int64((bits >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32)))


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
    return mended_fits(data, subsets, seed, first, stop)


def mended_fits(data: Floats, subsets: Ints, seed: int, first: int, stop: StopFlag) -> tuple[Ints, Floats]:
    """As `elemental_fits`, from subsets already drawn, which are left as they are."""
    fits, singular = exact_fits(data, subsets, stop)
    for attempt in range(_ATTEMPTS):
        if not len(singular):
            break
        subsets, p = subsets.copy(), subsets.shape[1]
        scratch = np.empty((p, p)), np.empty(data.shape[1])
        if attempt:
            subsets[singular] = subsets[singular, ::-1]
        _mend(data, subsets, singular, seed + attempt, first, *scratch, stop)
        fits[singular], still = exact_fits(data, subsets[singular], stop)
        singular = singular[still]
    return subsets, fits


def exact_fits(data: Floats, subsets: Ints, stop: StopFlag) -> tuple[Floats, Ints]:
    """The (count, p) coefficients, and the positions of the singular subsets, whose coefficients are NaN."""
    count, p = subsets.shape
    lanes = min(max(2**18 // (p + 1) ** 2, 8), _LANES)
    fits, singular = np.empty((count, p)), np.empty(count, dtype=np.int64)
    found = _fit_in_lanes(data, subsets, np.empty((p + 2, p + 1, lanes)), fits, singular, stop)
    return fits, singular[:found]


@kernel(_nrt=False)
def _fit_in_lanes(
    data: Floats, subsets: Ints, systems: Floats, fits: Floats, singular: Ints, stop: StopFlag
) -> int:
    """`systems` is (equation, column, lane). Its two spare equations hold column sizes and scratch."""
    count, p = subsets.shape
    found = 0
    for first in range(0, count, systems.shape[2]):
        lanes = min(systems.shape[2], count - first)
        for j in range(p + 1):
            column, sizes = data[j], systems[p, j]
            for lane in range(lanes):
                sizes[lane] = 0.0
            for i in range(p):
                entries = systems[i, j]
                for lane in range(lanes):
                    entries[lane] = column[np.uint64(subsets[np.uint64(first + lane), i])]
                for lane in range(lanes):
                    sizes[lane] += abs(entries[lane])
        for j in range(p):
            if stop[0]:
                return 0
            _eliminate(systems, j, lanes)
        _substitute(systems, lanes)
        for lane in range(lanes):
            failed = np.isnan(systems[0, p, lane])
            singular[found] = first + lane
            found += failed
            for j in range(p):
                fits[first + lane, j] = np.nan if failed else systems[j, p, lane]
    return found


@kernel(_nrt=False)
def _eliminate(systems: Floats, j: int, lanes: int) -> None:
    """Clear column j below the diagonal, pivoting between each pair of equations."""
    p = systems.shape[1] - 1
    pivots, swaps, ratios = systems[j, j], systems[p + 1, 0], systems[p + 1, 1]
    for i in range(j + 1, p):
        leads = systems[i, j]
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


@kernel(_nrt=False)
def _mend(
    data: Floats,
    subsets: Ints,
    singular: Ints,
    seed: int,
    first: int,
    free: Floats,
    hits: Floats,
    stop: StopFlag,
) -> None:
    """Keep the rows of each singular subset that add rank, and go on with random rows that do.

    Lines `rank` to p − 1 of `free` span the directions that the rows so far leave undetermined.
    """
    n, p = data.shape[1], subsets.shape[1]
    for index in singular:
        rows = subsets[index]
        for i in range(p):
            for j in range(p):
                free[i, j] = i == j
        rank, draw, misses = ZERO, ZERO, 0
        while rank < p and not stop[0]:
            stream = -1 - first - index
            if draw < p:
                row = rows[draw]
            elif misses < _PATIENCE:
                row = random_below(n, seed, stream, draw)
            else:  # as with a rare level
                found = _rows_along(data, free[rank], hits)
                if not found or misses > 2 * _PATIENCE:
                    break
                row = int(hits[random_below(found, seed, stream, draw)])
            draw += 1
            misses += draw > p
            if _determine(data, row, free, rank):
                rows[rank] = row
                rank, misses = rank + 1, 0


@kernel(_nrt=False)
def _unless_cancelled(total: float, size: float) -> float:
    """Zero if a sum is only the rounding left by terms of this size."""
    return total if abs(total) > RANK_TOLERANCE * size else 0.0


@kernel(_nrt=False)
def _determine(data: Floats, row: int, free: Floats, rank: int) -> bool:
    """Use the row to determine the first free direction that it can."""
    p = free.shape[1]
    pivot, lead = -1, 0.0
    for i in range(rank, p):
        total, size = 0.0, 0.0
        for j in range(p):
            if free[i, j] != 0:
                term = data[j, row] * free[i, j]
                total, size = total + term, size + abs(term)
        if _unless_cancelled(total, size) == 0:
            continue
        if pivot < 0:
            pivot, lead = i, total
            continue
        ratio = total / lead
        for j in range(p):
            free[i, j] = _unless_cancelled(free[i, j] - ratio * free[pivot, j], abs(free[i, j]))
    for i in range(pivot, rank, -1):
        for j in range(p):
            free[i, j] = free[i - 1, j]
    return pivot >= 0


@kernel(_nrt=False)
def _rows_along(data: Floats, direction: Floats, hits: Floats) -> int:
    """Put the rows that would determine this direction first in `hits`, and count them."""
    for row in range(len(hits)):
        hits[row] = 0.0
    for j in range(len(direction)):
        weight, column = direction[j], data[j]
        if weight != 0:
            for row in range(len(hits)):
                hits[row] = _unless_cancelled(hits[row] + weight * column[row], abs(hits[row]))
    found = 0
    for position in range(len(hits)):
        if hits[position] != 0:
            hits[found] = position
            found += 1
    return found
