"""The work at one node: order its terms, offer its models, and bound its children."""

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.kernels.compiler import kernel
from analysis.kernels.subsets.bounds import (
    BOUNDS,
    COST,
    IMPORTANCE,
    REACHABLE,
    SHARE,
    TAIL,
    TOLERANCE,
    TOP_SHARES,
    may_reach,
    weigh_columns,
)
from analysis.kernels.subsets.factor import INNER
from analysis.kernels.subsets.nodes import Branches, Library, Records, Stack, mark_earliest, mark_fixed
from analysis.kernels.subsets.pool import Pool, comes_first, offer


@kernel(**INNER)
def weigh_terms(
    library: Library, R: Floats, entries: Records, count: int, scratch: Floats, notes: Floats,
    gain_weight: float,
) -> None:  # fmt: skip
    """A lower term is as important as any that needs it. In an exact fit, needless terms all tie at zero."""
    m, position = entries[count]["start"], 0
    for column in range(m):
        position += column == entries[position + 1]["start"]
        notes[TOLERANCE, column] = library.zero[
            entries[position]["origin"] + column - entries[position]["start"]
        ]
    weigh_columns(R, m, scratch, notes, gain_weight if R[m, m] * R[m, m] > library.exact else 0.0)
    for position in range(count - 1, -1, -1):
        entry, importance = entries[position], 0.0
        for column in range(entry["start"], entries[position + 1]["start"]):
            importance += notes[IMPORTANCE, column]
        for later in range(position + 1, count if library.hierarchy else 0):
            if library.needs[entries[later]["term"], entry["term"]]:
                importance = max(importance, entries[later]["importance"])
        entry["importance"] = importance if importance > library.exact else 0.0


@kernel(**INNER)
def put_dearest_first(entries: Records, count: int, places: int, positions: Ints) -> None:
    """Fill the first places by importance: the largest subtrees then drop the most, and are easiest to cut.

    Ties go by the root's order, which keeps the hierarchy and meets tied models in library order.
    """
    for position in range(count):
        positions[position] = position
    for place in range(min(places, count)):
        chosen, best = place, entries[positions[place]]
        for rival in range(place + 1, count):
            entry = entries[positions[rival]]
            if entry["importance"] > best["importance"] or (
                entry["importance"] == best["importance"] and entry["origin"] < best["origin"]
            ):
                chosen, best = rival, entry
        while chosen > place:
            positions[chosen], positions[chosen - 1] = positions[chosen - 1], positions[chosen]
            chosen -= 1


@kernel(**INNER)
def offer_runs(pool: Pool, stack: Stack, depth: int, branch: Branches, zero: Floats) -> None:
    """Offer the leading runs, and set the cursor after the last child that is independent and not too big."""
    R, entries, node, tail = stack.R[depth], stack.lists[depth], stack.nodes[depth], stack.notes[TAIL]
    count, fixed = node["count"], node["fixed_size"]
    m, total = entries[count]["start"], 0.0
    for column in range(m, -1, -1):
        total += R[column, m] * R[column, m]
        tail[column] = total
    node["cursor"] = 0
    for position in range(count):
        first, end = entries[position]["start"], entries[position + 1]["start"]
        if fixed + first >= node["largest"]:
            return
        node["cursor"] = min(position + 1, count - 1)
        for column in range(first, end):
            if not abs(R[column, column]) > zero[entries[position]["origin"] + column - first]:
                return
        if node["smallest"] <= fixed + end <= node["largest"] and tail[end] <= pool.sizes[fixed + end]["bar"]:
            mark_fixed(pool.members[-1], branch, stack.lists, stack.nodes, depth, position + 1)
            offer(pool, tail[end], fixed + end)


@kernel(**INNER)
def bound_children(pool: Pool, stack: Stack, depth: int, branch: Branches, full_sse: float) -> None:
    """Narrow each child's range of sizes to those at which it may hold a winner.

    A model that keeps k of a child's columns drops the others, so it pays all their shares but the k largest.
    """
    entries, node, notes = stack.lists[depth], stack.nodes[depth], stack.notes
    count, fixed, weighed, weighed_as = node["count"], node["fixed_size"], node["weighed"], stack.columns
    m, top, bounds = entries[count]["start"], notes[TOP_SHARES], notes[BOUNDS]
    sse = all_dropped = notes[TAIL, m]
    reachable, has_gaps = notes[REACHABLE], m > count  # categories cannot add up to every size
    for kept in range(m + 1 if has_gaps else 0):
        reachable[kept] = kept == 0
    for child in range(count - 1, -1, -1):
        entry, least = entries[child], max(sse, full_sse)
        first, end = entry["start"], entries[child + 1]["start"]
        for column in range(first, end if weighed else first):
            least = max(least, sse + notes[COST, weighed_as[column]])
            all_dropped += notes[SHARE, weighed_as[column]]
        if child < node["cursor"]:
            base, bound = fixed + first, all_dropped
            low, high = max(node["smallest"], base + 1), min(node["largest"], base + m - end)
            for kept in range(1, high - base + 1):
                bound -= top[kept - 1] if weighed else 0.0
                bounds[kept] = np.nan if has_gaps and not reachable[kept] else max(least, bound)
            while low <= high and not (
                bounds[low - base] <= pool.sizes[low]["bar"]
                and _may_win(pool, stack, depth, branch, child, low, bounds[low - base])
            ):
                low += 1
            while low < high and not bounds[high - base] <= pool.sizes[high]["bar"]:
                high -= 1
            entry["smallest"], entry["largest"] = low, high
        for kept in range(m - end if has_gaps else -1, -1, -1):
            reachable[kept + end - first] = max(reachable[kept + end - first], reachable[kept])
        for column in range(end - 1, first - 1 if weighed else end - 1, -1):
            share, place = notes[SHARE, weighed_as[column]], min(m - 1 - column, node["largest"] - fixed)
            while place > 0 and top[place - 1] < share:
                top[place] = top[place - 1]
                place -= 1
            top[place] = share


@kernel(**INNER)
def _may_win(
    pool: Pool, stack: Stack, depth: int, branch: Branches, child: int, size: int, bound: float
) -> bool:
    """A closer look at a size that the bound lets through."""
    entries, node, rival = stack.lists[depth], stack.nodes[depth], pool.sizes[size]
    first, end, m = entries[child]["start"], entries[child + 1]["start"], entries[node["count"]]["start"]
    added, sse = size - node["fixed_size"] - first, stack.notes[TAIL, first]
    within_reach = added > 2 or sse <= rival["bar"]
    if not (
        within_reach or may_reach(stack.R[depth], m, first, end, added == 2, sse, rival["bar"], stack.notes)
    ):
        return False
    if bound < rival["ties_from"]:
        return True
    # At best it ties, so it must hold a model that is earlier in the library than the worst one kept.
    mark_fixed(pool.members[-1], branch, stack.lists, stack.nodes, depth, child)
    mark_earliest(pool.members[-1], entries, child + 1, node["count"], added)
    pool.slots[-1]["size"] = size
    return bool(comes_first(pool.members, pool.slots, len(pool.slots) - 1, rival["group"] * pool.places))
