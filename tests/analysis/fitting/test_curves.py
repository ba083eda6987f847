import numpy as np
import pytest

from analysis.fitting import diagnostics
from analysis.fitting.curves import natural_variable, section_along
from analysis.fitting.equation import equation
from analysis.fitting.fit import fit_model
from analysis.fitting.new_rows import variable, variables_of
from analysis.fitting.options import FitOptions
from analysis.fitting.smoother import smooth
from analysis.model.evaluation import evaluate
from analysis.model.expression import parse
from analysis.work import Work
from tests.building import design_of

RANDOM = np.random.default_rng(1)
DATA = dict(zip("xzy", RANDOM.uniform(1, 3, (3, 31)), strict=True)) | {"g": list("ab" * 15 + "c")}


def fit_of(terms, columns=DATA):
    design = design_of(columns, terms, response="y")
    return fit_model(design, design.full_model, FitOptions(), 1, Work())


def test_one_variable_and_a_category_give_a_curve_for_each_level_over_the_data():
    fit = fit_of(["g", "x", "log(x)"])
    section = section_along(natural_variable(variables_of(fit.design, fit.model), fit), [fit])
    constant, b, c, slope, bend = fit.coefficients
    expected = constant + slope * section.grid + bend * np.log(section.grid) + np.array([[0], [b], [c]])
    np.testing.assert_allclose(section.curves[0].X @ fit.coefficients, expected)
    assert section.group_names == ("g = a", "g = b", "g = c")
    assert section.points(fit.coefficients).tolist() == DATA["y"].tolist()


def test_two_categories_that_act_together_show_the_mean_of_each_cell():
    y = np.arange(12.0) ** 2
    columns = {"a": list("pq" * 6), "b": list("rrsstt" * 2), "y": y}
    added = fit_of(["a", "b"], columns)
    assert natural_variable(variables_of(added.design, added.model), added) is None
    fit = fit_of(["a", "b", "a*b"], columns)
    section = section_along(natural_variable(variables_of(fit.design, fit.model), fit), [fit])
    assert (section.axis.levels, section.group_names) == (("r", "s", "t"), ("a = p", "a = q"))
    heights = section.curves[0].heights(fit.coefficients)[:, 1::4]
    np.testing.assert_allclose(heights, y.reshape(2, 3, 2).mean(axis=0).T)


def test_partial_residuals_stand_off_the_curve_by_the_residuals():
    fit = fit_of(["x", "x*z"])
    assert natural_variable(variables_of(fit.design, fit.model), fit) is None
    section = section_along(variable(fit.design, "x"), [fit])
    line = np.interp(DATA["x"], section.grid, section.curves[0].X[0] @ fit.coefficients)
    np.testing.assert_allclose(section.points(fit.coefficients) - line, fit.residuals)
    assert np.diff(line[:2]) / np.diff(DATA["x"][:2]) == pytest.approx(
        fit.coefficients @ [0, 1, np.median(DATA["z"])]
    )


def test_a_category_alone_is_drawn_as_its_means():
    fit = fit_of(["g"])
    section = section_along(variable(fit.design, "g"), [fit])
    means = [DATA["y"][np.array(DATA["g"]) == level].mean() for level in section.axis.levels]
    np.testing.assert_allclose((section.curves[0].X[0] @ fit.coefficients)[1::4], means)
    assert np.rint(section.axis.positions).tolist() == [0, 1] * 15 + [2]


@pytest.mark.parametrize("rows", [60, 20_000])
def test_the_smoother_shows_a_bend_and_ignores_a_wild_row(rows):
    x = np.linspace(-1, 1, rows)
    y = x**2 + np.random.default_rng(2).normal(0, 0.02, rows)
    y[rows // 2] = 1e3 * rows
    grid, curve = smooth(x, y)
    np.testing.assert_allclose(curve, grid**2, atol=0.2)
    np.testing.assert_allclose(smooth(x, 2 - 3 * x)[1], 2 - 3 * grid)


def test_the_smoother_takes_tied_positions():
    assert smooth(np.repeat([0.0, 1.0], [18, 2]), np.repeat([5.0, 7.0], [18, 2]))[1][
        [0, -1]
    ] == pytest.approx([5, 7])


def test_the_normal_plot_orders_the_rows_and_skips_one_without_a_residual():
    plot = diagnostics.normal_quantiles(fit_of(["x", "g"]))
    quantiles = plot.axis.positions
    assert np.isnan(quantiles[-1])
    assert np.argsort(quantiles[:-1]).tolist() == np.argsort(plot.y[:-1]).tolist()
    assert np.nanmax(quantiles) == pytest.approx(2.128045, abs=1e-6)  # the normal quantile of 29.5/30


def test_the_equation_brackets_sums_and_leaves_out_zeros():
    design = design_of(DATA, ["x - 1", "z^2", "g"], response="log(y)")
    text = equation(design, design.full_model, np.array([-1.23456, 2, -0.5, 0, 0.3]))
    assert text == "log(y) = −1.235 + 2·(x - 1) − 0.5·z^2 + 0.3·g[c]"


def test_the_rounded_equation_of_a_cubic_in_years_still_fits():
    fit = fit_of(["x", "x^2", "x^3"], {"x": np.arange(2000, 2031), "y": DATA["y"]})
    right_side = equation(fit.design, fit.model, fit.coefficients).removeprefix("y = ").replace("·", "*")
    table = fit.design.table
    np.testing.assert_allclose(evaluate(parse(right_side, table), table), fit.fitted, atol=0.02)
