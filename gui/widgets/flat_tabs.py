"""Tabs without frames. They are painted here, since a style sheet would keep the old theme's colours."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QTabBar

from gui.widgets.text import described

_RULE = 3  # pixels


class FlatTabs(QTabBar):
    def __init__(self, name: str, tip: str, leading: bool = False) -> None:
        """`leading` tabs are large and underlined, and fill their row. The others are small and outlined."""
        super().__init__(drawBase=False, expanding=leading, usesScrollButtons=False)
        described(self, name, tip)
        self._leading = leading
        if leading:
            font = self.font()
            font.setBold(True)
            font.setPointSizeF(1.1 * self.fontInfo().pointSizeF())
            self.setFont(font)

    def tabSizeHint(self, index: int) -> QSize:
        return self.fontMetrics().size(0, self.tabText(index)) + QSize(22, 14 if self._leading else 9)

    def minimumTabSizeHint(self, index: int) -> QSize:
        return self.tabSizeHint(index)

    def paintEvent(self, _: QPaintEvent) -> None:
        palette = self.palette()
        accent, faint = palette.highlight().color(), palette.placeholderText().color()
        faint.setAlphaF(0.3)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index in filter(self.isTabVisible, range(self.count())):
                area, is_current = QRectF(self.tabRect(index)), index == self.currentIndex()
                if self._leading:
                    rule = area.adjusted(2, area.height() - _RULE, -2, 0)
                    painter.fillRect(rule, accent if is_current else faint)
                else:
                    painter.setPen(QPen(accent, 1.5) if is_current else QPen(faint))
                    painter.setBrush(palette.base() if is_current else palette.window())
                    painter.drawRoundedRect(area.adjusted(1.5, 1, -1.5, -1), 5, 5)
                font = self.font()
                font.setUnderline(is_current and self.hasFocus())
                painter.setFont(font)
                painter.setPen(accent if is_current else palette.windowText().color())
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self.tabText(index))
