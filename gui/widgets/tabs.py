"""Tabs whose views are built when first shown."""

from collections.abc import Callable

from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from gui.widgets.controls import tab_after
from gui.widgets.text import described, tooltip


class Tabs(QTabWidget):
    def __init__(self, name: str) -> None:
        super().__init__(documentMode=True)
        self.setAccessibleName(name)
        described(self.tabBar(), name, name)
        self.titles: list[str] = []
        self._makers: list[Callable[[], QWidget]] = []
        self._views: dict[int, QWidget] = {}
        self.currentChanged.connect(self._view)

    def add(self, title: str, tip: str, make: Callable[[], QWidget]) -> None:
        self.titles.append(title)
        self._makers.append(make)
        page = QWidget()
        QVBoxLayout(page).setContentsMargins(0, 0, 0, 0)
        self.setTabToolTip(self.addTab(page, title), tooltip(tip))

    def reveal(self, title: str) -> QWidget:
        self.setCurrentIndex(self.titles.index(title))
        return self._view(self.currentIndex())

    def _view(self, index: int) -> QWidget:
        if index not in self._views:
            view = self._views[index] = self._makers[index]()
            if (page := self.widget(index)) and (layout := page.layout()):
                layout.addWidget(view)
                tab_after(self.tabBar(), view)
        return self._views[index]
