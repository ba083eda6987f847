"""Branch and bound on the dropping-columns tree (Gatu and Kontoghiorghes, 2006).

A node has fixed terms and an ordered list of free ones. It stands for every model made of the fixed terms
and at least one free term, within a range of sizes. Its factor gives the SSE of each leading run of the
list. Child j drops the j-th free term and fixes those before it, so every model is met exactly once.
Lower terms stay ahead of the terms that need them, so every leading run respects the hierarchy.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats, Ints, Mask, StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.subset_bounds import drop_costs
from analysis.kernels.subset_factor import LEAN, select_columns, span
from analysis.kernels.subset_pool import Contest, Pool, comes_first, offer

OUT, FREE, FIXED = 0, 1, 2
SMALLEST, LARGEST = -2, -1  # a branch is a row of roles, one for each term, then its range of sizes
Branches = NDArray[np.int16]


class Library(NamedTuple):
    """The free terms, with the forced ones projected out."""

    R: Floats
    zero: Floats  # by column: a diagonal up to this means a dependency
    order: Ints  # the free terms, as their columns lie in R
    first_column: Ints  # by term
    width: Ints
    needs: Mask  # (terms, terms): row a marks the lower terms of a
    hierarchy: bool
    forced_size: int
    full_sse: float
    sort_from: int  # a node with this many free terms is worth sorting


class Stack(NamedTuple):
    """One node at each depth. Positions count in the node's list of free terms."""

    R: Floats
    terms: Ints  # (depth, position)
    start: Ints  # (depth, position + 1): the first column of each, and the number of columns
    smallest: Ints  # (depth, position): the sizes for which each child may hold a winner
    largest: Ints
    count: Ints  # of free terms
    cursor: Ints  # the child in hand; they are visited from the last to the first
    fixed_size: Ints
    branch: Branches  # (terms + 2,) the one in hand
    columns: Ints
    positions: Ints
    vectors: Floats  # (_VECTORS, columns + 1)


_TAIL, _ZERO, _COST, _SHARE, _SPARE, _KEY, _PRODUCTS, _SQUARES, _ASCENDING, _SORTED_SHARE, _VECTORS = range(
    11
)


def new_stack(library: Library) -> Stack:
    terms, side = len(library.width), len(library.R)
    depth = len(library.order) + 2
    terms_, start, smallest, largest = np.empty((4, depth, terms + 1), dtype=np.int64)
    count, cursor, fixed_size = np.empty((3, depth), dtype=np.int64)
    columns, positions = np.empty((2, side), dtype=np.int64)
    branch = np.empty(terms + 2, dtype=np.int16)
    factors, vectors = np.empty((depth, side, side)), np.empty((_VECTORS, side))
    return Stack(
        factors,
        terms_,
        start,
        smallest,
        largest,
        count,
        cursor,
        fixed_size,
        branch,
        columns,
        positions,
        vectors,
    )


@kernel(**LEAN)
def explore(
    library: Library,
    contest: Contest,
    pool: Pool,
    stack: Stack,
    branches: Branches,
    budget: float,
    left: Branches,
    stop: StopFlag,
) -> tuple[int, int, float]:
    """Search branches in turn until the budget of effort is spent; one that is cut short is split into `left`.

    Returns how many branches were taken, how many are in `left`, and the effort.
    """
    effort = 0.0
    for taken in range(len(branches)):
        if effort > budget:
            return taken, 0, effort
        for i in range(len(stack.branch)):
            stack.branch[i] = branches[taken, i]
        effort += _plant(library, stack)
        depth, smallest, largest = 0, np.int64(stack.branch[SMALLEST]), np.int64(stack.branch[LARGEST])
        while depth >= 0:
            effort += _visit(library, contest, pool, stack, depth, smallest, largest)
            if effort > 2 * budget or stop[0]:
                return taken + 1, _split(library, stack, depth, left), effort
            while depth >= 0 and not _next_child(stack, depth):
                depth -= 1
            if depth >= 0:
                child = stack.cursor[depth]
                smallest, largest = stack.smallest[depth, child], stack.largest[depth, child]
                _descend(library, stack, depth)
                depth += 1
    return len(branches), 0, effort


@kernel(inline="always")
def _next_child(stack: Stack, depth: int) -> bool:
    child = stack.cursor[depth] - 1
    while child >= 0 and stack.smallest[depth, child] > stack.largest[depth, child]:
        child -= 1
    stack.cursor[depth] = child
    return bool(child >= 0)


@kernel(**LEAN)
def _plant(library: Library, stack: Stack) -> float:
    """Make the branch in hand the node at depth 0."""
    used = fixed = count = 0
    for role in range(FIXED, OUT, -1):
        fixed = used
        for term in library.order:
            if stack.branch[term] == role:
                if role == FREE:
                    stack.terms[0, count], stack.start[0, count] = term, used - fixed
                    count += 1
                for offset in range(library.width[term]):
                    stack.columns[used] = library.first_column[term] + offset
                    used += 1
    stack.columns[used] = len(library.R) - 1
    select_columns(library.R, np.int64(0), stack.columns, used + 1, stack.R[1])
    m = used - fixed
    for r in range(m + 1):
        for k in range(r, m + 1):
            stack.R[0, r, k] = stack.R[1, fixed + r, fixed + k]
    stack.count[0], stack.start[0, count], stack.fixed_size[0] = count, m, library.forced_size + fixed
    return 0.3 * used**3


