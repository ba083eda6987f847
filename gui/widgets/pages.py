"""Views of which one is in front, each built when first shown."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QMenu, QStackedLayout, QToolButton, QWidget

from gui.widgets.controls import tab_after
from gui.widgets.flat_tabs import FlatTabs
from gui.widgets.text import described, tooltip


@dataclass(eq=False)
class Page:
    title: str  # pages that never apply together may share one
    tip: str
    make: Callable[[], QWidget]
    applies: Callable[[], bool]
    expert: bool = False  # it waits under "More"
    view: QWidget | None = None


class Pages(QWidget):
    def __init__(self, name: str, inline: bool = False) -> None:
        """`inline` puts the tabs in the view's own row of controls, which leaves more room for its plot."""
        super().__init__()
        self.pages: list[Page] = []
        self.current: Page | None = None
        self._tabbed: list[Page] = []
        self._inline = inline
        self.tabs = FlatTabs(name, name)
        self._more = described(QToolButton(autoRaise=True), "More views", "Views for experts.")
        self._more.setText("More  ")
        self._more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._menu = QMenu(self, toolTipsVisible=True)
        self._more.setMenu(self._menu)
        self._chooser, self._stack = QWidget(), QStackedLayout()
        row = QHBoxLayout(self._chooser)
        row.setContentsMargins(6, 4, 4, 0)
        row.addWidget(self.tabs)
        row.addWidget(self._more)
        grid = QGridLayout(self)
        grid.setSpacing(0)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(self._chooser, 0, 0, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
        grid.addLayout(self._stack, 0 if inline else 1, 0)
        grid.setRowStretch(0 if inline else 1, 1)
        self.tabs.currentChanged.connect(lambda index: self._turn_to(self._tabbed[index]))

    def add(self, page: Page) -> None:
        self.pages.append(page)
        if page.expert:
            self._menu.addAction(page.title, partial(self._turn_to, page)).setToolTip(page.tip)
        self.follow()

    def page(self, title: str) -> Page | None:
        return next((page for page in self.pages if page.title == title and page.applies()), None)

    def reveal(self, page: Page) -> QWidget:
        self._turn_to(page)
        return self._view_of(page)

    def follow(self) -> None:
        """Call when other pages may apply. A page that has ceased to gives way to its namesake."""
        namesake = self.current and self.page(self.current.title)
        self._turn_to(namesake or next((p for p in self.pages if p.applies() and not p.expert), None))

    def showEvent(self, _: object) -> None:
        self._bring_to_front()

    def _turn_to(self, page: Page | None) -> None:
        self.current = page
        tabbed = [each for each in self.pages if each.applies() and (not each.expert or each is page)]
        with QSignalBlocker(self.tabs):
            if tabbed != self._tabbed:
                self._tabbed = tabbed
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for each in tabbed:
                    self.tabs.setTabToolTip(self.tabs.addTab(each.title), tooltip(each.tip))
            self.tabs.setCurrentIndex(tabbed.index(page) if page else -1)
        self._more.setVisible(not self._menu.isEmpty())
        self._chooser.setVisible(len(tabbed) > 1 or not self._menu.isEmpty())
        if self.isVisible():
            self._bring_to_front()

    def _bring_to_front(self) -> None:
        if not self.current:
            return
        view = self._view_of(self.current)
        if self._inline and isinstance(controls := getattr(view, "controls", None), QHBoxLayout):
            width = 0 if self._chooser.isHidden() else self.tabs.sizeHint().width() + 12
            controls.setContentsMargins(width, 0, 0, 0)
        self._stack.setCurrentWidget(view)
        self._chooser.raise_()

    def _view_of(self, page: Page) -> QWidget:
        if not page.view:
            page.view = page.make()
            self._stack.addWidget(page.view)
            tab_after(self._more, page.view)
        return page.view
