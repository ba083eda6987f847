"""A few thousand random actions, fired without waiting for the jobs that they start.

The seed also decides when jobs end and timers fire, so a failure repeats on a computer of any speed.
"""

import os
import random
from concurrent.futures import Future

import pytest
import shiboken6
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt, QTimer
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
from gui import jobs
from gui.plots.plot import Plot
from gui.turns import turns
from tests.driving import LEFT, NO_KEYS, load

SEEDS = [int(seed) for seed in os.environ.get("FORWARDFIT_RANDOM_SEEDS", "1 2 3").split()]
ACTIONS = 800
NEVER = 10**9  # milliseconds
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


class Clockwork:
    """Stands in for the worker threads and the clock."""

    def __init__(self, window, choices):
        self.window, self.random = window, choices
        self.queued, self.computed = [], []
        window.session.jobs.submit = self.submit

    def submit(self, run):
        self.queued.append((run, Future()))
        return self.queued[-1][1]

    def hold_timers(self):
        for timer in self.window.findChildren(QTimer):
            if 0 < timer.interval() < NEVER:
                timer.setInterval(NEVER)

    def tick(self):
        """A job's value is first seen as a snapshot, and at a later tick as complete."""
        for future in self.computed:
            future.set_result(None)
        due, self.queued, self.computed = self.queued, [], []
        for run, future in due:
            if not run.__self__.may_wait:  # long work, which only ever gets cancelled
                continue
            if self.random.random() < 0.2:
                self.queued.append((run, future))
                continue
            try:
                run()
                self.computed.append(future)
            except Exception as error:
                future.set_exception(error)
        for task in self.window.session.jobs.tasks(jobs.State.RUNNING):
            task.deliver()
        for timer in self.window.findChildren(QTimer):
            if shiboken6.isValid(timer) and timer.isActive() and timer.interval() == NEVER:
                if timer.isSingleShot():
                    timer.stop()
                timer.timeout.emit()


class Monkey:
    def __init__(self, window, seed):
        self.window, self.random = window, random.Random(seed)
        self.clockwork = Clockwork(window, self.random)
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
        if self.random.random() < 0.6:
            self.clockwork.tick()
        turns().finish()  # which would otherwise go by the real clock
        self.clockwork.hold_timers()
        QApplication.processEvents()
        turns().finish()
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
    design, project = session.design, session.project
    for task in (session.monitoring, session.following):
        assert task.value is None or task.value.design is design.independent
    if (ranking := session.ranking.value) is not None:
        assert ranking.design.terms is design.terms
    if design and session.following.value:
        assert session.following.value.model == session.model
    if design:
        found = session.study.recommendation
        assert session.recommending.step.inputs[1] == project.model
        table = prepare(project.table, project.edits, Work())
        fresh = build_design(table, found.spec if found else project.model, Work())
        assert (fresh.X.tobytes(), fresh.y.tobytes()) == (design.X.tobytes(), design.y.tobytes())
    else:
        assert (session.model, session.recommending.complete) == (None, None)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_exception_hang_or_stale_result(window, seed, monkeypatch, with_checks):
    load(window, "ozone")
    monkeypatch.setattr(jobs, "_SNAPSHOT_SECONDS", 0)
    monkeypatch.setattr(jobs, "AUTOMATIC_SECONDS", 0.5)
    monkey, during_jobs = Monkey(window, seed), 0
    for _ in range(ACTIONS):
        during_jobs += window.session.jobs.busy
        monkey.act()
        assert_nothing_is_stale(window.session)
    window.reveal("Forward plot").step_bar.play.setChecked(False)
    window.session.jobs.stop_all()
    while monkey.clockwork.queued or window.session.jobs.busy:
        monkey.clockwork.tick()
        QApplication.processEvents()
    assert_nothing_is_stale(window.session)
    assert during_jobs > ACTIONS // 20
