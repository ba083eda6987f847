"""The outlier test: a forward search from a converged LTS fit, read by the automatic rule."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.fitting.least_squares import LeastSquares, least_squares
from analysis.fitting.robust.exact import ExactFit, exact_fit
from analysis.fitting.robust.lts import lts_subset
from analysis.fitting.robust.normal import central_variance
from analysis.fitting.robust.recording import recording_steps
from analysis.forward.deletion_envelopes import deletion_envelope, overfit_allowance
from analysis.forward.outlier_rule import LEAST_STEPS, DeletionCurve, clean_size, find_signal
from analysis.forward.overlap import with_overlap
from analysis.forward.remote_rows import remote_rows
from analysis.forward.repeats import first_of_copies, with_twins
from analysis.forward.search import Search, data_of, independent_columns, response_resolution, search
from analysis.kernels.starts import default_coverage
from analysis.kernels.updating import triangle_of
from analysis.model.design import Design, Model
from analysis.wording import count
from analysis.work import Work

_SWAYING_SHARE = 0.02  # of the start


@dataclass(frozen=True, eq=False)
class Evidence:
    """The search on which a test rests."""

    design: Design  # the rows that were searched
    columns: Ints  # the model's independent columns
    search: Search  # from m = h
    step: float  # the recording step that is allowed for, or 0; in the units of `design.scaled.y`

    @property
    def m(self) -> Ints:
        return self.search.m[:-1]

    @cached_property
    def curve(self) -> Floats:
        """r(m). Rounding may have added half a step to a residual, and hides a variance of step²/12."""
        if not self.step:
            return np.abs(self.search.deletion_residuals)
        variance = np.maximum(self.search.variance[:-1], self.step**2 / 12)
        return np.maximum(np.abs(self.search.deletions) - self.step / 2, 0) / np.sqrt(variance)

    def allowance(self, m: Ints) -> Floats:
        return overfit_allowance(m, self.design.n, len(self.columns))

    def envelope(self, level: float, m: Ints) -> Floats:
        """As the rule applies it."""
        return deletion_envelope(level, m, self.design.n, len(self.columns)) * self.allowance(m)


@dataclass(frozen=True, eq=False)
class OutlierTest:
    design: Design
    model: Model
    flagged: Mask  # (n,)
    fit: LeastSquares  # on the rows that are kept
    evidence: Evidence | None  # None if the rows are too few for the test
    signal: int | None = None  # the step at which the rule saw outliers coming
    exact: ExactFit | None = None  # if set, it decided in place of the rule
    notes: tuple[str, ...] = ()

    @cached_property
    def outliers(self) -> Ints:
        """The table's row numbers."""
        return np.unique(self.design.rows[self.flagged])


class _Reading(NamedTuple):
    evidence: Evidence
    flagged: Mask
    signal: int | None


def find_outliers(design: Design, model: Model, seed: int, work: Work) -> OutlierTest:
    columns = independent_columns(design.scaled, design.columns_of(model), work)
    n, p = design.n, len(columns)
    h = default_coverage(n, p)
    if n - h < LEAST_STEPS:
        note = (
            f"The outlier test needs at least {p + 2 * LEAST_STEPS} different rows for "
            f"{count(p, 'coefficient')}, and there are {n:,}. Use fewer terms or more rows."
        )
        fit = least_squares(design, model, work)
        return OutlierTest(design, model, np.zeros(n, dtype=bool), fit, None, notes=(note,))

    data = data_of(design.scaled, columns)
    start = lts_subset(data[:-1].T, data[-1], h, seed, work)
    exact = exact_fit(design, columns, start.coefficients, h)
    step = float(np.median(recording_steps(design)))
    scale = math.sqrt(start.objective / (h - p) / central_variance(h / n))
    if not exact and (firsts := first_of_copies(data, step, scale)) is not None:
        distinct = find_outliers(design.keeping(firsts), model, seed, work)
        return _with_copies(distinct, design, data, firsts, work)

    def evidence_from(rows: Ints) -> Evidence:
        found = search(data, rows, h, response_resolution(design), work, coefficients=True, deletions=True)
        # A finer step than this moves r(m) by much less than the width of its envelopes.
        return Evidence(design, columns, found, step if step**2 * n > found.variance[0] else 0.0)

    if exact:
        read = _Reading(evidence_from(start.rows), exact.outliers, None)
    else:
        remote = remote_rows(data[:-1])
        read = _apply_rule(evidence_from(start.rows), data, remote, work)
        if (other := _start_without(remote, read, data, seed, work)) is not None:
            second = _apply_rule(evidence_from(other), data, remote, work)
            read = max(read, second, key=lambda each: np.count_nonzero(each.flagged[remote]))
    flagged = with_twins(data, read.flagged)
    fit = least_squares(_without(design, flagged), model, work)
    notes = (exact.note,) if exact else ()
    return OutlierTest(design, model, flagged, fit, read.evidence, read.signal, exact, notes)


def estimate_seconds(design: Design, model: Model) -> float:
    p = len(design.columns_of(model))
    return 5e-9 * design.n**1.5 * p + 2e-8 * min(design.n, max(600, 12 * p)) * p**2 * 50


def _without(design: Design, flagged: Mask) -> Design:
    return design.keeping(~flagged) if flagged.any() else design


def _apply_rule(evidence: Evidence, data: Floats, remote: Mask, work: Work) -> _Reading:
    n, path = evidence.design.n, evidence.search.path
    curve = DeletionCurve(evidence.curve / evidence.allowance(evidence.m), n, len(evidence.columns))
    if (signal := find_signal(curve)) is None:
        return _Reading(evidence, np.zeros(n, dtype=bool), None)
    size = clean_size(curve, signal)
    flagged = with_overlap(data, ~path.subset(size), path.subset(min(signal, size)), remote, work)
    return _Reading(evidence, flagged, signal)


def _start_without(remote: Mask, first: _Reading, data: Floats, seed: int, work: Work) -> Ints | None:
    """If remote rows helped to choose the start, another start in which they have no say."""
    start, others = first.evidence.search.path.start, np.flatnonzero(~remote)
    if np.mean(remote[start] & ~first.flagged[start]) < _SWAYING_SHARE or len(others) <= len(start):
        return None
    near = data.take(others, axis=1)
    if not triangle_of(near, work.stop).diagonal()[:-1].all():
        return None
    return others[lts_subset(near[:-1].T, near[-1], len(start), seed, work).rows]


def _with_copies(test: OutlierTest, design: Design, data: Floats, firsts: Mask, work: Work) -> OutlierTest:
    """Carry over a test of the distinct rows. With the copies in, its envelopes would be far too narrow."""
    flagged = np.zeros(design.n, dtype=bool)
    flagged[firsts] = test.flagged
    flagged = with_twins(data, flagged)
    note = (
        f"The outlier test counts identical rows once ({test.design.n:,} of {design.n:,}), since a copy is "
        "no further evidence."
    )
    fit = least_squares(_without(design, flagged), test.model, work)
    return replace(test, design=design, flagged=flagged, fit=fit, notes=(note, *test.notes))
