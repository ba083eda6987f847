"""The outlier test, and the residuals and coefficients along its search."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QComboBox, QStackedWidget

from analysis.outliers.sheets import rule_summary
from analysis.study import Study
from gui.outliers.deletion_plot import DeletionPlot
from gui.outliers.path_plot import PathPlot
from gui.outliers.residual_plot import ResidualPlot
from gui.outliers.search_view import SearchView
from gui.plots.marks import span_of
from gui.plots.step_plot import STEP_LABEL
from gui.session import Session
from gui.widgets.controls import fill
from gui.widgets.text import described

if TYPE_CHECKING:
    from analysis.outliers.search_trace import SearchTrace

_HINTS = {
    "Test": "How far out the nearest row still outside is. Above the band, the next rows do not fit.",
    "Residuals": "Each curve is a row. Outliers stand apart, until they enter and pull the fit towards them.",
    "Coefficients": "Level curves are a stable fit. A late bend is rows that move a coefficient: click it.",
}


class OutliersView(SearchView):
    def __init__(self, session: Session) -> None:
        super().__init__(session, Study.tracing, _HINTS["Test"])
        self.plot = DeletionPlot(session)
        self.residual_plot = ResidualPlot(session)
        self.coefficient_plot = PathPlot(session, "Coefficients along the search")
        self._plots = QStackedWidget()
        for plot in (self.plot, self.residual_plot, self.coefficient_plot):
            self._plots.addWidget(plot)
        self.kind = described(QComboBox(), "Plot", "What to follow along the search.")
        self.kind.addItems(list(_HINTS))
        self.coefficient = described(
            QComboBox(), "Coefficient", "All in standard errors, or one in its units."
        )
        self.coefficient.setMinimumContentsLength(8)
        self.coefficient.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.controls.addWidget(self.kind)
        self.controls.addWidget(self.coefficient)
        self.controls.addWidget(self.remarks, 1)
        self.body.addWidget(self._plots, 1)
        self.redraw_on(self.kind.currentIndexChanged, self.coefficient.activated)

    def redraw(self) -> None:
        self._plots.setCurrentIndex(self.kind.currentIndex())
        shown = self._plots.currentWidget()
        self.hint.setText(_HINTS[self.kind.currentText()])
        self.coefficient.setVisible(shown is self.coefficient_plot)
        found = self.session.recommending.complete
        test, trace = self.task.complete or (None, None)
        for plot in (self.plot, self.residual_plot, self.coefficient_plot):
            plot.show_nothing()
        remarks = [rule_summary(test), *test.notes] if test else []
        if not test or not trace:
            self.empty_reason, remarks = " ".join(remarks), []
        elif shown is self.plot:
            self.empty_reason = self.plot.show_test(test, trace)
            if trace.evidence.step:
                remarks.append("The curve allows for rounding in the response.")
        elif shown is self.coefficient_plot:
            self._show_coefficients(trace)
        else:
            self.residual_plot.show_trace(trace, found.outliers if found else test.outliers[:0])
            if len(trace.drawn) < trace.evidence.design.n:
                remarks.insert(0, f"{len(trace.drawn):,} of {trace.evidence.design.n:,} rows are drawn.")
        self.remarks.setText(" ".join(remarks))

    def _show_coefficients(self, trace: SearchTrace) -> None:
        plot, names, design = self.coefficient_plot, trace.names, trace.evidence.design
        fill(
            self.coefficient, [("All", None), *zip(names, names, strict=True)], self.coefficient.currentData()
        )
        if (chosen := self.coefficient.currentIndex() - 1) >= 0:
            values, order, label = trace.coefficients, [chosen], "Coefficient"
        else:
            values, label = trace.drifts, "Change, in standard errors"
            order = np.argsort(-np.abs(values).max(axis=1), kind="stable").tolist()
        plot.set_labels(STEP_LABEL, label)
        curves = plot.named_curves(trace.m, values, names, order)
        plot.show_paths(design, [trace.evidence.search.path] * len(names), span_of(values[order]), curves)
        if np.isnan(values[order]).all():
            self.empty_reason = "The fit is exact, so it has no standard errors. Choose one coefficient."
