import numpy as np
import pytest

from analysis.data.options import ReadOptions
from analysis.errors import InputError
from analysis.fitting.covariance import Covariance
from analysis.fitting.fit import fit_model
from analysis.fitting.inference import coefficient_tests, term_tests
from analysis.fitting.new_rows import read_new_rows
from analysis.fitting.options import FitOptions
from analysis.fitting.prediction import predict
from analysis.fitting.sheets import anova_sheet, row_sheet
from analysis.model.preparation import ComputedColumn, Rename
from analysis.work import Work
from tests.building import design_of, table_of, write_csv
from tests.reference.least_squares import exact, plain_fit

N = 24
RANDOM = np.random.default_rng(1)
A = RANDOM.normal(size=N)
DATA = {
    "a": A,
    "b": A + RANDOM.normal(size=N),
    "g": list("pqr") * 8,
    "w": RANDOM.uniform(0.5, 4, N),
    "y": 1 + A + RANDOM.normal(size=N),
}
TERMS = ["a", "g", "b"]
CORRELATED = 0.6 ** np.abs(np.subtract.outer(np.arange(N), np.arange(N))) * np.outer(DATA["w"], DATA["w"])
ERRORS = {"plain": np.eye(N), "weighted": np.diag(1 / DATA["w"]), "correlated": CORRELATED}


def fit_of(columns=DATA, terms=TERMS, options=None, **spec):
    design = design_of(columns, terms, response="y", **spec)
    return fit_model(design, design.full_model, FitOptions(**options or {}), 1, Work())


def held(matrix):
    return {"covariance": Covariance("v.csv", matrix.astype("<f8").tobytes())}


@pytest.fixture(params=ERRORS)
def case(request):
    """A fit, its columns, and the covariance of its errors."""
    options = held(CORRELATED) if request.param == "correlated" else None
    fit = fit_of(options=options, weights="w" if request.param == "weighted" else None)
    return fit, fit.design.X, ERRORS[request.param]


def tail(f, numerator, denominator):
    """Of the F distribution."""
    point = denominator / (denominator + numerator * f)
    return float(exact.betainc(denominator / 2, numerator / 2, 0, point, regularized=True))


def test_coefficients_and_their_tests(case):
    fit, X, V = case
    b, sse, inverse = plain_fit(X, DATA["y"], V)
    errors = np.sqrt(np.diag(inverse) * sse / (N - 5))
    tests = coefficient_tests(fit)
    np.testing.assert_allclose([fit.coefficients, fit.standard_errors, tests.t], [b, errors, b / errors])
    np.testing.assert_allclose(tests.p, [tail(t * t, 1, N - 5) for t in b / errors])
    assert tail(((tests.upper - b) / errors)[1] ** 2, 1, N - 5) == pytest.approx(0.05)
    np.testing.assert_allclose(tests.lower + tests.upper, 2 * b)
    deviance = N * np.log(2 * np.pi * sse / N) + N + np.linalg.slogdet(V)[1]
    total = plain_fit(X[:, :1], DATA["y"], V)[1]
    assert (fit.aic, fit.r_squared) == pytest.approx((deviance + 12, 1 - sse / total))


def test_analysis_of_variance_equals_refitting(case):
    fit, X, V = case

    def sse(*columns):
        return plain_fit(X[:, columns], DATA["y"], V)[1]

    full = sse(0, 1, 2, 3, 4)
    _, category, _, together = term_tests(fit)
    f = (sse(0, 1, 4) - full) / 2 / (full / (N - 5))
    assert (category.name, category.df) == ("g", 2)
    assert (category.sequential, category.adjusted, category.f, category.p) == pytest.approx(
        (sse(0, 1) - sse(0, 1, 2, 3), sse(0, 1, 4) - full, f, tail(f, 2, N - 5))
    )
    assert together.f == pytest.approx((sse(0) - full) / 4 / (full / (N - 5)))
    columns = {field.heading: field.values for field in anova_sheet(fit).fields}
    assert columns["DF"] == (1, 2, 1, 4, N - 5, N - 1)
    assert columns["Sequential SS"][-2:] == pytest.approx((full, sse(0)))


def test_vif_equals_regressing_each_column_on_the_rest(case):
    fit, X, V = case
    expected = [
        plain_fit(X[:, :1], X[:, j], V)[1] / plain_fit(np.delete(X, j, axis=1), X[:, j], V)[1]
        for j in range(1, 5)
    ]
    np.testing.assert_allclose(coefficient_tests(fit).vif, [np.nan, *expected])


