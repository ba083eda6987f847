"""Small buttons and context menus for panels."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QAbstractItemView, QMenu, QToolButton

from gui.widgets.text import described


def action_button(action: QAction, text: str) -> QToolButton:
    action.setIconText(text)
    button = QToolButton()
    button.setDefaultAction(action)
    button.setAccessibleName(action.text().replace("&", ""))
    return button


def small_button(text: str, name: str, tip: str, slot: Callable[[], object]) -> QToolButton:
    button = described(QToolButton(), name, tip)
    button.setText(text)
    button.clicked.connect(lambda: slot())
    return button


def radio_group(menu: QMenu) -> QActionGroup:
    """For choices of which at most one holds."""
    group = QActionGroup(menu)
    group.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
    return group


def on_right_click(view: QAbstractItemView, menu_at: Callable[[QPoint], QMenu]) -> None:
    view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    view.customContextMenuRequested.connect(lambda at: menu_at(at).popup(view.viewport().mapToGlobal(at)))
