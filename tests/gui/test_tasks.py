"""Five things that a newcomer comes to do, each with real clicks and in at most five actions."""

import re

import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTabBar
from scipy.optimize import curve_fit

from gui.export.figure_dialog import FigureDialog
from tests.building import write_csv
from tests.driving import LEFT, control, settle, wait_until
from tests.gui.dialogs import dialog_of


class Newcomer:
    """Uses only what is in sight, and counts."""

    def __init__(self, window, folder):
        self.window, self.folder, self.actions = window, folder, 0

    def open(self, source):
        if isinstance(source, dict):
            source = write_csv(self.folder / "table.csv", source)
        self.window.open_wanted.emit(str(source))
        wait_until(lambda: self.window.session.design)
        settle(self.window)

    def tab(self, text):
        bars = (bar for bar in self.window.findChildren(QTabBar) if bar.isVisible())
        bar, index = next((bar, i) for bar in bars for i in range(bar.count()) if bar.tabText(i) == text)
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
        return self._done()

    def press(self, name, within=None):
        button = control(within or self.window, name)
        assert button.isVisible()
        QTest.mouseClick(button, LEFT)
        return self._done()

    def type(self, text):
        QTest.keyClicks(self.window.focusWidget(), text + "\r")
        return self._done()

    @property
    def view(self):
        return self.window.reveal(self.window.centre.in_front)

    def _done(self):
        self.actions += 1
        assert self.actions <= 5
        settle(self.window)
        return self.view


@pytest.fixture(params=["light", "dark"])
def user(window, tmp_path, request):
    window.session.theme.set_mode(request.param)
    yield Newcomer(window, tmp_path)
    window.session.theme.set_mode("light")


def columns(table):
    return {field.heading: list(field.values) for field in table.cells.sheet.fields}


def noise(size, rows):
    return np.random.default_rng(1).normal(0, size, rows)


@pytest.mark.parametrize("shape", [lambda x: 0.05 + 2.4 * x / (4 + x), lambda x: 0.1 + 0.15 * x])
def test_unknowns_are_read_back_from_a_standard_curve(user, shape):
    x, unknown = np.tile(0.1 * 2.0 ** np.arange(9), 3), np.array([1.0, 4, 9])
    user.open({"conc": x, "signal": shape(x) + noise(0.01, 27)})
    user.tab("Predict")
    user.tab("Read Back Unknowns")
    found = columns(user.type(" ".join(map(str, shape(unknown)))).table)
    assert found["conc"] == pytest.approx(unknown, rel=0.05)
    assert (found["Lower 95%"] < unknown).all() and (unknown < found["Upper 95%"]).all()


def test_two_groups_give_a_figure_and_a_table_of_km_and_vmax(user):
    def rate(x, top, half):
        return top * x / (half + x)

    x = np.tile([0.02, 0.06, 0.11, 0.22, 0.56, 1.1], 2)
    y = np.concatenate([rate(x, 210, 0.12), rate(x, 160, 0.04)]) + noise(2, 24)
    user.open({"conc": np.tile(x, 2), "state": ["treated"] * 12 + ["untreated"] * 12, "rate": y})
    assert [line.label for line in user.view.plot.lettering.legend] == [
        "state = treated",
        "state = untreated",
    ]
    user.press("Export Figure")
    user.press("Copy", dialog_of(user.window, FigureDialog))
    assert QImage(QApplication.clipboard().image()).width() == round(170 / 25.4 * 300)
    user.press("Copy Table", user.tab("Parameters"))
    copied = dict(line.split("\t")[:2] for line in QApplication.clipboard().text().splitlines())
    expected = curve_fit(rate, x, y[:12], [200, 0.1])[0]
    assert [float(copied[f"{name}[treated]"]) for name in ("Vmax", "Km")] == pytest.approx(expected, rel=1e-3)
    assert "<table" in QApplication.clipboard().mimeData().html()


def test_several_columns_show_what_matters_its_shape_and_the_error(user, with_checks):
    age, size, idle = np.random.default_rng(0).uniform(1, 60, (3, 300))
    user.open({"age": age, "size": size, "idle": idle, "price": 10 * np.log(size) - age / 10 + noise(1, 300)})
    strong, weak, *_ = user.view.effects.plots
    assert (strong.xs.tolist(), weak.xs.tolist()) == (size.tolist(), age.tolist())
    assert "log(size)" in control(user.window, "Equation").toPlainText()
    miss = re.search(r"typically missed by (\d\.\d+)", control(user.window, "Verdict").toPlainText())
    assert 0.6 < float(miss[1]) < 0.9  # of a normal error with SD 1, the median size is 0.67 and the mean 0.8
    user.tab("How sure")
    predicted = columns(user.tab("Predict").table)
    assert predicted["New row to"][0] - predicted["New row from"][0] == pytest.approx(2 * 1.96, rel=0.15)


def test_two_slips_are_named_with_what_they_change(user):
    x = np.arange(1.0, 31)
    y = 5 + 2 * x + noise(1, 30)
    y[[6, 21]] *= 10, 0.1
    user.open({"x": x, "y": y})
    assert [text for *_, text in user.view.plot.lettering.tags] == ["row 7", "row 22"]
    view, kept = user.tab("Rows"), ~np.isin(x, [7, 22])
    assert columns(view.rows)["Row"] == [7, 22]
    assert columns(view.fits)["Recommended"] == pytest.approx(np.polyfit(x[kept], y[kept], 1)[::-1])
    assert columns(view.fits)["All rows"][0] > 2 * columns(view.fits)["Recommended"][0]


def test_ozone_shows_the_row_at_which_the_choice_changes(user):
    user.open("example:ozone")
    view, selection = user.window.reveal("Forward plot"), user.window.session.selection
    assert "m = 78" in view.hint.text() and "row 31" in view.hint.text()
    (search,) = user.window.session.monitoring.complete.searches
    leaders = [search.design.label(search.models[search.cp[:, -k].argmin()]) for k in (4, 1)]
    assert leaders == ["time, vis, vh, humidity", "time, ibh, vis, vh"]
    user.press("Show the row")
    assert (selection.step, selection.rows.tolist()) == (78, [31])
