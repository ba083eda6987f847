"""Showing users' text as text: Qt would read `<b>` in a label or a tooltip as markup."""

import html
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QLabel, QMessageBox, QWidget

Widget = TypeVar("Widget", bound=QWidget)


def tooltip(text: str) -> str:
    """Plain text as a tooltip that wraps."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def menu_text(text: str) -> str:
    """For menus, buttons and tabs, where & marks a shortcut."""
    return " ".join(text.split()).replace("&", "&&")


def described(widget: Widget, name: str, tip: str) -> Widget:
    """Give a control its accessible name and its tooltip."""
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip(tip))
    return widget


def show_problem(parent: QWidget, title: str, message: str) -> None:
    box = QMessageBox(QMessageBox.Icon.Warning, title, message, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


class Label(QLabel):
    """Plain text. An elided label never widens its panel, and has its whole text as a tooltip."""

    def __init__(
        self, text: str = "", *, wrapped: bool = False, elided: bool = False, muted: bool = False
    ) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=wrapped)
        self._elided = elided
        self.setText(text)
        if muted:
            self.setForegroundRole(QPalette.ColorRole.PlaceholderText)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split()) if self._elided else text)
        if self._elided:
            self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        size = super().minimumSizeHint()
        return QSize(0, size.height()) if self._elided or self.wordWrap() else size

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._elided:
            super().paintEvent(event)
            return
        area = self.contentsRect()
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area, self.alignment(), text)


class Heading(Label):
    def __init__(self, text: str = "") -> None:
        super().__init__(text, elided=True)
        font = self.font()
        font.setBold(True)
        self.setFont(font)


class TwoLineLabel(Label):
    """Takes a second line when it needs one, and only then elides."""

    def __init__(self, text: str = "", *, muted: bool = False) -> None:
        super().__init__(text, elided=True, muted=muted)

    def setText(self, text: str) -> None:
        super().setText(text)
        self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_height()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), self.alignment(), "\n".join(self._lines()))

    def _fit_height(self) -> None:
        self.setFixedHeight(len(self._lines()) * self.fontMetrics().lineSpacing() + 1)

    def _lines(self) -> list[str]:
        text, width, measure = self.text(), self.contentsRect().width(), self.fontMetrics()
        if (fitting := measure.elidedText(text, Qt.TextElideMode.ElideRight, width)) == text:
            return [text]
        first = fitting.rpartition(" ")[0]
        return [first, measure.elidedText(text[len(first) :].lstrip(), Qt.TextElideMode.ElideRight, width)]


class ErrorLabel(Label):
    """Stands beside the control that caused the error, and takes no room while there is none."""

    def __init__(self) -> None:
        super().__init__(wrapped=True)
        self.setForegroundRole(QPalette.ColorRole.BrightText)

    def setText(self, text: str) -> None:
        super().setText(text)
        if self.parent() or not text:
            self.setVisible(bool(text))
