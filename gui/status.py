"""The status bar: what is selected, what is running, and how long it has left."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from analysis.kernels.stopwatch import kernel_compiling
from analysis.wording import COMPILING
from gui.jobs import State
from gui.selection import named_rows
from gui.session import Session
from gui.turns import turns
from gui.widgets.text import Label, described


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._selected = Label(elided=True)
        self.activity = Label()
        self.progress = described(QProgressBar(), "Progress", "How much of the work is done.")
        self.progress.setFixedSize(160, 14)
        self.progress.setTextVisible(False)
        self.addWidget(self._selected, 1)
        self.addPermanentWidget(self.activity)
        self.addPermanentWidget(self.progress)
        self._timer = QTimer(self, interval=200)
        self._timer.timeout.connect(self._show_progress)
        # Setting the bar's value paints all of the window that is waiting to be painted.
        session.jobs.changed.connect(lambda: turns().add(self, self._show_progress))
        session.selection.rows_changed.connect(self._show_selection)
        session.announced.connect(lambda text: self.showMessage(text, 8000))
        self._show_progress()

    def _show_selection(self) -> None:
        rows = self._session.selection.rows
        self.clearMessage()
        self._selected.setText(f"Selected: {named_rows(rows)}. Press Delete to exclude." if len(rows) else "")

    def _show_progress(self) -> None:
        running = [(task.title, task.work) for task in self._session.jobs.tasks(State.RUNNING) if task.work]
        self.progress.setVisible(bool(running))
        if not running:
            self._timer.stop()
            self.activity.setText("")
            return
        if not self._timer.isActive():
            self._timer.start()
        title, work = max(running, key=lambda each: each[1].seconds_so_far)  # so that the line is steady
        self.progress.setRange(0, 1000 if work.fraction else 0)
        self.progress.setValue(round(1000 * work.fraction))
        self.activity.setText(COMPILING if kernel_compiling.running else work.status(title))
