"""Branch and bound on the dropping-columns tree, depth first."""

from analysis.arrays import StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.constants import ZERO
from analysis.kernels.subsets.factor import INNER, OUTER, integer
from analysis.kernels.subsets.nodes import (
    FIXED,
    LARGEST,
    OUT,
    SMALLEST,
    Branches,
    Library,
    Records,
    Stack,
    rearrange,
    split,
)
from analysis.kernels.subsets.pool import Pool
from analysis.kernels.subsets.visit import bound_children, offer_runs, put_dearest_first, weigh_terms

_UNSORTED, _PLANTED = -1, -2  # spare levels of the stack
_SORT_FROM = 4  # free terms
_GAIN_WEIGHT = 0.3  # when small sizes compete on their own, what a term gains alone matters too


@kernel(**OUTER)
def explore(
    library: Library, pool: Pool, stack: Stack, branches: Branches, budget: float, sorting: bool,
    left: Branches, stop: StopFlag,
) -> tuple[int, int, float]:  # fmt: skip
    """Search branches in turn until the budget of effort is spent. One cut short is split into `left`.

    Returns how many branches were taken (and spoilt), how many are in `left`, and the effort.
    """
    R, lists, nodes, notes, positions, columns = stack
    zero, needs = library.zero, library.needs
    gain_weight = _GAIN_WEIGHT if len(pool.filled) > 1 else 0.0
    effort = 0.0
    for taken in range(len(branches)):
        if effort > budget:
            return taken, 0, effort
        branch = branches[taken]
        first, end = _plant(library, stack, branch)
        parent, depth, fixed, dropped = _PLANTED, ZERO, library.forced_size, -1
        leading = lists[parent, first]["start"]
        smallest, largest = integer(branch[SMALLEST]), integer(branch[LARGEST])
        while True:
            count, fixed = ZERO, fixed + leading
            for position in range(first, end):
                positions[count] = position
                count += dropped < 0 or not needs[lists[parent, position]["term"], dropped]
            weighed = sorting and count >= _SORT_FROM
            level = _UNSORTED if weighed else depth
            new_R, entries = R[level], lists[level]
            rearrange(R[parent], lists[parent], end, leading, positions, count, columns, new_R, entries)
            m = entries[count]["start"]
            effort += 1000.0 + m * m * (4 + weighed * m / 8)
            if weighed:
                weigh_terms(library, new_R, entries, count, R[depth], notes, gain_weight)
                # The last two places of a model are searched without children, so need no order.
                put_dearest_first(entries, count, max(largest - fixed - 2, 1), positions)
                rearrange(new_R, entries, count, ZERO, positions, count, columns, R[depth], lists[depth])
            node = nodes[depth]
            node["count"], node["fixed_size"], node["weighed"] = count, fixed, weighed
            node["smallest"], node["largest"] = smallest, largest
            offer_runs(pool, stack, depth, branch, zero)
            bound_children(pool, stack, depth, branch, library.full_sse)
            if effort > 2 * budget or stop[0]:
                return taken + 1, split(branch, lists, nodes, depth, needs, left), effort

            parent = _next_child(lists, nodes, depth)
            if parent < 0:
                break
            node = nodes[parent]
            child = lists[parent, node["cursor"]]
            first, end, fixed = node["cursor"] + 1, node["count"], node["fixed_size"]
            depth, dropped, leading = parent + 1, child["term"], child["start"]
            smallest, largest = child["smallest"], child["largest"]
    return len(branches), 0, effort


@kernel(**INNER)
def _plant(library: Library, stack: Stack, branch: Branches) -> tuple[int, int]:
    """List the branch's fixed terms and then its free ones. Returns where the free ones begin and end."""
    root, positions = library.entries, stack.positions
    first = count = ZERO
    for role in range(FIXED, OUT, -1):
        first = count
        for position in range(len(root) - 1):
            if branch[root[position]["term"]] == role:
                positions[count] = position
                count += 1
    R, entries = stack.R[_PLANTED], stack.lists[_PLANTED]
    rearrange(library.R, root, len(root) - 1, ZERO, positions, count, stack.columns, R, entries)
    return first, count


@kernel(**INNER)
def _next_child(lists: Records, nodes: Records, depth: int) -> int:
    """Move a cursor to the next child worth a visit, and return that node's depth; −1 if there is none."""
    while depth >= 0:
        node = nodes[depth]
        while node["cursor"] > 0:
            node["cursor"] -= 1
            if lists[depth, node["cursor"]]["smallest"] <= lists[depth, node["cursor"]]["largest"]:
                return depth
        depth -= 1
    return depth
