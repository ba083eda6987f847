"""Why a view is empty or incomplete."""

from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLayout, QPushButton, QWidget

from analysis.kernels.stopwatch import kernel_compiling
from analysis.wording import COMPILING, duration
from gui.jobs import State, Task
from gui.session import Session
from gui.widgets.text import Label, described


class Notice(QFrame):
    """Floats over a view that is empty or incomplete, with the reason and the way on."""

    _PATIENCE_MS = 300  # quick work should not flash a message

    def __init__(self, view: QWidget, body: QLayout, session: Session) -> None:
        super().__init__(view, frameShape=QFrame.Shape.StyledPanel)
        self.setAutoFillBackground(True)
        self._view, self._body, self._session = view, body, session
        self._covers = True
        self._title = ""
        self.message = Label(wrapped=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.run = described(QPushButton("Run"), "Run", "Start this work.")
        self.run.clicked.connect(session.jobs.run_all)
        self._rows: tuple[int, ...] = ()
        self.select = described(
            QPushButton("Select Rows"), "Select the rows at fault", "Delete then excludes them."
        )
        self.select.clicked.connect(lambda: session.selection.set_rows(self._rows))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 6, 10, 6)
        layout.addWidget(self.message, 1)
        layout.addWidget(self.run)
        layout.addWidget(self.select)
        self._ticker = QTimer(self, interval=self._PATIENCE_MS)
        self._ticker.timeout.connect(self._show_running)
        self.hide()

    def explain(self, tasks: list[Task[Any]], empty_reason: str) -> None:
        task = next((each for each in tasks if each.state not in (State.DONE, State.IDLE)), None)
        self._rows = task.rows_at_fault if task else ()
        self._covers = not task or task.value is None
        if task and task.state is State.RUNNING and self._covers:
            self._title = task.title
            if not self._ticker.isActive():
                self.hide()
                self._ticker.start()
            return
        self._ticker.stop()
        if not task:
            self._show("Open a table, or choose an example." if not self._session.project else empty_reason)
        elif task.state is State.WAITING:
            self._show(f"{task.title} will take about {duration(task.estimated_seconds)}.", runnable=True)
        elif task.state is State.STOPPED:
            self._show("Stopped." if self._covers else "Stopped: incomplete.", runnable=True)
        else:
            self._show(task.error)

    def place(self) -> None:
        area = self._body.geometry()
        natural = self.fontMetrics().horizontalAdvance(self.message.text()) + 30
        natural += sum(each.sizeHint().width() + 6 for each in (self.run, self.select) if not each.isHidden())
        width = min(natural, 480, self._view.width() - 20)
        self.resize(width, self.heightForWidth(width))
        top = area.center().y() - self.height() // 2 if self._covers else area.top() + 4
        self.move((self._view.width() - width) // 2, max(top, 0))

    def _show_running(self) -> None:
        self._show(COMPILING if kernel_compiling.running else f"{self._title}…")

    def _show(self, text: str, runnable: bool = False) -> None:
        self.message.setText(text)
        self.run.setVisible(runnable)
        self.select.setVisible(bool(self._rows))
        self.setVisible(bool(text))
        if text:
            self.place()
            self.raise_()
