from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from analysis.errors import InputError
from analysis.fitting.curves import section_along
from analysis.fitting.fit import fit_model
from analysis.fitting.new_rows import variable
from analysis.fitting.options import FitOptions
from analysis.fitting.prediction import predict
from analysis.model.building import build_design
from analysis.model.error_law import ErrorLaw
from analysis.model.preparation import ComputedColumn, prepare
from analysis.model.spec import ModelSpec, Term
from analysis.work import Work
from tests.building import design_of, table_of

RANDOM = np.random.default_rng(1)
X = np.linspace(1, 11, 60)
DATA = {"x": X, "code": np.resize([2, 4, 9], 60), "y": np.exp(0.3 * X + 0.2 * RANDOM.normal(size=60))}


def fitted(design):
    return fit_model(design, design.full_model, FitOptions(), 1, Work(1))


def recommended(terms, response="y", found=(), errors=None):
    design = design_of(DATA, terms, response=response)
    return fitted(replace(design, errors=errors or ErrorLaw(), found=frozenset(found)))


@pytest.mark.parametrize(
    ("response", "back"),
    [
        ("log(y)", np.exp),
        ("log10(y + 1)", lambda z: 10**z - 1),
        ("2*y^0.4", lambda z: (z / 2) ** 2.5),
        ("1/sqrt(y)", lambda z: z**-2.0),
        ("3 - sqrt(y)", lambda z: (3 - z) ** 2),
    ],
)
def test_predictions_are_those_of_the_typed_response_transformed_back(response, back):
    new = table_of({"x": [3.0, 5.5]})
    typed = predict(fitted(design_of(DATA, ["x"], response=response)), new).estimates
    own = predict(recommended(["x"], response), new).estimates
    assert (typed.name, own.name) == (response, "y")
    np.testing.assert_allclose(own.values, back(typed.values))
    np.testing.assert_allclose(own.prediction, np.sort(back(np.array(typed.prediction)), axis=0))


def test_the_expected_value_is_the_mean_over_the_residuals():
    fit = recommended(["x"], "log(y)")
    estimates = predict(fit, table_of({"x": [4.0]})).estimates
    assert estimates.means[0] == pytest.approx(estimates.values[0] * np.exp(fit.residuals).mean(), rel=1e-3)


def test_a_found_form_is_held_near_the_data_and_a_typed_one_is_not():
    new = table_of({"x": [6.0, 50.0, 500.0]})
    found = predict(recommended(["x", "x^2"], found=["x^2"]), new)
    typed = predict(recommended(["x", "x^2"]), new).estimates.values
    assert found.estimates.values[0] == typed[0]
    assert found.estimates.values[1] == found.estimates.values[2] < 2 * DATA["y"].max() < typed[1]
    assert found.extrapolated.tolist() == [False, True, True]
    assert "held" in found.remarks[1]


def test_a_straight_column_goes_on_beside_a_curved_one():
    fit = recommended(["code", "log(x)"], found=["log(x)"])
    values = predict(fit, table_of({"code": [9, 18], "x": [5.0, 5.0]})).estimates.values
    assert values[1] - values[0] == pytest.approx(9 * fit.coefficients[1])


def test_category_of_a_number_gives_each_values_mean():
    means = [DATA["y"][DATA["code"] == code].mean() for code in (2, 4, 9)]
    new = table_of({"code": [2, 4, 9, 5]})
    typed = predict(fitted(design_of(DATA, ["category(code)"], response="y")), new).estimates.values
    np.testing.assert_allclose(typed, [*means, np.nan])
    found = predict(recommended(["category(code)"], found=["category(code)"]), new).estimates.values
    np.testing.assert_allclose(found, [*means, means[1]])
    with pytest.raises(InputError, match="name of a column"):
        design_of(DATA, ["category(code + 1)"], response="y")


def test_intervals_follow_the_spread_and_the_tails():
    law = ErrorLaw(4.0, (1.0, 2.0, 5.0), column="code", levels=("2", "4", "9"))
    fit = recommended(["x"], errors=law)
    estimates = predict(fit, table_of({"x": [5.0] * 3, "code": [2, 4, 9]})).estimates
    spread = np.hypot(estimates.standard_errors, fit.scale * np.array(law.spreads))
    quantile = stats.t.ppf(0.975, 1 / (1 / 4 + 1 / 58))
    np.testing.assert_allclose(estimates.prediction[1] - estimates.values, quantile * spread)


def test_a_computed_weight_shapes_a_typed_row_a_files_row_and_the_band_alike():
    edits = (ComputedColumn("w", "1/x^2"),)
    table = prepare(table_of(DATA), edits, Work())
    fit = fitted(build_design(table, ModelSpec("y", (Term("x"),), weights="w"), Work()))
    section = section_along(variable(fit.design, "x"), [fit])
    typed = table_of({"x": section.grid})
    band = section.curves[0].prediction[1][0]
    np.testing.assert_allclose(predict(fit, typed).estimates.prediction[1], band)
    np.testing.assert_allclose(predict(fit, prepare(typed, edits, Work())).estimates.prediction[1], band)
