"""One step of the forward search: which rows of a band change sides, found without sorting the band."""

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.kernels.compiler import kernel
from analysis.kernels.order import kth_smallest
from analysis.kernels.search.distinct import COPIES, TAKEN

# Lines of `contest`, which has a column for each row that may change sides, in row order.
PLACE = 0  # in the band
KIND = 1
CHANGE = 2  # in the copies taken
_ORDER = 3
CONTEST_LINES = 4

_FINEST_TIE = 1e-7  # of the cut: where the noise is little more than rounding, most rows must still not tie
_LARGEST = 2**63 - 1


@kernel(_nrt=False)
def find_cut(
    errors: Floats, sides: Floats, ids: Ints, kinds: Ints, resolution: float, contest: Ints
) -> tuple[int, float, float]:
    """Fill `contest` so that one row more is taken, and those with the smallest errors.

    Gives the columns used, the largest error taken (infinite if the band has no row left to take), and the
    distance within which errors tied.
    """
    nearest, farthest = _overlap(errors, sides)
    if not nearest < np.inf:
        return 0, np.inf, 0.0
    tie = resolution if farthest <= resolution else min(resolution, _FINEST_TIE * farthest)
    places, order, count = contest[PLACE], contest[_ORDER], 0
    low, high = nearest - tie, farthest + tie
    first, last = len(errors), 0
    for i in range(len(errors)):  # a vector pass, which usually leaves few rows to look at one by one
        contested = (errors[i] >= low) & (errors[i] <= high)
        first, last = min(first, i if contested else _LARGEST), max(last, i if contested else 0)
    for place in range(np.uint64(first), np.uint64(last + 1)):
        if max(low - errors[place], errors[place] - high) <= 0:  # one test, which is easy to predict
            places[count] = place
            count += 1
    wanted, rows = 1, 0
    for i in range(count):
        order[i], contest[KIND, i] = places[i], ids[places[i]]
        wanted += kinds[TAKEN, contest[KIND, i]]
        rows += kinds[COPIES, contest[KIND, i]]

    if rows == count:  # with no copies to count, a selection will do
        values = order[:count].view(np.float64)
        for i in range(count):
            values[i] = errors[places[i]]
        cut = kth_smallest(values, wanted - 1)
    else:
        _sort_by(order[:count], errors)
        cut, passed = nearest, 0
        for place in order[:count]:
            if passed < wanted:
                cut, passed = errors[place], passed + kinds[COPIES, ids[place]]
    for i in range(count):
        wanted -= kinds[COPIES, contest[KIND, i]] * (errors[places[i]] < cut - tie)
    for i in range(count):
        error, copies = errors[places[i]], kinds[COPIES, contest[KIND, i]]
        if error >= cut - tie:
            copies = min(copies, wanted) * (error <= cut + tie)
            wanted -= copies
        contest[CHANGE, i] = copies - kinds[TAKEN, contest[KIND, i]]
    return count, cut, tie


@kernel(_nrt=False)
def take_nearest_only(errors: Floats, sides: Floats, tie: float, contest: Ints, count: int) -> None:
    """Change a contest so that no row leaves."""
    nearest, wanted = _overlap(errors, sides)[0], 1
    for i in range(count):
        place = contest[PLACE, i]
        contest[CHANGE, i] = wanted * (sides[place] >= 0 and errors[place] <= nearest + tie)
        wanted -= contest[CHANGE, i]


@kernel(_nrt=False)
def _overlap(errors: Floats, sides: Floats) -> tuple[float, float]:
    """The cut lies between the smallest error outside and the largest inside, or is the former."""
    nearest, farthest = _LARGEST, 0
    for i in range(len(errors)):
        bits = int(np.float64(errors[i]).view(np.int64))  # in the errors' order, and quicker to compare
        nearest = min(nearest, bits if sides[i] >= 0 else _LARGEST)
        farthest = max(farthest, bits if sides[i] <= 0 else 0)
    return float(np.int64(nearest).view(np.float64)), float(np.int64(max(nearest, farthest)).view(np.float64))


@kernel(_nrt=False)
def _sort_by(order: Ints, keys: Floats) -> None:
    """Shell's sort, which for the usual handful is an insertion sort."""
    gap = 1
    while 9 * gap < len(order):
        gap = 3 * gap + 1
    while gap:
        for end in range(gap, len(order)):
            item, i = order[end], end
            while i >= gap and keys[order[i - gap]] > keys[item]:
                order[i] = order[i - gap]
                i -= gap
            order[i] = item
        gap //= 3
