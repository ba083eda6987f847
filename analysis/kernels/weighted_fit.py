"""Weighted least squares as a step from the present fit, for methods that reweight many times.

`data` is (p + 1, n) and C-contiguous: the columns of X, then y.
"""

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats, StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.constants import RANK_TOLERANCE
from analysis.kernels.order import kth_smallest

VECTORISED = {"reassoc", "contract", "nsz"}  # sums may be regrouped, always in the same way
BLOCK = 256  # rows that are worked on together, in the processor's nearest cache
SPARSE = 16  # rows for each one that is not zero, from which a column is worth treating apart
_UNDETERMINED = 1e-9  # a row's share in a direction that the weighted rows leave open, beyond rounding


@kernel(fastmath=VECTORISED)
def fill_residuals(data: Floats, coefficients: Floats, residuals: Floats) -> None:
    p, n = len(coefficients), len(residuals)
    for first in range(0, n, 8 * BLOCK):
        part, y = residuals[first : first + 8 * BLOCK], data[p, first:]
        for i in range(len(part)):
            part[i] = y[i]
        for j in range(p):
            column, coefficient = data[j, first:], coefficients[j]
            for i in range(len(part)):
                part[i] -= coefficient * column[i]


@kernel(fastmath=VECTORISED)
def weighted_factor(data: Floats, response: Floats, weights: Floats, stop: StopFlag) -> Floats:
    """The triangular factor of √w·[X | response]. A column that depends on earlier ones has a zero row."""
    p, n = data.shape[0] - 1, data.shape[1]
    R, lengths = np.zeros((p + 1, p + 1)), np.zeros(p + 1)
    block, roots = np.empty((p + 1, BLOCK)), np.empty(BLOCK)
    rows = np.empty(BLOCK, dtype=np.uint32)
    row = 0
    while row < n and not stop[0]:
        size = 0
        while row < n and size < BLOCK:
            rows[size], roots[size] = row, weights[row]
            size += weights[row] > 0
            row += 1
        for i in range(size):
            roots[i] = np.sqrt(roots[i])
        for j in range(p + 1):
            column, gathered = data[j] if j < p else response, block[j]
            for i in range(size):
                gathered[i] = roots[i] * column[rows[i]]
        _fold_block(R, lengths, block, size, rows)
    return R


@kernel(fastmath=VECTORISED)
def _fold_block(R: Floats, lengths: Floats, block: Floats, size: int, spare: NDArray[np.uint32]) -> None:
    """Householder reflections that take [R; block] to a new R. `lengths` sums each column's squares.

    A reflection touches only the rows in which its column is not zero, which for a level are few.
    """
    width = len(lengths)
    for j in range(width):
        for i in range(size):
            lengths[j] += block[j, i] * block[j, i]
    for j in range(width):
        squares, filled = 0.0, 0
        for i in range(size):
            squares += block[j, i] * block[j, i]
            filled += block[j, i] != 0
        if R[j, j] == 0 and squares <= RANK_TOLERANCE**2 * lengths[j]:
            continue
        diagonal = np.sqrt(R[j, j] * R[j, j] + squares)
        head = R[j, j] + diagonal
        R[j, j] = diagonal
        pivot = block[j]
        if SPARSE * filled <= size:
            _reflect_sparsely(R, block, j, head, size, spare)
            continue
        for k in range(j + 1, width):
            other = block[k]
            product = 0.0
            for i in range(size):
                product += pivot[i] * other[i]
            share = (R[j, k] + product / head) / diagonal
            R[j, k] = share * head - R[j, k]
            for i in range(size):
                other[i] -= share * pivot[i]


@kernel(_nrt=False)
def _reflect_sparsely(
    R: Floats, block: Floats, j: int, head: float, size: int, rows: NDArray[np.uint32]
) -> None:
    filled = 0
    for i in range(size):
        if block[j, i] != 0:
            rows[filled] = i
            filled += 1
    for k in range(j + 1, len(R) if filled else 0):
        product = 0.0
        for i in range(filled):
            product += block[j, rows[i]] * block[k, rows[i]]
        if product != 0 or R[j, k] != 0:
            share = (R[j, k] + product / head) / R[j, j]
            R[j, k] = share * head - R[j, k]
            for i in range(filled):
                block[k, rows[i]] -= share * block[j, rows[i]]


@kernel
def _solve_column(R: Floats, column: int, solution: Floats) -> None:
    """The coefficients of `column` on the independent columns before it."""
    for j in range(len(solution) - 1, -1, -1):
        solution[j] = 0.0
        if j < column and R[j, j] > 0:
            rest = R[j, column]
            for k in range(j + 1, column):
                rest -= R[j, k] * solution[k]
            solution[j] = rest / R[j, j]


@kernel
def weighted_step(data: Floats, residuals: Floats, weights: Floats, step: Floats, stop: StopFlag) -> float:
    """Fill `step` with the way to the weighted fit. Returns the share of Σwe² that it removes."""
    p = len(step)
    R = weighted_factor(data, residuals, weights, stop)
    _solve_column(R, p, step)
    removed = 0.0
    for j in range(p):
        removed += R[j, p] * R[j, p]
    share = removed / (removed + R[p, p] * R[p, p]) if removed > 0 else 0.0
    for j in range(p):
        if R[j, j] == 0 and not stop[0] and _settle_open_direction(data, residuals, R, j, step):
            share = 1.0
    return share


@kernel
def _settle_open_direction(data: Floats, residuals: Floats, R: Floats, column: int, step: Floats) -> bool:
    """The weighted rows leave one direction open, as when they miss a rare level: move along it.

    That changes none of their residuals, so the fit is put through the median of the rows that it moves.
    """
    direction = np.empty(len(step))
    _solve_column(R, column, direction)
    direction[column] = -1.0
    distances = np.empty(len(residuals))
    found = 0
    for i in range(len(residuals)):
        slope, size, residual = 0.0, 0.0, residuals[i]
        for j in range(len(step)):
            slope += direction[j] * data[j, i]
            size += (1 + abs(direction[j])) * abs(data[j, i])
            residual -= step[j] * data[j, i]
        if abs(slope) > _UNDETERMINED * size:
            distances[found] = residual / slope
            found += 1
    if found:
        distance = kth_smallest(distances[:found], (found - 1) // 2)
        for j in range(len(step)):
            step[j] += distance * direction[j]
    return found > 0
