"""An explanation of a table: a scale, terms, a law of errors and the gross rows, with one score."""

import copy
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.kernels.form.descent import NONE, descend
from analysis.kernels.form.errors import BY_MEAN, State, fit_errors
from analysis.model.serial import Serial
from analysis.recommendation.candidates import Candidates, Members
from analysis.recommendation.prices import (
    choice_price,
    law_price,
    overshoot_price,
    parameter_price,
    thirds_price,
    trimming_price,
)
from analysis.recommendation.sample import Response, Sample
from analysis.selection.screening import first_look
from analysis.work import Work

_HEAVY_TAILS = 4.0  # degrees of freedom of Student's t
_LEAST_IN_GROUP, _LEAST_IN_THIRD = 8, 15  # rows
_MOST_GROUPS = 12
_PROMISING = 0.5  # of a law's price: what a quick test must show before the law is fitted
_KURTOSIS = 3.5  # the same for heavy tails
_TIE = 1e-6
_MOST_EFFORT = 2e10  # a few seconds
_FITS_FOR_ALL_SCALES = 200  # rounds
_REWEIGHTINGS, _PER_DESCENT = 8, 60  # typical: rounds of a fit, and products for each cubed coefficient
_MANY_TERMS, _SPARE_TERMS = 40, 4
_LONG_CLIMB = 60  # terms: a start that is so much smaller than another is too dear to try
_NO_GROUPS = np.zeros(0, dtype=np.int64)


@dataclass(frozen=True)
class Law:
    """Of the errors. The spread is constant unless it goes by the mean or by a variable."""

    by_mean: bool = False
    by_variable: int | None = None
    tails: float = math.inf  # degrees of freedom; infinite for normal errors


@dataclass(frozen=True, eq=False)
class Explanation:
    response: Response
    members: Members
    law: Law
    state: State
    rank: int
    variance: float  # of a row whose spread and precision are 1, on the response's unit scale
    score: float
    serial: Serial | None = None  # how the errors follow one another, if they do

    @property
    def gross(self) -> Mask:
        return self.state.gross

    def deviance_of(self, rows: Mask) -> float:
        """How well it suits these rows alone, in the response's own units, up to a constant."""
        spread, response = self.state.spread[rows], self.response.rows
        errors = (response.response - self.state.fitted)[rows] / spread
        squares = np.mean(errors**2 * response.precision[rows] + response.rounding[rows])
        return float(np.sum(np.log(squares * spread**2) + self.response.jacobian[rows]))


def lowest(found: Iterable[Explanation]) -> Explanation:
    return min(found, key=lambda each: each.score)


