"""Adding a block of rows to a triangular factor, by Householder reflections."""

import math

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats, StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.constants import NEGLIGIBLE

SPARSE = 16  # rows for each one that is not zero, from which a column is worth treating apart


@kernel(_nrt=False, fastmath={"contract", "reassoc"})
def fold_rows(
    R: Floats, block: Floats, size: int, floors: Floats, rows: NDArray[np.uint32], stop: StopFlag
) -> None:
    """Take [R; the first `size` rows of `block`] to a new R. `block` is (columns, rows), and is destroyed.

    A line of R stays zero while the sum of squares left in its column is no more than its floor.
    `rows` is room for `size` numbers.
    """
    for j in range(len(R)):
        reflector, squares, filled = block[j], 0.0, 0
        for i in range(size):
            squares += block[j, i] * block[j, i]
        if squares < NEGLIGIBLE or (R[j, j] == 0 and squares <= floors[j]) or stop[0]:
            continue
        diagonal = math.sqrt(R[j, j] * R[j, j] + squares)
        head = R[j, j] + diagonal
        R[j, j] = diagonal
        for i in range(size):
            filled += reflector[i] != 0
        sparse = SPARSE * filled <= size  # as for a level: only these few rows are touched
        if sparse:
            filled = 0
            for i in range(size):
                rows[filled] = i
                filled += reflector[i] != 0
        for k in range(j + 1, len(R)):
            column, product = block[k], 0.0
            if sparse:
                for i in range(filled):
                    product += reflector[rows[i]] * column[rows[i]]
            else:
                for i in range(size):
                    product += reflector[i] * column[i]
            share = (product + head * R[j, k]) / (diagonal * head)
            R[j, k] = share * head - R[j, k]
            if not sparse:
                for i in range(size):
                    column[i] -= share * reflector[i]
            elif share != 0:
                for i in range(filled):
                    column[rows[i]] -= share * reflector[rows[i]]
