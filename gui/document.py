"""The open project, and the one way to change it."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from analysis.project.project import Project
from gui.widgets.text import menu_text


class Document(QObject):
    opened = Signal()  # another project altogether; `changed` follows
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.project: Project | None = None
        self.history = QUndoStack(self)

    def open(self, project: Project) -> None:
        self.project = project
        self.history.clear()
        self.opened.emit()
        self.changed.emit()

    def edit(self, name: str, /, **changes: Any) -> None:
        """Replace fields of the project, as one step called `name` in the Undo menu."""
        if self.project:
            self.become(name, replace(self.project, **changes))

    def become(self, name: str, after: Project) -> None:
        if self.project and after != self.project:
            self.history.push(_Edit(self, name, self.project, after))

    def edit_section(self, name: str, section: str, /, **changes: Any) -> None:
        """Replace fields of one section, such as "model". Raises InputError for a value out of range."""
        if self.project:
            self.edit(name, **{section: replace(getattr(self.project, section), **changes)})

    def restore(self, project: Project) -> None:
        self.project = project
        self.changed.emit()


class _Edit(QUndoCommand):
    def __init__(self, document: Document, name: str, before: Project, after: Project) -> None:
        super().__init__(menu_text(name))
        self._document, self._before, self._after = document, before, after

    def redo(self) -> None:
        self._document.restore(self._after)

    def undo(self) -> None:
        self._document.restore(self._before)
