"""The models that a library allows, given its forced terms, its categories and its hierarchy.

A size is a number of columns, the constant included. Dependent models are counted: only the data reveal them.
"""

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from analysis.model.design import Design, Model
from analysis.selection.hierarchy import lower_terms

# A tally holds one count for each size, as the digits of one integer. Adding a term to every model
# is then a shift, and the sum of the digits is a remainder.
_MOST_STATES = 300


@dataclass(frozen=True)
class Space:
    widths: tuple[int, ...]  # of every term, in columns
    lower: tuple[frozenset[int], ...]  # for every term, the free terms that it needs
    forced: Model  # with their lower terms
    free: tuple[int, ...]  # in library order, except that each comes after its lower terms
    forced_size: int  # the constant included


@dataclass(frozen=True)
class Counts:
    by_size: tuple[int, ...]
    exact: bool  # if not, the hierarchy is too tangled to count quickly, and these are lower bounds


def space_of(design: Design) -> Space:
    terms = design.terms
    lower = lower_terms(terms) if design.hierarchy else (frozenset[int](),) * len(terms)
    forced = frozenset(design.forced).union(*(lower[term] for term in design.forced))
    widths = tuple(design.widths.tolist())
    free = [term for term in design.full_model if term not in forced]
    if design.hierarchy:
        free.sort(key=lambda term: (max([term, *lower[term]]), len(lower[term]), term))
        lower = tuple(needed - forced for needed in lower)
    return Space(
        widths,
        lower,
        tuple(sorted(forced)),
        tuple(free),
        design.intercept + sum(widths[term] for term in forced),
    )


def count_models(design: Design, size: int | None = None) -> int:
    """Of one size, or of all. See `Counts.exact`."""
    counts = count_by_size(space_of(design), size).by_size
    return sum(counts if size is None else counts[size : size + 1])


def possible_sizes(design: Design) -> list[int]:
    space = space_of(design)
    counted = {size for size, models in enumerate(count_by_size(space).by_size) if models}
    nested = itertools.accumulate((space.widths[term] for term in space.free), initial=space.forced_size)
    return sorted(counted.union(nested) - {0})


def models_of_size(design: Design, size: int) -> Iterator[Model]:
    space = space_of(design)
    # Bit k of reachable[i] says that the free terms from the i-th on can add up to k columns.
    reachable = [1]
    for term in reversed(space.free):
        reachable.insert(0, reachable[0] | reachable[0] << space.widths[term])

    def extend(chosen: frozenset[int], first: int, room: int) -> Iterator[Model]:
        if room == 0:
            yield tuple(sorted(chosen.union(space.forced)))
            return
        for position in range(first, len(space.free)):
            term = space.free[position]
            left = room - space.widths[term]
            if left >= 0 and reachable[position + 1] >> left & 1 and space.lower[term] <= chosen:
                yield from extend(chosen | {term}, position + 1, left)

    if size > 0:
        yield from extend(frozenset(), 0, size - space.forced_size)


@functools.lru_cache(maxsize=64)
def count_by_size(space: Space, largest: int | None = None) -> Counts:
    """Decide the terms that others need, one by one, merging choices that leave the same problem.

    A state lists the undecided terms as (own bit, bits of the undecided terms that it needs, width). Terms
    that nothing needs have no bit, so all pairwise interactions of k variables make only k states.
    """
    bits = len(space.free) + 8  # of a digit
    digit = (1 << bits) - 1
    full_size = space.forced_size + sum(space.widths[term] for term in space.free)
    sizes = 1 + (full_size if largest is None else min(max(largest, 0), full_size))
    wanted = (1 << sizes * bits) - 1
    needed = frozenset[int]().union(*space.lower)
    start = [
        ((term in needed) << term, sum(1 << lower for lower in space.lower[term]), space.widths[term])
        for term in space.free
    ]
    states = dict([_settled(start, 1 << space.forced_size * bits, bits)])
    exact = True
    for term in filter(needed.__contains__, space.free):
        bit = 1 << term
        following: dict[_State, int] = defaultdict(int)
        for state, tally in states.items():
            others = [entry for entry in state if entry[0] != bit]
            choices = [_settled([entry for entry in others if not entry[1] & bit], tally, bits)]
            if len(others) < len(state):
                freed = [(own, needs & ~bit, width) for own, needs, width in others]
                choices.append(_settled(freed, tally << space.widths[term] * bits, bits))
            for rest, models in choices:
                if models & wanted:
                    following[rest] += models & wanted
        exact &= len(following) <= _MOST_STATES
        richest = sorted(following.items(), key=lambda item: -((item[1] % digit) << len(item[0]) // 2))
        states = dict(richest[:_MOST_STATES])
    total = sum(states.values())
    return Counts((0, *(total >> size * bits & digit for size in range(1, sizes))), exact)


_State = tuple[tuple[int, int, int], ...]


def _settled(entries: list[tuple[int, int, int]], tally: int, bits: int) -> tuple[_State, int]:
    """Count both ways each term that neither needs nor is needed."""
    for own, needs, width in entries:
        if not own and not needs:
            tally += tally << width * bits
    return tuple(sorted(entry for entry in entries if entry[0] or entry[1])), tally
