"""A few thousand random actions, fired without waiting for the jobs that they start."""

import os
import random

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QHeaderView,
    QLineEdit,
    QMenu,
    QSlider,
    QTabBar,
    QWidget,
)

from analysis.model.building import build_design
from analysis.model.preparation import prepare
from analysis.work import Work
from gui.plots.plot import Plot
from tests.driving import LEFT, NO_KEYS, load, settle

SEEDS = [int(seed) for seed in os.environ.get("FORWARDFIT_RANDOM_SEEDS", "1 2 3").split()]
ACTIONS = 800
TYPED = [
    "",
    "0",
    "1",
    "2",
    "3",
    "5",
    "-1",
    "0.5",
    "40",
    "1e9",
    "all",
    "row",
    "log(row)",
    "x^2",
    "<b>(",
    "温度",
]
KEYS = [Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Space, Qt.Key.Key_Delete, Qt.Key.Key_Plus, Qt.Key.Key_Home]
CONTROLS = (QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, QSlider, QTabBar, Plot)


class Monkey:
    def __init__(self, window, seed):
        self.window, self.random = window, random.Random(seed)
        window.close_guards.clear()

    def act(self):
        for popup in filter(None, [QApplication.activePopupWidget()]):
            popup.close()
        dialogs = [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]
        if dialogs and (isinstance(dialogs[-1], QFileDialog) or self.random.random() < 0.2):
            dialogs[-1].reject()
        elif not dialogs and self.random.random() < 0.15:
            self.use_menu()
        elif controls := self.controls(dialogs[-1] if dialogs else self.window):
            self.use(self.random.choice(controls))
        QApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def use_menu(self):
        menus = self.window.menuBar().findChildren(QMenu) + self.window.findChildren(QMenu)
        actions = [a for menu in dict.fromkeys(menus) for a in menu.actions() if self.may_trigger(a)]
        self.random.choice(actions).trigger()

    @staticmethod
    def may_trigger(action: QAction):
        return (
            action.isEnabled()
            and action.text()
            and not action.menu()
            and "Quit" not in action.text().replace("&", "")
        )

    @staticmethod
    def controls(parent):
        usable = (
            w
            for w in parent.findChildren(QWidget)
            if isinstance(w, CONTROLS) and w.isVisible() and w.isEnabled()
        )
        # A button with a menu would wait for a real pointer, and a dock's own buttons only hide it.
        return [
            w
            for w in usable
            if not getattr(type(w), "menu", lambda _: None)(w) and "qt_dock" not in w.objectName()
        ]

    def use(self, widget):
        if isinstance(widget, QAbstractButton):
            widget.click()
        elif isinstance(widget, QComboBox):
            QTest.keyClick(widget, self.random.choice(KEYS[:2]))
        elif isinstance(widget, QLineEdit):
            widget.selectAll()
            widget.insert(self.random.choice(TYPED))
            QTest.keyClick(widget, Qt.Key.Key_Return)
        elif self.random.random() < 0.2 and not isinstance(widget, QHeaderView):
            QTest.keyClick(widget, self.random.choice(KEYS))
        else:
            self.use_mouse(widget.viewport() if hasattr(widget, "viewport") else widget)

    def use_mouse(self, surface):
        start, end = (
            QPoint(self.random.randrange(surface.width() + 1), self.random.randrange(surface.height() + 1))
            for _ in range(2)
        )
        keys = self.random.choice([NO_KEYS, NO_KEYS, Qt.KeyboardModifier.ControlModifier])
        end = self.random.choice([start, start, end])
        QTest.mouseMove(surface, start)
        QTest.mousePress(surface, LEFT, keys, start)
        QTest.mouseMove(surface, end)
        QTest.mouseRelease(surface, LEFT, keys, end)


def assert_nothing_is_stale(session):
    for task in (session.ranking, session.monitoring, session.following):
        assert task.value is None or task.value.design is session.design
    if session.design and session.following.value:
        assert session.following.value.model == session.model
    if session.design:
        project = session.project
        fresh = build_design(prepare(project.table, project.edits, Work()), project.model, Work())
        assert (fresh.X.tobytes(), fresh.y.tobytes()) == (
            session.design.X.tobytes(),
            session.design.y.tobytes(),
        )
    else:
        assert (session.model, session.recommending.value) == (None, None)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_exception_hang_or_stale_result(window, seed):
    load(window, "ozone")
    monkey, during_jobs = Monkey(window, seed), 0
    for _ in range(ACTIONS):
        during_jobs += window.session.jobs.busy
        monkey.act()
        assert_nothing_is_stale(window.session)
    window.reveal("Forward plot").step_bar.play.setChecked(False)
    settle(window)
    assert_nothing_is_stale(window.session)
    assert during_jobs > ACTIONS // 20
