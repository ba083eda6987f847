import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from gui.centre import Question
from gui.plots.densities import Points
from gui.plots.lettering import spread
from gui.plots.marks import Line
from gui.plots.row_scatter import RowScatter
from tests.driving import click, drag, pixel, wait_until


@pytest.fixture
def plot(window):
    plot = RowScatter(window.session, "Test")
    window.add_view(Question.ROWS, "Test", "A plot alone.", lambda _: plot)
    window.reveal("Test")
    wait_until(lambda: plot.box.width() > 500)
    return plot


def is_marked(plot, x, y):
    image, centre = plot.grab().toImage(), pixel(plot, x, y)
    near = (image.pixelColor(centre.x() + i, centre.y() + j) for i in range(-2, 5) for j in range(-2, 5))
    return any(colour.lightness() < 220 for colour in near)


def test_clicking_and_brushing_select_rows_by_their_numbers(window, plot):
    selection = window.session.selection
    plot.show_rows(np.array([2, 5, 9, 11]), np.arange(4.0), np.array([0.0, 3, 1, 2]))
    assert plot.describe(QPointF(1, 3)).startswith("row 5")
    click(plot, 1, 3)
    drag(plot, (1.5, 0.5), (3.05, 2.5), Qt.KeyboardModifier.ShiftModifier)
    assert selection.rows.tolist() == [5, 9, 11]
    click(plot, 2, 1, Qt.KeyboardModifier.ControlModifier)
    assert selection.rows.tolist() == [5, 11]


def test_a_lone_row_among_very_many_is_still_seen_and_a_zoom_shows_single_rows(plot):
    x, y = np.random.default_rng(0).normal(size=(2, 400_000))
    x[-1], y[-1] = 8, 8
    plot.show_rows(np.arange(1, len(x) + 1), x, y)
    wait_until(lambda: is_marked(plot, 8, 8))
    assert plot.lettering.note
    assert not is_marked(plot, 7, 7)
    plot.set_frame((3, 9), (3, 9))
    wait_until(lambda: not plot.layer("plain", Points, 0).thinned and is_marked(plot, 8, 8))


def test_a_long_curve_keeps_a_spike_of_one_step(plot):
    y = np.zeros(100_000)
    y[61_234] = 1
    plot.set_frame((0, len(y)), (-0.1, 1.1))
    plot.show_lines([Line(np.arange(len(y)), y, "black")])
    assert is_marked(plot, 61_234, 0.9)
    assert not is_marked(plot, 50_000, 0.9)


def test_the_keyboard_zooms_and_home_shows_the_whole(plot):
    plot.set_frame((0, 10), (0, 10))
    QTest.keyClick(plot, Qt.Key.Key_Plus)
    plot.set_frame((0, 20), (0, 20))
    assert plot.box.viewRange()[0] == pytest.approx([1, 9])
    QTest.keyClick(plot, Qt.Key.Key_Home)
    assert plot.box.viewRange()[0] == [0, 20]


def test_axis_numbers_far_from_zero_differ(plot):
    ticks = plot.getAxis("bottom").tickStrings([1e9, 1e9 + 10], 1, 10)
    assert ticks == ["1000000000", "1000000010"]


def test_labels_move_no_further_than_they_must():
    assert spread([0, 50, 52, 200], [10] * 4, 5, 110) == [5, 46, 56, 100]
