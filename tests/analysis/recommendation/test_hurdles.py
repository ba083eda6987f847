from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, stats

from analysis.fitting.fit import fit_model
from analysis.fitting.inference import coefficient_tests, term_tests
from analysis.fitting.options import FitOptions
from analysis.fitting.prediction import predict
from analysis.work import Work
from tests.benchmarks.honesty import coverage, recommended
from tests.benchmarks.simulation import predictors
from tests.building import columns_of, table_of


@pytest.fixture(scope="module")
def found():
    rng = np.random.default_rng(3)
    X = rng.normal(size=(100, 4))
    return recommended(columns_of(X, X @ [2, -0.3, 0, 0] + rng.normal(size=100)), "given")


def test_a_weak_term_is_judged_among_those_that_bic_would_keep(found):
    fit = found.fit
    assert fit.names[1:] == ["x1", "x2"]
    df = fit.residual_df - fit.choice.spent_df
    factor = np.sqrt(fit.residual_df / df)
    needed = np.sqrt(fit.residual_df * (100 ** (1 / 100) - 1)) / factor
    error, law = fit.standard_errors[2] * factor, stats.t(df)
    size = -fit.coefficients[2] / error

    def beyond(mean):
        return law.sf(size - mean) / (law.sf(needed - mean) + law.cdf(-needed - mean))

    tests = coefficient_tests(fit)
    assert tests.p[2] == pytest.approx(2 * beyond(0)) == pytest.approx(term_tests(fit)[1].p)
    assert tests.upper[2] == pytest.approx(-error * optimize.brentq(lambda m: beyond(m) - 0.025, -5, size))
    assert tests.lower[2] == pytest.approx(fit.coefficients[2] - law.ppf(0.975) * error)
    assert tests.upper[1] - tests.lower[1] < 1.03 * 2 * 1.985 * fit.standard_errors[1]


def test_another_model_keeps_the_ordinary_intervals(found):
    plain = replace(found.design, choice=None)
    ours, ordinary = (fit_model(each, (0, 1, 2), FitOptions(), 0, Work()) for each in (found.design, plain))
    np.testing.assert_array_equal(coefficient_tests(ours).lower, coefficient_tests(ordinary).lower)


@pytest.mark.parametrize("case", [("given",), ("auto",), ("auto", True)])
def test_intervals_of_chosen_terms_hold(case):
    shares = coverage(60, 5, *case)
    assert shares["All terms"] >= 0.92 and shares["Not strong"] >= 0.88
    assert shares["Width, strong"] <= 1.3


def test_prediction_intervals_hold_in_a_small_wide_table():
    rng, held = np.random.default_rng(4), []
    for _ in range(40):
        X = predictors(rng, 130, 12)
        y = X[:, :6] @ [1, 0.5, 0.5, 0.3, 0.3, 0.3] + rng.normal(size=130)
        fit = recommended(columns_of(X[:30], y[:30])).fit
        low, high = predict(fit, table_of(columns_of(X[30:], y[30:]))).estimates.prediction
        held.append(np.mean((low <= y[30:]) & (y[30:] <= high)))
    assert 0.92 < np.mean(held) < 0.97
