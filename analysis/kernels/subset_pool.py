"""The best models found so far, and the bar that they set for each size.

Sizes compete in groups: each size alone, or all together. A model's key is offset + slope·SSE, which orders
a group as its criterion does. Keys equal within rounding tie; then the smaller model wins, then library order.
"""

import math
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.kernels.compiler import kernel
from analysis.kernels.subset_factor import LEAN


class Contest(NamedTuple):
    """The arrays are indexed by size."""

    group: Ints
    slope: Floats
    offset: Floats
    places: int  # in each group
    rounding: float  # of √SSE
    exact: float  # an SSE up to this is zero


class Pool(NamedTuple):
    """Each group has a run of slots, which is a heap with the worst first once it is full.

    One more slot, the last, holds the candidate.
    """

    members: Mask  # (slots, terms)
    sse: Floats
    size: Ints
    fresh: Mask  # found since the pool was copied
    filled: Ints  # by group
    ties_from: Floats  # by size: an SSE from here up to the bar can only tie with the worst
    bar: Floats  # by size: a larger SSE cannot enter


@kernel(**LEAN)
def offer(contest: Contest, pool: Pool, sse: float, size: int) -> None:
    """Enter the candidate, whose members are in the last slot, if it is good enough."""
    candidate, group = len(pool.sse) - 1, contest.group[size]
    pool.sse[candidate] = sse if sse > contest.exact else 0.0
    pool.size[candidate], pool.fresh[candidate] = size, True
    worst, filled = group * contest.places, pool.filled[group]
    if filled < contest.places:
        _swap(pool, worst + filled, candidate)
        pool.filled[group] += 1
        if filled + 1 < contest.places:
            return
        unsettled = contest.places // 2
    elif _beats(contest, pool, candidate, worst):
        _swap(pool, worst, candidate)
        unsettled = 0
    else:
        return
    for place in range(unsettled, -1, -1):
        _sink(contest, pool, worst, place)
    _set_bars(contest, pool, group)


@kernel(**LEAN)
def merge(contest: Contest, pool: Pool, members: Mask, sse: Floats, size: Ints) -> None:
    for model in range(len(sse)):
        for term in range(members.shape[1]):
            pool.members[-1, term] = members[model, term]
        offer(contest, pool, sse[model], size[model])


@kernel(**LEAN)
def comes_first(pool: Pool, slot: int, other: int) -> bool:
    """The order among ties."""
    if pool.size[slot] != pool.size[other]:
        return bool(pool.size[slot] < pool.size[other])
    for term in range(pool.members.shape[1]):
        if pool.members[slot, term] != pool.members[other, term]:
            return bool(pool.members[slot, term])
    return False


@kernel(**LEAN)
def _key_and_margin(contest: Contest, sse: float, size: int) -> tuple[float, float]:
    slope = contest.slope[size]
    return contest.offset[size] + slope * sse, 2 * slope * math.sqrt(sse) * contest.rounding


@kernel(**LEAN)
def _beats(contest: Contest, pool: Pool, slot: int, other: int) -> bool:
    key, margin = _key_and_margin(contest, pool.sse[slot], pool.size[slot])
    other_key, other_margin = _key_and_margin(contest, pool.sse[other], pool.size[other])
    if abs(key - other_key) <= min(margin, other_margin):
        return comes_first(pool, slot, other)
    return key < other_key


@kernel(**LEAN)
def _swap(pool: Pool, a: int, b: int) -> None:
    pool.sse[a], pool.sse[b] = pool.sse[b], pool.sse[a]
    pool.size[a], pool.size[b] = pool.size[b], pool.size[a]
    pool.fresh[a], pool.fresh[b] = pool.fresh[b], pool.fresh[a]
    for term in range(pool.members.shape[1]):
        pool.members[a, term], pool.members[b, term] = pool.members[b, term], pool.members[a, term]


@kernel(**LEAN)
def _sink(contest: Contest, pool: Pool, first: int, place: int) -> None:
    while 2 * place + 1 < contest.places:
        child = 2 * place + 1
        if child + 1 < contest.places and _beats(contest, pool, first + child, first + child + 1):
            child += 1
        if not _beats(contest, pool, first + place, first + child):
            return
        _swap(pool, first + place, first + child)
        place = child


@kernel(**LEAN)
def _set_bars(contest: Contest, pool: Pool, group: int) -> None:
    worst = group * contest.places
    key, margin = _key_and_margin(contest, pool.sse[worst], pool.size[worst])
    for size in range(len(pool.bar)):
        if contest.group[size] == group:
            level, slope = key - contest.offset[size], contest.slope[size]
            pool.ties_from[size] = (level - margin) / slope
            pool.bar[size] = max((level + margin) / slope, contest.exact) if level + margin >= 0 else -np.inf
