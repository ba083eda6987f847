"""Which named curve explains a sample best, and whether it beats the other forms."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from analysis.arrays import Floats
from analysis.curves.contest import fit_named_curves
from analysis.curves.named import CURVES
from analysis.model.serial import Serial
from analysis.recommendation.curve_score import CurveScorer, Entry, Layout, Proportional
from analysis.recommendation.explanation import Law
from analysis.recommendation.form_search import FormSearch
from analysis.recommendation.result import AS_GOOD, CLEARLY
from analysis.recommendation.serial_scorer import suspected_timeline
from analysis.work import Work

_PREFERENCE = CLEARLY  # over shapes that were put together for this table alone, and mean nothing
_PLAIN_BEND = 2.0  # a straight line's variance over the curve's, from which that preference is whole
_PLAIN_EVIDENCE = 20.0  # with few rows, it takes this gain in −2 log likelihood
_MISFIT = 0.01  # the p-value at which the rows contradict a curve
_OWN_FIT = 0.9999  # leverage
_MOST_STRETCHES = 20
_MOST_GROUPS = 12
_LEAST_VALUES = 5  # of x
_WIDE = 10.0  # the largest response over the least, from which errors may be proportional
_MOST_STARTS = 3
_POLISHED = 6  # curves
_BEHIND = 15.0  # at first, of the leading curve
_HOPELESS, _HOPELESS_PER_ROW = 30.0, 0.3  # at first, of the other forms


class Contest(NamedTuple):
    layout: Layout
    entries: list[Entry]  # those that the data determine: the simplest of the best, then the others in order
    bar: float  # the score to beat

    @property
    def variables(self) -> set[int]:
        """Those that the leading curve needs."""
        along, by = self.layout.along, self.layout.by
        return {along, by} if by is not None and self.entries[0].contender.varying else {along}


def contest_of(search: FormSearch, work: Work) -> Contest | None:
    """None unless a named curve explains the sample better than the best that the search has found."""
    best, sample = search.best, search.scorer.sample
    if not (layout := _layout(search)):
        return None
    # A curve may have serial errors only where the other forms could.
    in_time = bool(best.serial or suspected_timeline(sample, best))
    scorer, free = CurveScorer(layout, work, in_time), not search.apart
    reach = best.score + _HOPELESS + _HOPELESS_PER_ROW * sample.n
    found: list[Entry] = []
    kept = sample.y[~best.gross]
    if (best.response.power != 1 or best.law.by_mean) and kept.max() > _WIDE * kept.min() > 0:
        weights = sample.precision * ~best.gross / np.maximum(sample.y / kept.min(), 1.0) ** 2
        found += _leading(scorer, layout, Proportional(), weights, free, reach)
    # A curve can spend itself on a bad row, so all are fitted afresh without the rows that look bad.
    waiting, tried = [best.gross, *[np.zeros(sample.n, dtype=bool)] * free], set[bytes]()
    while waiting and len(tried) < _MOST_STARTS:
        if (gross := waiting.pop(0)).tobytes() not in tried:
            tried.add(gross.tobytes())
            found += _leading(scorer, layout, Law(), sample.precision * ~gross, free, reach)
            waiting[:0] = [min(found, key=_score).explanation.gross] if found and free else []
    leaders = {each.contender.curve: each for each in sorted(found, key=_score, reverse=True)}
    entries = sorted(leaders.values(), key=_score)
    if not entries:
        return None
    alike = (each for each in entries if each.score < entries[0].score + AS_GOOD)
    simplest = min(
        alike, key=lambda each: (not each.contender.curve.common, len(each.contender.curve.meanings))
    )
    entries.sort(key=lambda each: each is not simplest)
    preference = -_PREFERENCE if lacks_fit(simplest, layout) else _preference(simplest, layout, best.serial)
    bar = best.score + min(preference, _PREFERENCE * search.has_found_a_form)
    return Contest(layout, entries, bar) if simplest.score < bar else None


def _leading(
    scorer: CurveScorer, layout: Layout, law: Law, weights: Floats, free: bool, reach: float
) -> Iterator[Entry]:
    """From these weights: the best curves that the data determine, of those that start below `reach`."""
    sample, work = layout.sample, scorer.work
    curves = [curve for curve in CURVES if sample.design.intercept or "" not in curve.parts.values()]
    contenders = fit_named_curves(layout.x, sample.y, weights, work, groups=layout.groups, curves=curves)
    entries = sorted((scorer.entry(each, law, weights, free) for each in contenders), key=_score)
    serial = (scorer.following(each, free) for each in entries[:_POLISHED])
    entries = sorted([*entries, *filter(None, serial)], key=_score)
    promising = [each for each in entries if each.score < min(entries[0].score + _BEHIND, reach)]
    for first in promising[:_POLISHED]:
        entry = scorer.settled(first, free)
        if (shared := entry.contender.with_best_sharing(work)).varying != entry.contender.varying:
            entry = min(entry, scorer.settled(entry._replace(contender=shared), free), key=_score)
        entry = scorer.without_tail(entry) if free else entry
        if entry.contender.determined and not _rests_on_one_row(entry):
            yield entry


def _rests_on_one_row(entry: Entry) -> bool:
    """A steep enough curve can spend a parameter on one bad row, which the others then cannot test."""
    basis = np.linalg.qr((entry.contender.directions * np.sqrt(entry.explanation.state.weights)).T)[0]
    return bool(np.max(np.sum(basis**2, axis=1)) > _OWN_FIT)


def lacks_fit(entry: Entry, layout: Layout) -> bool:
    """By the F test of a step function added to the curve, with a step for about every √n rows along x."""
    weights, n = entry.explanation.state.weights, layout.sample.n
    ranks = np.searchsorted(np.sort(layout.x), layout.x)
    stretches = ranks * min(math.isqrt(n) + 2, _MOST_STRETCHES) // n
    columns = np.vstack([entry.contender.directions, np.unique(stretches)[:, None] == stretches])
    residuals = (layout.sample.y - entry.contender.fitted) / layout.response.unit
    whitened = _whitening(entry, layout, None)
    left, rank = _unexplained(whitened(columns), residuals := whitened(residuals))
    gain, added = float(residuals @ residuals) - left, rank - entry.contender.size
    df, rounding = int(np.count_nonzero(weights)) - rank, float(weights @ layout.response.rows.rounding)
    return bool(min(added, df) > 0 and fdtrc(added, df, gain / added / ((left + rounding) / df)) < _MISFIT)


def _whitening(entry: Entry, layout: Layout, serial: Serial | None) -> Callable[[Floats], Floats]:
    """Under its own law of errors, or with this dependence if it has none."""
    found = entry.explanation
    problem = entry.contender.under(found.serial or serial, layout.rows).problem
    return problem.weighted(found.state.weights).whitened


def _unexplained(columns: Floats, y: Floats) -> tuple[float, int]:
    """The sum of squares, and the rank."""
    coefficients, _, rank, _ = np.linalg.lstsq(columns.T, y)
    return float(np.sum((y - coefficients @ columns) ** 2)), int(rank)


def _preference(entry: Entry, layout: Layout, serial: Serial | None) -> float:
    """Negative where straight lines do nearly as well: any law fits a slight bend in a cloud of points."""
    whitened, y = _whitening(entry, layout, serial), layout.sample.y
    levels = np.zeros(len(y)) if layout.groups is None else layout.groups
    own = np.unique(levels)[:, None] == levels
    lines = np.vstack([own, own * (layout.x - layout.x.mean()) / np.ptp(layout.x)])
    straight = _unexplained(whitened(lines), whitened(y - y.mean()))[0]
    ratio = straight / max(np.sum(whitened(y - entry.contender.fitted) ** 2), 1e-9 * straight, 1e-300)
    plain = max(math.log(_PLAIN_BEND), _PLAIN_EVIDENCE / len(y))
    return float(_PREFERENCE * (2 * np.clip(np.log(max(ratio, 1.0)) / plain, 0, 1) - 1))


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