class Scorer:
    """Fits and scores explanations of one sample."""

    def __init__(self, candidates: Candidates, work: Work) -> None:
        self.candidates, self.work = candidates, work  # the candidates may be replaced by a longer list
        self._groups: dict[int, Ints | None] = {}
        self._effort = 0.0  # about the products computed

    def afresh(self, work: Work) -> Self:
        """For another search, which may add candidates of its own."""
        fresh = copy.copy(self)
        fresh.work, fresh._effort = work, 0.0
        return fresh

    @property
    def is_spent(self) -> bool:
        """From here on the search makes no step that it can do without."""
        return self._effort > _MOST_EFFORT

    @property
    def sample(self) -> Sample:
        return self.candidates.sample

    @cached_property
    def widest(self) -> Members:
        """Where a search from many terms starts: all the library's, or if they are many the likely ones."""
        design = self.sample.design
        if len(design.terms) <= _MANY_TERMS:
            return design.full_model
        design = design.keeping(self.sample.positions)
        search = first_look(design, self.work).improve()
        if design.y.min() > 0:
            logged = first_look(replace(design, y=np.log(design.y)), self.work).improve()
            search = logged if len(logged.best) > len(search.best) + _LONG_CLIMB else search
        return search.model(min(search.sizes[0] + _SPARE_TERMS, max(search.sizes)))

    @property
    def is_large(self) -> bool:
        """Too large to be searched on every scale."""
        width = int(np.diff(self.candidates.terms.first)[list(self.widest)].sum())
        return (
            len(self.widest) > _LONG_CLIMB or self.sample.n * width**2 > _MOST_EFFORT / _FITS_FOR_ALL_SCALES
        )

    @cached_property
    def _categories(self) -> list[int]:
        """The variables by whose levels the spread may go."""
        variables = range(self.candidates.variables)
        return [v for v in variables if self.sample.levels(v) is not None and self.groups_of(v) is not None]

    def groups_of(self, variable: int) -> Ints | None:
        """Each row's level, or its third of a number's values, if the groups are few and none is small."""
        if variable not in self._groups:
            levels = self.sample.levels(variable)
            groups, least = (
                (self.sample.thirds(variable), _LEAST_IN_THIRD)
                if levels is None
                else (levels, _LEAST_IN_GROUP)
            )
            will_do = (
                groups is not None and 0 < groups.max() < _MOST_GROUPS and np.bincount(groups).min() >= least
            )
            self._groups[variable] = groups if will_do else None
        return self._groups[variable]

    def groups_under(self, law: Law) -> Ints:
        groups = None if law.by_variable is None else self.groups_of(law.by_variable)
        return _NO_GROUPS if groups is None else groups

    def fit(
        self, response: Response, members: Members, law: Law, weights: Floats, free: bool = True
    ) -> Explanation:
        """From these weights, of which the zeros are the gross rows. Unless `free`, they stay so."""
        n, groups, price = self.sample.n, self.groups_under(law), response.price
        state = State(weights.copy(), weights == 0, np.empty(n), np.empty(n), np.empty(n))
        columns = self.candidates.columns_of(members)
        deviance, rank, variance = fit_errors(
            columns,
            response.rows,
            groups,
            BY_MEAN if law.by_mean else int(groups.max(initial=0)) + 1,
            1 / law.tails,
            free,
            state,
            self.work.stop,
        )
        self.work.check()
        aside = int(state.gross.sum())
        self._effort += n * len(columns.X) ** 2 * (_REWEIGHTINGS if law != Law() or (free and aside) else 2)
        price += self._price(law) + self.candidates.price(members, rank, n - aside, response.power)
        price += trimming_price(aside, rank, self.candidates.variables, n)
        if law.by_mean and response.power != 1:
            price += overshoot_price(
                n, state.spread[state.fitted.argmax()] < state.spread[state.fitted.argmin()]
            )
        # Predicting each row from the others has already cost up to 2 for each coefficient.
        score = deviance + float(response.jacobian.sum()) + price - 2 * rank * (1 - 2 / (law.tails + 1))
        return Explanation(
            response, members, law, state, rank, variance, score if score < math.inf else math.inf
        )

    def with_best_law(self, start: Explanation, free: bool = True) -> Explanation:
        """Change the spread, and then the tails, if that lowers the score."""
        best = start
        for alternatives in (self._other_spreads, self._other_tails):
            held = best
            for law in alternatives(held) if held.score < math.inf else ():
                tried = (
                    self.fit(held.response, held.members, law, weights, free)
                    for weights in self.starts_from(held, free)
                )
                best = lowest([best, *tried])
        return best

    def nearest_law(self, law: Law) -> Law:
        """To one that was found on other rows, whose groups may not do here."""
        return law if law.by_variable is None or len(self.groups_under(law)) else Law(tails=law.tails)

    def starts_from(self, found: Explanation, free: bool) -> list[Floats]:
        """Its weights; and all the rows, since some may be gross only under its law or its terms."""
        return [
            found.state.weights,
            *[self.sample.precision] * bool(free and found.gross.any() and not self.is_spent),
        ]

    def descend(self, response: Response, weights: Floats, allowed: Mask, starts: list[Members]) -> Members:
        """The best terms under these weights that can be reached from any of the starts."""
        return self.descent(response, weights)(allowed, starts)

    def descent(self, response: Response, weights: Floats) -> Callable[[Mask, list[Members]], Members]:
        """`descend` for several calls, which share their cross products."""
        candidates, z = self.candidates, response.rows.response
        if self.sample.design.intercept:
            z = z - np.average(z, weights=weights)
        noise = float(np.sum(weights * response.rows.rounding))
        products, prices = candidates.products(z, weights), candidates.prices(int(np.count_nonzero(weights)))

        terms = candidates.terms._replace(price=candidates.own_prices(response.power))

        def from_starts(allowed: Mask, starts: list[Members]) -> Members:
            best, found = math.inf, starts[0]
            near = (start for start in starts if len(start) + _LONG_CLIMB >= max(map(len, starts)))
            for model in map(candidates.mask, dict.fromkeys(near)):
                score = descend(
                    candidates.columns,
                    z,
                    weights,
                    noise,
                    products,
                    terms,
                    prices,
                    allowed,
                    model,
                    self.work.stop,
                )
                self._effort += _PER_DESCENT * float(np.diff(terms.first)[model].sum()) ** 3
                if score < best - _TIE:
                    best, found = score, tuple(np.flatnonzero(model).tolist())
            self.work.check()
            return found

        return from_starts

    def _price(self, law: Law) -> float:
        n = self.sample.n
        price = law_price(n) * (law.by_mean + (law.tails < math.inf) + (law.by_variable is not None))
        if law.by_variable is not None:
            by_level = law.by_variable in self._categories
            price += parameter_price(n) * (self.groups_under(law).max() - 1)
            price += (
                choice_price(len(self._categories)) if by_level else thirds_price(self.candidates.variables)
            )
        return float(price)

    def _other_spreads(self, held: Explanation) -> list[Law]:
        """The constant one, and those for which the sizes of the residuals speak."""
        constant = Law(tails=held.law.tails)
        sizes = np.abs(held.state.t) * held.state.spread
        sizes = np.minimum(sizes, 4 * np.mean(sizes[~held.gross]))
        sizes = (sizes - sizes.mean()) / (sizes.std() or 1.0)
        fitted = held.state.fitted - held.state.fitted.mean()
        evidence = {replace(constant, by_mean=True): np.sum(sizes * fitted) ** 2 / (np.sum(fitted**2) or 1.0)}
        used = {self.candidates.shapes[member].variable for member in held.members} - {NONE}
        for variable in sorted(used.union(self._categories)):
            if len(groups := self.groups_under(law := replace(constant, by_variable=variable))):
                evidence[law] = np.sum(np.bincount(groups, sizes) ** 2 / np.bincount(groups))
        margins = {
            law: found - _PROMISING * (self._price(law) - self._price(constant))
            for law, found in evidence.items()
        }
        promising = sorted((law for law in margins if margins[law] > 0), key=lambda law: -margins[law])
        return [law for law in (constant, *promising[:2]) if law != held.law]

    def _other_tails(self, held: Explanation) -> list[Law]:
        if held.law.tails < math.inf:
            return [replace(held.law, tails=math.inf)]
        squares = held.state.t**2
        is_peaked = held.gross.any() or np.mean(squares**2) > _KURTOSIS * np.mean(squares) ** 2
        return [replace(held.law, tails=_HEAVY_TAILS)] * bool(is_peaked)
