"""The best models found so far, and the bar that they set for each size.

Sizes compete in groups: each size alone, or all together. A model's key is offset + slope·SSE, which orders
a group as its criterion does. Keys equal within rounding tie: the smaller model wins, then library order.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats, Ints, Mask
from analysis.kernels.compiler import kernel
from analysis.kernels.subsets.factor import INNER, OUTER

SLOT = np.dtype([("sse", np.float64), ("size", np.int64), ("fresh", np.int64)])  # fresh: new in this copy
SIZE = np.dtype(
    [
        ("group", np.int64),
        ("slope", np.float64),
        ("offset", np.float64),
        ("exact", np.float64),  # an SSE up to this is zero
        ("ties_from", np.float64),  # an SSE from here up to the bar can only tie with the group's worst
        ("bar", np.float64),  # a larger SSE cannot enter
    ]
)


class Pool(NamedTuple):
    """Each group has a run of slots, which is a heap with the worst first once it is full.

    One more slot, the last, holds the candidate.
    """

    members: Mask  # (slots, terms)
    slots: NDArray[Any]
    sizes: NDArray[Any]
    filled: Ints  # by group
    places: int  # in each group
    rounding: float  # of √SSE


@kernel(**INNER)
def offer(pool: Pool, sse: float, size: int) -> None:
    """Enter the candidate, whose members are in the last slot, if it is good enough."""
    members, slots, sizes, filled, places, rounding = pool
    candidate, group = len(slots) - 1, sizes[size]["group"]
    slots[candidate]["sse"] = sse if sse > sizes[size]["exact"] else 0.0
    slots[candidate]["size"], slots[candidate]["fresh"] = size, True
    worst, filling = group * places, filled[group] < places
    if not filling and not _beats(members, slots, sizes, rounding, candidate, worst):
        return
    _swap(members, slots, worst + filled[group] if filling else worst, candidate)
    filled[group] += filling
    if filled[group] < places:
        return
    for place in range(places // 2 if filling else 0, -1, -1):
        while 2 * place + 1 < places:
            child = worst + 2 * place + 1
            if 2 * place + 2 < places and _beats(members, slots, sizes, rounding, child, child + 1):
                child += 1
            if not _beats(members, slots, sizes, rounding, worst + place, child):
                break
            _swap(members, slots, worst + place, child)
            place = child - worst
    key, margin = _key_and_margin(slots[worst], sizes, rounding)
    for rival in sizes:
        if rival["group"] == group:
            level = key - rival["offset"]
            rival["ties_from"] = (level - margin) / rival["slope"]
            bar = (level + margin) / rival["slope"]
            rival["bar"] = max(bar, rival["exact"]) if bar >= 0 else -np.inf


@kernel(**OUTER)
def merge(pool: Pool, members: Mask, sse: Floats, size: Ints) -> None:
    for model in range(len(sse)):
        for term in range(members.shape[1]):
            pool.members[-1, term] = members[model, term]
        offer(pool, sse[model], size[model])


@kernel(**INNER)
def comes_first(members: Mask, slots: NDArray[Any], slot: int, other: int) -> Any:
    """The order among ties."""
    if slots[slot]["size"] != slots[other]["size"]:
        return slots[slot]["size"] < slots[other]["size"]
    for term in range(members.shape[1]):
        if members[slot, term] != members[other, term]:
            return members[slot, term]
    return False


@kernel(**INNER)
def _key_and_margin(slot: Any, sizes: NDArray[Any], rounding: float) -> tuple[float, float]:
    size = sizes[slot["size"]]
    return size["offset"] + size["slope"] * slot["sse"], 2 * size["slope"] * math.sqrt(slot["sse"]) * rounding


@kernel(**INNER)
def _beats(members: Mask, slots: NDArray[Any], sizes: NDArray[Any], rounding: float, a: int, b: int) -> Any:
    key, margin = _key_and_margin(slots[a], sizes, rounding)
    other_key, other_margin = _key_and_margin(slots[b], sizes, rounding)
    if abs(key - other_key) <= min(margin, other_margin):
        return comes_first(members, slots, a, b)
    return key < other_key


@kernel(**INNER)
def _swap(members: Mask, slots: NDArray[Any], a: int, b: int) -> None:
    first, second = slots[a], slots[b]
    first["sse"], second["sse"] = second["sse"], first["sse"]
    first["size"], second["size"] = second["size"], first["size"]
    first["fresh"], second["fresh"] = second["fresh"], first["fresh"]
    for term in range(members.shape[1]):
        members[a, term], members[b, term] = members[b, term], members[a, term]