def test_cooks_distance_equals_deleting_each_row(case):
    fit, X, V = case
    b, sse, inverse = plain_fit(X, DATA["y"], V)
    for row in range(N):
        kept = np.arange(N) != row
        shift = b - plain_fit(X[kept], DATA["y"][kept], V[np.ix_(kept, kept)])[0]
        distance = shift @ np.linalg.solve(inverse, shift) / (5 * sse / (N - 5))
        assert fit.influence.cooks_distance[row] == pytest.approx(distance)


def test_leverage_and_hc3_follow_their_formulas():
    fit = fit_of(options={"errors": "hc3"}, weights="w")
    root = np.sqrt(DATA["w"])
    X = fit.design.X * root[:, None]
    projector = np.linalg.pinv(X)
    leverage = np.diag(X @ projector)
    sandwich = projector * (root * fit.residuals / (1 - leverage)) ** 2 @ projector.T
    np.testing.assert_allclose(fit.influence.leverage, leverage)
    np.testing.assert_allclose(fit.standard_errors, np.sqrt(np.diag(sandwich)))
    assert term_tests(fit)[0].f == pytest.approx(coefficient_tests(fit).t[1] ** 2)


def test_a_row_with_its_own_level_has_leverage_one_and_no_distance():
    fit = fit_of(DATA | {"g": ["z", *DATA["g"][1:]]}, options={"errors": "hc3"})
    assert fit.influence.leverage[0] == 1
    assert np.isnan(fit.influence.cooks_distance).tolist() == [True] + [False] * (N - 1)
    assert np.isfinite(fit.standard_errors).all()
    assert "row 1, where the leverage is 1" in fit.notes[0]


def everything(fit):
    unweighted = table_of({name: values for name, values in DATA.items() if name != "w"})
    tests, estimates = coefficient_tests(fit), predict(fit, unweighted).estimates
    predicted = [estimates.values, estimates.standard_errors, *estimates.confidence, *estimates.prediction]
    return np.hstack([fit.coefficients, *vars(tests).values(), *predicted, fit.aic, fit.r_squared])


def test_relative_weights_are_purely_relative():
    tenfold = fit_of(DATA | {"w": 10 * DATA["w"]}, weights="w")
    np.testing.assert_allclose(everything(tenfold), everything(fit_of(weights="w")), rtol=1e-10)


def test_a_diagonal_covariance_equals_weights():
    generalised = fit_of(options=held(np.diag(7 / DATA["w"])))
    np.testing.assert_allclose(everything(generalised), everything(fit_of(weights="w")), rtol=1e-10)


def test_frequency_weights_equal_repeated_rows():
    times = np.arange(N) % 3
    weighted = fit_of(DATA | {"w": times, "g": list("pq") * 12}, weights="w", weight_kind="frequency")
    repeated = fit_of(
        {name: np.repeat(values, times) for name, values in (DATA | {"g": list("pq") * 12}).items()}
    )
    np.testing.assert_allclose(everything(weighted), everything(repeated), rtol=1e-12)
    columns = {field.heading: list(field.values) for field in row_sheet(weighted).fields}
    assert (columns["Row"][:3], columns["Weight"][:3]) == ([2, 3, 5], [1, 2, 1])


def test_the_covariance_matrix_loses_the_rows_that_the_design_loses():
    fit = fit_of(options=held(CORRELATED), excluded_rows=(3, 9))
    kept = fit.design.rows - 1
    np.testing.assert_allclose(
        fit.coefficients, plain_fit(fit.design.X, fit.design.y, CORRELATED[np.ix_(kept, kept)])[0]
    )


@pytest.mark.parametrize(
    ("options", "spec", "message"),
    [
        (held(np.eye(5)), {}, "is 5 by 5, but the table has 24 rows"),
        (held(np.ones((N, N))), {}, "not positive definite: the rows before row 2"),
        (held(np.tril(CORRELATED)), {}, "not symmetric: row 1, column 2"),
        (held(-np.eye(N)), {}, "positive variance in row 1"),
        (held(np.eye(N)), {"weights": "w"}, "either it or the weights"),
        (held(np.eye(N)) | {"method": "mm"}, {}, "Robust methods need independent rows"),
        (held(np.eye(N)) | {"errors": "hc3"}, {}, "HC3 needs independent rows"),
    ],
)
def test_a_covariance_that_cannot_be_used_is_refused(options, spec, message):
    with pytest.raises(InputError, match=message):
        fit_of(options=options, **spec)


