"""The control for one declared option: a check box, a list or a line of text."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from analysis.options import SWITCH, Option
from gui.widgets.controls import fill
from gui.widgets.text import described

_ITEM_SEPARATOR = " | "


class OptionControl(QObject):
    """Turns a value into what its widget shows, and back. Its owner decides where the value goes."""

    edited = Signal()

    def __init__(self, parent: QObject, option: Option, *, listed: bool = False) -> None:
        """A `listed` option declares no choices, and gets them from `offer`."""
        super().__init__(parent)
        self._option = option
        self._labels: Mapping[Any, str] = option.kind.choices or {}
        self._is_numeric = option.kind.parse in (int, float)
        self.widget = described(self._make_widget(listed), option.label, option.help)

    def value(self) -> Any:
        """Raises InputError if the typed text is not of the option's kind."""
        if isinstance(self.widget, QCheckBox):
            return self.widget.isChecked()
        if isinstance(self.widget, QComboBox):
            return self.widget.currentData()
        assert isinstance(self.widget, QLineEdit)
        if not (text := self.widget.text().strip()):
            return self._option.default
        if self._option.repeated:
            return tuple(map(self._option.parse, self._items(text)))
        return self._option.parse(text)

    def show_value(self, value: Any) -> None:
        option = self._option
        with QSignalBlocker(self.widget):
            if isinstance(self.widget, QCheckBox):
                self.widget.setChecked(value)
            elif isinstance(self.widget, QComboBox):
                labels = ({None: "Automatic"} if option.default is None else {}) | dict(self._labels)
                labels.setdefault(value, str(value))
                fill(self.widget, ((label, each) for each, label in labels.items()), value)
            elif isinstance(self.widget, QLineEdit):
                separator = ", " if self._is_numeric else _ITEM_SEPARATOR
                self.widget.setText(separator.join(map(option.kind.show, option.items(value))))

    def offer(self, labels: Mapping[Any, str], value: Any) -> None:
        self._labels = labels
        self.show_value(value)

    def _make_widget(self, listed: bool) -> QWidget:
        option = self._option
        if option.kind is SWITCH:
            box = QCheckBox(option.label)
            box.toggled.connect(self.edited)
            return box
        if listed or (option.kind.choices and not option.repeated):
            combo = QComboBox()
            combo.currentIndexChanged.connect(self.edited)
            return combo
        line = QLineEdit(placeholderText="automatic" if option.default in (None, ()) else "")
        line.editingFinished.connect(self.edited)
        return line

    def _items(self, text: str) -> list[str]:
        """Numbers may be set apart by spaces or commas; text needs a bar, as it may hold either."""
        if self._is_numeric:
            return text.replace(",", " ").split()
        return [item.strip() for item in text.split(_ITEM_SEPARATOR.strip()) if item.strip()]
