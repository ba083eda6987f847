"""The one selection that every plot and table shares."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Qt, Signal

from analysis.arrays import Ints
from analysis.model.design import ModelTexts
from analysis.wording import rows_phrase

_MOST_NAMED = 1000
Keys = Qt.KeyboardModifier


def named_rows(rows: Ints, most: int = 8) -> str:
    """A large selection is only counted."""
    return rows_phrase(rows, most) if len(rows) <= _MOST_NAMED else f"{len(rows):,} rows"


class Selection(QObject):
    models_changed = Signal()
    rows_changed = Signal()
    size_changed = Signal()
    step_changed = Signal()
    without_outliers_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.models: tuple[ModelTexts, ...] = ()
        self.rows: Ints = np.empty(0, dtype=np.int64)  # the table's row numbers, ascending
        self.size: int | None = None  # the one on show, where several sizes are searched
        self.step: int | None = None  # the subset size m; None is the end of the search
        self.without_outliers = True  # in the fit and the ranking

    def set_models(self, models: Iterable[ModelTexts], keys: Keys = Keys.NoModifier) -> None:
        """Replace the selected models; with Shift or Ctrl toggle."""
        given = dict.fromkeys(models)
        held = dict.fromkeys(self.models if keys & (Keys.ShiftModifier | Keys.ControlModifier) else ())
        chosen = tuple(model for model in held | given if (model in held) != (model in given))
        if chosen != self.models:
            self.models = chosen
            self.models_changed.emit()

    def set_rows(self, rows: ArrayLike, keys: Keys = Keys.NoModifier) -> None:
        """Replace the selected rows; with Shift add to them, and with Ctrl toggle."""
        chosen = np.asarray(rows, dtype=np.int64).ravel()
        marked = np.zeros(max(chosen.max(initial=0), self.rows.max(initial=0)) + 1, dtype=bool)
        marked[chosen] = True
        if keys & Keys.ShiftModifier:
            marked[self.rows] = True
        elif keys & Keys.ControlModifier:
            marked[self.rows] ^= True
        if not np.array_equal(chosen := np.flatnonzero(marked), self.rows):
            self.rows = chosen
            self.rows_changed.emit()

    def set_size(self, size: int | None) -> None:
        if size != self.size:
            self.size = size
            self.size_changed.emit()

    def set_step(self, step: int | None) -> None:
        if step != self.step:
            self.step = step
            self.step_changed.emit()

    def set_without_outliers(self, without: bool) -> None:
        if without != self.without_outliers:
            self.without_outliers = without
            self.without_outliers_changed.emit()

    def clear(self) -> None:
        self.set_models(())
        self.set_rows(())
        self.set_step(None)
        self.set_without_outliers(True)
