"""A triangular factor that rows join and leave, by Givens rotations without square roots (Gentleman, 1973).

For k columns Z it is one (k + 3, k) array. The first k lines hold ZᵀZ = UᵀDU: D on the diagonal, and the
unit triangle U above it. So entry (j, j) is the residual sum of squares of column j on those before it, and
is exactly zero where the column depends on them. The last column is the response.
"""

import numpy as np

from analysis.arrays import Floats, Mask, StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.constants import RANK_TOLERANCE
from analysis.kernels.search.residuals import typical_size

SPARE_LINES = 3
ROW = -1  # the row on its way in or out
_SQUARES = -2  # of each column
_PEAK = -3  # the largest that each diagonal entry has been
_WORST_LOSS = 256.0  # by which taking rows out may magnify rounding errors
_ROUNDING = 1e-14
_GROSS = 1e4  # times the typical size


@kernel(_nrt=False)
def clear(factor: Floats) -> None:
    for line in range(factor.shape[0]):
        for j in range(factor.shape[1]):
            factor[line, j] = 0.0


@kernel(_nrt=False, fastmath={"contract"})
def rotate(factor: Floats, copies: float) -> bool:
    """Add copies of `factor[ROW]`, or take them out if negative.

    False if taking them out cost accuracy or rank: the factor must then be built again from its rows.
    """
    k = factor.shape[1]
    row, squares, peak = factor[ROW], factor[_SQUARES], factor[_PEAK]
    if copies > 0:
        for j in range(k):
            squares[j] += copies * row[j] * row[j]
    weight = copies
    for j in range(k):
        x, before = row[j], factor[j, j]
        gain = weight * x * x
        if gain == 0 or (before == 0 and gain <= (j < k - 1) * RANK_TOLERANCE**2 * squares[j]):
            continue
        after = before + gain
        if copies < 0 and (after * _WORST_LOSS < peak[j] or weight < _WORST_LOSS * copies):
            return False
        factor[j, j], peak[j] = after, max(peak[j], after)
        cosine, sine = before / after, weight * x / after
        weight *= cosine
        line, rest = factor[j, j + 1 :], row[j + 1 :]
        for i in range(len(line)):
            old, value = line[i], rest[i]
            line[i] = cosine * old + sine * value
            rest[i] = value - x * old
    return True


@kernel(_nrt=False)
def include(factor: Floats, data: Floats, row: int, copies: float) -> bool:
    """`rotate` a row of `data`."""
    for j in range(factor.shape[1]):
        factor[ROW, j] = data[j, row]
    return rotate(factor, copies)


def triangle_of(data: Floats, stop: StopFlag) -> Floats:
    """R of all rows, with RᵀR = ZᵀZ. The line of a column that depends on those before it is zero."""
    k = len(data)
    factor = np.zeros((k + SPARE_LINES, k))
    _include_all(factor, data, stop)
    if not factor.diagonal()[:-1].all() and (gross := _gross_rows(data[:-1])).any():
        # Beside a gross x, what the other rows add to x² looks like rounding, unless they come first.
        factor[:] = 0.0
        for rows in (~gross, gross):
            _include_all(factor, np.ascontiguousarray(data[:, rows]), stop)
    return np.asarray(np.sqrt(factor.diagonal())[:, None] * (np.triu(factor[:k], 1) + np.eye(k)))


def _gross_rows(columns: Floats) -> Mask:
    gross = np.zeros(columns.shape[1], dtype=bool)
    for column in columns:
        gross |= np.abs(column) > _GROSS * typical_size(column)
    return gross


@kernel(_nrt=False)
def _include_all(factor: Floats, data: Floats, stop: StopFlag) -> None:
    for row in range(data.shape[1]):
        if not stop[0]:
            include(factor, data, row, 1.0)


@kernel(_nrt=False)
def rank_of(factor: Floats) -> int:
    """Of the columns before the response."""
    rank = 0
    for j in range(factor.shape[1] - 1):
        rank += factor[j, j] > 0
    return rank


@kernel(_nrt=False)
def residual_squares(factor: Floats, rows: int, resolution: float) -> float:
    """The residual sum of squares, which is zero if it is only rounding."""
    last = factor.shape[1] - 1
    rounding = max(rows * resolution**2, _ROUNDING**2 * factor[_SQUARES, last])
    return float(factor[last, last]) if factor[last, last] > rounding else 0.0


@kernel(_nrt=False)
def solve(factor: Floats, coefficients: Floats) -> None:
    """With p coefficients, regress column p on those before it."""
    p = len(coefficients)
    for j in range(p - 1, -1, -1):
        value = factor[j, p]
        for i in range(j + 1, p):
            value -= factor[j, i] * coefficients[i]
        coefficients[j] = value


@kernel(_nrt=False)
def leverage(factor: Floats, data: Floats, row: int) -> float:
    """xᵀ(XᵀX)⁻¹x for a row of `data`."""
    p, x = factor.shape[1] - 1, factor[ROW]
    for j in range(p):
        x[j] = data[j, row]
    total = 0.0
    for j in range(p):
        total += x[j] * x[j] / factor[j, j]
        for i in range(j + 1, p):
            x[i] -= x[j] * factor[j, i]
    return total
