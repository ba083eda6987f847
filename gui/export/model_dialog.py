"""The model shown, in each notation, to copy or to save."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QPushButton, QTabBar

from analysis.errors import InputError
from analysis.export.equation import Equation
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


class _Texts(NamedTuple):
    summary: str
    written: dict[str, str | InputError]  # by format


def _texts(project: Project, fitting: Step[Fit], work: Work) -> _Texts:
    fit = fitting.run(work)
    equation = Equation(project, fit.design, fit.model, fit.coefficients)
    written: dict[str, str | InputError] = {}
    for name, each in FORMATS.items():
        try:
            written[name] = each.notation(equation).document()
        except InputError as error:
            written[name] = error
    return _Texts(late.fitting.sheets.summary(fit), written)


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

        self._task: Task[_Texts] = self.own_task(self._session.jobs, "Writing the model", self._show)
        self._tabs.currentChanged.connect(self._show)
        self._session.selection.without_outliers_changed.connect(self._request)
        self._save.clicked.connect(self._to_file)
        self._session.model_changed.connect(self._request)
        self._session.recommending.changed.connect(self._request)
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
            self._task.request(_texts, session.project, session.study.fitting(session.model))
        else:
            self._task.clear()

    def _show(self) -> None:
        texts = self._task.complete
        written = texts.written[self._format] if texts else ""
        self._summary.setText(
            f"{texts.summary} {rows_sentence(self._session)}".strip()
            if texts
            else ""
            if self._task.error
            else "Fitting…"
        )
        self._written = written if isinstance(written, str) else ""  # the box would alter no-break spaces
        self.text.setPlainText(self._written)
        self.error.setText(self._task.error if isinstance(written, str) else str(written))
        self._use.setText(FORMATS[self._format].use)
        for button in (self.confirm, self._save):
            button.setEnabled(bool(self._written))

    def _to_file(self) -> None:
        kinds, text = {FORMATS[self._format].suffix: self._format}, self._written
        self.accept()
        delivery.to_file(self._frame, "Model", kinds, _write, text)
