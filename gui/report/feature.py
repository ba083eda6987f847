"""Puts the report into the File menu and on the toolbar."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QVBoxLayout

from analysis.late import late
from analysis.project.project import Project
from gui.export.delivery import write_in_background
from gui.frame import Frame
from gui.jobs import State, Task
from gui.late import late_gui
from gui.turns import turns
from gui.widgets.choosing import choose_to_save, project_stem
from gui.widgets.enabling import enable_when
from gui.widgets.text import Label, described, show_problem

if TYPE_CHECKING:
    from analysis.export.findings import Findings
    from gui.report.figures import Figures


_KINDS = {".html": "Web page", ".pdf": "PDF"}


def install(frame: Frame) -> None:
    def start(path: Path) -> None:
        if project := frame.session.project:
            ReportProgress(frame, project, path).show()

    def choose() -> None:
        choose_to_save(frame, "Write a Report", f"{project_stem(frame)} report", _KINDS, start)

    tip = "Write the verdict, the evidence and the methods as one web page or PDF."
    action = frame.menus.add("File", 4, "Re&port…", tip, choose, "Ctrl+R")
    frame.menus.put_on_toolbar(3, action, "Report")
    enable_when(lambda: frame.session.design, frame.session.inputs_changed, action)


class ReportProgress(QDialog):
    """Not modal. The report is of the project as it was when asked for, whatever the user does meanwhile."""

    def __init__(self, frame: Frame, project: Project, path: Path) -> None:
        super().__init__(frame)
        self.setWindowTitle("Writing the Report")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(360)
        self._frame, self._path = frame, path
        self._gathering: Task[Findings] = Task(frame.session.jobs, "Writing the report", stoppable=False)
        self._gathering.request(
            late.export.findings.findings_of,
            project,
            frame.session.selection.models[:1],
            frame.session.jobs.finished(),
        )
        self._drawing: Iterator[Figures] | None = None
        self._figures: Figures | None = None
        self._activity = Label(elided=True)
        self._bar = described(QProgressBar(maximum=0, textVisible=False), "Progress", "Of the present step.")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        described(buttons.button(QDialogButtonBox.StandardButton.Cancel), "Cancel", "Write no report.")
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        for widget in (self._activity, self._bar, buttons):
            layout.addWidget(widget)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._advance)
        self._timer.start()
        self.finished.connect(self._timer.stop)
        self.finished.connect(self._gathering.clear)
        self.finished.connect(self._gathering.deleteLater)
        frame.leaving.connect(self.reject)

    def _advance(self) -> None:
        task = self._gathering
        if task.state is State.FAILED:
            problem = task.error
            self.reject()
            show_problem(self._frame, "No Report", problem)
            return
        work = None if task.complete else task.work
        self._activity.setText(work.status(task.title) if work else "Drawing the figures…")
        self._bar.setMaximum(1000 if work and work.fraction else 0)
        self._bar.setValue(round(1000 * work.fraction) if work else 0)
        if (findings := task.complete) and not turns().busy:  # small plots are drawn in turns
            self._drawing = self._drawing or late_gui.report.figures.draw_figures(findings)
            if not (figures := next(self._drawing, None)):
                write = late_gui.report.writing.write_report
                write_in_background(self._frame, self._path, write, findings, self._figures)
                self.accept()
                return
            self._figures = figures
        self._timer.start(2 if findings else 15)