@kernel(**LEAN)
def _descend(library: Library, stack: Stack, depth: int) -> None:
    child = stack.cursor[depth]
    dropped, count = stack.terms[depth, child], 0
    for position in range(child + 1, stack.count[depth]):
        if not library.needs[stack.terms[depth, position], dropped]:
            stack.positions[count] = position
            count += 1
    _rearrange(stack, depth, stack.start[depth, child], count)


@kernel(**LEAN)
def _rearrange(stack: Stack, depth: int, fixed: int, count: int) -> None:
    """Put the terms at `stack.positions` one level deeper, with the first `fixed` columns projected out."""
    used = 0
    for i in range(count):
        position = stack.positions[i]
        stack.terms[depth + 1, i], stack.start[depth + 1, i] = stack.terms[depth, position], used
        for column in range(stack.start[depth, position], stack.start[depth, position + 1]):
            stack.columns[used] = column
            used += 1
    stack.columns[used] = stack.start[depth, stack.count[depth]]
    stack.count[depth + 1], stack.start[depth + 1, count] = count, used
    stack.fixed_size[depth + 1] = stack.fixed_size[depth] + fixed
    select_columns(stack.R[depth], fixed, stack.columns, used + 1, stack.R[depth + 1])


@kernel(**LEAN)
def _visit(
    library: Library, contest: Contest, pool: Pool, stack: Stack, depth: int, smallest: int, largest: int
) -> float:
    """Offer the node's leading runs and find which children are worth a visit. Returns the effort."""
    R, start, count, fixed = stack.R[depth], stack.start[depth], stack.count[depth], stack.fixed_size[depth]
    m, tail, share = start[count], stack.vectors[_TAIL], stack.vectors[_SORTED_SHARE]
    effort = 200.0 + 3 * m * m
    floor = max(R[m, m] ** 2, library.full_sse)
    stack.cursor[depth] = 0
    largest = min(largest, fixed + m)
    while smallest <= largest and floor > pool.bar[smallest]:
        smallest += 1
    while smallest <= largest and floor > pool.bar[largest]:
        largest -= 1
    if smallest > largest:
        return effort
    for column in range(m):
        share[column] = 0.0
    if count >= library.sort_from and largest > fixed + 2:
        _sort(library, contest, stack, depth)
        effort += m**3
    tail[m] = R[m, m] ** 2
    for column in range(m - 1, -1, -1):
        tail[column] = tail[column + 1] + R[column, m] ** 2

    children = 0
    while children < count and fixed + start[children] < largest:
        term, first, end = stack.terms[depth, children], start[children], start[children + 1]
        children += 1
        independent = True
        for column in range(first, end):
            independent &= abs(R[column, column]) > library.zero[library.first_column[term] + column - first]
        if not independent:
            break
        if smallest <= fixed + end <= largest and tail[end] <= pool.bar[fixed + end]:
            _mark_fixed(pool, stack, depth, children)
            offer(contest, pool, tail[end], fixed + end)
    stack.cursor[depth] = min(children, count - 1)
    _bound_children(library, contest, pool, stack, depth, smallest, largest)
    return effort


@kernel(**LEAN)
def _sort(library: Library, contest: Contest, stack: Stack, depth: int) -> None:
    """Put the terms that are dearest to drop first: the largest subtrees are then the easiest to cut."""
    terms, start, count = stack.terms[depth], stack.start[depth], stack.count[depth]
    vectors, m = stack.vectors, start[count]
    zero, cost, share, key = vectors[_ZERO], vectors[_COST], vectors[_SHARE], vectors[_KEY]
    for position in range(count):
        for offset in range(start[position + 1] - start[position]):
            zero[start[position] + offset] = library.zero[library.first_column[terms[position]] + offset]
    drop_costs(stack.R[depth], m, zero, stack.R[depth + 1], cost, share, vectors[_SPARE])
    for position in range(count - 1, -1, -1):
        total = 0.0
        for column in range(start[position], start[position + 1]):
            total += cost[column] if cost[column] > contest.exact else 0.0
        for later in range(position + 1, count if library.hierarchy else 0):
            if library.needs[terms[later], terms[position]]:
                total = max(total, key[later])
        key[position] = total
    for position in range(count):
        place = position
        while place > 0:
            ahead = stack.positions[place - 1]
            if key[ahead] > key[position] or (
                key[ahead] == key[position]
                and library.first_column[terms[ahead]] < library.first_column[terms[position]]
            ):
                break
            stack.positions[place] = ahead
            place -= 1
        stack.positions[place] = position
    _rearrange(stack, depth, np.int64(0), count)
    for position in range(count):
        terms[position], start[position] = stack.terms[depth + 1, position], stack.start[depth + 1, position]
    for r in range(m + 1):
        for k in span(r, m + 1):
            stack.R[depth, r, k] = stack.R[depth + 1, r, k]
    for column in range(m):
        vectors[_SORTED_SHARE, column] = share[stack.columns[column]]
        vectors[_SPARE, column] = cost[stack.columns[column]]


