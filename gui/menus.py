"""The menu bar and the toolbar. Features add to them; a section number keeps the order."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton

_TITLES = ("&File", "&Edit", "&Data", "&Models", "&View", "&Help")
_SECTIONS = 10


class Menus:
    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self.toolbar = QToolBar("Toolbar", window, movable=False)
        self.toolbar.setObjectName("toolbar")
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        if window.menuBar().isNativeMenuBar():
            window.addToolBar(self.toolbar)
        else:  # a row of its own would come out of the plots
            if layout := self.toolbar.layout():
                layout.setContentsMargins(0, 0, 0, 0)
            window.menuBar().setCornerWidget(self.toolbar)
        self._menus = {title.lstrip("&"): window.menuBar().addMenu(title) for title in _TITLES}
        self._ends = {
            name: [menu.addSeparator() for _ in range(_SECTIONS)] for name, menu in self._menus.items()
        }
        self._toolbar_ends = [self.toolbar.addSeparator() for _ in range(_SECTIONS)]
        for separator in self._toolbar_ends:
            separator.setVisible(False)
        for menu in self._menus.values():
            menu.setToolTipsVisible(True)

    def add(
        self,
        menu: str,
        section: int,
        text: str,
        tip: str,
        slot: Callable[[], object],
        shortcut: str | QKeySequence.StandardKey | None = None,
    ) -> QAction:
        action = QAction(text, self._window, toolTip=tip)
        if shortcut is not None:
            action.setShortcut(QKeySequence(shortcut))
        action.triggered.connect(lambda: slot())
        return self.insert(menu, section, action)

    def insert(self, menu: str, section: int, action: QAction) -> QAction:
        self._menus[menu].insertAction(self._ends[menu][section], action)
        return action

    def submenu(self, menu: str, section: int, title: str, tip: str) -> QMenu:
        submenu = QMenu(title, self._window, toolTipsVisible=True)
        submenu.menuAction().setToolTip(tip)
        self.insert(menu, section, submenu.menuAction())
        return submenu

    def put_on_toolbar(self, section: int, action: QAction, text: str) -> None:
        action.setIconText(text)
        self.toolbar.insertAction(self._toolbar_ends[section], action)
        self._toolbar_ends[section].setVisible(True)
        button = self.toolbar.widgetForAction(action)
        button.setAccessibleName(text)
        if action.menu() and isinstance(button, QToolButton):
            button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
