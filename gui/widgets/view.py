"""The base of every view: it works only while visible, and says why it is empty."""

from typing import Any

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from gui.jobs import State, Task
from gui.session import Session
from gui.turns import turns
from gui.widgets.controls import button
from gui.widgets.notice import Notice
from gui.widgets.text import TwoLineLabel


class View(QWidget):
    """Subclasses fill `controls` and `body`, and override `request` and `redraw`."""

    needs_design = True  # a view of the table alone does not wait for the recommendation

    def __init__(self, session: Session, hint: str = "") -> None:
        """`hint` says in one sentence how to read the view."""
        super().__init__()
        self.session = session
        self.controls = QHBoxLayout()
        self.body = QVBoxLayout()
        self.footer = QHBoxLayout()
        self.hint = TwoLineLabel(hint)
        self.empty_reason = ""  # set by `redraw` when a finished result has nothing to show
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 4, 6, 2)
        layout.setSpacing(3)
        layout.addLayout(self.controls)
        layout.addLayout(self.body, 1)
        layout.addLayout(self.footer)
        self.footer.addWidget(self.hint, 1)
        self.hint.setVisible(bool(hint))
        self.notice = Notice(self, self.body, session)
        self._followed: list[Task[Any]] = session.design_makers if self.needs_design else [session.preparing]
        self._own: list[Task[Any]] = []
        self._outdated = True
        session.theme.changed.connect(self._recolour)
        self.redraw_on(session.inputs_changed, session.kind_changed)

    def request(self) -> None:
        """Ask the view's own tasks for what it needs. Called only when there is a design, or a table."""

    def redraw(self) -> None:
        """Show the present values of the tasks, and nothing where there is none."""

    def follow(self, task: Task[Any]) -> None:
        """Redraw when the task changes, and report its waiting, stopping and failing."""
        self._followed.append(task)
        self.redraw_on(task.changed)

    def own_task(self, title: str = "") -> Task[Any]:
        """A task that only this view needs. It is dropped with the design."""
        task: Task[Any] = self.session.design_task(title)
        self._own.append(task)
        self.follow(task)
        return task

    def offer_table(self, table: QWidget) -> None:
        """Buttons that take it away, at the end of the controls."""
        copy, export = self.session.copy_wanted.emit, self.session.export_wanted.emit
        tip = "Copy it as it is shown, to paste into a document."
        self.controls.addWidget(button("Copy Table", tip, lambda: copy(table)))
        tip = "Save it as CSV or Excel, with every digit."
        self.controls.addWidget(button("Export…", tip, lambda: export(table)))

    def redraw_on(self, *signals: SignalInstance) -> None:
        for signal in signals:
            signal.connect(self.outdate)

    @property
    def outdated(self) -> bool:
        return self._outdated and self.isVisible()

    def outdate(self) -> None:
        self._outdated = True
        if self.isVisible():
            turns().add(self, self.refresh)

    def refresh(self) -> None:
        if not self.outdated:
            return
        if self.session.design if self.needs_design else self.session.table:
            self.request()
        self._outdated = False
        self.empty_reason = ""
        self.redraw()
        self.explain()

    def explain(self) -> None:
        self.notice.explain(self._followed, self.empty_reason)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        """Run must not start hours of work for a view that the user only glanced at."""
        super().hideEvent(event)
        for task in self._own:
            if task.state is State.WAITING:
                task.clear()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.notice.place()

    def _recolour(self) -> None:
        self.outdate()
        self.refresh()  # at once: an export is about to read the plots
