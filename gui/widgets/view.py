"""The base of every view: it works only while visible, and says why it is empty."""

from typing import Any

from PySide6.QtCore import Qt, QTimer, SignalInstance
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from analysis.wording import duration
from analysis.work import kernel_compiling
from gui.jobs import State, Task
from gui.session import Session
from gui.status import COMPILING
from gui.widgets.text import Hint, Label, described


class View(QWidget):
    """Subclasses fill `controls` and `body`, and override `request` and `redraw`."""

    def __init__(self, session: Session, hint: str = "") -> None:
        """`hint` says in one sentence how to read the view."""
        super().__init__()
        self.session = session
        self.controls = QHBoxLayout()
        self.body = QVBoxLayout()
        self.hint = Hint(hint)
        self.empty_reason = ""  # set by `redraw` when a finished result has nothing to show
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 3, 4, 2)
        layout.setSpacing(3)
        layout.addLayout(self.controls)
        layout.addLayout(self.body, 1)
        layout.addWidget(self.hint)
        self.hint.setVisible(bool(hint))
        self.notice = Notice(self)
        self._followed: list[Task[Any]] = [session.preparing, session.building]
        self._own: list[Task[Any]] = []
        self._outdated = True
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.refresh)
        session.inputs_changed.connect(self._drop_stale)
        session.theme.changed.connect(self._recolour)
        self.redraw_on(session.inputs_changed)

    def request(self) -> None:
        """Ask the view's own tasks for what it needs. Called only when there is a design."""

    def redraw(self) -> None:
        """Show the present values of the tasks, and nothing where there is none."""

    def follow(self, task: Task[Any]) -> None:
        """Redraw when the task changes, and report its waiting, stopping and failing."""
        self._followed.append(task)
        self.redraw_on(task.changed)

    def own_task(self, title: str) -> Task[Any]:
        """A task that only this view needs. It is dropped with the design."""
        task: Task[Any] = Task(self.session.jobs, title)
        self._own.append(task)
        self.follow(task)
        return task

    def redraw_on(self, *signals: SignalInstance) -> None:
        for signal in signals:
            signal.connect(self.outdate)

    @property
    def outdated(self) -> bool:
        return self._outdated and self.isVisible()

    def outdate(self) -> None:
        self._outdated = True
        if self.isVisible():
            self._soon.start()

    def refresh(self) -> None:
        if not self.outdated:
            return
        if self.session.design:
            self.request()
        self._outdated = False
        self.empty_reason = ""
        self.redraw()
        self.notice.explain(self._followed, self.empty_reason)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.notice.place()

    def _recolour(self) -> None:
        self.outdate()
        self.refresh()  # at once: an export is about to read the plots

    def _drop_stale(self) -> None:
        if not self.session.design:
            for task in self._own:
                task.clear()


class Notice(QFrame):
    """Floats over a view that is empty or incomplete, with the reason and the way on."""

    _PATIENCE_MS = 300  # quick work should not flash a message

    def __init__(self, view: View) -> None:
        super().__init__(view, frameShape=QFrame.Shape.StyledPanel)
        self.setAutoFillBackground(True)
        self._view = view
        self._covers = True
        self._title = ""
        self.message = Label(wrapped=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.run = described(QPushButton("Run"), "Run", "Start this work.")
        self.run.clicked.connect(view.session.jobs.run_all)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 6, 10, 6)
        layout.addWidget(self.message, 1)
        layout.addWidget(self.run)
        self._ticker = QTimer(self, interval=self._PATIENCE_MS)
        self._ticker.timeout.connect(self._show_running)
        self.hide()

    def explain(self, tasks: list[Task[Any]], empty_reason: str) -> None:
        task = next((each for each in tasks if each.state not in (State.DONE, State.IDLE)), None)
        self._covers = not task or task.value is None
        if task and task.state is State.RUNNING and self._covers:
            self._title = task.title
            if not self._ticker.isActive():
                self.hide()
                self._ticker.start()
            return
        self._ticker.stop()
        if not task:
            self._show(
                "Open a table, or choose an example." if not self._view.session.project else empty_reason
            )
        elif task.state is State.WAITING:
            self._show(f"{task.title} will take about {duration(task.estimated_seconds)}.", runnable=True)
        elif task.state is State.STOPPED:
            self._show("Stopped." if self._covers else "Stopped: incomplete.", runnable=True)
        else:
            self._show(task.error)

    def place(self) -> None:
        area = self._view.body.geometry()
        natural = self.fontMetrics().horizontalAdvance(self.message.text()) + 30
        natural += 0 if self.run.isHidden() else self.run.sizeHint().width() + 6
        width = min(natural, 480, self._view.width() - 20)
        self.resize(width, self.heightForWidth(width))
        top = area.center().y() - self.height() // 2 if self._covers else area.top() + 4
        self.move((self._view.width() - width) // 2, max(top, 0))

    def _show_running(self) -> None:
        self._show(COMPILING if kernel_compiling.running else f"{self._title}…")

    def _show(self, text: str, runnable: bool = False) -> None:
        self.message.setText(text)
        self.run.setVisible(runnable)
        self.setVisible(bool(text))
        if text:
            self.place()
            self.raise_()
