"""The terms that the search may try: those of the library, their shapes, and products."""

import itertools
import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.kernels.form.descent import NONE, Prices, Products, Terms
from analysis.kernels.form.errors import Columns
from analysis.model.building import is_constant
from analysis.model.category import Category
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
    largest: tuple[int, Category] | None = None  # a term whose levels stand in for its block of truth values

    def __len__(self) -> int:
        return len(self.shapes)

    @cached_property
    def columns(self) -> Floats:
        """Of all the terms but the largest category."""
        return self.matrix(tuple(each for each in range(len(self)) if each != self.terms.category))

    @cached_property
    def widths(self) -> Ints:
        return np.array(list(map(len, self.blocks)), dtype=np.int64)

    @cached_property
    def terms(self) -> Terms:
        design, shapes = self.sample.design, self.shapes
        forced = np.zeros(len(self), dtype=bool)
        forced[list(design.forced)] = True
        added = np.array([shape.added for shape in shapes], dtype=bool)
        category = self.largest[0] if self.largest else NONE
        return Terms(
            np.cumsum([int(design.intercept), *(self.widths * (np.arange(len(self)) != category))]),
            np.array([shape.variable for shape in shapes], dtype=np.int64),
            np.array([(*shape.parents, NONE, NONE)[:2] for shape in shapes], dtype=np.int64).reshape(-1, 2),
            np.array([shape.price for shape in shapes]),
            np.array([shape.families for shape in shapes], dtype=np.int64),
            added,
            forced,
            category,
        )

    def columns_of(self, members: Members) -> Columns:
        if not self.largest or self.largest[0] not in members:
            return Columns(self.matrix(members), _NO_LEVELS, 0)
        term, category = self.largest
        others = tuple(each for each in members if each != term)
        return Columns(self.matrix(others), category.levels, len(category.columns))

    def products(self, response: Floats, weights: Floats) -> Products:
        plain = np.full((len(self.columns) + 1,) * 2, np.nan)
        if not self.largest:
            return Products(plain, np.empty((0, 0)), 0)
        category = self.largest[1]
        sizes = category.sums(weights)[1:]
        sums = np.array([category.sums(weights * line)[1:] for line in (*self.columns, response)])
        sums /= np.sqrt(np.where(sizes > 0, sizes, 1.0))
        return Products(plain, sums @ sums.T, int(np.count_nonzero(sizes)))

    def own_prices(self, power: float) -> Floats:
        """Of each term, when the response is on this scale."""
        terms, n = self.terms, self.sample.n
        prices = terms.price + np.where(terms.added, addition_price(n), level_relief(n) * (1 - self.widths))
        return np.where(self._power_laws, 0.0, prices) if power == 0 else prices

    @cached_property
    def _power_laws(self) -> Mask:
        return np.array([shape.power_law for shape in self.shapes], dtype=bool)

    def prices(self, rows: int) -> Prices:
        design = self.sample.design
        most = min(design.intercept + int(self.widths.sum()), design.X.shape[1] + _MOST_ADDED)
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
        constant = np.ones((int(self.sample.design.intercept), self.sample.n))
        return np.concatenate([constant, *(self.blocks[member] for member in members)])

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
    design, largest, own = sample.design, None, range(0)
    for index, category in itertools.islice(design.categories.items(), 1):
        largest, own = (index, category._replace(levels=category.levels[sample.positions])), category.columns
    parts = design.X.T[: own.start], design.X.T[own.stop :]
    columns = _standardised(np.vstack([part.take(sample.positions, axis=1) for part in parts]), sample)
    blocks, first = [], int(design.intercept)
    for term in design.terms:
        if largest and term.columns == own:
            blocks.append(largest[1].levels == np.arange(1, len(own) + 1)[:, None])
        else:
            blocks.append(columns[first : (first := first + len(term.columns))])
    shapes = [Shape("given", variable) for variable in range(len(blocks))]
    return Candidates(sample, shapes, len(blocks), blocks, largest=largest)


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
