"""The outlier test's curve within its envelopes."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from gui.outliers.path_plot import PathPlot
from gui.plots.marks import Line, span_of, vertical
from gui.plots.step_plot import STEP_LABEL
from gui.session import Session

if TYPE_CHECKING:
    from analysis.outliers.outlier_test import OutlierTest
    from analysis.outliers.search_trace import SearchTrace

_TALLEST_FRAME = 6  # times the highest envelope


class DeletionPlot(PathPlot):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Minimum deletion residual", lead=1)
        self.set_labels(STEP_LABEL, "Deletion residual")

    def show_nothing(self) -> None:
        super().show_nothing()
        self.show_lines([], "verdict", 12)
        self.show_legend([])

    def show_test(self, test: OutlierTest, trace: SearchTrace, with_rule: bool = True) -> str:
        """Gives the reason if there is nothing to see. `with_rule` marks what the published rule flags."""
        evidence, colours, m = trace.evidence, self.session.theme.colours, trace.m[:-1]
        envelopes = [self.envelope(m, y, level) for level, y in trace.envelopes.items()]
        band = self.band(m, trace.envelopes[0.01], trace.envelopes[0.99])
        ceiling = _TALLEST_FRAME * envelopes[-1].y.max()
        y = span_of(np.minimum(evidence.curve, ceiling), envelopes[0].y, envelopes[-1].y)
        # Where an exact fit runs out of rows the curve is infinite: it leaves by the top.
        curve = Line(evidence.m, np.minimum(evidence.curve, 1e300), colours.accent, 2.0, key=0)
        self.show_paths(evidence.design, [evidence.search.path], y, [curve], envelopes, [band])
        clean = np.count_nonzero(~np.isin(evidence.design.rows, test.outliers, kind="table"))
        steps = {"signal": (test.signal, "dot"), "flagged rows enter after": (clean, "solid")}
        marks = [
            replace(vertical(float(step), colours.alarm, dash), label=f"{name} m = {step:,}")
            for name, (step, dash) in steps.items()
            if step and len(test.outliers) and with_rule
        ]
        self.show_lines(marks, "verdict", 12)
        self.show_legend(marks)
        if not np.isfinite(evidence.curve).any() or (test.fit.exact and not len(test.outliers)):
            return " ".join(test.notes)
        return ""
