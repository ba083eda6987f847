"""Log axes, error bars, legends and the style of each plot."""

from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QFontMetricsF
from PySide6.QtTest import QTest

from analysis.project.storage import load_project, save_project
from analysis.project.style import PlotStyle
from analysis.work import Work
from gui.export.figures import record
from gui.export.svg import svg_bytes
from gui.plots.layers import Lines
from gui.plots.scale import scale_for
from gui.plots.style_dialog import StyleDialog
from tests.building import project_of
from tests.driving import control, load, points_of, settle
from tests.gui.dialogs import dialog_of

X = np.repeat([1.0, 2, 3, 4, 5], 3)
Y = 2 * X + np.random.default_rng(0).normal(0, 0.3, 15)


def styled(window, **settings):
    control(window.reveal("Fit"), "Style").click()
    dialog = dialog_of(window, StyleDialog)
    for name, text in settings.items():
        field = control(dialog, name.replace("_", " "))
        field.setCurrentText(text) if hasattr(field, "setCurrentText") else QTest.keyClicks(
            field, text + "\r"
        )
    dialog.reject()
    settle(window)
    return window.reveal("Fit").plot


def words_in(figure, width=120):
    root = ElementTree.fromstring(svg_bytes(record(figure, width, 80)))
    return " ".join(" ".join(root.itertext()).split())


def bar_ends(plot):
    (bars,) = plot.layer("bars", Lines, 0).lines
    return bars.y.reshape(-1, 7)[:, [0, 3]]


@pytest.mark.parametrize(
    ("values", "logarithmic"),
    [
        (4.0 ** np.arange(6), True),
        ([0, 0.01, 0.1, 1, 10], True),
        (np.arange(1, 500), False),
        ([-1, 1, 1e3], False),
    ],
)
def test_an_axis_is_logarithmic_where_values_crowd_over_decades(values, logarithmic):
    assert scale_for(np.array(values, dtype=float), None).logarithmic == logarithmic


def test_a_blank_has_its_own_place_on_a_log_axis():
    scale = scale_for(np.array([0, 0.01, 0.1, 1, 10]), None)
    assert list(map(scale.text, scale.ticks(-2.5, 1.1, 400)[0])) == ["0", "0.01", "0.1", "1", "10"]


def test_a_style_lands_on_its_own_plot_is_exported_and_is_saved(window, tmp_path):
    load(window, project_of({"x": X, "z": np.cos(np.arange(15)), "y": Y}))
    plot = styled(window, x_title="<b>Dose", x_unit="mg", x_scale="Logarithmic", x_to="100")
    assert plot.xs == pytest.approx(np.log10(X)) and plot.box.viewRange()[0][1] == 2
    assert "<b>Dose (mg)" in words_in(plot)
    assert "Dose" not in words_in(window.reveal("Forward plot").plot)
    save_project(window.session.project, tmp_path / "p.ffit")
    assert load_project(tmp_path / "p.ffit", Work()).style == window.session.project.style


def test_error_bars_come_from_replicates_or_from_a_column(window):
    load(window, project_of({"x": X, "y": Y}))
    plot, rows = styled(window, Points="Mean ± SE"), Y.reshape(5, 3)
    reach = rows.std(axis=1, ddof=1) / np.sqrt(3)
    assert points_of(plot, "means 0").y == pytest.approx(rows.mean(axis=1))
    assert bar_ends(plot) == pytest.approx(rows.mean(axis=1)[:, None] + reach[:, None] * [-1, 1])
    load(window, project_of({"x": X, "y": Y, "sd": X / 10}))
    assert bar_ends(plot) == pytest.approx(Y[:, None] + X[:, None] / 10 * [-1, 1])


def test_a_long_legend_is_whole_in_one_column_of_a_journal(window):
    names = [f"cells {word} with the antibiotic for two whole days" for word in ("treated", "not treated")]
    load(window, project_of({"x": np.tile(X, 2), "state": np.repeat(names, 15).tolist(), "y": [*Y, *Y + 5]}))
    plot = window.reveal("Fit").plot
    assert all(name in words_in(plot, 85) for name in names)
    plot.setFixedWidth(300)
    settle(window)
    for _, place in plot.lettering.legend_labels():
        assert plot.lettering.boundingRect().contains(place)
        assert place.height() > 1.5 * QFontMetricsF(plot.lettering.font).height()


def test_long_models_are_named_by_their_differences_and_never_alike():
    common = tuple(f"column {letter}" for letter in "abcdef")
    labels = PlotStyle().labels([common, (*common, "p"), (*common[1:], "q")], "the answer")
    assert [" ".join(label.split()) for label in labels] == ["the answer", "+ p", "+ q − column a"]
    assert PlotStyle(short_names=("p = X", "q = X")).labels([("p",), ("q",)], "") == ["p", "q"]


def test_a_lone_term_gets_its_rows_as_the_forward_plot_and_not_the_constant(window):
    load(window, project_of({"x": X, "y": Y}))
    view = window.reveal("Forward plot")
    assert view.lone_plot.isVisible() and view.lone_plot.curves and not view.plot.isVisible()
