import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from analysis.forward.cp_curves import follow_model
from gui.answer import feature as answer_feature
from gui.export import feature as export_feature
from gui.fit import feature
from gui.fit.options_dialog import FitOptionsDialog
from gui.plots.layers import Bands, Lines
from gui.plots.style_dialog import StyleDialog
from tests.building import project_of, write_csv
from tests.driving import action, click, control, load, points_of, settle
from tests.gui.bare import bare_window
from tests.gui.dialogs import answer, dialog_of, pick_file
from tests.reference.least_squares import plain_fit

N = 40
RANDOM = np.random.default_rng(1)
X, Z = RANDOM.uniform(1, 5, (2, N))
Y = 2 + 3 * X + RANDOM.normal(0, 0.3, N) + 12 * (np.arange(N) < 3)
DATA = {"x": X, "z": Z, "g": ["<b>a", "b"] * (N // 2), "y": Y}
LINE = np.polyfit(X, Y, 1)


@pytest.fixture
def window(application, tmp_path):
    with bare_window(tmp_path, answer_feature, feature, export_feature) as frame:
        frame.resize(720, 700)
        fit_all_rows(frame, DATA, ["x"])
        yield frame


def fit_all_rows(window, columns, terms):
    load(window, project_of(columns, terms, forced=terms))
    window.session.selection.set_without_outliers(False)


def shown(window, title):
    view = window.reveal(title)
    settle(window)
    return view


def equation(window):
    return " ".join(control(window, "Equation").toPlainText().split())


def curves(view):
    return view.plot.layer("lines", Lines, 0).lines[::-1]


def slope_and_height(line):
    return np.polyfit(line.x, line.y, 1)


def cells(table):
    model = table.model()
    return {
        model.headerData(j, Qt.Orientation.Horizontal): [
            model.index(i, j).data() for i in range(model.rowCount())
        ]
        for j in range(model.columnCount())
    }


def numbers(table, heading):
    return [float(text) for text in cells(table)[heading]]


def choose(window, combo, text):
    combo.setCurrentIndex(combo.findText(text))
    assert combo.currentText() == text
    settle(window)


def test_the_curve_its_bands_and_its_equation_are_drawn_over_the_data(window):
    view = shown(window, "Fit")
    assert (view.plot.xs.tolist(), view.plot.ys.tolist()) == (X.tolist(), Y.tolist())
    np.testing.assert_allclose(slope_and_height(curves(view)[0]), LINE)
    assert equation(window) == f"y = {LINE[1]:.4g} + {LINE[0]:.4g}·x"
    prediction, confidence = view.plot.layer("bands", Bands, 0).bands
    assert (prediction.low < confidence.low).all() and (confidence.low < curves(view)[0].y).all()
    control(view, "Style").click()
    choose(window, control(dialog_of(window, StyleDialog), "Bands"), "None")
    settle(window)
    assert not view.plot.layer("bands", Bands, 0).bands


def test_the_robust_switch_shows_both_fits_and_can_be_undone(window):
    view = shown(window, "Fit")
    view.robust.click()
    settle(window)
    assert window.session.project.fit.method == "mm"
    assert action(window, "Robust Fit").isChecked()
    robust, ordinary = curves(view)
    np.testing.assert_allclose(slope_and_height(robust), np.polyfit(X[3:], Y[3:], 1), atol=0.05)
    np.testing.assert_allclose(slope_and_height(ordinary), LINE)
    flagged = points_of(view.plot, "flagged")
    assert (flagged.x.tolist(), flagged.shade.tolist()) == (X[:3].tolist(), [0, 0, 0])
    action(window, "Undo Change Method").trigger()
    settle(window)
    assert not view.robust.isChecked()
    assert [line.label for line in curves(view)] == ["All rows", "Without outliers"]


def test_the_slider_steps_through_the_rounds(window):
    view = shown(window, "Fit")
    action(window, "Robust Fit").trigger()
    settle(window)
    choose(window, view.method, "Exponential reweighting")
    QTest.keyClick(view.iteration, Qt.Key.Key_Home)
    QTest.keyClick(view.iteration, Qt.Key.Key_Right)
    settle(window)
    sizes = np.abs(Y - np.polyval(LINE, X))
    weights = np.exp(-3 * sizes / sizes.max())
    np.testing.assert_allclose(slope_and_height(curves(view)[0]), np.polyfit(X, Y, 1, w=np.sqrt(weights)))
    np.testing.assert_allclose(points_of(view.plot, "plain").shade, weights[3:])
    assert view.equation.text().startswith("Round 1")


def test_a_category_gives_a_curve_for_each_level(window):
    fit_all_rows(window, DATA, ["x", "g", "g*x"])
    lines = [line for line in curves(shown(window, "Fit")) if line.dash == "solid"]
    assert [line.label for line in lines] == ["g = <b>a", "g = b"]
    for first, line in enumerate(lines):
        np.testing.assert_allclose(slope_and_height(line), np.polyfit(X[first::2], Y[first::2], 1))


def test_several_variables_give_a_small_plot_each_or_fitted_values(window):
    fit_all_rows(window, DATA, ["x", "z"])
    view = shown(window, "Fit")
    columns = np.column_stack([np.ones(N), X, Z])
    b = plain_fit(columns, Y)[0]
    strong, weak = view.effects.plots
    assert (strong.xs.tolist(), weak.xs.tolist()) == (X.tolist(), Z.tolist())
    assert strong.box.viewRange()[1] == weak.box.viewRange()[1]
    np.testing.assert_allclose(strong.ys, Y - b[2] * (Z - np.sort(Z)[N // 2 - 1]))
    choose(window, view.axis, "Against fitted values")
    np.testing.assert_allclose(view.plot.xs, columns @ b)
    choose(window, view.axis, "Against z")
    np.testing.assert_allclose(view.plot.ys, Y - b[1] * (X - np.sort(X)[N // 2 - 1]))
    assert slope_and_height(curves(view)[0])[0] == pytest.approx(b[2])


def test_selected_models_each_get_a_curve_and_an_equation(window):
    load(window, project_of(DATA, ["x", "x^2"]))
    window.session.selection.set_without_outliers(False)
    window.session.selection.set_models([("x", "x^2"), ("x",), ()])
    view = shown(window, "Fit")
    for degree, line in zip((2, 1, 0), curves(view)[:3], strict=True):
        np.testing.assert_allclose(line.y, np.polyval(np.polyfit(X, Y, degree), line.x))
    assert view.plot.lettering.legend[2].label == f"y = {Y.mean():.4g}"
    window.session.selection.set_models([()])
    settle(window)
    assert view.plot.xs.tolist() == X.tolist()
    action(window, "Fit All Terms").trigger()
    settle(window)
    assert (len(curves(view)), window.session.model) == (2, (0, 1))


def test_the_fit_and_the_coefficients_follow_the_step(window):
    session, view = window.session, shown(window, "Fit")
    session.following.request(follow_model, session.design, session.model, session.project.forward, 1)
    session.selection.set_step(N - 3)
    settle(window)
    at_step, all_rows = curves(view)
    clean = np.polyfit(X[3:], Y[3:], 1)
    np.testing.assert_allclose([slope_and_height(at_step), slope_and_height(all_rows)], [clean, LINE])
    assert all_rows.dash == "dash"
    assert points_of(view.plot, "flagged hollow").x.tolist() == X[:3].tolist()
    table = shown(window, "Coefficients").table
    assert numbers(table, f"At m = {N - 3}") == pytest.approx(clean[::-1], rel=1e-4)
    session.selection.set_step(None)
    settle(window)
    assert numbers(table, "Coefficient") == pytest.approx(LINE[::-1], rel=1e-4)


def test_the_recommendations_outliers_are_marked(window):
    assert points_of(shown(window, "Fit").plot, "flagged").x.tolist() == X[:3].tolist()
    view = shown(window, "Residuals")
    assert len(points_of(view.plot, "flagged").x) == 3
    choose(window, view.kind, "Table of rows")
    assert np.flatnonzero(np.array(cells(view.table)["Outlier"]) == "yes").tolist() == [0, 1, 2]


def test_residual_plots_name_and_select_their_rows(window):
    view = shown(window, "Residuals")
    residuals = Y - np.polyval(LINE, X)
    np.testing.assert_allclose([view.plot.xs, view.plot.ys], [Y - residuals, residuals])
    choose(window, view.against, "z")
    assert view.plot.xs.tolist() == Z.tolist()
    choose(window, view.against, "Row order")
    assert view.plot.describe(QPointF(2, residuals[1])).startswith("row 2\n")
    click(view.plot, 2, residuals[1])
    assert window.session.selection.rows.tolist() == [2]
    choose(window, view.kind, "Normal Q-Q")
    assert set(np.argsort(view.plot.xs)[-3:]) == {0, 1, 2}
    choose(window, view.kind, "Leverage")
    np.testing.assert_allclose(view.plot.xs, 1 / N + (X - X.mean()) ** 2 / (N * X.var()))
    choose(window, view.kind, "Cook's distance")
    assert view.plot.ys.argmax() < 3
    choose(window, view.kind, "Table of rows")
    view.table.selectRow(4)
    assert window.session.selection.rows.tolist() == [5]


def test_every_view_copes_with_an_exact_singular_fit(window):
    load(window, "singular")
    action(window, "Fit All Terms").trigger()
    assert "is aliased" in shown(window, "Fit").hint.text()
    view = shown(window, "Residuals")
    for index in range(view.kind.count()):
        choose(window, view.kind, view.kind.itemText(index))
        assert ("exact" in view.notice.message.text()) == (index in (1, 2, 3))
    assert cells(shown(window, "Coefficients").table)["Aliased"] == ["", "", "yes"]
    assert numbers(shown(window, "Solvers").table, "b_again")[3] == pytest.approx(1)
    assert len(cells(shown(window, "Predict").table)["Predicted"]) == 1


def test_the_analysis_of_variance_and_hc3_are_a_choice_away(window):
    view = shown(window, "Coefficients")
    classical = numbers(view.table, "Std. error")
    choose(window, view.errors.control, "HC3 (unequal variances)")
    assert numbers(view.table, "HC3 error") != classical
    choose(window, view.kind, "Analysis of variance")
    assert numbers(view.table, "Sequential SS")[-1] == pytest.approx(N * Y.var(), rel=1e-4)


def test_typed_values_are_predicted_and_checked(window):
    view = shown(window, "Predict")
    for text, warning in (("2.5", ""), ("60", "Extrapolation: x is above the data.")):
        control(view, "x").selectAll()
        QTest.keyClicks(control(view, "x"), text)
        settle(window)
        assert numbers(view.table, "Predicted") == pytest.approx([np.polyval(LINE, float(text))], rel=1e-4)
        assert view.warning.text() == warning
    QTest.keyClicks(control(view, "x"), "o")
    settle(window)
    assert "60o" in view.warning.text()
    assert not cells(view.table)


def test_a_file_is_predicted_and_a_bad_one_explained(window, tmp_path):
    action(window, "Predict from File…").trigger()
    pick_file(window, write_csv(tmp_path / "new.csv", {"x": [2, 3]}))
    view = shown(window, "Predict")
    assert numbers(view.table, "Predicted") == pytest.approx(np.polyval(LINE, [2, 3]), rel=1e-4)
    control(view, "From File").click()
    pick_file(window, write_csv(tmp_path / "new.csv", {"other": [2, 3]}))
    assert "lack “x”" in view.warning.text()
    control(view, "Type Values").click()
    settle(window)
    assert len(numbers(view.table, "Predicted")) == 1


def test_a_covariance_file_is_chosen_and_removed_in_the_options(window, tmp_path):
    V = 0.7 ** np.abs(np.subtract.outer(np.arange(N), np.arange(N)))
    view = shown(window, "Fit")
    control(view, "Options").click()
    dialog = dialog_of(window, FitOptionsDialog)
    control(dialog, "Choose").click()
    pick_file(window, write_csv(tmp_path / "bad.csv", DATA))
    assert "square" in answer(window, "OK")
    control(dialog, "Choose").click()
    pick_file(window, write_csv(tmp_path / "v.csv", {f"v{j}": V[j] for j in range(N)}))
    assert dialog.file.text() == "v.csv"
    np.testing.assert_allclose(slope_and_height(curves(view)[0]), plain_fit(np.vander(X, 2), Y, V)[0])
    control(dialog, "Remove").click()
    settle(window)
    np.testing.assert_allclose(slope_and_height(curves(view)[0]), LINE)
    assert control(dialog, "Solver").isVisible() and not control(dialog, "Rounds").isVisible()
    choose(window, control(dialog, "Method"), "Exponential reweighting")
    assert control(dialog, "Rounds").isVisible() and not control(dialog, "Solver").isVisible()


def test_a_broken_model_leaves_no_stale_fit(window):
    view = shown(window, "Fit")
    window.session.document.edit_section("Break", "model", response="nothing")
    settle(window)
    assert (len(view.plot.xs), curves(view), equation(window)) == (0, [], "")
    assert "nothing" in view.notice.message.text()


def test_a_long_equation_takes_more_lines_and_shows_no_backticks(window):
    label = control(window, "Equation")
    one_line = label.height()
    names = [f"the <b>{which} of two readings that were given very long names" for which in ("first", "last")]
    fit_all_rows(window, {names[0]: X, names[1]: Z, "y": Y}, [f"`{name}`" for name in names])
    settle(window)
    assert equation(window).endswith(f"·{names[1]}") and "`" not in equation(window)
    assert label.height() >= label.document().size().height() > one_line


def test_a_straight_effect_is_not_bent_by_a_logarithmic_axis(window):
    random = np.random.default_rng(0)
    straight, bent = np.exp(random.uniform(0, 8, (2, 100)))
    columns = {
        "straight": straight,
        "bent": bent,
        "y": straight / 500 + np.log(bent) + random.normal(size=100),
    }
    load(window, project_of(columns, ["straight", "log(bent)"]))
    plots = window.reveal("Fit").effects.plots
    assert [plot.xs.tolist() for plot in plots if not plot.scales[0].logarithmic] == [straight.tolist()]
