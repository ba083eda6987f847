"""Levenberg-Marquardt with variable projection (Golub and Pereyra; Kaufman's Jacobian), within bounds.

The linear coefficients are solved exactly at every trial, so only the others are searched.
"""

import math
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints, Mask, StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.curves.tape import Tape, differentiate, workspace

_DEPENDENT = 1e-24  # a column's squared length beyond the earlier columns, as a share of its own
_ROUNDING = 1e-13  # of a sum of squares, per product of the lengths of y and of the residuals
_FIRST_DAMPING = 1e-3
_MOST_DAMPING = 1e12


class Target(NamedTuple):
    y: Floats  # (n,)
    root_weights: Floats  # (n,)
    carried: Floats  # (n,) the share of the error before it that each row repeats; empty if independent
    linear: Ints  # the coefficients that are solved exactly
    searched: Ints  # any that is in neither list is fixed
    lower: Floats  # (coefficients,)
    upper: Floats


@kernel
def descend(
    tape: Tape, target: Target, points: Floats, rounds: int, tolerance: float, stop: StopFlag
) -> tuple[Floats, Mask]:
    """Move each row of `points` downhill. Returns the sums of squares, and which have converged.

    A point has converged when a step could gain less than the share `tolerance`, or no step gains at all.
    With no rounds, only the linear coefficients are solved. An undefined point's sum is infinite.
    """
    solved, free = len(target.linear), len(target.linear) + len(target.searched)
    width = points.shape[1]
    linear_lines, free_lines = np.full(width, -1), np.full(width, -1)
    for k in range(solved):
        linear_lines[target.linear[k]] = free_lines[target.linear[k]] = k
    for k in range(solved, free):
        free_lines[target.searched[k - solved]] = k
    space, columns = workspace(tape), np.empty((free + 1, len(target.y)))
    R, small_R = np.empty((free + 1, free + 1)), np.empty((free + 1, free + 1))
    sums, converged = np.full(len(points), np.inf), np.zeros(len(points), dtype=np.bool_)
    trial, lengths = np.empty(width), np.empty(free - solved)
    y_square = 0.0
    for i in range(len(target.y)):
        y_square += (target.y[i] * target.root_weights[i]) ** 2

    for index in range(len(points)):
        point = points[index]
        sse = _project(tape, target, point, linear_lines, columns, small_R, space)
        damping, last_gain = _FIRST_DAMPING, math.inf
        lengths[:] = 0.0
        for _ in range(rounds):
            if stop[0] or sse == math.inf:
                break
            _linearise(tape, target, point, free_lines, columns, free, space)
            _hold_at_bounds(target, point, columns)
            _factorise(columns, free, R)
            gain = 0.0
            for k in range(solved, free):
                gain += R[k, free] ** 2
            if not math.isfinite(gain):
                break
            # Where sums of squares can no longer tell two points apart, the gradient still can.
            noise = _ROUNDING * math.sqrt(sse) * math.sqrt(y_square)
            at_rounding = gain < noise
            if gain <= tolerance * sse or (at_rounding and gain >= last_gain):
                converged[index] = True
                break
            last_gain, growth = gain, 2.0
            while damping < _MOST_DAMPING:
                expected = _step(target, point, R, 0.0 if at_rounding else damping, lengths, trial)
                reached = _project(tape, target, trial, linear_lines, columns, small_R, space)
                if reached < sse or (at_rounding and reached < sse + noise):
                    agreement = (sse - reached) / expected if expected > 0 else 0.5
                    damping *= min(max(0.1, 1 - (2 * agreement - 1) ** 3), 2.0)
                    sse = reached
                    for j in range(width):
                        point[j] = trial[j]
                    break
                damping, growth = _MOST_DAMPING if at_rounding else max(damping, 1e-18) * growth, 2 * growth
            else:
                converged[index] = True
                break
        sums[index] = sse
        if stop[0]:
            break
    return sums, converged


