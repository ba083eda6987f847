"""The terms that the search may try: those of the library, their shapes, and products."""

import itertools
import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.kernels.form.descent import NONE, Prices, Terms
from analysis.kernels.form.errors import Columns
from analysis.model.building import is_constant
from analysis.recommendation.prices import (
    OTHER_SHAPES,
    addition_price,
    choice_price,
    level_relief,
    model_prices,
)
from analysis.recommendation.sample import Sample
from analysis.recommendation.shapes import Shape, rests_on_two_rows, rows_needed, shapes_of

Members = tuple[int, ...]  # places among the candidates, ascending

_WIDEST_PRODUCT = 12  # columns
_MANY_LEVELS = 16
_NO_LEVELS = np.zeros(0, dtype=np.int64)
_FEW_FACTORS, _MOST_FACTORS = 6, 25  # terms whose products are tried
_MOST_ADDED = 60  # coefficients, beyond those of the library


@dataclass(frozen=True, eq=False)
class Candidates:
    """The library's own terms come first, in its order."""

    sample: Sample
    shapes: list[Shape]
    variables: int  # the number of the library's own terms
    blocks: list[Floats] = field(repr=False)  # each term's columns, centred and scaled: (columns, n)
    shaped: bool = False  # the search may go beyond the library

    def __len__(self) -> int:
        return len(self.shapes)

    @cached_property
    def columns(self) -> Floats:
        return np.concatenate([np.ones((int(self.sample.design.intercept), self.sample.n)), *self.blocks])

    @cached_property
    def terms(self) -> Terms:
        design, shapes = self.sample.design, self.shapes
        forced = np.zeros(len(self), dtype=bool)
        forced[list(design.forced)] = True
        added = np.array([shape.added for shape in shapes], dtype=bool)
        return Terms(
            np.cumsum([int(design.intercept), *map(len, self.blocks)]),
            np.array([shape.variable for shape in shapes], dtype=np.int64),
            np.array([(*shape.parents, NONE, NONE)[:2] for shape in shapes], dtype=np.int64).reshape(-1, 2),
            np.array([shape.price for shape in shapes]),
            np.array([shape.families for shape in shapes], dtype=np.int64),
            added,
            forced,
            self._largest_category[0],
        )

    @cached_property
    def _largest_category(self) -> tuple[int, Ints]:
        """If it has many levels: its place, and each row's column in its block, counted from 1."""
        term = max(range(self.variables), key=lambda each: len(self.blocks[each]), default=NONE)
        if term != NONE and len(block := self.blocks[term]) >= _MANY_LEVELS:
            levels, rows = np.nonzero(block)
            if np.all(block[levels, rows] == 1) and np.bincount(rows).max(initial=0) == 1:
                return term, np.bincount(rows, levels + 1, self.sample.n).astype(np.int64)
        return NONE, _NO_LEVELS

    def columns_of(self, members: Members) -> Columns:
        term, levels = self._largest_category
        if term not in members:
            return Columns(self.matrix(members), _NO_LEVELS, 0)
        return Columns(
            self.matrix(tuple(each for each in members if each != term)), levels, len(self.blocks[term])
        )

    def products(self, response: Floats, weights: Floats) -> Floats:
        """Of the columns and the response. NaN, but for the largest category's, which are sums by level."""
        products, (term, levels) = np.full((len(self.columns) + 1,) * 2, np.nan), self._largest_category
        if term != NONE:
            own = slice(*self.terms.first[term : term + 2])
            width = own.stop - own.start
            products[own, own] = np.diag(np.bincount(levels, weights, width + 1)[1:])
            for j in (*range(own.start), *range(own.stop, len(products))):
                column = self.columns[j] if j < len(self.columns) else response
                products[own, j] = products[j, own] = np.bincount(levels, weights * column, width + 1)[1:]
        return products

    def own_prices(self, power: float) -> Floats:
        """Of each term, when the response is on this scale."""
        terms, n = self.terms, self.sample.n
        prices = terms.price + np.where(
            terms.added, addition_price(n), level_relief(n) * (1 - np.diff(terms.first))
        )
        return np.where(self._power_laws, 0.0, prices) if power == 0 else prices

    @cached_property
    def _power_laws(self) -> Mask:
        return np.array([shape.power_law for shape in self.shapes], dtype=bool)

    def prices(self, rows: int) -> Prices:
        design = self.sample.design
        most = min(len(self.columns), design.X.shape[1] + _MOST_ADDED)
        return model_prices(rows, self.variables + design.passed_over, most)

    def price(self, members: Members, size: int, rows: int, power: float) -> float:
        """Of a model with `size` coefficients, on this many rows. Infinite for a pile of shapes."""
        prices, shapes = self.prices(rows), [self.shapes[member] for member in members]
        families = dict.fromkeys((shape.variable for shape in shapes), -1)
        for shape in shapes:
            families[shape.variable] &= shape.families
        if not 0 < size < len(prices.size) or not all(families.values()):
            return math.inf
        variables = {shape.variable for shape in shapes} - {NONE, *self.sample.design.forced}
        choices = prices.variables[len(variables)] + prices.additions[sum(shape.added for shape in shapes)]
        choices += self.own_prices(power)[list(members)].sum()
        return float(prices.size[size] + max(prices.caution[size] * choices, choices))

    def matrix(self, members: Members) -> Floats:
        first = self.terms.first
        spans = [range(first[0]), *(range(first[member], first[member + 1]) for member in members)]
        return self.columns[list(itertools.chain(*spans))]

    def mask(self, members: Members) -> Mask:
        mask = np.zeros(len(self), dtype=bool)
        mask[list(members)] = True
        return mask

    @cached_property
    def everything(self) -> Mask:
        return np.ones(len(self), dtype=bool)

    def of_kinds(self, *kinds: str) -> Mask:
        return np.array([shape.kind in kinds for shape in self.shapes], dtype=bool)

    def with_products(self, members: Members) -> "Candidates":
        """Also with the products of these terms in pairs; of each variable, the first term alone."""
        leading: dict[int, int] = {}
        # Where there are few, idle ones too: two effects that cross have no main effects.
        idle = range(self.variables) if self.variables <= _FEW_FACTORS else ()
        for member in (*members, *idle):
            if not self.shapes[member].parents:
                leading.setdefault(self.shapes[member].variable, member)
        known = {shape.parents for shape in self.shapes}
        shapes, blocks = [], []
        price = OTHER_SHAPES["product"] + choice_price(math.comb(self.variables, 2))
        for pair in itertools.combinations(self._strongest(list(leading.values())), 2):
            left, right = (self.blocks[member] for member in pair)
            if pair not in known and len(left) * len(right) <= _WIDEST_PRODUCT:
                block = (left[:, None] * right).reshape(-1, self.sample.n)
                # The factors are zero where they are level, or off.
                fewest = np.count_nonzero(block, axis=1).min()
                if fewest >= rows_needed(self.sample.n / len(block)) and not rests_on_two_rows(block).all():
                    shapes.append(Shape("product", NONE, price, pair))
                    blocks.append(block)
        return self.extended(shapes, blocks) if shapes else self

    def _strongest(self, members: list[int]) -> list[int]:
        """In order; of too many, those that go most with the response."""
        if len(members) > _MOST_FACTORS:
            y = self.sample.y
            members = sorted(members, key=lambda each: -abs(np.corrcoef(self.blocks[each][0], y)[0, 1]))
        return sorted(members[:_MOST_FACTORS])

    def extended(self, shapes: list[Shape], blocks: list[Floats]) -> "Candidates":
        scaled = [_standardised(block, self.sample) for block in blocks]
        return replace(self, shapes=self.shapes + shapes, blocks=self.blocks + scaled)


