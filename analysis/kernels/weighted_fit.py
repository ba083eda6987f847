"""Weighted least squares as a step from the present fit, for methods that reweight many times.

`data` is (p + 1, n) and C-contiguous: the columns of X, then y.
"""

import numpy as np

from analysis.arrays import Floats, StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.constants import RANK_TOLERANCE
from analysis.kernels.householder import fold_rows
from analysis.kernels.order import kth_smallest

VECTORISED = {"reassoc", "contract", "nsz"}  # sums may be regrouped, always in the same way
BLOCK = 256  # rows that are worked on together, in the processor's nearest cache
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
    R, floors = np.zeros((p + 1, p + 1)), np.zeros(p + 1)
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
            squares = 0.0
            for i in range(size):
                squares += gathered[i] * gathered[i]
            floors[j] += RANK_TOLERANCE**2 * squares
        fold_rows(R, block, size, floors, rows, stop)
    return R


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
