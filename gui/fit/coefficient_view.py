"""The Coefficients view: estimates and tests, the analysis of variance, or the estimates at one step."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox

from analysis.late import late
from gui.fit.base import FitView
from gui.fitted_rows import rows_sentence
from gui.session import Session
from gui.widgets.controls import fill
from gui.widgets.options import OptionEditor
from gui.widgets.sheet_view import SheetView
from gui.widgets.text import Label, described

if TYPE_CHECKING:
    from analysis.fitting.displays import Tables
    from analysis.fitting.fit import Fit


class CoefficientView(FitView):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "The estimates and their uncertainty.")
        self.testing = self.derived_task("Testing the terms")
        self.kind = described(QComboBox(), "Table", "Tests of single coefficients, or of whole terms.")
        fill(self.kind, [("Coefficients", "coefficients"), ("Analysis of variance", "anova")], "coefficients")
        self.errors = OptionEditor(session.document, "fit", "errors")
        self.summary = described(Label(elided=True), "Summary of the fit", "")
        self.notes = described(Label(elided=True), "Notes on the fit", "")
        self.table = SheetView(session, "Coefficients", "Hover over a heading to see what it means.")
        self.controls.addWidget(self.kind)
        self.controls.addWidget(self.without_outliers)
        self.controls.addStretch()
        self.footer.addWidget(Label("Standard errors"))
        self.footer.addWidget(self.errors)
        self.offer_table(self.table)
        self.body.setSpacing(2)
        for part in (self.summary, self.notes, self.table):
            self.body.addWidget(part)
        self.redraw_on(self.kind.currentIndexChanged)
        self.follow_steps()

    @property
    def needs_all_rows(self) -> bool:
        """A step's estimates are compared with those on all rows."""
        return self.session.selection.step is not None

    def request_for(self, fit: Fit) -> None:
        self.testing.request(late.fitting.displays.tables, fit)

    def redraw(self) -> None:
        super().redraw()
        tables: Tables | None = self.testing.complete
        self.errors.setEnabled(not (self.session.project and self.session.project.fit.robust))
        self.summary.setText(tables.summary if tables else "")
        self.without_outliers.setEnabled(not self.needs_all_rows)
        rows = "" if self.needs_all_rows else rows_sentence(self.session)
        self.notes.setText(" ".join([rows, *tables.fit.notes]) if tables else "")
        self.notes.setVisible(bool(self.notes.text()))
        if not tables:
            self.table.show_sheet(None)
            return
        self.hint.setText(tables.caveat)
        sheet = tables.anova if self.kind.currentData() == "anova" else tables.coefficients
        if sheet is tables.coefficients and (step := self.step_of(tables.fit)):
            sheet = late.fitting.sheets.step_sheet(tables.fit, step.m, step.coefficients)
            self.hint.setText("A large shift means that the rows outside the subset move the coefficient.")
        if sheet is not self.table.cells.sheet:
            self.table.show_sheet(sheet)