def given_candidates(sample: Sample) -> Candidates:
    columns = _standardised(sample.design.X.T.take(sample.positions, axis=1), sample)  # `sample.X` would stay
    blocks = [columns[term.columns.start : term.columns.stop] for term in sample.design.terms]
    return Candidates(
        sample, [Shape("given", variable) for variable in range(len(blocks))], len(blocks), blocks
    )


def with_shapes(given: Candidates, variables: list[int]) -> Candidates:
    sample, shapes, blocks = given.sample, list(given.shapes), list(given.blocks)
    terms = sample.design.terms
    numbers = [v for v in variables if not terms[v].codings and not is_constant(terms[v].node)]
    for variable in numbers:
        found = shapes_of(sample, variable, len(shapes), len(numbers))
        if found:
            columns = _standardised(np.vstack([block for _, block in found]), sample)
            ends = np.cumsum([len(np.atleast_2d(block)) for _, block in found]).tolist()
            shapes += [shape for shape, _ in found]
            blocks += [columns[start:end] for start, end in itertools.pairwise([0, *ends])]
    return replace(given, shapes=shapes, blocks=blocks, shaped=True)


def _standardised(columns: Floats, sample: Sample) -> Floats:
    """About a middle value, which a gross error cannot move."""
    middles = np.zeros((len(columns), 1))
    if sample.design.intercept:
        few = columns[:, :: sample.n // 32 + 1]
        middles = np.sort(few, axis=1)[:, few.shape[1] // 2, None]
    columns = columns - middles
    sizes = np.maximum(columns.max(axis=1, keepdims=True), -columns.min(axis=1, keepdims=True))
    columns /= np.where(sizes > 0, sizes, 1.0)
    return columns
