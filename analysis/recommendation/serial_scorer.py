"""Explanations whose errors are serially dependent, scored as independent ones are on their innovations."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import scipy  # which loads `optimize` when it is first used: that takes a fifth of a short command

from analysis.arrays import Floats, Mask
from analysis.fitting.least_squares import span_of
from analysis.kernels.form.errors import LEAST_DF, State
from analysis.model.serial import Serial, Timeline
from analysis.recommendation.candidates import Candidates, Members
from analysis.recommendation.explanation import Explanation, Law, Scorer, lowest
from analysis.recommendation.prices import choice_price, law_price, parameter_price, trimming_price
from analysis.recommendation.sample import Response, Sample
from analysis.recommendation.time_order import autocorrelation, is_merely_sorted, timeline_of
from analysis.work import Work

_LEAST_ROWS = 12
_FILE_ORDER = 4.0  # the price of taking it for time
_DATED = 2.0  # off the price: to miss a dependence spoils intervals far more than to assume one
_PROMISING = 0.5  # of the price: what the residuals must show before the law is fitted
_LEAST_CORRELATION = 0.01
_MEMORY = 10  # times the span of the rows: errors that last so long are a random walk
_VARIANCE = 2.0  # what estimating it costs an explanation whose rows are predicted from the others
_DRIFT = 2.5  # for having terms at all: a long memory drifts, and they would get the credit
_LONELY = 0.99  # caps a leverage
_DEAREST = 3e9  # products in one fit, which cannot take a category by its sums
_MOST_PASSES = 8
_NORMAL_MEDIAN = 0.6745


def serial_scorer(scorer: Scorer, found: Explanation) -> "SerialScorer | None":
    timeline = suspected_timeline(scorer.sample, found)
    return SerialScorer(scorer.candidates, timeline, scorer.work) if timeline else None


def suspected_timeline(sample: Sample, found: Explanation) -> Timeline | None:
    """None unless the rows are in time order and this explanation's residuals follow one another."""
    design, kept = sample.design, ~found.gross
    if kept.sum() < _LEAST_ROWS or design.n > design.rows_used or not math.isfinite(found.score):
        return None
    if sample.n * found.rank**2 > _DEAREST:
        return None
    timeline = timeline_of(design)
    times = timeline.times[design.rows[sample.positions[kept]] - 1]
    series = [np.clip(found.state.t, -3, 3)]
    if timeline.column:  # enough bends in time can follow any series
        series.append(found.response.rows.response)
    shared = max(0.0, *(autocorrelation(each[kept][np.argsort(times)]) for each in series))
    if len(times) * shared**2 < _PROMISING * _price(timeline, len(times), 0.0):
        return None
    return timeline if timeline.column or not is_merely_sorted(design) else None


def _price(timeline: Timeline, n: int, correlation: float) -> float:
    """A parameter costs the log of the information on it, and on a long memory there is little.

    Dated rows are as likely to be dependent as not, so they pay less than that.
    """
    price = parameter_price(n) - _DATED if timeline.column else law_price(n) + _FILE_ORDER
    return price + math.log(1 - correlation + 1 / n)


