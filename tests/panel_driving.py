"""Driving lists, menus and forms with the mouse and the keys."""

import importlib

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from tests.driving import LEFT, NO_KEYS, control, settle, wait_until

_ANALYSES = ("fit", "curves", "forward", "outliers", "ranking")


def window_without_analyses(request):
    """The `window` fixture, less the features that would search after every edit."""
    for name in _ANALYSES:
        feature = importlib.import_module(f"gui.{name}.feature")
        request.getfixturevalue("monkeypatch").setattr(feature, "install", lambda frame: None)
    window = request.getfixturevalue("window")
    window.activateWindow()
    wait_until(window.isActiveWindow)
    return window


def place_of(chip_list, title):
    return chip_list.titles.index(title)


def entry(chip_list, title):
    return chip_list.entry(place_of(chip_list, title))


def entries(chip_list):
    return [chip_list.entry(row) for row in range(len(chip_list.titles))]


def click_entry(chip_list, title, keys=NO_KEYS):
    area = chip_list.visualRect(chip_list.model().index(place_of(chip_list, title)))
    QTest.mouseClick(chip_list.viewport(), LEFT, keys, area.center())


def click_tick(chip_list, title):
    box = chip_list.tick_area(place_of(chip_list, title))
    QTest.mouseClick(chip_list.viewport(), LEFT, NO_KEYS, box.center())


def choose_on_chip(window, chip_list, title, *path):
    chip = chip_list.chip_area(place_of(chip_list, title))
    QTest.mouseClick(chip_list.viewport(), LEFT, NO_KEYS, chip.center())
    choose_in_menu(window, *path)


def choose_in_menu(window, *path):
    for text in path:
        menu = QApplication.activePopupWidget()
        item = next(each for each in menu.actions() if each.text().replace("&", "").startswith(text))
        QTest.mouseClick(menu, LEFT, NO_KEYS, menu.actionGeometry(item).center())
        wait_until(lambda menu=menu: QApplication.activePopupWidget() is not menu)
    settle(window)


def retype(line, text):
    line.setFocus()
    line.selectAll()
    QTest.keyClicks(line, text)


def enter(window, line, text):
    retype(line, text)
    QTest.keyClick(line, Qt.Key.Key_Return)
    settle(window)


def open_dialog(window):
    settle(window)
    return next((dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()), None)


def press(window, parent, name):
    QTest.mouseClick(control(parent, name), LEFT)
    settle(window)
