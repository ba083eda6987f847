"""A few lines of plain text that scroll instead of growing, and take no room while there are none."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy

from gui.widgets.text import Label

_SLIM_BAR = """
QScrollBar { width: 6px; background: transparent; }
QScrollBar::handle { background: rgba(128, 128, 128, 110); border-radius: 3px; min-height: 12px; }
QScrollBar::add-line, QScrollBar::sub-line, QScrollBar::add-page, QScrollBar::sub-page { height: 0; }
"""


class Remarks(QScrollArea):
    def __init__(self, name: str, most_lines: int, muted: bool = False) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName(name)
        self._most_lines = most_lines
        self.label = Label(wrapped=True, muted=muted)
        self.label.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setWidget(self.label)
        self.verticalScrollBar().setStyleSheet(_SLIM_BAR)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_lines(self, lines: Iterable[str]) -> None:
        self.label.setText("\n".join(filter(None, lines)))
        self.setVisible(bool(self.label.text()))
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        """Room for the text up to its first empty line. What follows, such as a credit, is scrolled to."""
        measure, (text, gap, _) = self.fontMetrics(), self.label.text().partition("\n\n")
        width = self.width() - (self.verticalScrollBar().sizeHint().width() if gap else 0)
        needed = measure.boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, text).height()
        return QSize(0, min(needed, self._most_lines * measure.lineSpacing()))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometry()
