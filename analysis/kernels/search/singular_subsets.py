"""Turning a singular set of p rows into a regular one, quickly even where a level is rare."""

from analysis.arrays import Floats, Ints, StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.constants import RANK_TOLERANCE, ZERO
from analysis.kernels.search.random_numbers import random_below

_PATIENCE = 8  # random rows that add no rank, before looking through all rows for those that do


@kernel(_nrt=False)
def mend_subset(
    data: Floats,
    rows: Ints,
    seed: int,
    stream: int,
    backwards: bool,
    free: Floats,
    hits: Floats,
    stop: StopFlag,
) -> None:
    """Keep the rows that add rank, and go on with random rows that do.

    The last line of `free` puts its others in order. Those from place `rank` on span the directions that the
    rows so far leave undetermined.
    """
    n, p = data.shape[1], len(rows)
    for i in range(p):
        if backwards and i < p // 2:
            rows[i], rows[p - 1 - i] = rows[p - 1 - i], rows[i]
        for j in range(p):
            free[i, j] = i == j
        free[p, i] = i
    rank = draw = misses = ZERO
    while rank < p and not stop[0]:
        if draw < p:
            row = rows[draw]
        elif misses < _PATIENCE:
            row = random_below(n, seed, stream, draw)
        else:  # as with a rare level
            found = _rows_along(data, free[int(free[p, rank])], hits)
            if not found or misses > 2 * _PATIENCE:
                return
            row = int(hits[random_below(found, seed, stream, draw)])
        draw += 1
        misses += draw > p
        if _determine(data, row, free, rank, hits):
            rows[rank] = row
            rank, misses = rank + 1, 0


@kernel(_nrt=False)
def _unless_cancelled(total: float, size: float) -> float:
    """Zero if a sum is only the rounding left by terms of this size."""
    return total if abs(total) > RANK_TOLERANCE * size else 0.0


@kernel(_nrt=False)
def _determine(data: Floats, row: int, free: Floats, rank: int, spare: Floats) -> bool:
    """Use the row to determine the first free direction that it can."""
    p, filled = free.shape[1], 0
    for j in range(p):  # with many levels, the row is mostly zeros
        spare[filled] = j
        filled += data[j, row] != 0
    pivot, pivot_place, lead = -1, -1, 0.0
    order = free[p]
    for place in range(rank, p):
        i, total, size = int(order[place]), 0.0, 0.0
        for k in range(filled):
            term = data[int(spare[k]), row] * free[i, int(spare[k])]
            total, size = total + term, size + abs(term)
        if _unless_cancelled(total, size) == 0:
            continue
        if pivot < 0:
            pivot, pivot_place, lead = i, place, total
            continue
        ratio = total / lead
        for j in range(p):
            free[i, j] = _unless_cancelled(free[i, j] - ratio * free[pivot, j], abs(free[i, j]))
    for place in range(pivot_place, rank, -1):
        order[place] = order[place - 1]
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
