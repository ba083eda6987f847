"""Garbage collection on the window's thread only: freeing a Qt object on a worker can crash."""

import gc

from PySide6.QtCore import QObject, QTimer


class Collector(QTimer):
    _FULL_EVERY = 1200  # ticks
    _SETTLED_AFTER = 300  # the libraries are loaded by now, and full collections need not visit them again

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=100)
        self._ticks = 0
        gc.disable()
        self.timeout.connect(self._collect)
        self.start()

    def _collect(self) -> None:
        self._ticks += 1
        if self._ticks == self._SETTLED_AFTER:
            gc.freeze()
        gc.collect(1 if self._ticks % self._FULL_EVERY else 2)
