"""The outlier test: a forward search from a converged LTS fit, read by the automatic rule."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analysis.arrays import Ints, Mask
from analysis.fitting.least_squares import LeastSquares, least_squares
from analysis.fitting.robust.exact import ExactFit, exact_fit
from analysis.fitting.robust.lts import lts_subset
from analysis.fitting.robust.recording import recording_steps
from analysis.fitting.robust.starts import default_coverage
from analysis.forward.options import ForwardOptions
from analysis.forward.schedule import schedule_for
from analysis.forward.search import data_of, independent_columns
from analysis.model.design import Design, Model
from analysis.outliers.evidence import Evidence, gather_evidence
from analysis.outliers.repeats import distinct_rows, with_twins
from analysis.outliers.rule import LEAST_STEPS, DeletionCurve, clean_size, find_signal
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
    positions, places = distinct_rows(design)
    if len(positions) < design.n:  # with the copies in, the envelopes would be far too narrow
        test = find_outliers(design.keeping(positions), model, seed, work)
        flagged = test.flagged[np.argsort(np.argsort(positions))][places]
        note = f"Identical rows count once ({len(positions):,} of {design.n:,})."
        fit = least_squares(design.keeping(~flagged), model, work)
        return replace(test, design=design, flagged=flagged, fit=fit, notes=(note, *test.notes))

    columns = independent_columns(design.scaled, design.columns_of(model), work)
    n, p = design.n, len(columns)
    h = default_coverage(n, p)
    flagged, signal = np.zeros(n, dtype=bool), None
    if n - h < LEAST_STEPS:
        note = (
            f"The outlier test needs at least {p + 2 * LEAST_STEPS} different rows for "
            f"{count(p, 'coefficient')}, and there are {n:,}. Use fewer terms or more rows."
        )
        return OutlierTest(design, model, flagged, least_squares(design, model, work), None, notes=(note,))

    data = data_of(design.scaled, columns)
    start = lts_subset(data[:-1].T, data[-1], h, seed, work)
    evidence = gather_evidence(
        design, columns, data, float(np.median(recording_steps(design))), start.rows, work
    )
    if exact := exact_fit(design, columns, start.coefficients, h):
        flagged = exact.outliers
    elif (
        signal := find_signal(curve := DeletionCurve(evidence.curve / evidence.allowance(evidence.m), n, p))
    ) is not None:
        flagged = ~evidence.search.path.subset(clean_size(curve, signal))
    flagged = with_twins(data, flagged)
    fit = least_squares(design.keeping(~flagged) if flagged.any() else design, model, work)
    return OutlierTest(design, model, flagged, fit, evidence, signal, exact, (exact.note,) if exact else ())


def estimate_seconds(design: Design, model: Model) -> float:
    """Within a factor of a few."""
    p = min(len(design.columns_of(model)), design.n)
    searching = schedule_for(design.n, p, ForwardOptions()).seconds(p)
    return searching + _START_SECONDS * min(design.n, max(600, 12 * p)) * p**2
