"""Running the tree search on all cores.

The work goes in rounds. Each round deals the open branches to lanes, which search with their own copies of
the pool for a fixed effort. Nothing in that depends on the threads or the clock, so neither does the result.
"""

import math
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.kernels.subsets.nodes import FIXED, FREE, LARGEST, SMALLEST, Branches, new_stack
from analysis.kernels.subsets.pool import SIZE, SLOT, Pool, merge
from analysis.kernels.subsets.tree import explore
from analysis.model.design import Model
from analysis.selection.candidates import Candidates
from analysis.selection.ordering import Contest
from analysis.work import Work

EFFORT_PER_SECOND = 1.8e9  # on one core
_FIRST_BUDGET = 1e6
_HOPELESS = 1e22  # effort beyond which an estimate need not go on
_LARGEST_BUDGET = 3e7
_FEWEST_LANES, _MOST_LANES = 4, 32
_BRANCHES_PER_LANE = 256
_PROBES = 12


@dataclass(frozen=True, eq=False)
class Found:
    """Models in no particular order."""

    members: Mask  # (models, terms)
    sse: Floats  # in the units of `design.scaled`; zero for an exact fit
    size: Ints

    def place_of(self, model: Model) -> int | None:
        places = np.flatnonzero(self.members[:, list(model)].all(axis=1))
        return next((int(place) for place in places if self.members[place].sum() == len(model)), None)

    def including(self, model: Model, sse: float, size: int) -> "Found":
        if self.place_of(model) is not None:
            return self
        members = np.vstack([self.members, np.isin(np.arange(self.members.shape[1]), model)])
        return Found(members, np.append(self.sse, sse), np.append(self.size, size))


class TreeSearch:
    def __init__(self, candidates: Candidates, contest: Contest, sizes: range, listing: bool = False) -> None:
        """With `listing`, the contest has a place for every model."""
        library = self._library = candidates.library
        self._pool = _empty_pool(candidates, contest)
        self._listing = listing
        self.effort = 0.0
        if library.forced_size in sizes:
            alone = np.array([candidates.forced_sse]), np.array([library.forced_size])
            merge(self._pool, candidates.forced[None], *alone)
        roles = np.where(candidates.forced, FIXED, FREE)
        root = [*roles, max(sizes.start, library.forced_size + 1), sizes.stop - 1]
        self._open: Branches = np.array([root], dtype=np.int16)

    @property
    def finished(self) -> bool:
        return not len(self._open)

    def found(self) -> Found:
        places = np.arange(self._pool.places)
        return _found(self._pool, np.flatnonzero(places < self._pool.filled[:, None]))

    def run(self, work: Work, effort: float = math.inf) -> None:
        """To the end, or until about this much effort has been spent."""
        while not self.finished and self.effort < effort:
            self.advance(work)

    def advance(self, work: Work) -> None:
        """One round. If it is stopped, the models found before it still stand."""
        if not self.effort:
            budget = math.inf if self._listing else _FIRST_BUDGET
            self._open, self.effort = self._explore(self._pool, self._open, budget, work)
            work.check()
            return
        lanes = int(np.clip(self.effort // _LARGEST_BUDGET, _FEWEST_LANES, _MOST_LANES))
        budget = min(max(self.effort / 8, 3 * _FIRST_BUDGET), _LARGEST_BUDGET) + 10 * self._pool.members.size
        dealt = self._open[::-1][: lanes * _BRANCHES_PER_LANE]
        hands = [dealt[lane::lanes] for lane in range(min(lanes, len(dealt)))]
        self._pool.slots["fresh"] = False

        def search_lane(hand: Branches) -> tuple[Found, Branches, float]:
            pool = _copy(self._pool)
            left, effort = self._explore(pool, hand, budget, work)
            return _found(pool, np.flatnonzero(pool.slots["fresh"][:-1])), left, effort

        results = list(work.map(search_lane, hands))
        for found, _, effort in results:
            merge(self._pool, found.members, found.sse, found.size)
            self.effort += effort
        self._open = np.concatenate([self._open[: -len(dealt)], *(left for _, left, _ in results)])

    def effort_left(self, work: Work) -> float:
        """Knuth's estimate of a tree's size, from a few weighted branches followed down together."""
        random = np.random.default_rng(0)
        pool = _copy(self._pool)
        branches, weights, total = self._open, np.ones(len(self._open)), 0.0
        while len(branches) and total < _HOPELESS:
            work.check()
            branches, weights = _sample(branches, weights, random)
            results = [self._explore(pool, branch[None], _FIRST_BUDGET / 20, work) for branch in branches]
            total += float(weights @ [effort for _, effort in results])
            weights = np.repeat(weights, [len(left) for left, _ in results])
            branches = np.concatenate([left for left, _ in results])
        return total

    def _explore(self, pool: Pool, hand: Branches, budget: float, work: Work) -> tuple[Branches, float]:
        """Also returns what is left of the hand, the next branch last."""
        library = self._library
        left = np.empty((len(library.entries), hand.shape[1]), dtype=np.int16)
        hand = hand.copy()
        taken, split, effort = explore(
            library, pool, new_stack(library), hand, budget, not self._listing, left, work.stop
        )
        return np.concatenate([hand[taken:][::-1], left[:split]]), effort


def _empty_pool(candidates: Candidates, contest: Contest) -> Pool:
    sizes = np.empty(len(contest.group), dtype=SIZE)
    sizes["group"], sizes["slope"], sizes["offset"] = contest.group, contest.slope, contest.offset
    sizes["ties_from"] = sizes["bar"] = np.inf
    sizes["exact"] = candidates.factor.exact
    sizes["exact"][candidates.design.n :] = np.inf  # as many coefficients as rows fit anything
    filled = np.zeros(contest.group.max() + 1, dtype=np.int64)
    slots = np.zeros(len(filled) * contest.places + 1, dtype=SLOT)
    members = np.zeros((len(slots), len(candidates.forced)), dtype=bool)
    return Pool(members, slots, sizes, filled, contest.places, contest.rounding)


def _copy(pool: Pool) -> Pool:
    return Pool(*(part.copy() if isinstance(part, np.ndarray) else part for part in pool))  # type: ignore[arg-type]


def _found(pool: Pool, slots: Ints) -> Found:
    return Found(pool.members[slots], pool.slots["sse"][slots], pool.slots["size"][slots])


def _sample(branches: Branches, weights: Floats, random: np.random.Generator) -> tuple[Branches, Floats]:
    """Systematic sampling that favours the branches likely to be large."""
    free = (branches[:, :SMALLEST] == FREE).sum(axis=1)
    promise = weights * (1.0 + free) ** 3 * (1 + branches[:, LARGEST] - branches[:, SMALLEST])
    shares = _PROBES * promise / promise.sum()
    hits = np.diff(np.floor(np.cumsum(shares) + random.random()), prepend=0)
    chosen = hits > 0
    return branches[chosen], weights[chosen] / np.minimum(shares[chosen], 1.0)
