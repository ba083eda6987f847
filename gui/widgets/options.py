"""Editors made from declared options, each bound to the open project."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, get_type_hints

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialogButtonBox,
    QFormLayout,
    QVBoxLayout,
    QWidget,
)

from analysis.errors import InputError
from analysis.options import SWITCH, Option, Settings
from analysis.project.project import Project
from gui.document import Document
from gui.widgets.form_dialog import GrowingDialog
from gui.widgets.option_control import OptionControl
from gui.widgets.text import ErrorLabel, Label, described

_HELP_LINES = 3


class Place(NamedTuple):
    """Where in a project some settings are."""

    settings: type[Settings]
    get: Callable[[Project], Any]
    put: Callable[[Project, Any], Project]


def _place_of(section: str) -> Place:
    if not section:
        return Place(Project, lambda project: project, lambda _, changed: changed)
    return Place(
        get_type_hints(Project)[section],
        lambda project: getattr(project, section),
        lambda project, changed: replace(project, **{section: changed}),
    )


class OptionEditor(QWidget):
    """Edits `project.<section>.<name>`, or `project.<name>` if the section is empty."""

    def __init__(
        self, document: Document, section: str | Place, name: str, choices: Mapping[Any, str] | None = None
    ) -> None:
        """`choices` are for an option that declares none."""
        super().__init__()
        self._document, self._name = document, name
        self._place = _place_of(section) if isinstance(section, str) else section
        self.option: Option = self._place.settings.options()[name]
        self._control = OptionControl(self, self.option, listed=choices is not None)
        if choices:
            self._control.offer(choices, None)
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
        return self._with(project, self.option.default)

    def _with(self, project: Project, value: Any) -> Project:
        return self._place.put(project, replace(self._place.get(project), **{self._name: value}))

    def _commit(self) -> None:
        try:
            if project := self._document.project:
                self._document.become(
                    f"Change {self.option.label}", self._with(project, self._control.value())
                )
        except InputError as error:
            self.error.setText(str(error))
        else:
            self._show_value()

    def _show_value(self) -> None:
        project = self._document.project
        holder = project and self._place.get(project)
        self.error.setText("")
        self._control.show_value(getattr(holder, self._name, self.option.default))


class OptionsDialog(GrowingDialog):
    """Changes apply at once and can be undone, so there is no OK button."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        document: Document,
        options: Iterable[tuple[str, str] | OptionEditor],
    ) -> None:
        """`options` are (section, name) pairs, or ready-made editors."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(480)
        self._document = document
        self.form = QFormLayout()
        self._editors = [
            each if isinstance(each, OptionEditor) else OptionEditor(document, *each) for each in options
        ]
        self.explanation = Label(wrapped=True, muted=True)
        self.explanation.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.explanation.setFixedHeight(_HELP_LINES * self.fontMetrics().lineSpacing() + 2)
        self.lay_out(self._editors)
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

    def lay_out(self, editors: list[OptionEditor]) -> None:
        for editor in editors:
            self.form.addRow("" if editor.option.kind is SWITCH else editor.option.label, editor)

    def _explain(self, _: QWidget | None, focused: QWidget | None) -> None:
        for editor in self._editors:
            if editor.control is focused:
                self.explanation.setText(f"{editor.option.label}: {editor.option.help}")

    def _restore_defaults(self) -> None:
        if project := self._document.project:
            for editor in self._editors:
                project = editor.at_default(project)
            self._document.become("Restore Defaults", project)