class SerialScorer(Scorer):
    """The spread is constant and the tails are normal. A gross row leaves a gap in the series."""

    def __init__(self, candidates: Candidates, timeline: Timeline, work: Work) -> None:
        super().__init__(candidates, work)
        self._timeline, self._rows = timeline, self.sample.design.rows[self.sample.positions]
        self._times = timeline.times[self._rows - 1]
        self._estimates: dict[tuple[Response, Members, bytes], Serial] = {}

    def fit(
        self, response: Response, members: Members, law: Law, weights: Floats, free: bool = True
    ) -> Explanation:
        found = self._without(response, members, weights == 0)
        if not free or self.sample.n - found.rank < LEAST_DF:
            return found
        starts = [found, *([self._without(response, members, weights < 0)] if found.gross.any() else [])]
        return lowest(map(self._with_gross_rows, starts))

    def with_best_law(self, start: Explanation, free: bool = True) -> Explanation:
        return start

    def descent(self, response: Response, weights: Floats) -> Callable[[Mask, list[Members]], Members]:
        """Under the correlation of the first start, and then under that of what was found."""

        def from_starts(allowed: Mask, starts: list[Members]) -> Members:
            for _ in range(2):
                scorer, innovations = self.decorrelated(response, starts[0], weights == 0)
                found = scorer.descend(
                    innovations, innovations.rows.precision * (weights > 0), allowed, starts
                )
                if found == starts[0]:
                    break
                starts = [found]
            return found

        return from_starts

    def decorrelated(self, response: Response, members: Members, gross: Mask) -> tuple[Scorer, Response]:
        """The same candidates and response as independent rows, whose weights are the new precisions."""
        rows, candidates = response.rows, self.candidates
        new = self._estimate(response, members, gross).innovations(self._rows, rows.precision * ~gross)
        blocks = list(map(new.of, candidates.blocks))
        rows = rows._replace(
            response=new.of(rows.response),
            rounding=rows.rounding * (1 + new.carried**2) / (1 - new.carried) ** 2,
            precision=np.where(gross, rows.precision, new.weights),
        )
        scorer = Scorer(replace(candidates, blocks=blocks, largest=None), self.work)
        return scorer, replace(response, rows=rows)

    def _without(self, response: Response, members: Members, gross: Mask) -> Explanation:
        rows, serial, n = response.rows, self._estimate(response, members, gross), self.sample.n
        new, X = serial.innovations(self._rows, rows.precision * ~gross), self.candidates.matrix(members)
        roots = np.sqrt(new.weights)
        whitened = (new.of(X) * roots).T
        coefficients, _, rank, _ = np.linalg.lstsq(whitened, new.of(rows.response) * roots)
        fitted, aside = coefficients @ X, int(gross.sum())
        foretold = new.previous != np.arange(n)
        squares = (new.of(rows.response - fitted) * roots) ** 2 + rows.rounding * new.roots**2
        # As under the other laws, a row is predicted from the rest, and about 2 a coefficient is given back.
        own = np.minimum(np.sum(span_of(whitened)[foretold] ** 2, axis=1), _LONELY)
        variance = float(np.mean(squares[foretold] / (1 - own)))
        score = np.sum(np.log(2 * np.pi * variance / (1 - own) / new.roots[foretold] ** 2) + 1 - 2 * own)
        score += _VARIANCE / np.mean(1 - own)
        # The first row has the errors' whole spread. A random walk's is boundless, so it may be uniform.
        first = ~foretold & ~gross
        alone = np.log(2 * np.pi * variance / new.weights[first]) + squares[first] / variance
        score += np.minimum(alone + choice_price(2), rows.gross_deviance[first]).sum()
        score += rows.gross_deviance[gross].sum() + rows.gross_prices[aside] + response.jacobian.sum()
        score += (
            response.price
            + _price(self._timeline, n, serial.correlation)
            + trimming_price(aside, int(rank), self.candidates.variables, n)
        )
        score += self.candidates.price(members, int(rank), n - aside, response.power)
        score += _DRIFT * serial.correlation * (len(members) > len(self.sample.design.forced))

        errors = (rows.response - fitted) * np.sqrt(rows.precision)
        near = serial.neighbours(self._rows[~gross], self._times)
        t = (errors - near.foretold(errors[~gross])) / np.sqrt(near.left * variance)
        state = State(rows.precision * ~gross, gross, fitted, np.ones(n), t)
        return Explanation(response, members, Law(), state, int(rank), variance, float(score), serial)

    def _with_gross_rows(self, best: Explanation) -> Explanation:
        """A gross row throws its neighbours off too, so only the worst of a run is suspected at a time."""
        order = np.argsort(self._times)
        for _ in range(_MOST_PASSES if math.isfinite(best.score) else 0):
            sizes, kept = np.abs(best.state.t), order[~best.gross[order]]
            spread = float(np.median(sizes[kept])) / _NORMAL_MEDIAN
            far = sizes > best.response.rows.nearest_gross * (spread or 1.0)
            padded, peaks = np.pad(sizes[kept], 1), best.gross.copy()
            peaks[kept] = sizes[kept] >= np.maximum(padded[:-2], padded[2:])
            worst, mildest = sizes == sizes[kept].max(), sizes == sizes[best.gross].min(initial=np.inf)
            sets = (far & peaks, best.gross | (far & worst), best.gross & ~mildest)
            distinct = {each.tobytes(): each for each in sets if 2 * each.sum() < len(each) - best.rank}
            distinct.pop(best.gross.tobytes(), None)
            tried = lowest(
                [best, *(self._without(best.response, best.members, s) for s in distinct.values())]
            )
            if tried is best:
                break
            best = tried
        return best

    def _estimate(self, response: Response, members: Members, gross: Mask) -> Serial:
        """By restricted maximum likelihood, which allows for the memory that the terms have taken up."""
        if (key := (response, members, np.packbits(gross).tobytes())) in self._estimates:
            return self._estimates[key]
        kept = np.flatnonzero(~gross)
        kept = kept[np.argsort(self._times[kept])]
        gaps = np.diff(self._times[kept])
        roots = np.sqrt(response.rows.precision[kept])
        basis = span_of((self.candidates.matrix(members)[:, kept] * roots).T)
        z = response.rows.response[kept] * roots
        data = np.column_stack([basis, z - basis @ (basis.T @ z)])
        df = max(len(kept) - basis.shape[1], 1)

        def deviance(log_rate: float) -> float:
            self.work.check()
            decay = -math.exp(log_rate) * gaps
            left = -np.expm1(2 * decay)
            new = (data[1:] - np.exp(decay)[:, None] * data[:-1]) / np.sqrt(left)[:, None]
            products = new.T @ new + np.outer(data[0], data[0]) + 1e-14 * np.eye(data.shape[1])
            terms = np.linalg.slogdet(products[:-1, :-1])[1]
            return float(np.log(left).sum() + terms + df * (np.linalg.slogdet(products)[1] - terms))

        bounds = -math.log(_MEMORY * gaps.sum()), math.log(-math.log(_LEAST_CORRELATION))
        log_rate = scipy.optimize.minimize_scalar(
            deviance, bounds=bounds, method="bounded", options={"xatol": 0.01}
        ).x
        return self._estimates.setdefault(key, Serial(self._timeline, math.exp(-math.exp(log_rate))))
