"""The subsets of one forward search, kept as the rows that enter and leave."""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats, Ints, Mask

RowsByStep = list[tuple[int, ...]]  # a million empty tuples take no room


@dataclass(frozen=True, eq=False, slots=True)
class SearchPath:
    """Rows are positions in the data. Any m from the size of the start to n may be asked about."""

    n: int
    entering: NDArray[np.int32]  # the start, then the rows that enter at each step in turn
    leaving: NDArray[np.int32]
    gone: NDArray[np.int32]  # for each m, how many rows have left so far

    @property
    def start_size(self) -> int:
        return self.n + 1 - len(self.gone)

    @property
    def start(self) -> Ints:
        return np.sort(self.entering[: self.start_size]).astype(np.int64)

    def entered(self, m: int, last: int | None = None) -> Ints:
        """At the step that makes the subset of m rows, and at those that follow it up to `last`."""
        return np.sort(self.entering[self._entries(m - 1) : self._entries(last or m)]).astype(np.int64)

    def left(self, m: int) -> Ints:
        return np.sort(self.leaving[self._gone(m - 1) : self._gone(m)]).astype(np.int64)

    def subset(self, m: int) -> Mask:
        entries = np.bincount(self.entering[: self._entries(m)], minlength=self.n)
        return entries > np.bincount(self.leaving[: self._gone(m)], minlength=self.n)

    def last_entries(self) -> Ints:
        """(n,) the step at which each row enters for good."""
        m = np.arange(self.start_size, self.n + 1)
        steps = np.empty(self.n, dtype=np.int64)
        steps[self.entering] = np.repeat(m, np.diff(m + self.gone, prepend=0))
        return steps

    def sums(self, values: Floats, m: Ints) -> Floats:
        """Of (n,) values over each of these subsets."""
        gone = self.gone[m - self.start_size]
        removed = np.concatenate(([0.0], np.cumsum(values[self.leaving])))
        return np.asarray(np.cumsum(values[self.entering])[m + gone - 1] - removed[gone])

    def moves(self, first: int, names: Ints) -> tuple[RowsByStep, RowsByStep]:
        """`entered` and `left` for every m from `first`, with each row under its name."""
        gone = self.gone[first - self.start_size :]
        entries = [self._entries(first - 1), *(gone + np.arange(first, self.n + 1)).tolist()]
        exits = [self._gone(first - 1), *gone.tolist()]
        return _split(names[self.entering], entries), _split(names[self.leaving], exits)

    def _entries(self, m: int) -> int:
        return m + self._gone(m) if m >= self.start_size else 0

    def _gone(self, m: int) -> int:
        return int(self.gone[max(m - self.start_size, 0)])


def _split(rows: Ints, edges: list[int]) -> RowsByStep:
    rows, offsets = rows[edges[0] : edges[-1]], np.subtract(edges, edges[0])
    steps = np.repeat(np.arange(len(edges) - 1), np.diff(edges))
    listed = tuple(rows[np.lexsort((rows, steps))].tolist())
    return [listed[low:high] for low, high in itertools.pairwise(offsets.tolist())]
