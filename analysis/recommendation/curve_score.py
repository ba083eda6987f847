"""A named curve as an explanation of a sample, on the same score as the other forms.

A curve is a sum of its own derivatives, so near its minimum it is the linear model that has those as columns.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.curves.contest import Contender
from analysis.model.serial import Serial
from analysis.recommendation.candidates import Candidates, Members, given_candidates
from analysis.recommendation.explanation import Explanation, Law, Scorer
from analysis.recommendation.long_tail import beyond_any_tail
from analysis.recommendation.prices import WORTH, choice_price, model_prices, scale_price
from analysis.recommendation.result import CLEARLY
from analysis.recommendation.sample import Response, Sample, response_of
from analysis.recommendation.serial_scorer import SerialScorer, suspected_timeline
from analysis.work import Work

_PARAMETER = 2.5  # for each but the first: a law with more of them takes more shapes by chance
_RARE = 4.0  # the price of a curve that is not among the common ones
_WIDEST = 1e12
_MOST_ROUNDS = 4
_SETTLED = 0.1  # of the score


@dataclass(frozen=True, eq=False)
class Layout:
    """The terms of the library that a curve runs along, and that may divide the rows into groups."""

    sample: Sample
    along: int
    by: int | None

    @cached_property
    def x(self) -> Floats:
        return np.asarray(self.sample.X[self.sample.design.terms[self.along].first_column])

    @cached_property
    def rows(self) -> Ints:
        return self.sample.design.rows[self.sample.positions]

    @cached_property
    def groups(self) -> Ints | None:
        return None if self.by is None else self.sample.levels(self.by)

    @cached_property
    def response(self) -> Response:
        """Not centred, since a curve need have no constant."""
        plain = response_of(self.sample, 1.0)
        return replace(plain, rows=plain.rows._replace(response=self.sample.y / plain.unit), centre=0.0)


class Entry(NamedTuple):
    contender: Contender
    explanation: Explanation

    @property
    def score(self) -> float:
        return self.explanation.score

    def fits_like(self, other: "Entry") -> bool:
        """Not clearly worse, if it is not held against a curve that it is rare."""
        return self.score - _RARE * (not self.contender.curve.common) < other.score + CLEARLY


@dataclass(frozen=True, eq=False, kw_only=True)
class _Tangent(Candidates):
    """One model only: a curve's derivatives."""

    contender: Contender | None = None

    def matrix(self, members: Members) -> Floats:
        assert self.contender
        return np.ascontiguousarray(self.contender.directions)

    def price(self, members: Members, size: int, rows: int, power: float) -> float:
        assert self.contender
        curve, size = self.contender.curve, self.contender.size
        prices = model_prices(rows, self.variables, size)
        if size >= len(prices.size):
            return np.inf
        choices = prices.variables[1 + bool(self.contender.varying)] + choice_price(
            self.contender.alternatives
        )
        choices += _PARAMETER * (len(curve.meanings) - 1) + _RARE * (not curve.common) + WORTH * self.sample.n
        return float(prices.size[size] + prices.caution[size] * choices)


@dataclass(frozen=True)
class Proportional(Law):
    """A spread in proportion to the curve, however many decades that spans. It stands for the log scale."""

    by_mean: bool = True


class CurveScorer(Scorer):
    def __init__(self, layout: Layout, work: Work, in_time: bool = True) -> None:
        """Unless `in_time`, the errors are independent."""
        self._in_time = in_time
        given = given_candidates(layout.sample)
        self._tangent = _Tangent(given.sample, given.shapes, given.variables, given.blocks)
        self._response, self._rows = layout.response, layout.rows
        super().__init__(self._tangent, work)

    def fit(
        self, response: Response, members: Members, law: Law, weights: Floats, free: bool = True
    ) -> Explanation:
        assert isinstance(self.candidates, _Tangent) and self.candidates.contender
        contender = self.candidates.contender
        serial = contender.problem.serial if np.isfinite(contender.directions).all() else None
        fit = SerialScorer(self.candidates, serial.timeline, self.work).fit if serial else super().fit
        if not isinstance(law, Proportional):
            return fit(response, members, law, weights, free)
        heights, n = contender.fitted / response.unit, self.sample.n
        spread = np.clip(np.nan_to_num(heights), 1 / _WIDEST, _WIDEST)
        rows = response.rows._replace(precision=response.rows.precision / spread**2)
        start = np.where(weights > 0, rows.precision, 0.0)
        found = fit(replace(response, rows=rows), members, Law(tails=law.tails), start, free)
        price = scale_price(0.0, n, float(np.log10(spread.max() / spread.min())))
        state = found.state._replace(spread=spread)
        return replace(found, response=response, law=law, state=state, score=found.score + price)

    def entry(self, contender: Contender, law: Law, weights: Floats, free: bool) -> Entry:
        self.candidates = replace(self._tangent, contender=contender)
        return Entry(contender, self.fit(self._response, (), law, weights, free))

    def following(self, entry: Entry, free: bool) -> Entry | None:
        """The same curve with serially dependent errors, if the rows are in time order."""
        found = entry.explanation
        if not (self._in_time and (timeline := suspected_timeline(self.sample, found))):
            return None
        law = Proportional() if isinstance(found.law, Proportional) else Law()
        contender = entry.contender.under(Serial(timeline, 0.0), self._rows)
        return self.entry(contender, law, self.sample.precision * ~found.gross, free)

    def settled(self, entry: Entry, free: bool, any_law: bool = True) -> Entry:
        """Alternate between the curve, and the weights that the best law of errors gives."""
        for turn in range(_MOST_ROUNDS):
            before, weights = entry, entry.explanation.state.weights
            contender = entry.contender.under(serial := entry.explanation.serial, self._rows)
            entry = self.entry(contender.refit(weights, self.work), entry.explanation.law, weights, free)
            if any_law and not serial and turn < _MOST_ROUNDS - 1:
                entry = entry._replace(explanation=self.with_best_law(entry.explanation, free))
            if not abs(entry.score - before.score) > _SETTLED:
                break
        return entry

    def without_tail(self, entry: Entry, any_law: bool = True) -> Entry:
        """With the rows back that are only the long tail of skewed errors."""
        found, law = entry.explanation, entry.explanation.law
        if found.serial or (beyond := beyond_any_tail(found)).sum() == found.gross.sum():
            return entry
        law = law if not any_law else Proportional() if isinstance(law, Proportional) else Law()
        again = self.entry(entry.contender, law, self.sample.precision * ~beyond, False)
        return self.settled(again, False, any_law)
