"""The Predict view: the response at typed values, or at the rows of a file."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from analysis.data.table import Column
from analysis.late import late
from gui.fit.base import FitView
from gui.fitted_rows import rows_sentence
from gui.jobs import State
from gui.session import Session
from gui.widgets.controls import button, tab_after, yielding_combo
from gui.widgets.sheet_view import SheetView
from gui.widgets.text import ErrorLabel, Label, described

if TYPE_CHECKING:
    from analysis.fitting.displays import Predicted
    from analysis.fitting.fit import Fit

_FORM_WIDTH = 200
_LABEL_WIDTH = 110


class PredictView(FitView):
    def __init__(self, session: Session, choose_file: QAction) -> None:
        super().__init__(
            session,
            "The interval for a new row is wider than that for the mean: it includes the noise.",
        )
        self.suggesting = self.own_task("Finding typical values")
        self.reading = self.own_task("Reading the rows to predict")
        self.predicting = self.derived_task("Predicting")
        self._path: Path | None = None
        self._typed: dict[str, str] = {}  # by variable, so that it outlives a change of model
        self._offered: dict[Column, str] | None = None

        self.source = Label(elided=True)
        self.back = button("Type Values", "Predict at typed values again.", self._forget_file)
        self.form = QScrollArea(widgetResizable=True)
        self.form.setFrameShape(QFrame.Shape.NoFrame)
        described(self.form, "Values to predict at", "One value for each variable of the model.")
        self.form.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.form.setFixedWidth(_FORM_WIDTH)
        self.form.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.message = described(Label(wrapped=True), "Prediction", "The predicted response.")
        font = self.font()
        font.setPointSizeF(1.25 * self.fontInfo().pointSizeF())
        self.message.setFont(font)
        self.rows = described(Label(elided=True, muted=True), "Rows fitted", "")
        self.warning = ErrorLabel()
        self.table = SheetView(session, "Predictions", "Hover over a heading to see what it means.")
        self.controls.addWidget(self.source, 1)
        self.controls.addWidget(self.without_outliers)
        self.controls.addWidget(self.back)
        self._from_file = button("From File…", choose_file.toolTip(), choose_file.trigger)
        self.controls.addWidget(self._from_file)
        answer, both = QVBoxLayout(), QHBoxLayout()
        for part in (self.message, self.rows, self.warning, self.table):
            answer.addWidget(part)
        both.addWidget(self.form)
        both.addLayout(answer, 1)
        self.body.addLayout(both)
        session.document.opened.connect(self._typed.clear)
        session.document.opened.connect(self._forget_file)

    def use_file(self, path: Path) -> None:
        self._path = path
        self.reading.clear()  # the same file may have changed
        self.outdate()

    def request_for(self, fit: Fit) -> None:
        if not (project := self.session.project):
            return
        self.suggesting.request(late.fitting.displays.typical_values, fit.design, fit.model)
        given = None
        if self._path:
            self.reading.request(
                late.fitting.new_rows.read_new_rows, self._path, project.reading, project.edits
            )
            given = self.reading.complete
        elif (typical := self.suggesting.complete) is not None:
            given = {each.name: self._text_for(each, text) for each, text in typical.items()}
        if given is None:
            self.predicting.clear()
        else:
            self.predicting.request(late.fitting.displays.predicted, fit, given)

    def redraw(self) -> None:
        super().redraw()
        self.source.setText(
            f"The rows of {self._path.name}" if self._path else "Type a value for each variable."
        )
        self.rows.setText(rows_sentence(self.session))
        self.rows.setVisible(bool(self.rows.text()))
        self.back.setVisible(bool(self._path))
        self.form.setVisible(not self._path and self.suggesting.complete != {})
        if self.suggesting.complete is not self._offered:
            self._offer(self.suggesting.complete)
        predicted: Predicted | None = self.predicting.complete
        sheet, message, warning = predicted or (None, "", "")
        if self.predicting.state is State.RUNNING and not self._path:
            self.message.setEnabled(False)  # greyed, not emptied: the table would jump at each key
        else:
            self.message.setEnabled(True)
            self.message.setText(message)
            self.message.setVisible(bool(message))
            self.warning.setText(warning)
        if sheet is not self.table.cells.sheet:
            self.table.show_sheet(sheet)

    def _text_for(self, variable: Column, typical: str) -> str:
        text = self._typed.get(variable.name, typical)
        return typical if variable.has_levels and text not in variable.levels_in() else text

    def _offer(self, typical: dict[Column, str] | None) -> None:
        self._offered = typical
        fields = QWidget()
        layout = QFormLayout(fields)
        layout.setContentsMargins(0, 0, 4, 0)
        layout.setVerticalSpacing(3)
        for variable, text in (typical or {}).items():
            label = Label(variable.name, elided=True)
            label.setFixedWidth(min(label.sizeHint().width() + 2, _LABEL_WIDTH))
            layout.addRow(label, self._editor(variable, self._text_for(variable, text)))
        self.form.setWidget(fields)
        tab_after(self._from_file, fields)

    def _editor(self, variable: Column, text: str) -> QWidget:
        def take(text: str) -> None:
            self._typed[variable.name] = text
            self.outdate()

        if variable.has_levels:
            combo = yielding_combo()
            combo.addItems(variable.levels_in())
            combo.setCurrentText(text)
            combo.currentTextChanged.connect(take)
            return described(combo, variable.name, f"The level of {variable.name}.")
        line = QLineEdit(text)
        line.textChanged.connect(take)
        least, most = (variable.cell_text(int(end(variable.values))) for end in (np.argmin, np.argmax))
        return described(line, variable.name, f"In the data, {variable.name} runs from {least} to {most}.")

    def _forget_file(self) -> None:
        self._path = None
        self.reading.clear()
        self.outdate()
