"""What a node's factor says about its subsets, without fitting them.

R holds m columns and then the response. `notes` has one row for each quantity named below, by column.
"""

import math

from analysis.arrays import Floats
from analysis.kernels.compiler import kernel
from analysis.kernels.constants import ZERO
from analysis.kernels.subsets.factor import INNER
from analysis.kernels.subsets.vectors import WIDTH, Vector, larger, largest, load, only, splat, store

TOLERANCE = 0  # a diagonal up to this means a dependency
COST = 1  # at most the rise in SSE from dropping the column alone
SHARE = 2  # the rise from dropping any set of columns is at least the sum of their shares
IMPORTANCE = 3
TAIL = 4  # the SSE of the columns before it
TOP_SHARES, BOUNDS, REACHABLE = 5, 6, 7  # these three go by the number of columns kept
_VARIANCE, _COEFFICIENT, _GAIN, _SCALE, _RECIPROCAL, _SLOPE, NOTE_ROWS = range(8, 15)

_TRUSTED = 1e7  # times TOLERANCE: what the other columns must leave of each for the inverse to be accurate
_DEPENDENT = 100  # times TOLERANCE
_SLACK = 1e-9  # of the fit's length; covers rounding in a trusted inverse
_ROUNDING = 1e-12  # covers that of a sum of products
_PROXY = 6  # times its cost: what a column gains beyond this, it gains as a stand-in for others
_TINY = 1e-300
_DEPENDENCY_FIRST = 1e100


@kernel(**INNER)
def weigh_columns(R: Floats, m: int, inverse: Floats, notes: Floats, gain_weight: float) -> None:
    """Find each column's COST, SHARE and IMPORTANCE: its cost, and some of what it would gain alone."""
    _invert(R, m, inverse, notes)
    explained, trusted = 0.0, True
    for j in range(m):
        explained += R[j, m] * R[j, m]
    slack = _SLACK * math.sqrt(explained)
    for j in range(m):
        unexplained = 1 / math.sqrt(notes[_VARIANCE, j])
        root = abs(notes[_COEFFICIENT, j]) * unexplained
        notes[IMPORTANCE, j] = root * root + gain_weight * min(notes[_GAIN, j], _PROXY * root * root)
        if not unexplained > _DEPENDENT * notes[TOLERANCE, j]:
            # Settling a dependency first leaves subtrees that have good bounds.
            notes[IMPORTANCE, j] = _DEPENDENCY_FIRST * (notes[_GAIN, j] + 1e-30)
        notes[_SCALE, j] = math.copysign(unexplained, notes[_COEFFICIENT, j])
        root = max(root - slack, 0.0)
        notes[COST, j], notes[SHARE, j] = root * root, 0.0
        trusted &= unexplained > _TRUSTED * notes[TOLERANCE, j]
    if trusted:
        _share_costs(inverse, m, notes)
    else:
        for j in range(m):
            notes[COST, j] = 0.0


@kernel(**INNER)
def _invert(R: Floats, m: int, inverse: Floats, notes: Floats) -> None:
    """The inverse of R', two rows at a time, with the sums that follow from it and from R."""
    for j in range(m):
        notes[_RECIPROCAL, j] = 1 / (R[j, j] if abs(R[j, j]) > notes[TOLERANCE, j] else notes[TOLERANCE, j])
    notes[_RECIPROCAL, m] = 0.0
    k = 0
    while k < m:
        variance = coefficient = splat(0.0)
        j = k
        while j < m:
            row, next_row = only(splat(1.0), k, j, j + 1), only(splat(1.0), k, j + 1, j + 2)
            for i in range(k, j):
                earlier = load(inverse, i, k)
                row -= R[i, j] * earlier
                next_row -= R[i, j + 1] * earlier
            row *= notes[_RECIPROCAL, j]
            next_row = (next_row - R[j, j + 1] * row) * notes[_RECIPROCAL, j + 1]
            store(inverse, j, k, row)
            store(inverse, j + 1, k, next_row)
            variance += row * row + next_row * next_row
            coefficient += row * R[j, m] + next_row * R[j + 1, m]
            j += 2
        squares, products = _sums_below(R, m, ZERO, k)
        store(notes, _VARIANCE, k, variance)
        store(notes, _COEFFICIENT, k, coefficient)
        store(notes, _GAIN, k, products * products / squares)
        k += WIDTH


@kernel(**INNER)
def _sums_below(R: Floats, m: int, first_row: int, k: int) -> tuple[Vector, Vector]:
    """For the columns from k on: their squares, and their products with the response."""
    squares, products = splat(_TINY), splat(0.0)
    for r in range(first_row, min(k + WIDTH, m)):
        row = only(load(R, r, k), k, r, m)
        squares += row * row
        products += row * R[r, m]
    return squares, products


@kernel(**INNER)
def _share_costs(inverse: Floats, m: int, notes: Floats) -> None:
    """With t the signed roots of the costs and C the correlations of the coefficients, dropping a set costs
    t'C⁻¹t on that set, which is at least 2u't − u'Cu for any u. Let a sum the positive entries in each row of
    sign(t)·C·sign(t). The choice u = t/a leaves at least the sum of t²/a over the set.
    """
    k, nothing = 0, splat(0.0)
    store(notes, _SCALE, m, nothing)
    while k < m:
        scale, positive, i = load(notes, _SCALE, k), nothing, 0
        while i < m:
            first = second = third = fourth = nothing  # four sums at once keep the multipliers busy
            for r in range(max(i, k), m):
                row = load(inverse, r, k)
                first += inverse[r, i] * row
                second += inverse[r, i + 1] * row
                third += inverse[r, i + 2] * row
                fourth += inverse[r, i + 3] * row
            positive += (
                larger(first * scale * notes[_SCALE, i], nothing)
                + larger(second * scale * notes[_SCALE, i + 1], nothing)
                + larger(third * scale * notes[_SCALE, i + 2], nothing)
                + larger(fourth * scale * notes[_SCALE, i + 3], nothing)
            )
            i += 4
        store(notes, SHARE, k, load(notes, COST, k) / positive)
        k += WIDTH


@kernel(**INNER)
def may_reach(
    R: Floats, m: int, fixed: int, first: int, pairs: bool, sse: float, bar: float, notes: Floats
) -> bool:
    """Whether one column, or two, from `first` on may take the `sse` of the `fixed` leading ones to `bar`."""
    needed, k = sse * (1 - _ROUNDING) - bar, first - first % WIDTH
    while k < m:
        squares, products = _sums_below(R, m, fixed, k)
        reciprocals = 1.0 / squares
        store(notes, _RECIPROCAL, k, reciprocals)
        store(notes, _SLOPE, k, products * reciprocals)
        store(notes, _GAIN, k, products * products * reciprocals)
        excess, a = only(load(notes, _GAIN, k) - needed, k, first, m), first
        while pairs and a < min(k + WIDTH, m) - 1:
            overlap, next_overlap = splat(0.0), R[a + 1, a + 1] * load(R, a + 1, k)
            for r in range(fixed, a + 1):
                row = load(R, r, k)
                overlap += R[r, a] * row
                next_overlap += R[r, a + 1] * row
            for column, shared in ((a, overlap), (a + 1, next_overlap)):
                product = products - shared * notes[_SLOPE, column]
                left = squares - shared * shared * notes[_RECIPROCAL, column]
                surplus = (
                    product * product + squares * (_ROUNDING * sse) - left * (needed - notes[_GAIN, column])
                )
                excess = larger(only(surplus, k, column + 1, m), excess)
            a += 2
        if largest(excess) > 0:
            return True
        k += WIDTH
    return False
