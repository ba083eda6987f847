"""The views and exports of a fit, when the verdict sets rows aside."""

import shlex

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from analysis.work import Work
from gui.export.results import result_tables
from gui.plots.layers import Lines
from tests.driving import action, control, load, settle

GIANTS = [11, 20, 30, 34]


@pytest.fixture
def lines(window):
    """Slope and height with the giants, and without."""
    load(window, "stars")
    design = window.session.design
    x, y, kept = design.X[:, 1], design.y, ~np.isin(design.rows, GIANTS)
    w = np.ones(design.n) if design.weights is None else np.sqrt(design.weights)
    return np.polyfit(x, y, 1, w=w), np.polyfit(x[kept], y[kept], 1, w=w[kept])


def shown(window, title):
    view = window.reveal(title)
    settle(window)
    return view


def switch(window, view):
    control(view, "Without outliers").click()
    settle(window)


def test_both_fits_are_drawn_and_named_whichever_leads(window, lines):
    view = shown(window, "Fit")
    for leading in ("Without outliers", "All rows"):
        drawn = {line.label: line for line in view.plot.layer("lines", Lines, 0).lines}
        for name, expected in zip(("All rows", "Without outliers"), lines, strict=True):
            assert np.polyfit(drawn[name].x, drawn[name].y, 1) == pytest.approx(expected)
            assert (drawn[name].dash == "solid") == (name == leading)
            assert (f"{abs(expected[0]):.4g}" in control(window, "Equation").toPlainText()) == (
                name == leading
            )
        switch(window, view)


def test_one_click_carries_to_every_view_and_export(window, lines):
    view = shown(window, "Coefficients")
    switch(window, view)
    assert view.notes.text().startswith("All rows, including 4 outliers")
    assert view.table.cells.sheet.fields[1].values == pytest.approx(lines[0][::-1])
    switch(window, view)
    assert view.notes.text().startswith("Without 4 outliers (rows 11, 20, 30 and 34)")
    assert view.table.cells.sheet.fields[1].values == pytest.approx(lines[1][::-1])

    view = shown(window, "Predict")
    control(view, "log_temperature").setText("4")
    settle(window)
    assert view.table.cells.sheet.fields[0].values == pytest.approx([np.polyval(lines[1], 4)])

    wanted = result_tables(window.session)["Coefficients Without Outliers"]
    assert wanted.make(*wanted.inputs, Work()).fields[1].values == pytest.approx(lines[1][::-1])


def test_the_command_for_the_fit_leaves_out_the_same_rows(window, cli):
    load(window, "false_term")
    action(window, "The Fit of the Model Shown").trigger()
    settle(window)
    assert cli(*shlex.split(QApplication.clipboard().text())[1:])["rows_dropped"] == [17, 18, 41, 52]


def test_the_verdict_leads_to_its_own_fit_and_another_table_forgets_it(window, lines):
    action(window, "Fit Without Outliers").trigger()
    action(window, "Show the Recommended Model").trigger()
    assert shown(window, "Fit").plot.lettering.legend[0].label == "Without outliers"
    action(window, "Fit Without Outliers").trigger()
    load(window, "stars")
    assert shown(window, "Fit").plot.lettering.legend[0].label == "Without outliers"


def test_a_robust_fit_offers_no_choice_of_rows(window, lines):
    action(window, "Robust Fit").trigger()
    view = shown(window, "Coefficients")
    assert view.fit.design.n == 47 and not view.without_outliers.isVisible()