@kernel(**LEAN)
def _bound_children(
    library: Library, contest: Contest, pool: Pool, stack: Stack, depth: int, smallest: int, largest: int
) -> None:
    R, start, count, fixed = stack.R[depth], stack.start[depth], stack.count[depth], stack.fixed_size[depth]
    vectors, m = stack.vectors, start[count]
    tail, share, ascending = vectors[_TAIL], vectors[_SORTED_SHARE], vectors[_ASCENDING]
    products, squares, bounds = vectors[_PRODUCTS], vectors[_SQUARES], vectors[_KEY]
    floor = max(tail[m], library.full_sse)
    for position in range(count - 1, -1, -1):
        first, end = start[position], start[position + 1]
        for r in range(end - 1, first - 1, -1):
            products[r] = squares[r] = 0.0
            for k in span(r, m):
                products[k] += R[r, k] * R[r, m]
                squares[k] += R[r, k] ** 2
        if position < stack.cursor[depth]:
            base, later = fixed + first, m - end
            low, high = max(smallest, base + 1), min(largest, base + later)
            total, alone = tail[m], floor
            for column in range(first, end):
                total += share[column]
                if share[column] > 0:
                    alone = max(alone, tail[m] + vectors[_SPARE, column] * 0.999)
            for kept in range(later, 0, -1):
                bounds[kept] = max(total, alone)
                total += ascending[later - kept]
            if low == base + 1 and low <= high and bounds[1] <= pool.bar[low]:
                gain = 0.0
                for k in span(end, m):
                    gain = max(gain, products[k] ** 2 / (squares[k] + 1e-300))
                bounds[1] = max(bounds[1], tail[first] * (1 - 1e-12) - gain)
            while low <= high and not (
                bounds[low - base] <= pool.bar[low]
                and _may_enter(library, contest, pool, stack, depth, position, low, bounds[low - base])
            ):
                low += 1
            while low < high and bounds[high - base] > pool.bar[high]:
                high -= 1
            stack.smallest[depth, position], stack.largest[depth, position] = low, high
        for column in range(end - 1, first - 1, -1):
            place = m - 1 - column
            while place > 0 and ascending[place - 1] > share[column]:
                ascending[place] = ascending[place - 1]
                place -= 1
            ascending[place] = share[column]


@kernel(inline="always")
def _may_enter(
    library: Library,
    contest: Contest,
    pool: Pool,
    stack: Stack,
    depth: int,
    child: int,
    size: int,
    bound: float,
) -> bool:
    return bound < pool.ties_from[size] or _may_win_tie(library, contest, pool, stack, depth, child, size)


@kernel(**LEAN)
def _may_win_tie(
    library: Library, contest: Contest, pool: Pool, stack: Stack, depth: int, child: int, size: int
) -> bool:
    """Whether the child's first model of this size, in library order, comes before the worst one kept."""
    _mark_fixed(pool, stack, depth, child)
    room, last = size - stack.fixed_size[depth] - stack.start[depth, child], -1
    while room > 0:
        earliest = len(library.width)
        for position in range(child + 1, stack.count[depth]):
            term = stack.terms[depth, position]
            if last < term < earliest and library.width[term] <= room:
                earliest = term
        if earliest == len(library.width):
            break
        pool.members[-1, earliest] = True
        room, last = room - library.width[earliest], earliest
    pool.size[-1] = size
    return comes_first(pool, len(pool.size) - 1, contest.group[size] * contest.places)


@kernel(**LEAN)
def _mark_fixed(pool: Pool, stack: Stack, depth: int, leading: int) -> None:
    """Make the candidate of the node's fixed terms and its `leading` first free ones."""
    members = pool.members[-1]
    for term in range(len(members)):
        members[term] = stack.branch[term] == FIXED
    for level in range(depth + 1):
        for position in range(leading if level == depth else stack.cursor[level]):
            members[stack.terms[level, position]] = True


@kernel(**LEAN)
def _split(library: Library, stack: Stack, deepest: int, left: Branches) -> int:
    """Write out the children still to be visited, the next one last."""
    written = 0
    for term in range(len(library.width)):
        if stack.branch[term] == FREE:
            stack.branch[term] = OUT
    for depth in range(deepest + 1):
        for child in range(stack.cursor[depth]):
            dropped = stack.terms[depth, child]
            if stack.smallest[depth, child] <= stack.largest[depth, child]:
                for term in range(len(library.width)):
                    left[written, term] = stack.branch[term]
                for position in range(child + 1, stack.count[depth]):
                    term = stack.terms[depth, position]
                    left[written, term] = OUT if library.needs[term, dropped] else FREE
                left[written, SMALLEST] = stack.smallest[depth, child]
                left[written, LARGEST] = stack.largest[depth, child]
                written += 1
            stack.branch[dropped] = FIXED
    return written
