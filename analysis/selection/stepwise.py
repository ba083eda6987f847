"""Good models of each size, without proof, for a library of any width."""

from collections.abc import Collection

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.kernels.stepwise import Walk, climb, unit_residuals, wander
from analysis.model.design import Design, Model
from analysis.selection.space import space_of
from analysis.work import Work

BEYOND = 12  # sizes past the best, where a model whose terms only help together may still appear
_AROUND = 3
_MARGIN = 1.0  # in χ², above what the best of the idle columns gains
_SWAPS = 30  # in one walk, for each column of the model
_EFFORT = 1.5e9  # multiplications; a few tenths of a second
_WALKS = 150
_ALL_PRODUCTS = 1_000  # columns up to which one matrix product is cheaper than the lines that are needed
_LINES_PER_PRODUCT = 40  # the whole matrix product costs about as much as one line in so many
_FEWEST_LINES = 50
_PRODUCT_BLOCK = 256
_SWEEPS = 5  # to take off several categories, one after another
_LEVELLED = 1e-9  # of a column's length: what rounding leaves of one that is constant in each level


class Stepwise:
    """It takes a category's columns one by one, and a term is in a model if any of its columns is."""

    def __init__(self, design: Design, prices: Floats, work: Work, skipped: Collection[int] = ()) -> None:
        """The best model has the lowest log(SSE) + price. `prices` go by size, and end at the largest."""
        self._space, self._work = space_of(design), work
        is_free = np.ones(len(design.terms), dtype=bool)
        is_free[[*self._space.forced, *skipped]] = False
        self._owners = np.repeat(np.flatnonzero(is_free), design.widths[is_free])
        taken = design.intercept + np.flatnonzero(np.repeat(is_free, design.widths))
        columns = _unit_residuals(design, self._space.forced, taken)
        self._prices = np.fmin(prices[self._space.forced_size :], np.inf)  # NaN is too dear
        most = max(min(len(self._prices) - 1, len(self._owners)), 0)
        self._prices = np.append(self._prices, 0.0)[: most + 1]
        self._walk = _new_walk(columns, most)
        if len(columns) <= min(_ALL_PRODUCTS, design.n):
            self._learn_all_products()
        if columns[-1].any():
            self._climb(self._prices, BEYOND)

    def improve(self, every_size: bool = False) -> "Stepwise":
        """By random walks near the best size. They are seeded, and their effort is counted."""
        walk, random = self._walk, np.random.default_rng(0)
        rows = walk.columns.shape[1] - self._space.forced_size
        if self._reached:
            # Where hundreds of terms matter each is weak against the rest, until most of them are in.
            sizes = np.arange(1, len(self._prices))
            by_chance = (2 * np.log(len(self._owners) / sizes) + _MARGIN) / np.maximum(rows - sizes, 1)
            hopes = np.cumsum([0.0, *by_chance])
            self._climb(np.fmin(hopes, self._prices - self._prices[0]), len(hopes) if every_size else BEYOND)
        enough = walk.effort[0] + _EFFORT
        for turn in range(_WALKS * bool(self._reached)):
            size = self.sizes[0] + int(random.integers(-1, 2 * BEYOND if turn % 2 else _AROUND))
            size = min(size, max(rows // 4, self.sizes[0]) + 2)  # larger models fit noise too well to guide
            if every_size and turn % 2:
                size = 1 + int(random.integers(self._reached))
            size = min(max(size, 1), self._reached)
            draws = random.random((min(_SWAPS * size, int(_EFFORT / 8 / size / len(walk.columns))), 2))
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
    def enough(self) -> Model:
        """The best model; or the largest, if up to there each further column still gains what BIC asks."""
        last, n = self._walk.best_sse[-BEYOND - 2 : -1], self._walk.columns.shape[1]
        is_gaining = self._reached == len(self._prices) - 1 > BEYOND and (
            (n - self._reached) * np.log(last[0] / last[-1]) > BEYOND * np.log(n)
        )
        return self.model(self._reached) if is_gaining else self.best

    def residuals(self) -> Floats:
        """Of the best model's columns, times the roots of the weights, in no particular units."""
        walk, size = self._walk, self.sizes[0]
        chosen = walk.best[size, :size]
        products = walk.products[walk.lines[chosen]]
        slopes = np.linalg.lstsq(products[:, chosen], products[:, -1])[0]
        return np.asarray(walk.columns[-1] - slopes @ walk.columns[chosen])

    @property
    def _reached(self) -> int:
        return int(np.isfinite(self._walk.best_sse).sum()) - 1

    def _climb(self, hopes: Floats, beyond: int) -> None:
        walk, lines = self._walk, max(len(self._walk.columns) // _LINES_PER_PRODUCT, _FEWEST_LINES)
        climb(walk._replace(chosen=walk.chosen[:lines]), self._prices, hopes, beyond, self._work.stop)
        if len(walk.chosen) > lines and np.argmin(np.log(walk.best_sse) + hopes) + beyond > lines:
            self._learn_all_products()
            climb(walk, self._prices, hopes, beyond, self._work.stop)
        self._work.check()

    def _learn_all_products(self) -> None:
        columns, products, lines = self._walk.columns, self._walk.products, self._walk.lines
        for first in range(0, len(columns) * bool(lines[-1] < len(columns)), _PRODUCT_BLOCK):
            end = first + _PRODUCT_BLOCK
            products[first:end, :end] = columns[first:end] @ columns[:end].T
            products[:first, first:end] = products[first:end, :first].T
            self._work.check()
        lines[:] = np.arange(len(lines))


def root_weights(design: Design) -> Floats:
    return np.ones(design.n) if design.weights is None else np.sqrt(design.weights / design.weights.max())


def _unit_residuals(design: Design, forced: Model, taken: Ints) -> Floats:
    """(columns, n): what the forced terms leave of these columns and, last, of the response."""
    absorbed = [term for term in forced if term in design.categories]
    given = design.columns_of(tuple(term for term in forced if term not in absorbed))
    X, y, roots = np.ascontiguousarray(design.X.T), np.array([design.y]), root_weights(design)
    basis, columns = np.empty((len(given), design.n)), np.empty((len(taken) + 1, design.n))

    def fill(source: Floats, lines: Ints, known: int, out: Floats) -> None:
        unit_residuals(
            source, lines, roots, basis[: known * (not absorbed)], design.intercept and known > 0, out
        )
        if absorbed:
            for term in absorbed * (_SWEEPS if len(absorbed) > 1 else 1):
                design.categories[term].take_off(out, roots)
            out[np.einsum("ji,ji->j", out, out) < _LEVELLED**2] = 0.0
            unit_residuals(out, np.arange(len(out)), np.ones(design.n), basis[:known], False, out)

    for place in range(len(given)):
        fill(X, given[place : place + 1], place, basis[place : place + 1])
    fill(X, taken, len(given), columns[:-1])
    fill(y, np.zeros(1, dtype=np.int64), len(given), columns[-1:])
    return columns


def _new_walk(columns: Floats, most: int) -> Walk:
    side = len(columns)
    return Walk(
        columns,
        np.empty((side, side)),
        np.append(np.full(side, -1), 0),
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
