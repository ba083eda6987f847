"""The controls for the read options."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from analysis.data.options import NO_HEADER, ReadOptions
from analysis.data.preview import Preview
from analysis.options import SWITCH
from gui.widgets.option_control import OptionControl

_APPLYING = {
    "text": set(ReadOptions.options()) - {"sheet", "skip_hidden"},
    "workbook": set(ReadOptions.options()) - {"separator", "encoding"},
    "matlab": {"sheet", "missing"},
}
_FROM_THE_FILE = ("sheet", "header")  # their choices come with the preview
_CHOICE_CHARACTERS = 18
_LINE_CHARACTERS = 36


class ReadChoices(QWidget):
    changed = Signal()

    def __init__(self, options: ReadOptions, is_pasted: bool) -> None:
        super().__init__()
        self.options = options
        self._is_pasted = is_pasted
        self._controls: dict[str, OptionControl] = {}
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        for name, option in ReadOptions.options().items():
            control = self._controls[name] = OptionControl(self, option, listed=name in _FROM_THE_FILE)
            control.show_value(getattr(options, name))
            control.edited.connect(partial(self._take, name))
            _adapt(control)
            if option.kind is SWITCH:
                self._form.addRow(control.widget)
            else:
                self._form.addRow(option.label, control.widget)
        self.offer(Preview("text"))

    def offer(self, preview: Preview) -> None:
        """Show the options that apply to this file, with its sheets and lines to choose from."""
        applying = _APPLYING[preview.format or "text"] - ({"encoding"} if self._is_pasted else set())
        for name, control in self._controls.items():
            self._form.setRowVisible(control.widget, name in applying)
        lines = {
            number: f"{number}: {' '.join(line.split())[:_LINE_CHARACTERS]}"
            for number, line in enumerate(preview.lines, 1)
            if line.strip(" \t,;|")
        }
        self._controls["sheet"].offer({sheet: sheet for sheet in preview.sheets}, self.options.sheet)
        self._controls["header"].offer({NO_HEADER: "None", **lines}, self.options.header)

    def point_at(self, name: str) -> None:
        """Mark the option that is being asked for, if any."""
        for each, control in self._controls.items():
            if label := self._form.labelForField(control.widget):
                font = label.font()
                font.setBold(each == name)
                label.setFont(font)
        if name:
            self._controls[name].widget.setFocus()

    def _take(self, name: str) -> None:
        if (value := self._controls[name].value()) != getattr(self.options, name):
            changes = {name: value, "header": None} if name == "sheet" else {name: value}
            self.options = replace(self.options, **changes)
            self.changed.emit()


def _adapt(control: OptionControl) -> None:
    """The preview follows each keystroke, and a file's long lines do not widen the form."""
    if isinstance(widget := control.widget, QLineEdit):
        widget.setPlaceholderText("such as -999 | lost")
        widget.textChanged.connect(control.edited)
    elif isinstance(widget, QComboBox):
        widget.setMinimumContentsLength(_CHOICE_CHARACTERS)
        widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
