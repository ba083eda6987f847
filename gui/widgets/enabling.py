"""Actions that need something to act on."""

from collections.abc import Callable

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QAction


def enable_when(ready: Callable[[], object], changed: SignalInstance, *actions: QAction) -> None:
    def update() -> None:
        for action in actions:
            action.setEnabled(bool(ready()))

    changed.connect(update)
    update()
