"""The nodes of the dropping-columns tree (Gatu and Kontoghiorghes, 2006), and the moves between them.

A node has fixed terms and an ordered list of free ones. It stands for every model made of the fixed terms
and at least one free term, within a range of sizes. Its factor gives the SSE of each leading run of the
list. Child j drops the j-th free term and fixes those before it, so every model is met exactly once.
Lower terms stay ahead of the terms that need them, so every leading run respects the hierarchy.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats, Ints, Mask
from analysis.kernels.compiler import kernel
from analysis.kernels.subsets.bounds import NOTE_ROWS
from analysis.kernels.subsets.factor import INNER, padded_zeros, select_columns

Records = NDArray[Any]

# An entry in a node's list. One more entry follows the list, and its `start` is the number of columns.
ENTRY = np.dtype(
    [
        ("term", np.int64),
        ("origin", np.int64),  # its first column in the library's factor
        ("start", np.int64),  # and in the node's
        ("smallest", np.int64),  # the sizes at which the child that drops it may hold a winner
        ("largest", np.int64),
        ("importance", np.float64),
    ]
)
NODE = np.dtype(
    [
        ("count", np.int64),  # of free terms
        ("fixed_size", np.int64),
        ("smallest", np.int64),
        ("largest", np.int64),
        ("weighed", np.int64),  # the notes hold its columns' costs
        ("cursor", np.int64),  # the child in hand; they are visited from the last to the first
    ]
)

# A branch is a node outside any stack: a role for each term, then the range of sizes.
Branches = NDArray[np.int16]
OUT, FREE, FIXED = 0, 1, 2
SMALLEST, LARGEST = -2, -1


class Library(NamedTuple):
    """The root node: every free term, with the forced ones projected out."""

    R: Floats  # padded
    entries: Records
    zero: Floats  # by column: a diagonal up to this means a dependency
    needs: Mask  # (terms, terms): row a marks the lower terms of a
    hierarchy: bool
    forced_size: int
    full_sse: float
    exact: float  # an SSE up to this is zero


class Stack(NamedTuple):
    """One node at each depth, and scratch space."""

    R: Floats
    lists: Records
    nodes: Records
    notes: Floats
    positions: Ints
    columns: Ints


def new_stack(library: Library) -> Stack:
    entries, side = len(library.entries), len(library.R)
    depth = entries + 2
    return Stack(
        padded_zeros(depth, side, side),
        np.zeros((depth, entries), dtype=ENTRY),
        np.zeros(depth, dtype=NODE),
        padded_zeros(NOTE_ROWS, side),
        np.zeros(side, dtype=np.int64),
        np.zeros(side, dtype=np.int64),
    )


@kernel(**INNER)
def rearrange(
    R: Floats, entries: Records, end: int, fixed: int, positions: Ints, count: int, columns: Ints,
    new_R: Floats, new_entries: Records,
) -> None:  # fmt: skip
    """Make the node of the terms at `positions[:count]`, with the first `fixed` columns projected out.

    `end` is the length of the old list. `columns` is left holding the old place of each new column.
    """
    used = 0
    for i in range(count):
        old, new = entries[positions[i]], new_entries[i]
        new["term"], new["origin"], new["start"] = old["term"], old["origin"], used
        column = old["start"]
        while column < entries[positions[i] + 1]["start"]:
            columns[used] = column
            used, column = used + 1, column + 1
    columns[used], new_entries[count]["start"] = entries[end]["start"], used
    select_columns(R, fixed, columns, used + 1, new_R)


@kernel(**INNER)
def mark_fixed(
    members: Mask, branch: Branches, lists: Records, nodes: Records, depth: int, leading: int
) -> None:
    """Mark the fixed terms of the node at this depth below `branch`, and its `leading` first free ones."""
    for term in range(len(members)):
        members[term] = branch[term] == FIXED
    for level in range(depth + 1):
        for position in range(leading if level == depth else nodes[level]["cursor"]):
            members[lists[level, position]["term"]] = True


@kernel(**INNER)
def mark_earliest(members: Mask, entries: Records, first: int, end: int, room: int) -> None:
    """Also mark, from these positions, the terms earliest in the library that fit in `room` columns."""
    while True:
        earliest, width = len(members), 0
        for position in range(first, end):
            term, columns = (
                entries[position]["term"],
                entries[position + 1]["start"] - entries[position]["start"],
            )
            if term < earliest and columns <= room and not members[term]:
                earliest, width = term, columns
        if not width:
            return
        members[earliest], room = True, room - width


@kernel(**INNER)
def split(branch: Branches, lists: Records, nodes: Records, deepest: int, needs: Mask, left: Branches) -> int:
    """Write out, as branches, the children still to be visited, the next one last. Returns their number."""
    written = 0
    for depth in range(deepest + 1):
        entries = lists[depth]
        for child in range(nodes[depth]["cursor"]):
            dropped = entries[child]
            if dropped["smallest"] <= dropped["largest"]:
                for term in range(len(needs)):
                    left[written, term] = FIXED if branch[term] == FIXED else OUT
                for position in range(child + 1, nodes[depth]["count"]):
                    term = entries[position]["term"]
                    left[written, term] = OUT if needs[term, dropped["term"]] else FREE
                left[written, SMALLEST], left[written, LARGEST] = dropped["smallest"], dropped["largest"]
                written += 1
            branch[dropped["term"]] = FIXED
    return written
