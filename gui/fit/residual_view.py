"""The Residuals view: the plots that check a fit, and its rows as a table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox

from analysis.late import late
from gui.fit.base import FitView
from gui.fit.drawing import DiagnosticPlot
from gui.session import Session
from gui.widgets.controls import fill, yielding_combo
from gui.widgets.sheet_view import SheetView
from gui.widgets.text import Label, described

if TYPE_CHECKING:
    from analysis.fitting.fit import Fit

_KINDS = {
    "residuals": (
        "Residuals",
        "A bend in the smooth curve means lack of fit; a funnel means unequal variance.",
    ),
    "normal": ("Normal Q-Q", "Normal errors follow the line; outliers and heavy tails leave it at the ends."),
    "leverage": (
        "Leverage",
        "Rows far right and far from zero steer least squares; dashed curves are Cook's distance 0.5 and 1.",
    ),
    "cook": ("Cook's distance", "How far least squares moves without each row; above 0.5 deserves a look."),
    "table": ("Table of rows", "Click a heading to sort, and a row to see it in every plot."),
}


class ResidualView(FitView):
    def __init__(self, session: Session) -> None:
        super().__init__(session, _KINDS["residuals"][1])
        self.plotting = self.derived_task("Checking the residuals")
        self.listing = self.derived_task("Listing the rows")
        self.kind = described(QComboBox(), "Diagnostic", "Which check of the fit to show.")
        fill(self.kind, ((label, key) for key, (label, _) in _KINDS.items()), "residuals")
        self.against_label = Label("against")
        self.against = described(yielding_combo(), "Residuals against", "The horizontal axis.")
        self.plot = DiagnosticPlot(session, "Residuals")
        self.table = SheetView(
            session, "Rows of the fit", "Each row's fitted value, residual, leverage and weight."
        )
        for control in (self.kind, self.against_label, self.against):
            self.controls.addWidget(control)
        self.controls.addWidget(self.without_outliers)
        self.controls.addStretch()
        self.body.addWidget(self.plot)
        self.body.addWidget(self.table)
        self.table.hide()
        self.table.rows_picked.connect(self._select_rows)
        self.redraw_on(self.kind.currentIndexChanged, self.against.currentIndexChanged)

    def request_for(self, fit: Fit) -> None:
        names = [column.name for column in fit.design.table.columns if column.kind != "text"]
        entries = [("Fitted values", None), ("Row order", ""), *zip(names, names, strict=True)]
        fill(self.against, entries, self.against.currentData())
        if self.kind.currentData() == "table":
            self.plotting.clear()
            self.listing.request(late.fitting.displays.rows_table, fit, self.outliers)
        else:
            self.listing.clear()
            self.plotting.request(
                late.fitting.displays.diagnostic, fit, self.kind.currentData(), self.against.currentData()
            )

    def redraw(self) -> None:
        super().redraw()
        kind = self.kind.currentData()
        self.hint.setText(_KINDS[kind][1])
        self.against_label.setVisible(kind == "residuals")
        self.against.setVisible(kind == "residuals")
        self.plot.setVisible(kind != "table")
        self.table.setVisible(kind == "table")
        if self.table.cells.sheet is not self.listing.complete:
            self.table.show_sheet(self.listing.complete)
        if self.fit and self.plotting.complete:
            outliers = self.outliers or ()
            self.empty_reason = self.plot.show_diagnostic(self.fit, self.plotting.complete, outliers)
        else:
            self.plot.show_nothing()
            self.plot.show_lines([])

    def _select_rows(self, indices: list[int]) -> None:
        if sheet := self.listing.complete:
            self.session.selection.set_rows(sheet.fields[0].values[indices])
