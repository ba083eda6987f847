"""The triangular factor of a least-squares problem, in double-double arithmetic.

Squaring the condition number κ costs twice the digits, but there are twice as many: the factor's error is
κ²·1e-32, below the κ·1e-16 of a Householder QR in floats for every κ that floats can express.
"""

import numpy as np

from analysis.arrays import Floats, Mask, StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.double_double import add, divide, multiply, square_root

LANES = 8  # rows of the cross products are padded to a multiple of this, which vector units like
_CANCELLATION = 1e-14  # what rounding alone can leave of a sum of columns


@kernel(inline="always")
def _add_multiple(target: Floats, row: int, high: float, low: float, source: Floats, count: int) -> None:
    for k in range(count):
        product, error = multiply(high, low, source[0, k], source[1, k])
        target[0, row, k], target[1, row, k] = add(target[0, row, k], target[1, row, k], product, error)


@kernel
def standardise(block: Floats, centres: Floats, factors: Floats, weights: Floats) -> None:
    """Turn each column x of `block` (2, columns, rows) into √w·(x − centre)·factor. No weights: all 1."""
    roots = np.empty((2, len(weights)))
    for i in range(len(weights)):
        roots[0, i], roots[1, i] = square_root(weights[i])
    for j in range(block.shape[1]):
        centre, factor = centres[j], factors[j]
        for i in range(block.shape[2]):
            high, low = add(block[0, j, i], block[1, j, i], -centre, 0.0)
            block[0, j, i], block[1, j, i] = high * factor, low * factor
        for i in range(len(weights)):
            block[0, j, i], block[1, j, i] = multiply(
                block[0, j, i], block[1, j, i], roots[0, i], roots[1, i]
            )


@kernel
def cross_products(block: Floats, stop: StopFlag) -> Floats:
    """The sums of products of the columns of `block`. Only the lower triangle is complete."""
    size = block.shape[1]
    width = (size + LANES - 1) // LANES * LANES
    products, row = np.zeros((2, size, width)), np.zeros((2, width))
    for i in range(block.shape[2]):
        if stop[0]:
            break
        for j in range(size):
            row[0, j], row[1, j] = block[0, j, i], block[1, j, i]
        for j in range(size):
            if row[0, j] != 0:  # most indicators of a category are
                _add_multiple(products, j, row[0, j], row[1, j], row, (j // LANES + 1) * LANES)
    return products


@kernel
def eliminate(products: Floats, tolerance: float, effects: Floats, stop: StopFlag) -> Mask:
    """Regress each column on the independent columns before it, in place, and say which are independent.

    Row j then holds minus the coefficients of column j, and on the diagonal its residual sum of squares.
    `effects` receives the sum of squares of the last column that each column explains in its turn.
    """
    size = products.shape[1]
    squares, pivot_row = np.zeros(size), np.zeros((2, size))
    independent = np.zeros(size - 1, dtype=np.bool_)
    for k in range(size):
        squares[k] = products[0, k, k]
    for k in range(size - 1):
        if stop[0]:
            break
        pivot, pivot_low, cancelled = products[0, k, k], products[1, k, k], 0.0
        for j in range(k):
            pivot_row[0, j], pivot_row[1, j] = products[0, k, j], products[1, k, j]
            cancelled += products[0, k, j] ** 2 * squares[j]
        pivot_row[0, k], pivot_row[1, k] = 1.0, 0.0
        for j in range(k + 1, size):
            pivot_row[0, j], pivot_row[1, j] = products[0, j, k], products[1, j, k]
            products[0, j, k] = products[1, j, k] = 0.0
        independent[k] = pivot > tolerance**2 * squares[k] + _CANCELLATION**2 * cancelled
        if independent[k]:
            effects[k] = pivot_row[0, size - 1] ** 2 / pivot
            for j in range(k + 1, size):
                high, low = divide(-pivot_row[0, j], -pivot_row[1, j], pivot, pivot_low)
                _add_multiple(products, j, high, low, pivot_row, j + 1)
    return independent


@kernel
def combine(block: Floats, multipliers: Floats) -> Floats:
    """The sum of the columns of `block` (2, columns, rows) times `multipliers` (2, columns)."""
    total = np.zeros((2, block.shape[2]))
    for j in range(block.shape[1]):
        high, low = multipliers[0, j], multipliers[1, j]
        for i in range(block.shape[2]):
            product, error = multiply(high, low, block[0, j, i], block[1, j, i])
            total[0, i], total[1, i] = add(total[0, i], total[1, i], product, error)
    return total
