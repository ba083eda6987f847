"""The controls for the read options."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QWidget

from analysis.data.options import NO_HEADER, ReadOptions
from analysis.data.preview import Preview
from analysis.options import SWITCH
from gui.widgets.controls import fill
from gui.widgets.text import described

_APPLYING = {
    "text": set(ReadOptions.options()) - {"sheet"},
    "workbook": set(ReadOptions.options()) - {"separator", "encoding"},
    "matlab": {"sheet", "missing"},
}
_CHOICE_CHARACTERS = 18
_LINE_CHARACTERS = 36


class ReadChoices(QWidget):
    changed = Signal()

    def __init__(self, options: ReadOptions, is_pasted: bool) -> None:
        super().__init__()
        self.options = options
        self._is_pasted = is_pasted
        self._controls: dict[str, QWidget] = {}
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        for name, option in ReadOptions.options().items():
            control = self._controls[name] = described(self._make_control(name), option.label, option.help)
            if option.kind is SWITCH:
                self._form.addRow(control)
            else:
                self._form.addRow(option.label, control)
        self.offer(Preview("text"))

    def offer(self, preview: Preview) -> None:
        """Show the options that apply to this file, with its sheets and lines to choose from."""
        applying = _APPLYING[preview.format or "text"] - ({"encoding"} if self._is_pasted else set())
        for name, control in self._controls.items():
            self._form.setRowVisible(control, name in applying)
        lines = {
            number: f"{number}: {' '.join(line.split())[:_LINE_CHARACTERS]}"
            for number, line in enumerate(preview.lines, 1)
            if line.strip(" \t,;|")
        }
        self._fill("sheet", {sheet: sheet for sheet in preview.sheets})
        self._fill("header", {NO_HEADER: "None", **lines})

    def point_at(self, name: str) -> None:
        """Mark the option that is being asked for, if any."""
        for each, control in self._controls.items():
            if label := self._form.labelForField(control):
                font = label.font()
                font.setBold(each == name)
                label.setFont(font)
        if name:
            self._controls[name].setFocus()

    def _make_control(self, name: str) -> QWidget:
        option, value = ReadOptions.options()[name], getattr(self.options, name)
        if option.kind is SWITCH:
            box = QCheckBox(option.label)
            box.setChecked(value)
            box.toggled.connect(lambda checked: self._change(name, checked))
            return box
        if option.repeated:
            line = QLineEdit(" | ".join(value), placeholderText="such as -999 | lost")
            line.textChanged.connect(
                lambda text: self._change(name, tuple(filter(None, map(str.strip, text.split("|")))))
            )
            return line
        combo = self._controls[name] = QComboBox(minimumContentsLength=_CHOICE_CHARACTERS)
        combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._fill(name, dict(option.kind.choices or {}))
        combo.currentIndexChanged.connect(lambda: self._change(name, combo.currentData()))
        return combo

    def _fill(self, name: str, labels: dict[Any, str]) -> None:
        combo, value = self._controls[name], getattr(self.options, name)
        assert isinstance(combo, QComboBox)
        labels = {None: "Automatic", **labels}
        labels.setdefault(value, str(value))
        fill(combo, ((label, each) for each, label in labels.items()), value)

    def _change(self, name: str, value: Any) -> None:
        changes = {name: value, "header": None} if name == "sheet" else {name: value}
        self.options = replace(self.options, **changes)
        self.changed.emit()
