import numpy as np
import pytest
from PySide6.QtTest import QTest

from tests.building import project_of
from tests.driving import LEFT, action, click, control, drag, load, settle


def opened(window, source, title, kind=None):
    load(window, source)
    view = window.reveal(title)
    if kind:
        view.kind.setCurrentText(kind)
    settle(window)
    return view


def curve(plot, label):
    return next(line for line in plot.curves if line.label == label)


def at(line, m):
    return m, line.y[np.searchsorted(line.x, m)]


def test_the_peak_of_the_test_is_the_first_outlier_and_a_brush_takes_the_rest(window):
    view, selection = opened(window, "false_term", "Outlier Test"), window.session.selection
    assert "flags 4 rows: 17, 18, 41 and 52" in view.remarks.text()
    click(view.plot, *at(view.plot.curves[0], 56))
    assert selection.step == 56
    assert len(selection.rows) == 1
    assert selection.rows[0] in (17, 18, 41, 52)
    drag(view.plot, (55.5, 2), (59.4, 3))
    assert selection.rows.tolist() == [17, 18, 41, 52]


def test_residual_curves_are_picked_and_brushed_as_rows(window):
    plot = opened(window, "hbk", "Outlier Test", "Residuals").residual_plot
    drag(plot, (45, 10), (55, 20.5))
    assert window.session.selection.rows.tolist() == list(range(1, 11))
    click(plot, 71, plot.crowd.values[:, np.searchsorted(plot.crowd.x, 71)].min())
    assert window.session.selection.rows.tolist() == [12]


def test_one_coefficient_is_shown_in_its_own_units(window):
    view = opened(window, "false_term", "Outlier Test", "Coefficients")
    assert at(curve(view.coefficient_plot, "temperature"), 56)[1] == pytest.approx(0, abs=1e-9)
    QTest.keyClicks(view.coefficient, "t")
    settle(window)
    (slope,), design = view.coefficient_plot.curves, window.session.design
    for rows in (design.without([17, 18, 41, 52]), design):
        assert at(slope, rows.n)[1] == pytest.approx(np.linalg.lstsq(rows.X, rows.y)[0][1])


def test_terms_shows_the_rows_that_carry_a_term_out_of_the_band(window):
    view = opened(window, "false_term", "Term Tests")
    humidity = curve(view.plot, "humidity")
    assert abs(at(humidity, 50)[1]) < 2.6 < abs(at(humidity, 60)[1])
    click(view.plot, *at(humidity, 60))
    assert view.plot.curves[0].label == "humidity"
    drag(view.plot, (56.5, 0), (60.3, 5))
    assert window.session.selection.rows.tolist() == [17, 18, 41, 52]
    view.scope.setCurrentText("Selected model")
    settle(window)
    assert {line.label for line in view.plot.curves} == {"temperature", "minutes"}


def test_one_click_applies_a_power_and_undo_takes_it_back(window):
    view = opened(window, "wool", "Transform")
    assert view.remarks.text() == "The data favour log(cycles)."
    QTest.mouseClick(control(view, "Apply log y"), LEFT)
    settle(window)
    assert window.session.design.response == "log(cycles)"
    assert view.remarks.text() == "log(cycles) will do as it is."
    assert not len(window.session.recommending.complete.outliers)
    window.session.document.history.undo()
    settle(window)
    action(window, "1/y").trigger()
    assert window.session.project.model.response == "1/cycles"


def test_a_response_with_negative_values_takes_no_power(window):
    view = opened(window, "hbk", "Transform")
    assert "positive response" in view.notice.message.text()
    assert not control(view, "Apply log y").isEnabled()
    assert not action(window, "Transform the Response").isEnabled()


@pytest.mark.parametrize(("n", "reason"), [(5, "too few rows"), (30, "exact")])
def test_a_test_with_nothing_to_draw_says_why(window, n, reason):
    x = np.arange(1.0, n + 1)
    view = opened(window, project_of({"x": x, "y": 0.3 * x}), "Outlier Test")
    assert view.notice.isVisible()
    assert reason in view.notice.message.text()
    for title in ("Term Tests", "Transform", "Outliers", "Runners-up"):
        window.reveal(title)
        settle(window)
