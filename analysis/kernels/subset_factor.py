"""The triangular factor R of [X y], and the factors of its subsets of columns."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from analysis.arrays import Floats, Ints, StopFlag
from analysis.kernels.compiler import kernel

# The subset kernels allocate nothing, so they can do without reference counts, which cost more than
# the arithmetic of a small node.
LEAN: dict[str, Any] = {"_nrt": False, "fastmath": {"contract", "reassoc", "nsz"}}
_NEGLIGIBLE = 1e-280  # a sum of squares about to underflow


@kernel(inline="always")
def span(first: int, end: int) -> Iterable[int]:
    """Unsigned indices need no test for wrapping round, which lets a loop use the vector unit."""
    return range(np.uint64(first), np.uint64(end))


@kernel(**LEAN)
def fold_rows(R: Floats, block: Floats, stop: StopFlag) -> None:
    """Add rows to the factor by Householder reflections. `block` is (columns, rows), and is destroyed."""
    columns, rows = block.shape
    for j in range(columns):
        squares = 0.0
        for i in range(rows):
            squares += block[j, i] * block[j, i]
        if squares < _NEGLIGIBLE or stop[0]:
            continue
        diagonal = -math.copysign(math.sqrt(R[j, j] ** 2 + squares), R[j, j])
        head = R[j, j] - diagonal
        R[j, j] = diagonal
        for k in span(j + 1, columns):
            product = 0.0
            for i in range(rows):
                product += block[j, i] * block[k, i]
            multiple = (product + head * R[j, k]) / (diagonal * head)
            R[j, k] += multiple * head
            _add_multiple(block[k], multiple, block[j])


@kernel(inline="always")
def _add_multiple(target: Floats, multiple: float, source: Floats) -> None:
    for i in range(len(target)):
        target[i] += multiple * source[i]


@kernel(**LEAN)
def select_columns(source: Floats, first_row: int, columns: Ints, count: int, target: Floats) -> None:
    """The factor of `columns[:count]` in that order, with those before `first_row` projected out.

    The last column must be the response. Entries below a diagonal are never read.
    """
    rows = columns[count - 1] + 1 - first_row
    for r in range(rows):
        for k in span(0, count):
            target[r, k] = source[first_row + r, columns[k]] if columns[k] >= first_row + r else 0.0
    lowest = 0
    for j in range(count):
        lowest = max(lowest, columns[j] - first_row)
        for r in range(lowest, j, -1):
            above, below = target[r - 1, j], target[r, j]
            squares = above * above + below * below
            if below != 0 and squares > _NEGLIGIBLE:
                length = math.sqrt(squares)
                target[r - 1, j] = length
                _rotate(target[r - 1], target[r], j + 1, count, above / length, below / length)


@kernel(inline="always")
def _rotate(upper: Floats, lower: Floats, first: int, end: int, cosine: float, sine: float) -> None:
    for k in span(first, end):
        above, below = upper[k], lower[k]
        upper[k] = cosine * above + sine * below
        lower[k] = cosine * below - sine * above
