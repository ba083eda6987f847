"""The view that finds x from measured values of the response, and shows them on the curve."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QShowEvent

from analysis.curves.along import along_its_column
from analysis.fitting.curves import axis_of
from analysis.late import late
from gui.curves.results import TableView
from gui.fit.actions import TABLE_FILTERS
from gui.fit.drawing import FitPlot, finished_fit
from gui.frame import Frame
from gui.jobs import Task
from gui.plots.marks import Line
from gui.widgets.choosing import choose_to_open
from gui.widgets.controls import button
from gui.widgets.options import OptionEditor
from gui.widgets.text import Label, show_problem

if TYPE_CHECKING:
    from analysis.curves.calibration import Inverted
    from analysis.fitting.displays import Picture
    from analysis.fitting.fit import Fit

_MOST_DRAWN = 20
_NEEDS_ONE = "Reading back needs a model of one column of numbers. Ignore the other columns, or fit a curve."


class ReadBackView(TableView):
    def __init__(self, frame: Frame) -> None:
        super().__init__(frame.session, "Values read back")
        self._frame = frame
        self.calibrating: Task[list[Inverted]] = self.derived_task()
        self.picturing: Task[Picture] = self.derived_task()
        self.readings = OptionEditor(self.session.document, "curve", "readings")
        self.readings.control.setProperty("placeholderText", "Type values, as 0.45 1.2 1.6, and press Enter")
        self.readings.control.setProperty("maxLength", 2**20)  # Qt would cut a file's values short
        self.plot = FitPlot(self.session, "Fit")
        self._measured = Label("Measured", elided=True)
        self.controls.addWidget(self._measured)
        self.controls.addWidget(self.readings, 1)
        self.controls.addWidget(button("From File…", "Take the values from a file.", self._choose_file))
        self.offer_table(self.table)
        self.body.setStretch(0, 2)
        self.body.addWidget(self.plot, 5)

    @property
    def needs_all_rows(self) -> bool:
        return True  # for the picture

    def request_for(self, fit: Fit) -> None:
        study, leading = self.session.study, self.session.fitting.complete
        if not leading or not (along := along_its_column(leading)):
            self.drop_derived()
            return
        self.picturing.follow(study.shown.picturing, along.column.name)
        self.calibrating.follow(study.calibrating)
        if (answers := self.calibrating.complete) is None:
            self.tabling.clear()
        else:
            self.tabling.request(late.curves.displays.calibration_table, leading, answers)

    def redraw(self) -> None:
        super().redraw()
        fit, picture = self.session.fitting.complete, self.picturing.complete
        self.empty_reason = _NEEDS_ONE if fit and not along_its_column(fit) else ""
        self._measured.setText(f"Measured {fit.outcome.name}" if fit else "Measured")
        self.table.setVisible(bool(len(self.table.cells.sheet)))
        self.hint.setText("Each interval allows for the error of the curve and of one measurement.")
        if picture:
            self.plot.show_fit(picture, finished_fit(picture), self.outliers or ())
        else:
            self.plot.show_nothing()
        self.plot.show_lines(self._guides(picture) if picture else [], "read back", 15)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.readings.control.setFocus()

    def use_file(self, path: Path) -> None:
        project, fit = self.session.project, self.session.fitting.complete
        if project and fit:
            edit = self.session.document.edit_section
            self.session.jobs.once(
                "Reading the measured values",
                late.curves.calibration.read_readings,
                *(path, fit.outcome.name, project.reading, project.edits),
                done=lambda readings: edit("Read Measured Values", "curve", readings=readings),
                failed=lambda message: show_problem(self, "Measured Values", message),
            )

    def _guides(self, picture: Picture) -> list[Line]:
        """Across from the measured value to the curve, and down to the axis."""
        answers, (across, up) = self.calibrating.complete or [], self.plot.scales
        if len(answers) > _MOST_DRAWN or not (along := along_its_column(picture.leading)):
            return []
        left, lines = self.plot.box.viewRange()[0][0], []
        for each in (each for each in answers if np.isfinite(each.x)):
            x = across.positions(axis_of(replace(along.column, values=np.array([each.x]))).positions)[0]
            y = float(up.positions(np.array(each.y)))
            colour = self.session.theme.colours.text
            lines.append(Line(np.array([left, x, x]), np.array([y, y, -1e300]), colour, 1.2, "dot"))
        return lines

    def _choose_file(self) -> None:
        choose_to_open(self._frame, "Measured Values", TABLE_FILTERS, self.use_file)
