"""The outlier test, and the residuals and coefficients along its search."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QComboBox, QStackedWidget

from analysis.model.design import Design, Model
from analysis.recommendation.verdict import outlier_summary
from analysis.work import Work
from gui.outliers.path_plot import PathPlot
from gui.outliers.residual_plot import ResidualPlot
from gui.outliers.search_view import SearchView
from gui.plots.marks import Line, span_of, vertical
from gui.plots.step_plot import STEP_LABEL
from gui.session import Session
from gui.widgets.controls import fill
from gui.widgets.text import described

if TYPE_CHECKING:
    from analysis.outliers.outlier_test import OutlierTest
    from analysis.outliers.search_trace import Course

_HINTS = {
    "Test": "How far out the nearest row still outside is. A peak well above the band: outliers come next.",
    "Residuals": "Each curve is a row. Outliers stand apart, until they enter and pull the fit towards them.",
    "Coefficients": "Level curves are a stable fit. A late bend is rows that move a coefficient: click it.",
}
_TALLEST_FRAME = 6  # times the highest envelope


class OutliersView(SearchView):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Testing for outliers", _follow_test, _seconds, _HINTS["Test"])
        self.plot = PathPlot(session, "Minimum deletion residual", lead=1)
        self.plot.set_labels(STEP_LABEL, "Minimum deletion residual")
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
        test, course = self.task.complete or (None, None)
        for plot in (self.plot, self.residual_plot, self.coefficient_plot):
            plot.show_nothing()
        self.plot.show_lines([], "verdict", 12)
        self.plot.show_legend([])
        remarks = [outlier_summary(test), *test.notes] if test else []
        if not test or not course:
            self.empty_reason, remarks = " ".join(remarks), []
        elif shown is self.plot:
            self._show_test(test, course)
            if course.evidence.step:
                remarks.append("The curve allows for rounding in the response.")
        elif shown is self.coefficient_plot:
            self._show_coefficients(course)
        else:
            self.residual_plot.show_course(course, test.outliers)
            if len(course.drawn) < course.evidence.design.n:
                remarks.insert(0, f"{len(course.drawn):,} of {course.evidence.design.n:,} rows are drawn.")
        self.remarks.setText(" ".join(remarks))

    def _show_test(self, test: OutlierTest, course: Course) -> None:
        evidence, colours, m = course.evidence, self.session.theme.colours, course.m[:-1]
        envelopes = [self.plot.envelope(m, y, level) for level, y in course.envelopes.items()]
        band = self.plot.band(m, course.envelopes[0.01], course.envelopes[0.99])
        ceiling = _TALLEST_FRAME * envelopes[-1].y.max()
        y = span_of(np.minimum(evidence.curve, ceiling), envelopes[0].y, envelopes[-1].y)
        # Where an exact fit runs out of rows the curve is infinite: it leaves by the top.
        curve = Line(evidence.m, np.minimum(evidence.curve, 1e300), colours.accent, 2.0, key=0)
        self.plot.show_paths(evidence.design, [evidence.search.path], y, [curve], envelopes, [band])
        clean = np.count_nonzero(~np.isin(evidence.design.rows, test.outliers, kind="table"))
        steps = {"signal": (test.signal, "dot"), "outliers enter after": (clean, "solid")}
        marks = [
            replace(vertical(float(step), colours.alarm, dash), label=f"{name} m = {step:,}")
            for name, (step, dash) in steps.items()
            if step and len(test.outliers)
        ]
        self.plot.show_lines(marks, "verdict", 12)
        self.plot.show_legend(marks)
        if not np.isfinite(evidence.curve).any() or (test.fit.exact and not len(test.outliers)):
            self.empty_reason = " ".join(test.notes)

    def _show_coefficients(self, course: Course) -> None:
        plot, names, design = self.coefficient_plot, course.names, course.evidence.design
        fill(
            self.coefficient, [("All", None), *zip(names, names, strict=True)], self.coefficient.currentData()
        )
        if (chosen := self.coefficient.currentIndex() - 1) >= 0:
            values, order, label = course.coefficients, [chosen], "Coefficient"
        else:
            values, label = course.drifts, "Change, in standard errors"
            order = np.argsort(-np.abs(values).max(axis=1), kind="stable").tolist()
        plot.set_labels(STEP_LABEL, label)
        curves = plot.named_curves(course.m, values, names, order)
        plot.show_paths(design, [course.evidence.search.path] * len(names), span_of(values[order]), curves)
        if np.isnan(values[order]).all():
            self.empty_reason = "The fit is exact, so it has no standard errors. Choose one coefficient."


def _follow_test(design: Design, model: Model, seed: int, work: Work) -> tuple[OutlierTest, Course | None]:
    from analysis.outliers.search_trace import follow_test

    return follow_test(design, model, seed, work)


def _seconds(design: Design, model: Model, *_: object) -> float:
    from analysis.outliers.outlier_test import estimate_seconds

    return estimate_seconds(design, model)
