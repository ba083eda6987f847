"""The tables of a fitted curve."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QHBoxLayout

from analysis.curves.fit import CurveFit
from analysis.curves.options import CurveOptions
from analysis.late import late
from analysis.project.project import Project
from gui.curves.editing import curve_of, edit_curve
from gui.fit.base import FitView
from gui.jobs import Task
from gui.session import Session
from gui.widgets.controls import tab_after
from gui.widgets.options import OptionEditor, Place
from gui.widgets.sheet_view import SheetView
from gui.widgets.text import Label, described, menu_text

if TYPE_CHECKING:
    from analysis.curves.displays import Tabled
    from analysis.fitting.fit import Fit


class TableView(FitView):
    """A table, with its message in the place of the hint. Subclasses request `tabling`."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session, " ")
        self.tabling: Task[Tabled] = self.derived_task("Making the table")
        self.table = SheetView(session, name, "Hover over a heading to see what it means.")
        self.body.addWidget(self.table)

    def redraw(self) -> None:
        sheet, message = self.tabling.complete or (None, "")
        self.hint.setText(message)
        if sheet is not self.table.cells.sheet:
            self.table.show_sheet(sheet)


class ParameterView(TableView):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Parameters")

        def with_hints(project: Project, curve: CurveOptions) -> Project:
            return project if curve == curve_of(session) else replace(project, curve=curve)

        self.hints = OptionEditor(
            session.document, Place(CurveOptions, lambda _: curve_of(session), with_hints), "hints"
        )
        self.hints.control.setProperty("placeholderText", "such as Km>0")
        self.controls.addWidget(self.without_outliers)
        self.controls.addStretch()
        self.offer_table(self.table)
        self.footer.addWidget(Label("Fix or bound"))
        self.footer.addWidget(self.hints)

    def request_for(self, fit: Fit) -> None:
        if isinstance(fit, CurveFit):
            self.tabling.request(late.curves.displays.parameter_table, fit)

    def redraw(self) -> None:
        super().redraw()
        self.without_outliers.follow()


class GroupView(TableView):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Differences between the groups")
        self.comparing = self.derived_task()
        self.boxes: dict[str, QCheckBox] = {}
        self.controls.addStretch()
        self.offer_table(self.table)
        self._sharing = QHBoxLayout()
        self._sharing.addWidget(Label("The same in all groups:"))
        self._sharing.addStretch()
        self.body.addLayout(self._sharing)

    def request_for(self, fit: Fit) -> None:
        self.comparing.follow(self.session.study.comparing_groups)
        if (tests := self.comparing.complete) is None:
            self.tabling.clear()
        else:
            self.tabling.request(late.curves.displays.difference_table, fit, tests)

    def redraw(self) -> None:
        super().redraw()
        names = list(self.fit.setup.formula.names if isinstance(self.fit, CurveFit) else self.boxes)
        if names != list(self.boxes):
            for box in self.boxes.values():
                box.deleteLater()
            self.boxes = {name: self._box(name, place) for place, name in enumerate(names, 1)}
            tab_after(self.table, self)
        for name, box in self.boxes.items():
            box.setChecked(name in curve_of(self.session).shared)

    def _box(self, name: str, place: int) -> QCheckBox:
        box = described(QCheckBox(menu_text(name)), f"Share {name}", f"Fit one {name} for all groups.")
        box.setMinimumWidth(20)
        box.clicked.connect(self._share)
        self._sharing.insertWidget(place, box)
        return box

    def _share(self) -> None:
        shared = tuple(name for name, box in self.boxes.items() if box.isChecked())
        edit_curve(self.session, "Share Parameters", shared=shared)