def test_prediction_intervals_follow_their_formulas():
    fit = fit_of(options={"level": 0.9}, weights="w", weight_kind="sd")
    new = table_of({"a": [0.2], "g": ["r"], "b": [0.1], "w": [3.0]})
    estimates = predict(fit, new).estimates
    b, sse, inverse = plain_fit(fit.design.X, DATA["y"], np.diag(DATA["w"] ** 2))
    x, variance = np.array([1, 0.2, 0, 1, 0.1]), sse / (N - 5)
    assert (estimates.values[0], estimates.standard_errors[0] ** 2) == pytest.approx(
        (x @ b, variance * x @ inverse @ x)
    )
    assert tail(
        (estimates.prediction[1][0] - x @ b) ** 2 / (variance * (x @ inverse @ x + 9)), 1, N - 5
    ) == pytest.approx(0.1)


def test_extrapolation_is_flagged_with_its_cause():
    high, low = A.max(), DATA["b"].min()
    new = table_of({"a": [0, 9, high, 0, np.nan], "g": ["q", "q", "q", "new", "q"], "b": [0, 0, low, 0, 0]})
    predictions = predict(fit_of(), new)
    assert predictions.extrapolated.tolist() == [False, True, True, False, False]
    assert np.isnan(predictions.estimates.values).tolist() == [False, False, False, True, True]
    assert predictions.remarks[1:] == [
        "a is above the data",
        "the data have no such combination of values",
        "g has a level not in the fit",
        "a is missing",
    ]
    assert not predict(fit_of(), table_of(DATA)).extrapolated.any()


def test_a_prediction_that_breaks_a_dependency_is_flagged():
    fit = fit_of(DATA | {"b": 2 * A}, ["a", "b"])
    assert predict(fit, table_of({"a": [0.1, 0.1], "b": [0.2, 0.3]})).extrapolated.tolist() == [
        0,
        1,
    ]


def test_terms_in_the_row_number_and_in_one_level_predict_from_the_given_values():
    fit = fit_of(terms=["row", 'g == "p"'])
    values = predict(fit, table_of({"row": [30], "g": ["q"]})).estimates.values
    assert values[0] == pytest.approx(fit.coefficients @ [1, 30, 0])


def test_new_rows_get_the_projects_names_and_computed_columns(tmp_path):
    edits = (ComputedColumn("b", "a^2"), Rename("a", "dose"), ComputedColumn("t", "row"))
    table = read_new_rows(write_csv(tmp_path / "new.csv", {"dose": [1, 3]}), ReadOptions(), edits, Work())
    assert {each.name: each.values.tolist() for each in table.columns} == {"a": [1, 3], "b": [1, 9]}


def test_words_in_place_of_numbers_are_refused():
    with pytest.raises(InputError, match="“a” holds numbers in the data"):
        predict(fit_of(terms=["a"]), table_of({"a": ["high"]}))


@pytest.mark.parametrize("method", ["ols", "mm"])
def test_bands_survive_a_cubic_in_calendar_years(method):
    x = np.arange(2000.0, 2000 + N)
    reaches = []
    for origin in (0, 2012):
        fit = fit_of({"x": x - origin, "y": DATA["y"]}, ["x", "x^2", "x^3"], {"method": method})
        reaches.append(np.subtract(*predict(fit, table_of({"x": x - origin})).estimates.confidence))
    np.testing.assert_allclose(*reaches, rtol=1e-4)


@pytest.mark.parametrize("terms", [["ones", "x"], ["x", "fives"], ["share", "1 - share", "x"], ["g", "x"]])
@pytest.mark.parametrize("weights", [None, "w"])
def test_a_model_that_spans_a_constant_has_one(terms, weights):
    random = np.random.default_rng(4)
    columns = {name: random.uniform(0.5, 1, 30) for name in ("x", "share", "w")}
    columns |= {"ones": np.ones(30), "fives": np.full(30, 5), "g": ["a", "b", "c"] * 10}
    columns["y"] = 50 + columns["x"] + random.normal(size=30)

    def summary(terms, intercept):
        design = design_of(columns, terms, response="y", weights=weights, intercept=intercept)
        fit = fit_model(design, design.full_model, FitOptions(), 1, Work())
        together = term_tests(fit)[-1]
        return fit.ordinary.total, fit.adjusted_r_squared, together.df, together.f, together.adjusted

    usual = [term for term in terms if term not in ("ones", "fives", "1 - share")]
    assert summary(terms, False) == pytest.approx(summary(usual, True), rel=1e-9)
    assert summary(["x"], False)[0] > 100 * summary(usual, True)[0]
