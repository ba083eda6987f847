"""Driving the window as a user does."""

import time
from types import SimpleNamespace

from PySide6.QtCore import QCoreApplication, QEvent, QPointF, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from analysis.data.options import ReadOptions
from analysis.project.opening import open_source
from analysis.work import Work, compute_clock
from gui.plots.densities import Points
from gui.turns import turns

LEFT = Qt.MouseButton.LeftButton
NO_KEYS = Qt.KeyboardModifier.NoModifier
PATIENCE = 60  # seconds, not counting those in which kernels compile


def wait_until(condition):
    deadline = compute_clock() + PATIENCE
    while not condition():
        assert compute_clock() < deadline, "the window never got there"
        QApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.002)


def settle(window):
    """Wait until no job runs and every visible view is up to date."""

    def is_quiet():
        QApplication.processEvents()  # which may ask for more, as when a plot is resized
        return not window.session.jobs.busy and not turns().busy

    wait_until(lambda: is_quiet() and is_quiet())


def load(window, project):
    """Open a project value, or an example by its name."""
    if isinstance(project, str):
        project = open_source(f"example:{project}", ReadOptions(), Work())
    window.session.document.open(project)
    settle(window)


def control(parent, name):
    """The widget with this accessible name."""
    return next(widget for widget in parent.findChildren(QWidget) if widget.accessibleName() == name)


def action(window, text):
    return next(each for each in window.findChildren(QAction) if each.text().replace("&", "") == text)


def points_of(plot, name):
    """What this layer of the plot draws."""
    layer = plot.layer(name, Points, 0)
    x, y, shade = (None if each is None else each[layer.chosen] for each in (layer.x, layer.y, layer.shade))
    return SimpleNamespace(x=x, y=y, shade=shade)


def pixel(plot, x, y):
    return plot.mapFromScene(plot.box.mapViewToScene(QPointF(x, y)))


def click(plot, x, y, keys=NO_KEYS):
    QTest.mouseClick(plot.viewport(), LEFT, keys, pixel(plot, x, y))


def drag(plot, start, end, keys=NO_KEYS):
    """Between two points in the plot's own coordinates."""
    first, last = pixel(plot, *start), pixel(plot, *end)
    QTest.mousePress(plot.viewport(), LEFT, keys, first)
    QTest.mouseMove(plot.viewport(), (first + last) / 2)
    QTest.mouseMove(plot.viewport(), last)
    QTest.mouseRelease(plot.viewport(), LEFT, keys, last)
