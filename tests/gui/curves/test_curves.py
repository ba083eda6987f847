import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from analysis.curves.named import CURVES
from gui.curves.editing import use_named
from gui.curves.gallery import CurveDialog
from tests.building import project_of, write_csv
from tests.driving import LEFT, action, control, load, points_of, settle
from tests.gui.dialogs import dialog_of
from tests.gui.test_accessibility import faults_of

X = np.linspace(0.5, 10, 20)
SATURATING = {"x": X, "z": np.cos(X), "y": 5 * X / (1.5 + X) + np.random.default_rng(0).normal(0, 0.05, 20)}


def tab(window, title):
    view = window.reveal(title)
    settle(window)
    return view


def column(view, heading):
    return next(list(field.values) for field in view.table.cells.sheet.fields if field.heading == heading)


def enter(window, line, text):
    line.setText(text)
    QTest.keyClick(line, Qt.Key.Key_Return)
    settle(window)


def pick(window, combo, value):
    combo.setCurrentIndex(combo.findData(value))
    combo.activated.emit(combo.currentIndex())
    settle(window)


@pytest.fixture
def view(window):
    load(window, project_of(SATURATING))
    return tab(window, "Fit")


def curve_dialog(window):
    control(window, "Fit a Curve").click()
    return dialog_of(window, CurveDialog)


@pytest.mark.parametrize("example", ["enzyme", "assay", "decay"])
def test_an_example_opens_on_its_curve_with_the_commands_numbers(window, cli, example):
    load(window, example)
    assert control(window, "Groups").isVisible() and control(window, "Back to the answer").isVisible()
    expected = cli("fit", f"example:{example}")
    count = len(expected["coefficients"])
    for heading, key in (("Estimate", "coefficients"), ("Lower 95%", "lower")):
        assert column(tab(window, "Parameters"), heading)[:count] == expected[key]


def test_a_click_on_a_picture_fits_that_curve_and_undo_takes_it_back(window, view):
    gallery = curve_dialog(window).gallery
    item = gallery.item([each.name for each in CURVES].index("michaelis-menten"))
    QTest.mouseClick(gallery.viewport(), LEFT, pos=gallery.visualItemRect(item).center())
    settle(window)
    assert column(tab(window, "Parameters"), "Estimate")[:2] == pytest.approx([5, 1.5], rel=0.05)
    assert curve_dialog(window).formula.text() == "{Vmax}*x/({Km} + x)"
    window.session.document.history.undo()
    settle(window)
    assert "Parameters" not in window.centre.titles and window.centre.in_front == "Fit"


def test_a_typed_formula_is_checked_and_then_fitted(window, view):
    dialog = curve_dialog(window)
    enter(window, dialog.formula, "{V}*w")
    assert "no column “w”" in dialog.error.text()
    assert not window.session.project.curve.chosen
    enter(window, dialog.formula, "{V}*x/({K} + x) + {c}*z")
    assert column(tab(window, "Parameters"), "Parameter") == ["V", "K", "c"]
    tab(window, "Fit").axis.setCurrentText("Against fitted values")
    settle(window)
    assert points_of(view.plot, "plain").x == pytest.approx(view.fit.fitted)


def test_weights_and_fixed_parameters_reach_the_fit(window, view):
    use_named(window.session, "hill")
    settle(window)
    enter(window, tab(window, "Parameters").hints.control, "hill:=1")
    pick(window, tab(window, "Fit").choices.weights, "1/x^2")
    assert view.fit.remarks == ["", "", "fixed"]
    assert view.fit.design.weights == pytest.approx(X**-2)


def test_trouble_is_said_under_the_curve(window, view):
    enter(window, curve_dialog(window).formula, "{a}*{b}*x")
    assert "cannot tell “a” and “b” apart" in view.hint.text()
    use_named(window.session, "power")
    settle(window)
    pick(window, view.choices.along, "z")
    assert "needs values of zero or more" in view.notice.message.text()
    assert not len(view.plot.rows)


def test_a_parameter_is_shared_by_a_tick(window):
    load(window, "enzyme")
    groups = tab(window, "Groups")
    assert column(groups, "Differs") == [False, True, True]
    groups.boxes["Vmax"].click()
    assert column(tab(window, "Parameters"), "Parameter")[:2] == ["Vmax", "Km[absent]"]


def test_values_are_read_back_as_typed_or_from_a_file(window, cli, tmp_path):
    load(window, "assay")
    view = tab(window, "Read Back Unknowns")
    enter(window, view.readings.control, "1.2")
    assert column(view, "concentration") == [
        cli("fit", "example:assay", "--invert", "1.2")["inverted"][0]["x"]
    ]
    view.use_file(write_csv(tmp_path / "samples.csv", {"well": ["a", "b"], "absorbance": [0.5, 2]}))
    settle(window)
    assert column(view, "Measured absorbance") == [0.5, 2]


def test_the_slider_moves_the_curve_and_the_bad_rows_enter_last(window):
    load(window, "decay")
    view, rivals = window.reveal("Fit"), tab(window, "Forward plot")
    assert len(rivals.plot.curves) > 3
    rivals.step_bar.slider.setValue(28)
    settle(window)
    assert points_of(view.plot, "flagged hollow").x.tolist() == [8, 38]
    without = view.plot._layers["lines"].lines[-1].y
    rivals.step_bar.slider.setValue(29)
    settle(window)
    assert "row 5" in rivals.step_bar.caption.text()
    assert np.abs(view.plot._layers["lines"].lines[-1].y - without).max() > 20


def test_residuals_predictions_and_exports_are_the_curves(window):
    load(window, "decay")
    fit = window.session.fitting.complete
    assert points_of(tab(window, "Residuals").plot, "flagged").y == pytest.approx(fit.residuals[[4, 19]])
    assert column(tab(window, "Predict"), "Predicted") == pytest.approx([fit.fitted[14]])
    action(window, "Export Model…").trigger()
    settle(window)
    dialog = QApplication.activeModalWidget()
    assert repr(float(fit.coefficients[2])) in dialog.text.toPlainText()
    dialog.reject()


def test_every_tab_is_described_and_within_reach(window):
    load(window, "enzyme")
    faults = set()
    for title in window.centre.titles:
        tab(window, title)
        faults.update(faults_of(window))
    assert not faults, "\n".join(sorted(faults))
