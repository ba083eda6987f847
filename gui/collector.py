"""Garbage collection on the window's thread only: freeing a Qt object on a worker can crash."""

import gc

from PySide6.QtCore import QObject, QTimer


class Collector(QTimer):
    _FULL_EVERY = 1200  # ticks; a full collection is slow enough to be seen

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=100)
        self._ticks = 0
        gc.disable()
        self.timeout.connect(self._collect)
        self.start()

    def _collect(self) -> None:
        self._ticks += 1
        gc.collect(1 if self._ticks % self._FULL_EVERY else 2)
