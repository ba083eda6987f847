"""Puts the report into the File menu and on the toolbar."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QVBoxLayout

from analysis.errors import InputError
from analysis.project.project import Project
from gui.export.delivery import write_in_background
from gui.frame import Frame
from gui.jobs import State
from gui.report.studio import Studio
from gui.report.writing import KINDS, write_report
from gui.widgets.choosing import choose_to_save, project_stem
from gui.widgets.enabling import enable_when
from gui.widgets.text import Label, described, show_problem


def install(frame: Frame) -> None:
    def start(path: Path) -> None:
        if project := frame.session.project:
            ReportProgress(frame, project, path).show()

    def choose() -> None:
        choose_to_save(frame, "Write a Report", f"{project_stem(frame)} report", KINDS, start)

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
        self._studio = Studio(project, frame.session.selection.models[:1], frame.session.jobs)
        self._steps = self._studio.gather()
        self._activity = Label("Drawing the figures…", elided=True)
        self._bar = described(QProgressBar(maximum=0, textVisible=False), "Progress", "Of the present step.")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        described(buttons.button(QDialogButtonBox.StandardButton.Cancel), "Cancel", "Write no report.")
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        for widget in (self._activity, self._bar, buttons):
            layout.addWidget(widget)
        self._timer = QTimer(self, singleShot=True, interval=10)
        self._timer.timeout.connect(self._advance)
        self._timer.start()
        self.finished.connect(self._timer.stop)
        self.finished.connect(self._studio.dismiss)
        frame.closing.connect(self.reject)

    def _advance(self) -> None:
        try:
            material = next(self._steps)
        except InputError as error:
            self.reject()
            show_problem(self._frame, "No Report", str(error))
            return
        except Exception:
            self.reject()
            raise
        if material:
            write_in_background(self._frame, self._path, write_report, material)
            self.accept()
            return
        task = next(iter(self._studio.frame.session.jobs.tasks(State.RUNNING)), None)
        fraction = task.work.fraction if task and task.work else 0
        self._activity.setText(f"{task.title if task else 'Drawing the figures'}…")
        self._bar.setMaximum(1000 if fraction else 0)
        self._bar.setValue(round(1000 * fraction))
        self._timer.start()
