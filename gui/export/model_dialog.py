"""The model shown, in each notation, to copy or to save."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QFontDatabase, QTextCursor
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QPushButton, QTabBar

from analysis.export.formats import FORMATS
from analysis.late import late
from analysis.project.atomic import write_bytes
from analysis.project.project import Project
from analysis.step import Step
from analysis.work import Work
from gui.export import delivery
from gui.fitted_rows import OutlierSwitch, rows_sentence
from gui.frame import Frame
from gui.jobs import Task
from gui.widgets.form_dialog import FormDialog
from gui.widgets.text import Label, described

if TYPE_CHECKING:
    from analysis.fitting.fit import Fit


_SHOWN_AT_EACH_END = 200  # lines; an R script also holds the table


class _Text(NamedTuple):
    summary: str
    whole: str  # not taken from the box, which would alter no-break spaces
    shown: str


def _text(project: Project, fitting: Step[Fit], notation: str, work: Work) -> _Text:
    fit = fitting.run(work)
    whole = FORMATS[notation].notation(late.export.curve.equation_of(project, fit)).document()
    lines = whole.split("\n")
    if len(middle := lines[_SHOWN_AT_EACH_END:-_SHOWN_AT_EACH_END]) > _SHOWN_AT_EACH_END:
        gap = f"[{len(middle):,} lines are not shown here, but are copied and saved]"
        lines[_SHOWN_AT_EACH_END:-_SHOWN_AT_EACH_END] = [gap]
    return _Text(late.fitting.sheets.summary(fit), whole, "\n".join(lines))


def _write(text: str, path: Path, _: Work) -> None:
    write_bytes(path, f"{text}\n".encode())


class ModelDialog(FormDialog):
    def __init__(self, frame: Frame) -> None:
        super().__init__(frame, "Export Model", "Copy")
        self.resize(720, 460)
        self._frame, self._session = frame, frame.session
        self._written = ""
        self._tabs = described(QTabBar(expanding=False), "Notation", "The language to write the model in.")
        for name in FORMATS:
            self._tabs.addTab(name)
        self.text = described(QPlainTextEdit(readOnly=True), "The model", "Coefficients have every digit.")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._use, self._summary = Label(wrapped=True, muted=True), Label(wrapped=True)
        self._without = OutlierSwitch(self._session)
        self._save = described(QPushButton("Save…", autoDefault=False), "Save", "Write this text to a file.")
        choices = QHBoxLayout()
        choices.addWidget(self._without)
        choices.addStretch()
        choices.addWidget(self._save)
        for widget in (self._summary, self._tabs, self.text, self._use):
            self.form.addRow(widget)
        self.form.addRow(choices)

        self._task: Task[_Text] = self.own_task(self._session.jobs, "Writing the model", self._show)
        self._tabs.currentChanged.connect(self._request)
        self._session.selection.without_outliers_changed.connect(self._request)
        self._save.clicked.connect(self._to_file)
        self._session.model_changed.connect(self._request)
        self._session.recommending.changed.connect(self._request)
        self._session.fitting.changed.connect(self._request)
        self._request()

    def apply(self) -> None:
        delivery.copy(self._frame, f"the model as {self._format}", self._written)
        self.accept()

    @property
    def _format(self) -> str:
        return list(FORMATS)[self._tabs.currentIndex()]

    def _request(self) -> None:
        session = self._session
        self._without.follow()
        if session.design and session.model is not None:
            self._task.follow(
                lambda: Step(
                    "Writing the model", _text, (session.project, session.study.shown.fitting(), self._format)
                )
            )
        else:
            self._task.clear()

    def _show(self) -> None:
        text, error = self._task.complete, self._task.error
        waiting = "" if error else "Fitting…"
        rows = rows_sentence(self._session)
        self._summary.setText(f"{text.summary} {rows}".strip() if text else waiting)
        self._written = text.whole if text else ""
        self.text.setPlainText(text.shown if text else "")
        self.text.moveCursor(
            QTextCursor.MoveOperation.End if self._format == "R" else QTextCursor.MoveOperation.Start
        )
        self.error.setText(error)
        self._use.setText(FORMATS[self._format].use)
        for button in (self.confirm, self._save):
            button.setEnabled(bool(self._written))

    def _to_file(self) -> None:
        kinds, text = {FORMATS[self._format].suffix: self._format}, self._written
        self.accept()
        delivery.to_file(self._frame, "Model", kinds, _write, text)
