"""Buttons, combo boxes and context menus."""

import itertools
from collections.abc import Callable, Iterable

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QMenu, QPushButton, QToolButton, QWidget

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


def yielding_combo() -> QComboBox:
    """As wide as its entries where there is room. It never widens the view."""
    combo = QComboBox()
    combo.setMinimumWidth(60)
    combo.setMaximumWidth(240)
    combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    return combo


def fill(combo: QComboBox, entries: Iterable[tuple[str, object]], current: object) -> None:
    """`entries` are labels with their values. An unchanged list is left alone, in case it is open."""
    wanted = list(entries)
    with QSignalBlocker(combo):
        if wanted != vars(combo).get("entries"):  # asking the combo for thousands would be slow
            vars(combo)["entries"] = wanted
            combo.clear()
            for label, value in wanted:
                combo.addItem(label, value)
        combo.setCurrentIndex(next((i for i, (_, value) in enumerate(wanted) if value == current), 0))


def button(text: str, tip: str, slot: Callable[[], object]) -> QPushButton:
    made = described(QPushButton(text), text.removesuffix("…"), tip)
    made.clicked.connect(lambda: slot())
    return made


def tab_after(first: QWidget, container: QWidget) -> None:
    """Qt puts controls that are built late at the very end of the window's Tab order."""
    late, each = [], container.nextInFocusChain()
    while each and each is not container:
        if (
            container.isAncestorOf(each)
            and each.focusPolicy() & Qt.FocusPolicy.TabFocus
            and not each.focusProxy()
        ):
            late.append(each)
        each = each.nextInFocusChain()
    for before, after in itertools.pairwise([first, *late]):
        QWidget.setTabOrder(before, after)


def radio_group(menu: QMenu) -> QActionGroup:
    """For choices of which at most one holds."""
    group = QActionGroup(menu)
    group.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
    return group


def on_right_click(view: QAbstractItemView, menu_at: Callable[[QPoint], QMenu]) -> None:
    view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    view.customContextMenuRequested.connect(lambda at: menu_at(at).popup(view.viewport().mapToGlobal(at)))