@kernel
def _linearise(
    tape: Tape, target: Target, point: Floats, lines: Ints, columns: Floats, count: int, space: Floats
) -> None:
    """The weighted derivatives in the first `count` lines, and the weighted residuals in the next."""
    n = len(target.y)
    for k in range(count):
        for i in range(n):
            columns[k, i] = 0.0
    differentiate(tape, point, lines, columns[count], columns, space)
    for i in range(n):
        columns[count, i] = target.y[i] - columns[count, i]
    for k in range(count + 1):
        for i in range(len(target.carried) - 1, 0, -1):
            columns[k, i] -= target.carried[i] * columns[k, i - 1]
        for i in range(n):
            columns[k, i] *= target.root_weights[i]


@kernel
def _project(
    tape: Tape, target: Target, point: Floats, lines: Ints, columns: Floats, R: Floats, space: Floats
) -> float:
    """Solve the point's linear coefficients, and return its sum of squares."""
    count = len(target.linear)
    for j in target.linear:
        point[j] = 0.0
    _linearise(tape, target, point, lines, columns, count, space)
    _factorise(columns, count, R)
    _substitute_back(R, count)
    for k in range(count):
        point[target.linear[k]] = R[k, count]
    sse = _dot(columns, count, count)
    return sse if math.isfinite(sse) else math.inf


@kernel
def _hold_at_bounds(target: Target, point: Floats, columns: Floats) -> None:
    """A coefficient that is pushed against its bound takes no part in this step."""
    for k in range(len(target.searched)):
        j, line = target.searched[k], len(target.linear) + k
        push = _dot(columns, line, len(columns) - 1)
        if (point[j] <= target.lower[j] and push < 0) or (point[j] >= target.upper[j] and push > 0):
            for i in range(columns.shape[1]):
                columns[line, i] = 0.0


@kernel
def _step(target: Target, point: Floats, R: Floats, damping: float, lengths: Floats, trial: Floats) -> float:
    """Put the damped step's end in `trial`, and return the gain that the tangent plane expects of it.

    `lengths` keeps each derivative's greatest length so far, which makes the step independent of units.
    """
    first, m = len(target.linear), len(target.searched)
    damped, solution = np.zeros((m + 1, 2 * m)), np.empty((m + 1, m + 1))
    for k in range(m + 1):
        for i in range(min(k + 1, m)):
            damped[k, i] = R[first + i, first + k]
        if k < m:
            lengths[k] = max(lengths[k], math.sqrt(_dot(damped, k, k)))
            damped[k, m + k] = math.sqrt(damping) * lengths[k]
    _factorise(damped, m, solution)
    _substitute_back(solution, m)
    for j in range(len(point)):
        trial[j] = point[j]
    for k in range(m):
        j = target.searched[k]
        trial[j] = min(max(point[j] + solution[k, m], target.lower[j]), target.upper[j])
    expected = 0.0
    for i in range(m):
        moved = 0.0
        for k in range(i, m):
            moved += R[first + i, first + k] * (trial[target.searched[k]] - point[target.searched[k]])
        expected += moved * (2 * R[first + i, first + m] - moved)
    return expected


@kernel
def _factorise(columns: Floats, count: int, R: Floats) -> None:
    """Modified Gram-Schmidt on `count` lines and the right-hand side after them, which keeps its residual.

    A dependent line gets a zero row of R.
    """
    for j in range(count):
        square = whole = _dot(columns, j, j)
        for i in range(j):
            whole += R[i, j] ** 2
        inverse = 0.0 if square <= _DEPENDENT * whole else 1 / math.sqrt(square)
        R[j, j] = square * inverse
        for k in range(j + 1, count + 1):
            R[j, k] = _dot(columns, j, k) * inverse
            share = R[j, k] * inverse
            if share != 0:
                for i in range(columns.shape[1]):
                    columns[k, i] -= share * columns[j, i]


@kernel
def _substitute_back(R: Floats, count: int) -> None:
    """The solution replaces the right-hand side, in column `count`."""
    for j in range(count - 1, -1, -1):
        for k in range(j + 1, count):
            R[j, count] -= R[j, k] * R[k, count]
        R[j, count] = R[j, count] / R[j, j] if R[j, j] != 0 else 0.0


@kernel(fastmath={"reassoc", "contract"})
def _dot(columns: Floats, j: int, k: int) -> float:
    total = 0.0
    for i in range(columns.shape[1]):
        total += columns[j, i] * columns[k, i]
    return total
