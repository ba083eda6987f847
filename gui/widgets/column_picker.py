"""Ticking some of a table's columns."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Signal

from gui.theme import Theme
from gui.widgets.chip_list import ChipList, Entry


class ColumnPicker(ChipList):
    changed = Signal()

    def __init__(self, theme: Theme, names: Sequence[str], ticked: Iterable[str]) -> None:
        super().__init__(theme, "Columns", "Tick the columns to use. Select several to tick them together.")
        self._names, self._ticked = names, set(ticked)
        self.ticks_wanted.connect(self.tick)
        self.doubleClicked.connect(lambda index: self.toggle(index.row()))
        self._show()

    @property
    def ticked(self) -> list[str]:
        return [name for name in self._names if name in self._ticked]

    def tick(self, names: Iterable[str], ticked: bool) -> None:
        self._ticked = self._ticked.union(names) if ticked else self._ticked.difference(names)
        self._show()
        self.changed.emit()

    def _show(self) -> None:
        self.show_entries(self._names, lambda name: Entry(name, ticked=name in self._ticked))
