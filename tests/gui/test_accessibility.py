"""Every view, dialog and menu: described, within the keyboard's reach, and small enough for a laptop."""

import re
from collections import Counter

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QTextEdit,
    QToolBar,
    QWidget,
)

from gui.centre import Question
from gui.plots.plot import Plot
from tests.driving import control, load, settle, wait_until
from tests.gui.dialogs import showing

CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QTextEdit,
    Plot,
)
SCREEN = QSize(1366, 740)


@pytest.fixture
def window(window):
    """With outliers, and a column selected, so that as little as possible is hidden or disabled."""
    load(window, "false_term")
    columns = control(window, "Columns and roles")
    columns.choose(columns.titles[0])
    return window


def is_part_of_a_control(widget):
    parent = widget.parentWidget()
    return parent is not None and (isinstance(parent, CONTROLS) or is_part_of_a_control(parent))


def controls(top):
    """A dock's own buttons are Qt's, and View > Panels does their work."""
    return [
        each
        for each in top.findChildren(QWidget)
        if isinstance(each, CONTROLS)
        and each.isVisible()
        and each.window() is top
        and not is_part_of_a_control(each)
        and not each.objectName().startswith("qt_dock")
    ]


def reached_by_tab(top):
    top.activateWindow()
    wait_until(top.isActiveWindow)
    reached = set()
    for _ in range(2 * len(controls(top)) + 20):
        QTest.keyClick(QApplication.focusWidget() or top, Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    return reached


def faults_of(top):
    assert controls(top)
    reached = reached_by_tab(top)
    for each in controls(top):
        name = f"{top.windowTitle()}: {type(each).__name__} {each.accessibleName()!r}"
        if not each.accessibleName():
            yield f"{name} has no accessible name"
        if not (each.toolTip() or each.accessibleDescription()):  # a plot's tooltip would hide its hover
            yield f"{name} has no tooltip"
        if each.isEnabled() and each not in reached and not isinstance(each.parent(), QToolBar):
            yield f"{name} is out of Tab's reach"
    if top.minimumSizeHint().expandedTo(SCREEN) != SCREEN or top.size().expandedTo(SCREEN) != SCREEN:
        yield f"{top.windowTitle()} is too large: {top.minimumSizeHint()}, {top.size()}"


def menus(window):
    found = window.findChildren(QMenu)
    for menu in found:
        menu.aboutToShow.emit()
    return found


def entries(menu):
    return [action for action in menu.actions() if action.text()]


def repeated(items):
    return [item for item, times in Counter(items).items() if times > 1]


def test_every_view(window):
    faults = set()
    for robust in (False, True):
        window.session.document.edit_section("", "fit", method="mm" if robust else "ols")
        for title in window.centre.titles:
            window.reveal(title)
            settle(window)
            faults.update(faults_of(window))
    assert not faults, "\n".join(sorted(faults))


def test_tab_leads_from_a_tab_into_its_view(window):
    window.activateWindow()
    wait_until(window.isActiveWindow)
    view = window.reveal("Predict")
    settle(window)
    window.centre.pages[Question.PREDICT].tabs.setFocus()
    visited = []
    for _ in controls(window):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        if not view.isAncestorOf(QApplication.focusWidget()):
            break
        visited.append(QApplication.focusWidget().accessibleName())
    assert visited == ["Without outliers", "From File", "temperature", "minutes", "Predictions"]


def test_every_dialog(window):
    openers = {a for menu in menus(window) for a in entries(menu) if a.text().endswith("…") and a.isEnabled()}
    openers |= {a for a in window.findChildren(QAction) if a.text() == "&Tutorial"}
    faults, titles = [], set()
    for opener in openers:
        opener.trigger()
        settle(window)
        for dialog in showing(window, QDialog):
            if not isinstance(dialog, QFileDialog):
                titles.add(dialog.windowTitle())
                faults += faults_of(dialog)
            dialog.reject()
    assert not faults, "\n".join(faults)
    assert {
        "Add Terms",
        "Export Figure",
        "Export Model",
        "Style: Forward plot",
        "Fit a Curve",
        "ForwardFit Manual",
    } <= titles


def test_every_menu_entry_that_acts_says_what_it_does(window):
    silent = [
        action.text()
        for menu in menus(window)
        for action in entries(menu)
        if action.isEnabled()
        and not action.isSeparator()
        and not action.menu()
        and action.toolTip() in (QAction(action.text()).toolTip(), "")
    ]
    assert not silent


def test_no_keys_or_names_clash(window):
    clashes = []
    for menu in [window.menuBar(), *menus(window)]:
        texts = [action.text().replace("&&", "") for action in entries(menu)]
        letters = [letter.lower() for text in texts for letter in re.findall("&(.)", text)]
        clashes += [(each, texts) for each in repeated(letters) + repeated(texts)]
    keys = [key.toString() for action in window.findChildren(QAction) for key in action.shortcuts()]
    assert not clashes + repeated(keys)


def test_the_toolbar_only_repeats_the_menus(window):
    in_menus = {action for menu in menus(window) for action in entries(menu)}
    assert set(entries(window.menus.toolbar)) <= in_menus
