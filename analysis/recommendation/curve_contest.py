"""The named curves as explanations of a sample, on the same score as the other forms.

A curve is a sum of its own derivatives, so near its minimum it is the linear model that has those as columns.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from analysis.arrays import Floats, Ints
from analysis.curves.contest import Contender, fit_named_curves
from analysis.curves.named import CURVES
from analysis.recommendation.candidates import Candidates, Members, given_candidates
from analysis.recommendation.explanation import Explanation, Law, Scorer
from analysis.recommendation.form_search import FormSearch
from analysis.recommendation.long_tail import beyond_any_tail
from analysis.recommendation.prices import WORTH, choice_price, model_prices
from analysis.recommendation.result import AS_GOOD, CLEARLY
from analysis.recommendation.sample import Response, Sample, response_of
from analysis.work import Work

_PARAMETER = 2.5  # for each but the first: a law with more of them takes more shapes by chance
_RARE = 4.0  # the price of a curve that is not among the common ones
_PREFERENCE = CLEARLY  # over shapes that were put together for this table alone, and mean nothing
_PLAIN_BEND = 2.0  # a straight line's variance over the curve's, from which that preference is whole
_MISFIT = 0.01  # the p-value at which the rows contradict a curve
_MOST_STRETCHES = 20
_MOST_GROUPS = 12
_LEAST_VALUES = 5  # of x
_MOST_STARTS = 3
_MOST_ROUNDS = 4
_SETTLED = 0.1  # of the score
_POLISHED = 6  # curves
_BEHIND = 15.0  # at first, of the leading curve
_HOPELESS, _HOPELESS_PER_ROW = 30.0, 0.3  # at first, of the other forms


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


class Contest(NamedTuple):
    layout: Layout
    entries: list[Entry]  # those that the data determine: the simplest of the best, then the others in order
    bar: float  # the score to beat

    @property
    def variables(self) -> set[int]:
        """Those that the leading curve needs."""
        along, by = self.layout.along, self.layout.by
        return {along, by} if by is not None and self.entries[0].contender.varying else {along}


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


class CurveScorer(Scorer):
    def __init__(self, layout: Layout, work: Work) -> None:
        given = given_candidates(layout.sample)
        self._tangent = _Tangent(given.sample, given.shapes, given.variables, given.blocks)
        self._response = layout.response
        super().__init__(self._tangent, work)

    def entry(self, contender: Contender, law: Law, weights: Floats, free: bool) -> Entry:
        self.candidates = replace(self._tangent, contender=contender)
        return Entry(contender, self.fit(self._response, (), law, weights, free))

    def settled(self, entry: Entry, free: bool, any_law: bool = True) -> Entry:
        """Alternate between the curve, and the weights that the best law of errors gives."""
        for turn in range(_MOST_ROUNDS):
            before, weights = entry, entry.explanation.state.weights
            entry = self.entry(
                entry.contender.refit(weights, self.work), entry.explanation.law, weights, free
            )
            if any_law and turn < _MOST_ROUNDS - 1:
                entry = entry._replace(explanation=self.with_best_law(entry.explanation, free))
            if not abs(entry.score - before.score) > _SETTLED:
                break
        return entry

    def without_tail(self, entry: Entry, any_law: bool = True) -> Entry:
        """With the rows back that are only the long tail of skewed errors."""
        if (beyond := beyond_any_tail(entry.explanation)).sum() == entry.explanation.gross.sum():
            return entry
        law = Law() if any_law else entry.explanation.law
        again = self.entry(entry.contender, law, self.sample.precision * ~beyond, False)
        return self.settled(again, False, any_law)


def contest_of(search: FormSearch, work: Work) -> Contest | None:
    """None unless a named curve explains the sample better than the best that the search has found."""
    best, sample = search.best, search.scorer.sample
    if not (layout := _layout(search)):
        return None
    scorer, free = CurveScorer(layout, work), not search.apart
    curves = [curve for curve in CURVES if sample.design.intercept or "" not in curve.parts.values()]

    # A curve can spend itself on a bad row, so all are fitted afresh without the rows that look bad.
    leaders: dict[str, Entry] = {}
    waiting, tried = [best.gross, *[np.zeros(sample.n, dtype=bool)] * free], set[bytes]()
    while waiting and len(tried) < _MOST_STARTS:
        if (gross := waiting.pop(0)).tobytes() in tried:
            continue
        tried.add(gross.tobytes())
        weights = sample.precision * ~gross
        contenders = fit_named_curves(layout.x, sample.y, weights, work, groups=layout.groups, curves=curves)
        entries = sorted((scorer.entry(each, Law(), weights, free) for each in contenders), key=_score)
        reach = best.score + _HOPELESS + _HOPELESS_PER_ROW * sample.n
        promising = [each for each in entries if each.score < min(entries[0].score + _BEHIND, reach)]
        for entry in promising[:_POLISHED]:
            entry, name = scorer.settled(entry, free), entry.contender.curve.name
            if (shared := entry.contender.with_best_sharing(work)).varying != entry.contender.varying:
                entry = min(entry, scorer.settled(entry._replace(contender=shared), free), key=_score)
            entry = scorer.without_tail(entry) if free else entry
            if entry.contender.determined and entry.score < (
                leaders[name].score if name in leaders else np.inf
            ):
                leaders[name] = entry
        if leaders and free:
            waiting.insert(0, min(leaders.values(), key=_score).explanation.gross)
    entries = sorted(leaders.values(), key=_score)
    if not entries:
        return None
    alike = (each for each in entries if each.score < entries[0].score + AS_GOOD)
    simplest = min(
        alike, key=lambda each: (not each.contender.curve.common, len(each.contender.curve.meanings))
    )
    entries.sort(key=lambda each: each is not simplest)
    preference = -_PREFERENCE if lacks_fit(simplest, layout) else _preference(simplest, layout)
    bar = best.score + min(preference, _PREFERENCE * search.has_found_a_form)
    return Contest(layout, entries, bar) if simplest.score < bar else None


def lacks_fit(entry: Entry, layout: Layout) -> bool:
    """By the F test of a step function added to the curve, with a step for about every √n rows along x."""
    weights, n = entry.explanation.state.weights, layout.sample.n
    ranks = np.searchsorted(np.sort(layout.x), layout.x)
    stretches = ranks * min(math.isqrt(n) + 2, _MOST_STRETCHES) // n
    columns = np.vstack([entry.contender.directions, np.unique(stretches)[:, None] == stretches])
    residuals = (layout.sample.y - entry.contender.fitted) / layout.response.unit
    left, rank = _unexplained(columns, residuals, weights)
    gain, added = float(weights @ residuals**2) - left, rank - entry.contender.size
    df, rounding = int(np.count_nonzero(weights)) - rank, float(weights @ layout.response.rows.rounding)
    return bool(min(added, df) > 0 and fdtrc(added, df, gain / added / ((left + rounding) / df)) < _MISFIT)


def _unexplained(columns: Floats, y: Floats, weights: Floats) -> tuple[float, int]:
    """The sum of squares, and the rank."""
    X, target = (columns * np.sqrt(weights)).T, y * np.sqrt(weights)
    coefficients, _, rank, _ = np.linalg.lstsq(X, target)
    return float(np.sum((target - X @ coefficients) ** 2)), int(rank)


def _preference(entry: Entry, layout: Layout) -> float:
    """Negative where straight lines do nearly as well: any law fits a slight bend in a cloud of points."""
    weights, y = entry.explanation.state.weights, layout.sample.y
    levels = np.zeros(len(y)) if layout.groups is None else layout.groups
    own = np.unique(levels)[:, None] == levels
    lines = np.vstack([own, own * (layout.x - layout.x.mean()) / np.ptp(layout.x)])
    straight = _unexplained(lines, y - y.mean(), weights)[0]
    ratio = straight / max(np.sum(weights * (y - entry.contender.fitted) ** 2), 1e-9 * straight, 1e-300)
    return float(_PREFERENCE * (2 * np.log(np.clip(ratio, 1, _PLAIN_BEND)) / np.log(_PLAIN_BEND) - 1))


def _score(entry: Entry) -> float:
    return entry.score


def _layout(search: FormSearch) -> Layout | None:
    """Of the whole library, or else of the part that the best other form needs."""
    sample = search.scorer.sample
    terms = sample.design.terms
    if sample.design.forced:
        return None
    for variables in (range(len(terms)), sorted(search.variables_used())):
        categories = [each for each in variables if sample.levels(each) is not None]
        numbers = [each for each in variables if each not in categories]
        if len(numbers) == 1 and len(categories) <= 1 and not terms[numbers[0]].codings:
            layout = Layout(sample, numbers[0], categories[0] if categories else None)
            few = layout.groups is None or layout.groups.max() < _MOST_GROUPS
            return layout if few and len(np.unique(layout.x)) >= _LEAST_VALUES else None
    return None
