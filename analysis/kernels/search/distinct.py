"""Merging identical rows, so that repeated rows and coarse data cost the search no more than their kinds."""

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.kernels.compiler import kernel

# Lines of `kinds`, which has a column for each distinct row, in order of first appearance.
COPIES = 0
TAKEN = 1  # how many of the copies are in the subset: always the first of its members
BEGIN = 2  # where its members begin
MEMBERS = 3  # this line is by row, not by kind: the rows of each kind in turn
KIND_LINES = 4


@kernel(_nrt=False)
def find_kinds(data: Floats, distinct: Floats, kind_of: Ints, slots: Ints) -> int:
    """Copy each distinct row of `data` to `distinct` and count them. `slots` is room for a hash table."""
    for i in range(len(slots)):
        slots[i] = -1
    count = 0
    for row in range(data.shape[1]):
        code = np.uint64(0)
        for j in range(len(data)):
            bits = np.float64(data[j, row] + 0.0).view(np.uint64)  # adding zero turns -0.0 into 0.0
            code ^= bits
            code = (code ^ (code >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
        slot = np.int64((code >> np.uint64(32)) * np.uint64(len(slots)) >> np.uint64(32))
        while slots[slot] >= 0:
            j = 0
            while j < len(data) and distinct[j, slots[slot]] == data[j, row]:
                j += 1
            if j == len(data):
                break
            slot -= 1 if slot else 1 - len(slots)
        if slots[slot] < 0:
            slots[slot] = count
            for j in range(len(data)):
                distinct[j, count] = data[j, row]
            count += 1
        kind_of[row] = slots[slot]
    return count


@kernel(_nrt=False)
def list_members(kind_of: Ints, start: Ints, kinds: Ints) -> None:
    """Fill `kinds`, with the start taken. Uses up `kind_of`."""
    copies, taken, begin, members = kinds[COPIES], kinds[TAKEN], kinds[BEGIN], kinds[MEMBERS]
    for kind in range(len(copies)):
        copies[kind] = taken[kind] = 0
    for kind in kind_of:
        copies[kind] += 1
    end = 0
    for kind in range(len(copies)):
        end += copies[kind]
        begin[kind] = end
    for row in start:
        taken[kind_of[row]] += 1
        kind_of[row] = ~kind_of[row]
    for in_start in (False, True):  # filled from the back, so that the start comes first
        for row in range(len(kind_of) - 1, -1, -1):
            if (kind_of[row] < 0) == in_start:
                kind = ~kind_of[row] if in_start else kind_of[row]
                begin[kind] -= 1
                members[begin[kind]] = row
