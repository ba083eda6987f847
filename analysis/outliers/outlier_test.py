"""The outlier test: a forward search from a converged LTS fit, read by the automatic rule."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.fitting.least_squares import LeastSquares, least_squares
from analysis.fitting.robust.exact import ExactFit, exact_fit, rows_on_short_score
from analysis.fitting.robust.lts import lts_subset
from analysis.fitting.robust.normal import central_variance
from analysis.fitting.robust.recording import recording_steps
from analysis.fitting.robust.starts import default_coverage
from analysis.forward.options import ForwardOptions
from analysis.forward.schedule import schedule_for
from analysis.forward.search import data_of, independent_columns
from analysis.model.design import Design, Model
from analysis.outliers.evidence import Evidence, gather_evidence
from analysis.outliers.flagged_rows import Reading, read
from analysis.outliers.repeats import first_of_copies, with_twins
from analysis.outliers.rule import LEAST_STEPS
from analysis.wording import count
from analysis.work import Work

_START_SECONDS = 3e-7  # for each row sampled, times p²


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

    evidence = gather_evidence(design, columns, data, step, start.rows, work)
    if exact:
        reading = Reading(evidence, exact.outliers, None, (exact.note,))
    else:
        reading = _sparing_scores(read(evidence, data, seed, work), design.y)
    flagged = with_twins(data, reading.flagged)
    fit = least_squares(_without(design, flagged), model, work)
    return OutlierTest(design, model, flagged, fit, reading.evidence, reading.signal, exact, reading.notes)


def estimate_seconds(design: Design, model: Model) -> float:
    """Within a factor of a few, with the check for a transformation."""
    p = min(len(design.columns_of(model)), design.n)
    searching = schedule_for(design.n, p, ForwardOptions()).seconds(p)
    return 3 * searching + _START_SECONDS * min(design.n, max(600, 12 * p)) * p**2


def _without(design: Design, flagged: Mask) -> Design:
    return design.keeping(~flagged) if flagged.any() else design


def _sparing_scores(reading: Reading, y: Floats) -> Reading:
    """A lopsided score is far from normal, but none of its few values is an error."""
    if not reading.flagged.any():
        return reading
    scored = rows_on_short_score(y)
    if not reading.flagged[scored].any():
        return reading
    note = "The response is a score with few values, so rows with a rare score are not counted as outliers."
    return replace(reading, flagged=reading.flagged & ~scored, notes=(*reading.notes, note))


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
