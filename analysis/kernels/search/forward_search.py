"""The forward search. One factor follows the subset, and each step looks only at the narrowest band."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats, Ints, StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.constants import ZERO
from analysis.kernels.search.bands import (
    BAND_COLUMNS,
    ERROR,
    LEVERAGE_GROWTH,
    MOST_BANDS,
    NARROW_ENOUGH,
    POOL_LINES,
    REACH,
    SIDE,
    holds_cut,
    measure_reach,
    narrow,
    side_of,
    steady_depth,
    whiten,
    widen,
)
from analysis.kernels.search.cut import CHANGE, CONTEST_LINES, KIND, PLACE, find_cut, take_nearest_only
from analysis.kernels.search.distinct import (
    BEGIN,
    COPIES,
    KIND_LINES,
    MEMBERS,
    TAKEN,
    find_kinds,
    list_members,
)
from analysis.kernels.search.residuals import absolute_residuals
from analysis.kernels.search.updating import (
    SPARE_LINES,
    clear,
    include,
    leverage,
    rank_of,
    residual_squares,
    solve,
)

Positions = NDArray[np.int32]  # half the size of Ints, as thousands of paths are kept
_Room = tuple[Floats, Ints, Ints, Ints, Ints, Floats, Ints, Floats, Floats, Floats, Floats]
FINISHED, SINGULAR, OUT_OF_ROOM, STOPPED = range(4)
_CALM = 50  # rows in a band for each contested one; with fewer, the fit would outrun a new band at once
_STALE = 1.5  # the growth of the subset after which reaches are measured again


class Record(NamedTuple):
    """Each array has a line for each search, shaped as below. Step i has len(start) + i rows.

    Coefficients and deletions are recorded only if they have room.
    """

    entering: Positions  # the start, then the rows that enter at each step in turn
    leaving: Positions
    gone: Positions  # (steps,) how many have left so far
    rss: Floats  # (steps,)
    coefficients: Floats  # (steps, p)
    deletions: Floats  # (steps − 1,) of the rows outside, the e/√(1 + leverage) nearest to zero


def forward_search(batch: Floats, starts: Ints, resolution: float, record: Record, stop: StopFlag) -> int:
    """Search each `data` of a batch (see `residuals`), until one has an outcome other than FINISHED."""
    p, n = batch.shape[1] - 1, batch.shape[2]
    pool = np.empty((p + 1 + POOL_LINES, 2 * n))
    links, measured = np.empty((2, 2 * n), np.int64), np.empty(n, np.int64)
    # Kinds are met in no order, so all that is known of one lies together in the cache.
    kinds, contest = np.empty((n, KIND_LINES), np.int64).T, np.empty((CONTEST_LINES, n), np.int64)
    bands, edges = np.empty((MOST_BANDS, p + BAND_COLUMNS)), np.empty(MOST_BANDS, np.int64)
    factor, metric = np.empty((p + 1 + SPARE_LINES, p + 1)), np.empty((p, p))
    b, whitened = np.empty(p), np.empty(p)
    room = pool, links, measured, kinds, contest, bands, edges, factor, metric, b, whitened
    return _search_each(batch, starts, resolution, record, room, stop)


@kernel(_nrt=False)
def _search_each(
    batch: Floats, starts: Ints, resolution: float, record: Record, room: _Room, stop: StopFlag
) -> int:
    for model in range(len(batch)):
        outcome = _search(batch[model], starts[model], resolution, record, model, room, stop)
        if outcome != FINISHED:
            return outcome
    return FINISHED


@kernel(inline="always")
def _search(
    data: Floats, start: Ints, resolution: float, record: Record, model: int, room: _Room, stop: StopFlag
) -> int:
    entering, leaving = record.entering[model], record.leaving[model]
    coefficients, deletions = record.coefficients[model], record.deletions[model]
    pool, links, measured, kinds, contest, bands, edges, factor, metric, b, whitened = room
    ids, origins = links[0], links[1]  # of each place in the pool: its kind, and its place in the band before
    p, n = len(b), len(measured)  # `measured`: the copies of each kind taken when the reaches were
    distinct = find_kinds(data, pool, measured, ids)
    list_members(measured, start, kinds)
    if not _rebuild(factor, pool, kinds, distinct, stop):
        return SINGULAR
    for kind in range(distinct):
        ids[kind], pool[SIDE, kind] = kind, side_of(kinds, kind)
    for i in range(len(start)):
        entering[i] = start[i]
    edges[0], edges[1] = 0, distinct
    growth = LEVERAGE_GROWTH if len(deletions) else 0.0
    depth = cursor = gone = measured_at = ZERO
    typical_reach = lost = 0.0

    for step in range(n - len(start) + 1):
        m = len(start) + step
        solve(factor, b)
        record.rss[model, step], record.gone[model, step] = residual_squares(factor, m, resolution), gone
        for j in range(p if len(coefficients) else 0):
            coefficients[step, j] = b[j]
        if m == n or stop[0]:
            break

        # While the fit is exact it cannot move, and the rows on it enter in order.
        exact = record.rss[model, step] == 0
        cursor = _next_on_fit(pool, kinds, cursor, distinct, b, resolution) if exact else 0
        if exact and cursor < distinct:
            include(factor, pool, cursor, 1.0)
            entering[m + gone] = kinds[MEMBERS, kinds[BEGIN, cursor] + kinds[TAKEN, cursor]]
            kinds[TAKEN, cursor] += 1
            depth = widen(pool, origins, edges, depth, ZERO)
            pool[SIDE, cursor] = side_of(kinds, cursor)
            if growth:
                deletions[step] = 0.0
            continue

        outgrown = growth > 0 and (1 - lost) * growth < 1
        if measured_at:
            whiten(metric, b, whitened)
            steady = 0 if outgrown else steady_depth(bands, depth, whitened, typical_reach)
            depth = widen(pool, origins, edges, depth, steady)
        while True:
            low, high = edges[depth], edges[depth + 1]
            errors, sides, members = pool[ERROR, low:high], pool[SIDE, low:high], ids[low:high]
            absolute_residuals(pool, low, b, errors)
            count, cut, tie = find_cut(errors, sides, members, kinds, resolution, contest)
            if holds_cut(bands, depth, cut, tie):
                break
            depth = widen(pool, origins, edges, depth, depth - 1)
        if not count:  # the residuals have overflowed
            return SINGULAR
        # Old reaches are still right, only looser, and measuring them costs p passes over all the rows.
        if depth == 0 and (growth or distinct > NARROW_ENOUGH) and (outgrown or m > _STALE * measured_at):
            measured_at = m
            measure_reach(pool, distinct, factor, metric, whitened, stop)
            whiten(metric, b, whitened)
            typical_reach, lost = np.sqrt((p + 1) / (m + 1)) / 2, 0.0  # any would be right; this is quick
            for kind in range(distinct):
                measured[kind] = kinds[TAKEN, kind]
        if growth:
            deletions[step] = _least_deletion(pool, low, high, factor, b, cut + tie)

        if not _exchange(factor, pool, low, kinds, contest, count, distinct, stop):
            take_nearest_only(errors, sides, tie, contest, count)
            _exchange(factor, pool, low, kinds, contest, count, distinct, stop)
        gone = _note_moves(entering, leaving, m, gone, kinds, contest, count)
        if gone < 0:
            return OUT_OF_ROOM
        for i in range(count):
            kind = contest[KIND, i]
            sides[contest[PLACE, i]] = side_of(kinds, kind)
            if growth:  # no leverage has grown by more than 1/(1 − lost)
                short = measured[kind] - kinds[TAKEN, kind]
                lost += pool[REACH, kind] ** 2 * (max(short, 0) - max(short + contest[CHANGE, i], 0))
        while edges[depth + 1] - edges[depth] > max(NARROW_ENOUGH, _CALM * count) and narrow(
            pool, ids, origins, edges, bands, depth, whitened, cut, tie, typical_reach, growth
        ):
            depth += 1
    return STOPPED if stop[0] else FINISHED


@kernel(_nrt=False)
def _rebuild(factor: Floats, pool: Floats, kinds: Ints, distinct: int, stop: StopFlag) -> bool:
    """False if the subset is singular."""
    clear(factor)
    for kind in range(distinct):
        if kinds[TAKEN, kind] and not stop[0]:
            include(factor, pool, kind, float(kinds[TAKEN, kind]))
    return rank_of(factor) == len(pool) - POOL_LINES - 1


@kernel(_nrt=False)
def _exchange(
    factor: Floats,
    pool: Floats,
    low: int,
    kinds: Ints,
    contest: Ints,
    count: int,
    distinct: int,
    stop: StopFlag,
) -> bool:
    """Carry out the contest of the band at `low`. False, with no change, if that makes it singular."""
    accurate = True
    for direction in (1, -1):  # rows enter first, so that those that leave matter less
        for i in range(count):
            if contest[CHANGE, i] * direction > 0:
                kinds[TAKEN, contest[KIND, i]] += contest[CHANGE, i]
                accurate = accurate and include(
                    factor, pool, low + contest[PLACE, i], float(contest[CHANGE, i])
                )
    if accurate or _rebuild(factor, pool, kinds, distinct, stop):
        return True
    for i in range(count):
        kinds[TAKEN, contest[KIND, i]] -= contest[CHANGE, i]
    _rebuild(factor, pool, kinds, distinct, stop)
    return False


@kernel(_nrt=False)
def _note_moves(
    entering: Positions, leaving: Positions, m: int, gone: int, kinds: Ints, contest: Ints, count: int
) -> int:
    """Gives the new count of rows that have left, or −1 if there is no room for them."""
    entered = m + gone
    for i in range(count):
        change = contest[CHANGE, i]
        if entered + change > len(entering) or gone - change > len(leaving):
            return -1
        edge = kinds[BEGIN, contest[KIND, i]] + kinds[TAKEN, contest[KIND, i]]
        for member in range(edge - change, edge):
            entering[entered] = kinds[MEMBERS, member]
            entered += 1
        for member in range(edge, edge - change):
            leaving[gone] = kinds[MEMBERS, member]
            gone += 1
    return gone


@kernel(_nrt=False)
def _residual(pool: Floats, place: int, b: Floats) -> float:
    residual = pool[len(b), place]
    for j in range(len(b)):
        residual -= b[j] * pool[j, place]
    return float(residual)


@kernel(_nrt=False)
def _next_on_fit(pool: Floats, kinds: Ints, cursor: int, distinct: int, b: Floats, resolution: float) -> int:
    """The next row outside that lies on the fit, going round once. `distinct` means none, now or later."""
    for step in range(distinct if cursor < distinct else 0):
        kind = (cursor + step) % distinct
        if kinds[TAKEN, kind] < kinds[COPIES, kind] and abs(_residual(pool, kind, b)) <= resolution:
            return kind
    return distinct


@kernel(_nrt=False)
def _least_deletion(pool: Floats, low: int, high: int, factor: Floats, b: Floats, bound: float) -> float:
    """`bound` is no less than the answer's size, and spares most rows the cost of their leverage."""
    errors, sides, reaches = pool[ERROR, low:high], pool[SIDE, low:high], pool[REACH, low:high]
    least, winner, within = np.inf, 0, bound * bound
    for i in range(len(errors)):
        if (sides[i] >= 0) & (errors[i] ** 2 <= within * (1 + LEVERAGE_GROWTH * reaches[i] ** 2)):
            square = errors[i] ** 2 / (1 + leverage(factor, pool, low + i))
            if square < least:
                least, winner, within = square, i, square
    return float(np.copysign(np.sqrt(least), _residual(pool, low + winner, b)))
