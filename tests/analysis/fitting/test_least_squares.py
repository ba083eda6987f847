import numpy as np
import pytest

from analysis.errors import Cancelled
from analysis.fitting import criteria
from analysis.fitting.aliasing import aliasing_notes
from analysis.fitting.least_squares import least_squares, span_of
from analysis.work import Work
from tests.building import columns_of, design_of
from tests.reference.least_squares import correct_digits, exact, exact_fit


def fit_of(columns, terms=(), **spec):
    design = design_of(columns, terms, response="y", **spec)
    return least_squares(design, design.full_model, Work())


def assert_accurate(fit, reference, digits=14):
    assert correct_digits(fit.coefficients, reference.coefficients) >= digits
    assert correct_digits(fit.sse, reference.sse) >= digits - 1
    assert correct_digits(fit.standard_errors, reference.standard_errors) >= 9


@pytest.mark.parametrize(
    ("low", "high", "degree"), [(-9, -3, 10), (0, 1, 12), (1990, 2030, 5), (1e5, 2e5, 7)]
)
@pytest.mark.parametrize("weighted", [False, True])
def test_ill_conditioned_polynomials_keep_their_digits(low, high, degree, weighted):
    random = np.random.default_rng(degree)
    x, y, w = random.uniform(low, high, 40), random.normal(size=40), random.uniform(0.1, 10, 40)
    terms = [f"x^{k}" for k in range(1, degree + 1)]
    fit = fit_of({"x": x, "y": y, "w": w}, terms, weights="w" if weighted else None)
    rows = [[exact.mpf(value) ** k for k in range(degree + 1)] for value in x]
    assert fit.rank == degree + 1
    assert_accurate(fit, exact_fit(rows, y, w if weighted else None))


@pytest.mark.parametrize("decades", [4, 8, 11])
def test_nearly_dependent_columns_with_large_residuals(decades):
    random = np.random.default_rng(decades)
    left, right = np.linalg.qr(random.normal(size=(30, 6)))[0], np.linalg.qr(random.normal(size=(6, 6)))[0]
    X = left * np.logspace(0, -decades, 6) @ right
    y = X.sum(axis=1) + random.normal(size=30)
    assert_accurate(fit_of(columns_of(X, y), intercept=False), exact_fit(X, y))


def r_squared(fit):
    return criteria.r_squared(fit.sse, fit.total)


def test_short_decimals_mean_what_they_say():
    random = np.random.default_rng(1)
    x = [f"{1_700_000_000 + value:.3f}" for value in random.random(20)]
    y = [f"{value:.2f}" for value in random.normal(size=20)]
    fit = fit_of({"x": [float(each) for each in x], "y": [float(each) for each in y]})
    assert_accurate(fit, exact_fit([[1, each] for each in x], y))


def test_products_quotients_hinges_and_levels_are_carried_too():
    random = np.random.default_rng(2)
    a, b, y = random.uniform(1e4, 1e4 + 1, 40), random.uniform(-2001, -2000, 40), random.normal(size=40)
    group = ["p", "q"] * 20
    terms = ["a", "b", "a*b", "a^-1", "abs(b)^2/3", "max(a - 10000.5, 0)", "g", "g*a^2"]
    fit = fit_of({"a": a, "b": b, "g": group, "y": y}, terms)
    rows = [
        [1, u, v, u * v, 1 / u, v**2 / 3, max(u - 10000.5, 0), int(g == "q"), int(g == "q") * u**2]
        for u, v, g in zip(map(exact.mpf, a), map(exact.mpf, b), group, strict=True)
    ]
    assert_accurate(fit, exact_fit(rows, y))


@pytest.mark.parametrize("unit", [1e-140, 1e140])
def test_extreme_units_only_rescale(unit):
    random = np.random.default_rng(3)
    x, y = random.normal(size=(2, 20))
    plain, scaled = fit_of({"x": x, "y": y}), fit_of({"x": x * unit, "y": y / unit})
    np.testing.assert_allclose(scaled.coefficients * [unit, unit**2], plain.coefficients, rtol=1e-13)
    np.testing.assert_allclose(scaled.standard_errors * [unit, unit**2], plain.standard_errors, rtol=1e-13)


def test_threads_change_no_bit():
    random = np.random.default_rng(4)
    X = random.normal(size=(30_000, 9))
    design = design_of(columns_of(X, X.sum(axis=1) + random.normal(size=len(X))))
    one, three = (least_squares(design, design.full_model, Work(threads)) for threads in (1, 3))
    assert one.coefficients.tolist() == three.coefficients.tolist()
    np.testing.assert_allclose(one.coefficients, np.linalg.lstsq(design.X, design.y)[0], atol=1e-12)


