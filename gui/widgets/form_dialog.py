"""A small form that stays open, with the reason, while its input is refused."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QVBoxLayout, QWidget

from analysis.errors import InputError
from gui.jobs import Jobs, Task
from gui.widgets.text import ErrorLabel, Label, described

_Button = QDialogButtonBox.StandardButton


class GrowingDialog(QDialog):
    """Makes room for wrapped text that appears in it, such as an error. Qt would squeeze the fields."""

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest:
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        return handled


class FormDialog(GrowingDialog):
    """Subclasses fill `form` and override `apply`."""

    def __init__(self, parent: QWidget, title: str, verb: str, introduction: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(420)
        self.form = QFormLayout()
        self.error = ErrorLabel()
        buttons = self.buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self.confirm = described(buttons.button(_Button.Ok), verb, f"{verb}, and close this window.")
        self.confirm.setText(verb)
        cancel = described(buttons.button(_Button.Cancel), "Cancel", "Change nothing.")
        cancel.setAutoDefault(False)  # or it takes over Enter from a verb that is disabled at first
        buttons.accepted.connect(self._try)
        buttons.rejected.connect(self.reject)
        self.body = QVBoxLayout(self)
        if introduction:
            self.body.addWidget(Label(introduction, wrapped=True, muted=True))
        self.body.addLayout(self.form, 1)
        self.body.addWidget(self.error)
        self.body.addWidget(buttons)
        self.confirm.setDefault(True)
        self.error.setText("")

    def apply(self) -> None:
        """Do the dialog's work and call `accept`, or raise InputError."""

    def own_task(self, jobs: Jobs, title: str, on_change: Callable[[], None]) -> Task[Any]:
        """A task that ends with the dialog."""
        task: Task[Any] = Task(jobs, title)

        def retire() -> None:
            task.changed.disconnect(on_change)
            task.clear()
            task.deleteLater()

        task.changed.connect(on_change)
        self.finished.connect(retire)
        return task

    def _try(self) -> None:
        try:
            self.apply()
        except InputError as error:
            self.error.setText(str(error))
