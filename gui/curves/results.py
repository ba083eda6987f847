"""What is read from a fitted curve, a tab for each question."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QWidget

from analysis.late import late
from analysis.study import CurveStudy
from gui.curves.base import NO_CURVE, OfCurve
from gui.curves.feature import Curves
from gui.curves.rivals_view import RivalsView
from gui.fit.actions import TABLE_FILTERS
from gui.fit.base import FitView
from gui.fit.predict_view import PredictView
from gui.fit.residual_view import ResidualView
from gui.jobs import Task
from gui.widgets.choosing import choose_to_open
from gui.widgets.controls import button, tab_after
from gui.widgets.options import OptionEditor
from gui.widgets.sheet_view import SheetView
from gui.widgets.tabs import Tabs
from gui.widgets.text import Label, described, menu_text, show_problem

if TYPE_CHECKING:
    from analysis.curves.displays import Tabled


def results_of(curves: Curves) -> QWidget:
    tabs = Tabs("Results of the curve")
    # Inside other tabs, Qt would send the Tab key back here through the proxy, past the rest of the window.
    tabs.setFocusProxy(None)  # type: ignore[arg-type]
    tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    tabs.add("Parameters", "Estimates, intervals and derived values.", lambda: ParameterView(curves))
    tabs.add("Groups", "Which parameters differ between the groups.", lambda: GroupView(curves))
    tabs.add("Read Back", "Find x from a measured response.", lambda: CalibrationView(curves))
    tabs.add("Rivals", "Other curves, as the rows enter.", lambda: RivalsView(curves))
    tabs.add("Residuals", "Checks of the curve, row by row.", lambda: CurveResidualView(curves))
    tabs.add("Predict", "The curve at new values.", lambda: CurvePredictView(curves))
    return tabs


class TableView(OfCurve):
    """A table, with its message in the place of the hint. Subclasses request `tabling`."""

    def __init__(self, curves: Curves, name: str) -> None:
        super().__init__(curves, " ")
        self.tabling: Task[Tabled] = self.own_task("Making the table")
        self.table = SheetView(self.session, name, "Hover over a heading to see what it means.")
        self.body.addWidget(self.table)

    def redraw(self) -> None:
        super().redraw()
        sheet, message = self.tabling.complete or (None, "")
        self.hint.setText("" if sheet is None else message)
        self.empty_reason = self.empty_reason or message * (sheet is None)
        if sheet is not self.table.cells.sheet:
            self.table.show_sheet(sheet)


class ParameterView(TableView):
    def __init__(self, curves: Curves) -> None:
        super().__init__(curves, "Parameters of the curve")
        self.hints = OptionEditor(self.session.document, "curve", "hints")
        self.hints.control.setProperty("placeholderText", "as start:=0 | 0<hill<4")
        self.controls.addWidget(Label("Fix or bound"))
        self.controls.addWidget(self.hints, 1)

    def request(self) -> None:
        self.curves.request()
        if self.fit:
            self.tabling.request(late.curves.displays.parameter_table, self.fit)
        else:
            self.tabling.clear()


class GroupView(TableView):
    def __init__(self, curves: Curves) -> None:
        super().__init__(curves, "Differences between the groups")
        self.comparing = self.own_task()
        self.boxes: dict[str, QCheckBox] = {}
        self._label = Label("The same in all groups:")
        self.controls.addWidget(self._label)
        self.controls.addStretch()

    def request(self) -> None:
        self.curves.request()
        self.comparing.follow(self.session.study.comparing_groups)
        if (tests := self.comparing.complete) is None:
            self.tabling.clear()
        else:
            self.tabling.request(late.curves.displays.difference_table, tests)

    def redraw(self) -> None:
        super().redraw()
        options, setup = self.curves.options, self.curves.setting_up.complete
        names = [] if not options.group else setup.formula.names if setup else list(self.boxes)
        if names != list(self.boxes):
            for box in self.boxes.values():
                box.deleteLater()
            self.boxes = {name: self._box(name, place) for place, name in enumerate(names, 1)}
            tab_after(self.table, self)
        self._label.setVisible(bool(names))
        for name, box in self.boxes.items():
            box.setChecked(name in options.shared)

    def _box(self, name: str, place: int) -> QCheckBox:
        box = described(QCheckBox(menu_text(name)), f"Share {name}", f"Fit one {name} for all groups.")
        box.setMinimumWidth(20)
        box.clicked.connect(self._share)
        self.controls.insertWidget(place, box)
        return box

    def _share(self) -> None:
        self.curves.edit(
            "Share Parameters", shared=tuple(n for n, box in self.boxes.items() if box.isChecked())
        )


class CalibrationView(TableView):
    def __init__(self, curves: Curves) -> None:
        super().__init__(curves, "Values read back")
        self.follow(curves.calibrating)
        self.readings = OptionEditor(self.session.document, "curve", "readings")
        self.readings.control.setProperty("placeholderText", "as 0.45 1.8")
        self.readings.control.setProperty("maxLength", 2**20)  # Qt would cut a file's values short
        self.controls.addWidget(Label("Measured"))
        self.controls.addWidget(self.readings, 1)
        self.controls.addWidget(
            button("From File…", "Take the measured values from a file.", self._choose_file)
        )

    def request(self) -> None:
        self.curves.request(self.curves.calibrating)
        if self.fit and (answers := self.curves.calibrating.complete) is not None:
            self.tabling.request(late.curves.displays.calibration_table, self.fit, answers)
        else:
            self.tabling.clear()

    def use_file(self, path: Path) -> None:
        if project := self.session.project:
            self.session.jobs.once(
                "Reading the measured values",
                late.curves.calibration.read_readings,
                *(path, project.model.response, project.reading, project.edits),
                done=lambda readings: self.curves.edit("Read Measured Values", readings=readings),
                failed=lambda message: show_problem(self, "Measured Values", message),
            )

    def _choose_file(self) -> None:
        choose_to_open(self.curves.frame, "Measured Values", TABLE_FILTERS, self.use_file)


class _StandingIn(FitView):
    """A view of any fit, shown the curve's. The verdict's outliers belong to another model."""

    curves: Curves

    def fitted_study(self) -> CurveStudy:
        return CurveStudy(self.session.study.project, self.session.jobs)

    def request(self) -> None:
        self.curves.request()
        super().request()

    def redraw(self) -> None:
        super().redraw()
        self.without_outliers.hide()
        if not self.curves.options.chosen:
            self.empty_reason = NO_CURVE


class CurveResidualView(_StandingIn, ResidualView):
    def __init__(self, curves: Curves) -> None:
        self.curves = curves
        fitting: Task[Any] = curves.fitting
        ResidualView.__init__(self, curves.session, fitting)
        self.follow(curves.setting_up)


class CurvePredictView(_StandingIn, PredictView):
    def __init__(self, curves: Curves) -> None:
        self.curves = curves
        choosing = QAction(curves, toolTip="Predict the response for the rows of another file.")
        choosing.triggered.connect(
            lambda: choose_to_open(curves.frame, "Rows to Predict", TABLE_FILTERS, self.use_file)
        )
        fitting: Task[Any] = curves.fitting
        PredictView.__init__(self, curves.session, fitting, choosing)
        self.follow(curves.setting_up)

    def redraw(self) -> None:
        super().redraw()
        self.rows.hide()
