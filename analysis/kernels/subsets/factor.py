"""The triangular factor R of [X y], and the factors of its subsets of columns."""

import math
from typing import Any

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.kernels.compiler import kernel
from analysis.kernels.constants import NEGLIGIBLE
from analysis.kernels.subsets.vectors import WIDTH, load, only, store

# These kernels allocate nothing, so they need no reference counts (see `compiler`). Without the wrappers
# that nobody calls, they compile a tenth faster.
OUTER: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True}
INNER: dict[str, Any] = OUTER | {"no_cpython_wrapper": True}
ANY_ORDER = {"contract", "reassoc"}  # lets a sum use the vector unit
# A literal or a narrow integer as an argument would compile its callee a second time.
integer: Any = np.int64


def padded_zeros(*shape: int) -> Floats:
    """With room for a vector after each row."""
    return np.zeros((*shape[:-1], (shape[-1] // WIDTH + 2) * WIDTH))


@kernel(**INNER)
def select_columns(source: Floats, first_row: int, columns: Ints, count: int, target: Floats) -> None:
    """The factor of `columns[:count]` in that order, with those before `first_row` projected out.

    The last column must be the response. Both arrays are padded; what lies outside a triangle is junk.
    """
    rows, j = columns[count - 1] + 1 - first_row, 0
    while j < count:
        first, run = columns[j], 1
        while run < WIDTH and j + run < count and columns[j + run] == first + run:
            run += 1
        for r in range(rows):
            store(target, r, j, only(load(source, first_row + r, first), first, first_row + r, first + run))
        j += run
    lowest = 0
    for j in range(count):
        lowest = max(lowest, columns[j] - first_row)
        below = target[lowest, j]
        squares = below * below
        for r in range(lowest - 1, j - 1, -1):
            above = target[r, j]
            rotating = squares > NEGLIGIBLE
            squares += above * above
            if not rotating:
                below = above
                continue
            length = math.sqrt(squares)
            cosine, sine, below = above / length, below / length, length
            k = j - j % WIDTH
            while k < count:
                upper, lower = load(target, r, k), load(target, r + 1, k)
                store(target, r, k, cosine * upper + sine * lower)
                store(target, r + 1, k, cosine * lower - sine * upper)
                k += WIDTH