def test_aliased_columns_are_named_with_their_cause():
    random = np.random.default_rng(5)
    a, b, y = random.normal(size=(3, 20))
    columns = {"a": a, "b": b, "total": a + b, "same": np.full(20, 0.1), "none": np.zeros(20), "y": y}
    fit = fit_of(columns)
    assert (fit.rank, fit.aliased) == (3, (3, 4, 5))
    np.testing.assert_allclose(fit.coefficients, [*fit_of(columns, ["a", "b"]).coefficients, 0, 0, 0])
    assert np.isnan(fit.standard_errors[3:]).all()
    assert aliasing_notes(fit) == [
        "“total” is aliased: it is determined by “a” and “b”.",
        "“same” is aliased: it is determined by “(constant)”.",
        "“none” is aliased: it is zero in every row.",
    ]


def test_a_dependency_hidden_by_huge_multiples_is_found():
    x = np.arange(2000.0, 2030)
    fit = fit_of({"x": x, "y": np.sin(x)}, ["x", "x^2", "x^3", "x^4", "(x - 2015)^4"])
    assert fit.aliased == (5,)


@pytest.mark.parametrize("distinct", [3, 6, 9])
def test_rank_never_exceeds_the_distinct_rows(distinct):
    random = np.random.default_rng(distinct)
    x = np.repeat(random.uniform(1, 3, distinct), 2)
    assert (
        fit_of({"x": x, "y": random.normal(size=len(x))}, [f"x^{k}" for k in range(1, 14)]).rank == distinct
    )


def test_a_level_emptied_by_keeping_rows_is_aliased():
    design = design_of({"g": list("aaabbbc"), "y": [1, 2, 3, 5, 6, 7, 40]})
    fit = least_squares(design.keeping(np.arange(7) < 6), (0,), Work())
    assert fit.coefficients.tolist() == [2, 4, 0]
    assert fit.aliased == (2,)


def test_exact_fits_are_exact_and_tiny_noise_is_not():
    x = np.arange(1, 11) / 10
    y = 1 - 2 * np.sqrt(x) + 2 * x
    fit = fit_of({"x": x, "y": y}, ["x^0", "x^(1/2)", "x^1"])
    assert (fit.sse, r_squared(fit), fit.centred) == (0, 1, True)
    np.testing.assert_allclose(fit.coefficients, [1, -2, 2], rtol=1e-14)
    assert not fit_of({"x": x, "y": y + 1e-13 * np.cos(40 * x)}, ["x^0", "x^(1/2)", "x^1"]).exact


def test_a_constant_response_has_no_r_squared():
    fit = fit_of({"x": [1, 2, 4], "y": [0.1] * 3})
    assert fit.coefficients.tolist() == [0.1, 0]
    assert np.isnan(r_squared(fit))


def test_the_constant_alone_explains_exactly_nothing():
    for y in np.random.default_rng(7).normal(size=(10, 75)):
        assert r_squared(fit_of({"y": y})) == 0


def test_r_squared_without_a_constant_is_uncentred():
    fit = fit_of({"x": [1, 2], "y": [1, 3]}, intercept=False)
    assert (fit.centred, r_squared(fit)) == (False, pytest.approx(7**2 / (5 * 10)))


def test_criteria_equal_the_normal_likelihood():
    random = np.random.default_rng(6)
    x, y, w = random.normal(size=15), random.normal(size=15), random.uniform(1, 5, 15)
    fit = fit_of({"x": x, "w": w, "y": y}, weights="w")
    variances = fit.sse / 15 / w
    deviance = np.sum(np.log(2 * np.pi * variances) + fit.residuals**2 / variances)
    values = [each(fit.sse, 15, 2, fit.log_weights) for each in (criteria.aic, criteria.aicc, criteria.bic)]
    np.testing.assert_allclose(values, deviance + np.array([6, 6 + 24 / 11, 3 * np.log(15)]))
    assert np.isnan(criteria.aicc([1.0, 0.0], 15, [13, 2])).all()


def test_stopping_raises():
    design, work = design_of({"x": [1, 2, 4], "y": [1, 3, 2]}), Work()
    work.cancel()
    with pytest.raises(Cancelled):
        least_squares(design, (0,), work)


@pytest.mark.parametrize(("apart", "rank"), [(1.0, 3), (0.03, 3), (1e-6, 3), (0.0, 2)])
def test_the_span_of_tall_columns_is_orthonormal_however_close_they_are(apart, rank):
    X = np.random.default_rng(0).normal(size=(30_000, 3))
    X[:, 2] = X[:, 1] + apart * X[:, 2]
    basis = span_of(X)
    np.testing.assert_allclose(basis.T @ basis, np.eye(rank), atol=1e-11)
    np.testing.assert_allclose(basis @ (basis.T @ X), X, atol=1e-9)
