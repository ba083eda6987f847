"""Editors made from declared options, each bound to the open project."""

from collections.abc import Iterable
from dataclasses import replace
from typing import get_type_hints

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialogButtonBox,
    QFormLayout,
    QVBoxLayout,
    QWidget,
)

from analysis.errors import InputError
from analysis.options import SWITCH, Option
from analysis.project.project import Project
from gui.document import Document
from gui.widgets.form_dialog import GrowingDialog
from gui.widgets.option_control import OptionControl
from gui.widgets.text import ErrorLabel, Label, described

_HELP_LINES = 3


class OptionEditor(QWidget):
    """Edits `project.<section>.<name>`, or `project.<name>` if the section is empty."""

    def __init__(self, document: Document, section: str, name: str) -> None:
        super().__init__()
        self._document, self._section, self._name = document, section, name
        self.option: Option = (get_type_hints(Project)[section] if section else Project).options()[name]
        self._control = OptionControl(self, self.option)
        self.control = self._control.widget
        self.error = ErrorLabel()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.control)
        layout.addWidget(self.error)
        self._control.edited.connect(self._commit)
        document.changed.connect(self._show_value)
        self._show_value()

    def at_default(self, project: Project) -> Project:
        change = {self._name: self.option.default}
        if self._section:
            change = {self._section: replace(getattr(project, self._section), **change)}
        return replace(project, **change)

    def _commit(self) -> None:
        name = f"Change {self.option.label}"
        try:
            change = {self._name: self._control.value()}
            if self._section:
                self._document.edit_section(name, self._section, **change)
            else:
                self._document.edit(name, **change)
        except InputError as error:
            self.error.setText(str(error))
        else:
            self._show_value()

    def _show_value(self) -> None:
        project = self._document.project
        holder = getattr(project, self._section, project)
        self.error.setText("")
        self._control.show_value(getattr(holder, self._name, self.option.default))


class OptionsDialog(GrowingDialog):
    """Changes apply at once and can be undone, so there is no OK button."""

    def __init__(
        self, parent: QWidget, title: str, document: Document, options: Iterable[tuple[str, str]]
    ) -> None:
        """`options` are (section, name) pairs."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(480)
        self._document = document
        self.form = QFormLayout()
        self._editors = [OptionEditor(document, section, name) for section, name in options]
        self.explanation = Label(wrapped=True, muted=True)
        self.explanation.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.explanation.setFixedHeight(_HELP_LINES * self.fontMetrics().lineSpacing() + 2)
        for editor in self._editors:
            self.form.addRow("" if editor.option.kind is SWITCH else editor.option.label, editor)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        close = described(buttons.button(QDialogButtonBox.StandardButton.Close), "Close", "Keep the changes.")
        close.setAutoDefault(False)  # Enter applies a field, and must not also close the dialog
        restore = buttons.addButton(QDialogButtonBox.StandardButton.RestoreDefaults)
        described(restore, "Restore defaults", "Put these options back as they began. Undo takes this back.")
        restore.setAutoDefault(False)
        restore.clicked.connect(self._restore_defaults)
        layout = QVBoxLayout(self)
        layout.addLayout(self.form)
        for editor in self._editors:
            layout.addWidget(editor.error)  # a form's row would not grow to hold it
        layout.addStretch()
        layout.addWidget(self.explanation)
        layout.addWidget(buttons)
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._explain)

    def _explain(self, _: QWidget | None, focused: QWidget | None) -> None:
        for editor in self._editors:
            if editor.control is focused:
                self.explanation.setText(f"{editor.option.label}: {editor.option.help}")

    def _restore_defaults(self) -> None:
        if project := self._document.project:
            for editor in self._editors:
                project = editor.at_default(project)
            self._document.become("Restore Defaults", project)
