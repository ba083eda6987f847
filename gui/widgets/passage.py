"""Rich text that is as tall as it needs, up to a limit, and then scrolls: nothing is ever cut off."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QTextBrowser

from gui.widgets.text import described


class Passage(QTextBrowser):
    def __init__(self, name: str, tip: str, most_lines: float) -> None:
        super().__init__(openLinks=False)
        described(self, name, tip)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)
        self._tallest = round(most_lines * self.fontMetrics().lineSpacing())
        self._markup, self._passing = "", False
        self.setFixedHeight(self.fontMetrics().lineSpacing())

    def show_markup(self, markup: str, passing: bool = False) -> None:
        """The caller escapes users' text. A `passing` one keeps the height, so that the plots do not jump."""
        if (markup, passing) != (self._markup, self._passing):
            self._markup, self._passing = markup, passing
            self.setHtml(markup)
            self.setAccessibleDescription(self.toPlainText())
            self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_height()

    def _fit_height(self) -> None:
        trial = self.document().clone()
        trial.setTextWidth(self.width())
        needed = math.ceil(trial.size().height()) if self._markup else 0
        is_whole = needed <= self._tallest
        bar = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(bar.ScrollBarAlwaysOff if is_whole else bar.ScrollBarAlwaysOn)
        self.setFixedHeight(max(min(needed, self._tallest), self.height() * self._passing))
