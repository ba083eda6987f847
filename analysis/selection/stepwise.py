"""Good models of each size, without proof, for a library of any width."""

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.kernels.stepwise import Walk, climb, unit_residuals, wander
from analysis.model.design import Design, Model
from analysis.selection.space import space_of
from analysis.work import Work

LARGEST = 150  # coefficients, besides the forced ones
_BEYOND = 12  # sizes past the best, where a model whose terms only help together may still appear
_AROUND = 3
_SWAPS = 30  # in one walk, for each column of the model
_EFFORT = 1.5e9  # multiplications; a few tenths of a second
_WALKS = 150
_ALL_PRODUCTS = 1_000  # columns up to which one matrix product is cheaper than the lines that are needed


class Stepwise:
    """It takes a category's columns one by one, and a term is in a model if any of its columns is."""

    def __init__(self, design: Design, prices: Floats, work: Work) -> None:
        """The best model has the lowest log(SSE) + price. `prices` go by size, and end at the largest."""
        self._space, self._work = space_of(design), work
        self._owners = np.repeat(np.arange(len(design.terms)), design.widths)
        given = design.columns_of(self._space.forced)
        self._owners = np.delete(self._owners, given[design.intercept :] - design.intercept)
        columns = _unit_residuals(design, given)
        self._prices = np.fmin(prices[self._space.forced_size :], np.inf)  # NaN is too dear
        most = max(min(len(self._prices) - 1, len(self._owners), LARGEST), 0)
        self._prices = np.append(self._prices, 0.0)[: most + 1]
        self._walk = _new_walk(columns, most)
        if columns[-1].any():
            climb(self._walk, self._prices, _BEYOND, work.stop)
        work.check()

    def improve(self, every_size: bool = False) -> "Stepwise":
        """By random walks near the best size. They are seeded, and their effort is counted."""
        walk, random = self._walk, np.random.default_rng(0)
        if every_size and self._reached:
            climb(walk, self._prices, LARGEST, self._work.stop)
        rows, enough = walk.columns.shape[1] - self._space.forced_size, walk.effort[0] + _EFFORT
        for turn in range(_WALKS * bool(self._reached)):
            size = self.sizes[0] + int(random.integers(-1, 2 * _BEYOND if turn % 2 else _AROUND))
            size = min(size, max(rows // 4, self.sizes[0]) + 2)  # larger models fit noise too well to guide
            if every_size and turn % 2:
                size = 1 + int(random.integers(self._reached))
            size = min(max(size, 1), self._reached)
            draws = random.random((_SWAPS * size, 2))
            wander(walk, size, max(rows - size, 1) / 2, draws, _AROUND, self._work.stop)
            self._work.check()
            if walk.effort[0] > enough:
                break
        return self

    @property
    def scores(self) -> Floats:
        """By the number of columns that are not forced."""
        return np.asarray(np.log(self._walk.best_sse) + self._prices)

    @property
    def sizes(self) -> list[int]:
        """Those numbers of columns, the best first."""
        return list(np.argsort(self.scores[: self._reached + 1], kind="stable").tolist())

    @property
    def best(self) -> Model:
        return self.model(self.sizes[0])

    def model(self, size: int) -> Model:
        """With the forced terms, and any lower terms that the hierarchy asks for."""
        terms = set(self._owners[self._walk.best[size, :size]].tolist())
        return tuple(sorted(terms.union(self._space.forced, *(self._space.lower[term] for term in terms))))

    def lookalikes(self) -> Ints:
        """The free terms by their highest correlation with a column of the best model, the highest first."""
        chosen = self._walk.best[self.sizes[0], : self.sizes[0]]
        likeness = np.abs(self._walk.products[self._walk.lines[chosen], :-1]).max(axis=0, initial=0.0)
        return self._owners[np.argsort(-likeness.round(9), kind="stable")]

    @property
    def _reached(self) -> int:
        return int(np.isfinite(self._walk.best_sse).sum()) - 1


def _unit_residuals(design: Design, forced: Ints) -> Floats:
    """(columns, n): what the forced columns leave of the others and, last, of the response."""
    X, taken = np.ascontiguousarray(design.X.T), np.delete(np.arange(design.X.shape[1]), forced)
    roots = np.ones(design.n) if design.weights is None else np.sqrt(design.weights / design.weights.max())
    basis, columns = np.empty((len(forced), design.n)), np.empty((len(taken) + 1, design.n))
    for place in range(len(forced)):
        unit_residuals(
            X, forced[place : place + 1], roots, basis[:place], design.intercept and place > 0, basis[place:]
        )
    unit_residuals(X, taken, roots, basis, design.intercept, columns)
    unit_residuals(
        np.array([design.y]), np.zeros(1, dtype=np.int64), roots, basis, design.intercept, columns[-1:]
    )
    return columns


def _new_walk(columns: Floats, most: int) -> Walk:
    side = len(columns)
    at_once = side <= min(_ALL_PRODUCTS, columns.shape[1])
    return Walk(
        columns,
        columns @ columns.T if at_once else np.empty((side, side)),
        np.arange(side + 1) if at_once else np.append(np.full(side, -1), 0),
        np.zeros(most, dtype=np.int64),
        np.empty((most, side)),
        np.empty((most, most)),
        np.empty(side),
        np.empty(side),
        np.empty(side - 1),
        np.append(1.0, np.full(most, np.inf)),
        np.zeros((most + 1, most), dtype=np.int64),
        np.zeros(1),
    )
