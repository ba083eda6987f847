"""Files and cells that are dropped on the window."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget


class DropTarget(QObject):
    def __init__(self, window: QWidget, dropped: Callable[[QMimeData], object]) -> None:
        super().__init__(window)
        self._dropped = dropped
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or event.source() or not _is_data(event.mimeData()):
            return False
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would make the sender delete the original
        event.accept()
        if event.type() == QEvent.Type.Drop:
            self._dropped(event.mimeData())
        return True


def _is_data(contents: QMimeData) -> bool:
    return any(url.isLocalFile() for url in contents.urls()) or "\n" in contents.text().strip()
