"""The search for the lowest LTS objective or S scale, both of which have many local minima.

Many starts take two steps each, and the best go on until they settle (Rousseeuw and Van Driessen's FAST-LTS;
Salibián-Barrera and Yohai's fast-S). In a long table the early stages see samples of the rows. Then the
winner's neighbourhood is searched, since random starts tend to stop just short of the lowest minimum.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.fitting.robust.problem import RobustProblem, reach
from analysis.kernels.concentration import descend
from analysis.kernels.search.elemental import elemental_fits
from analysis.work import Work

BATCH = 100  # starts that share a sample of the rows
_BATCH_WINNERS = 5
_POOLED_BATCHES = 6  # the size of the sample on which the batches' winners meet
_UNTIL_SETTLED = 500
_WORTH_SHARING = 300_000  # cells of data times fits
_COVERING_SUBSETS = 15
_ABSOLUTE_ROUNDS = 10


@dataclass(frozen=True)
class Criterion:
    trimming: bool  # LTS; otherwise S
    level: float  # on all rows: the coverage, or the sum of ρ that defines the scale

    def level_on(self, sample: RobustProblem, whole: RobustProblem) -> float:
        """Any fit can pass through p rows, so it is the share of the others that a sample keeps."""
        if sample is whole:
            return float(self.level)
        share = (sample.n - whole.p) / (whole.n - whole.p)
        if self.trimming:
            return float(whole.p + math.ceil(share * (self.level - whole.p)))
        return share * self.level


@dataclass(frozen=True)
class Effort:
    subsets: int
    finalists: int  # that are taken all the way down
    neighbours: int  # tried in each round of the search near the winner
    patience: int  # how many such rounds may fail in a row

    @staticmethod
    def for_trimming(subsets: int, problem: RobustProblem) -> "Effort":
        """In a long table the lowest minima are all but equal, and each costs more to reach."""
        affordable = 200_000 // problem.data.size
        return Effort(subsets, min(max(5 * affordable, 2), 20), min(8 * affordable, 40), 3)

    @staticmethod
    def for_start(problem: RobustProblem) -> "Effort":
        """A start needs the right group of rows; only in a short table does that take the lowest minimum."""
        affordable = 50_000 // problem.data.size
        return Effort(500, min(max(affordable, 2), 10), min(affordable, 40), 3)

    @staticmethod
    def for_scale(subsets: int, problem: RobustProblem) -> "Effort":
        """The S scale is smooth, so its minima are few and far apart."""
        affordable = 200_000 // problem.data.size
        return Effort(subsets, min(max(affordable, 2), 10), min(affordable, 10), 1)


@dataclass(frozen=True, eq=False)
class Fits:
    fits: Floats  # (k, p)
    objectives: Floats  # (k,)
    starts: Floats  # (k, p) where each began

    @staticmethod
    def starting_at(fits: Floats) -> "Fits":
        return Fits(fits, np.full(len(fits), np.inf), fits)

    @staticmethod
    def joined(parts: Iterable["Fits"]) -> "Fits":
        fields = zip(*((part.fits, part.objectives, part.starts) for part in parts), strict=True)
        return Fits(*map(np.concatenate, fields))

    def __getitem__(self, chosen: Ints | slice) -> "Fits":
        return Fits(self.fits[chosen], self.objectives[chosen], self.starts[chosen])

    def best(self, count: int) -> "Fits":
        """Of those whose objectives are equal but for rounding, only the earliest."""
        fractions, exponents = np.frexp(self.objectives)
        _, firsts = np.unique(np.ldexp(np.round(fractions, 11), exponents), return_index=True)
        return self[firsts[:count]]


def batch_rows(p: int) -> int:
    return max(300, 6 * p)


class Descent:
    def __init__(self, problem: RobustProblem, criterion: Criterion, seed: int, work: Work) -> None:
        self._problem = problem
        self._criterion = criterion
        self._seed = seed
        self._work = work

    def run(self, effort: Effort) -> Fits:
        """The one best candidate."""
        finalists = self.finalists(effort)
        winner = self._descend(self._problem, finalists, _UNTIL_SETTLED).best(1)
        return self._search_nearby(winner, effort)

    def finalists(self, effort: Effort) -> Fits:
        """The most promising fits, best first, not yet settled."""
        problem = self._problem
        pool = self._sample(problem, _POOLED_BATCHES * batch_rows(problem.p), _COVERING_SUBSETS, 0)
        batches = range(0, effort.subsets, BATCH)
        apply = self._work.map if effort.subsets * pool.data.size > 10 * _WORTH_SHARING else map
        winners = [self._descend(pool, Fits.starting_at(self._reasoned_starts(pool)), 2)]
        tried = apply(lambda first: self._try_batch(first, min(BATCH, effort.subsets - first)), batches)
        for first, batch in zip(batches, tried, strict=True):
            winners.append(batch)
            self._work.report(first + BATCH, 1.5 * (effort.subsets + BATCH))
        finalists = self._descend(pool, Fits.joined(winners), 2).best(max(effort.finalists, 10))
        if pool is not problem:
            finalists = self._descend(pool, finalists, 10).best(2 * effort.finalists)
            finalists = self._descend(problem, finalists, 1)
        return finalists.best(effort.finalists)

    def _sample(self, whole: RobustProblem, size: int, covering: int, stream: int) -> RobustProblem:
        """Random rows, and those of some non-singular subsets, which bring in every rare level."""
        if whole.n <= 2 * size:
            return whole
        random = np.random.default_rng([self._seed, stream])
        subsets, _ = elemental_fits(whole.data, int(random.integers(2**31)), 0, covering, self._work.stop)
        self._work.check()
        return whole.on_rows(np.union1d(random.choice(whole.n, size, replace=False), subsets))

    def _try_batch(self, first: int, count: int) -> Fits:
        sample = self._sample(self._problem, batch_rows(self._problem.p), 1, 1 + first)
        _, fits = elemental_fits(sample.data, self._seed, first, count, self._work.stop)
        return self._descend(sample, Fits.starting_at(fits), 2, shared=False).best(_BATCH_WINNERS)

    def _reasoned_starts(self, pool: RobustProblem) -> Floats:
        """Least absolute deviations, on all rows and on those with the most ordinary predictors.

        With many columns or levels, hardly any random subset is free of bad rows.
        """
        X = pool.data[:-1]
        continuous = 2 * np.count_nonzero(X, axis=1) > pool.n
        remoteness = np.einsum("ji,ji->i", X[continuous], X[continuous])
        central = remoteness <= reach(remoteness, pool.half)
        starts = np.zeros((2, pool.p))
        for start, eligible in zip(starts, (np.ones(pool.n, dtype=bool), central), strict=True):
            for _ in range(_ABSOLUTE_ROUNDS):
                distances = np.abs(pool.residuals(start))
                near = 0.1 * reach(distances, pool.half)
                if near == 0:
                    break
                start[:] = pool.refit(start, eligible * (near / np.maximum(distances, near)), self._work)
        return starts

    def _search_nearby(self, winner: Fits, effort: Effort) -> Fits:
        """Restart a few standard errors away from the winner, for as long as that finds a better one."""
        problem, work = self._problem, self._work
        random = np.random.default_rng([self._seed, 0, 1])
        failures, moved = 0, True
        for _ in range(5 * effort.patience):
            if moved:
                fit = winner.fits[0]
                distances = np.abs(problem.residuals(fit))
                edge = reach(distances, problem.half)
                nearest = distances <= edge
                root = problem.inverse_root(nearest.astype(float), work)
                # A row that alone decides a coefficient has no residual, however bad it is.
                alone = nearest & (problem.leverages(root) > 0.999)
            sizes = edge * np.geomspace(1, 6, effort.neighbours)[:, None]
            fits = fit + sizes * random.standard_normal((effort.neighbours, problem.p)) @ root
            if moved and alone.any():
                fits = np.vstack([fits, problem.refit(fit, (nearest & ~alone).astype(float), work)])
            neighbours = Fits(fits, np.empty(len(fits)), winner.starts.repeat(len(fits), axis=0))
            best = self._descend(problem, neighbours, _UNTIL_SETTLED).best(1)
            moved = len(fits) > 0 and bool(best.objectives[0] < winner.objectives[0] * (1 - 1e-10))
            winner, failures = (best, 0) if moved else (winner, failures + 1)
            if failures == effort.patience:
                break
        return winner

    def _descend(self, rows: RobustProblem, candidates: Fits, steps: int, shared: bool = True) -> Fits:
        work, fits = self._work, candidates.fits.copy()
        level = self._criterion.level_on(rows, self._problem)

        def descend_part(part: Floats) -> Floats:
            return descend(rows.data, part, self._criterion.trimming, level, steps, work.stop)

        if shared and len(fits) > 1 and len(fits) * rows.data.size > _WORTH_SHARING:
            parts = np.array_split(fits, min(len(fits), 4 * work.threads))
            objectives = np.concatenate(list(work.map(descend_part, parts)))
        else:
            objectives = descend_part(fits)
            work.check()
        return Fits(fits, objectives, candidates.starts)
