from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import curve_fit
from scipy.stats import t as student

from analysis.data.table import Table
from analysis.export.curve import equation_of
from analysis.export.r_code import R
from analysis.fitting.covariance import Covariance
from analysis.fitting.fit import fit_model
from analysis.fitting.inference import coefficient_tests
from analysis.fitting.options import FitOptions
from analysis.fitting.prediction import predict
from analysis.recommendation.recommend import recommend
from analysis.recommendation.sheets import set_aside_sheet
from analysis.recommendation.verdict import verdict_on
from analysis.selection.options import RankOptions
from analysis.step import KeptResults
from analysis.study import Study
from analysis.work import Work, final
from tests.benchmarks import honesty
from tests.benchmarks.honesty import autoregression, recommended
from tests.building import project_of, table_of
from tests.programs import in_r

STEPS = honesty.STEPS


def series(seed=1, steps=STEPS, correlation=0.85):
    rng = np.random.default_rng(seed)
    x, idle = rng.normal(size=(2, steps))
    return {"x": x, "idle": idle, "y": x + autoregression(rng, correlation, steps)}


def covariance_of(found, times):
    return found.errors.serial.correlation ** np.abs(np.subtract.outer(times, times))


def test_two_random_walks_are_unrelated():
    assert honesty.walks_without_a_term(40, 5) >= 0.85


def test_a_series_with_no_other_column_is_forecast():
    found = recommended({"y": series()["y"]})
    assert found.errors.serial and not found.model


def test_a_real_effect_is_found_and_its_interval_holds():
    found, held = honesty.effect_under_autoregression(60, 5)
    assert found >= 0.9 and held >= 0.9


@pytest.mark.parametrize("order", ["response", "column"])
def test_sorting_sets_nothing_off(order):
    assert honesty.false_alarms(8, 5, order) == 0


def test_sorting_within_groups_or_by_a_hidden_key_sets_nothing_off():
    rng = np.random.default_rng(2)
    x, group = rng.normal(size=STEPS), np.arange(STEPS) % 2
    y = x + rng.normal(size=STEPS)
    for rows in (np.lexsort((y, group)), np.argsort(y + 0.3 * rng.normal(size=STEPS))):
        assert not recommended({"x": x[rows], "group": group[rows], "y": y[rows]}).errors.serial


def test_the_fit_is_generalised_least_squares_even_with_gaps_and_weights():
    weights = np.random.default_rng(0).uniform(0.7, 1.4, STEPS)
    project = project_of({"w": weights} | series(), form="auto", weights="w", excluded_rows=(7, 8, 50))
    found = final(recommend(project.table, project.model, RankOptions(), Work(1)))
    assert "serially dependent in the order of the file" in str(verdict_on(found))
    matrix = covariance_of(found, np.arange(STEPS)) / np.sqrt(np.outer(weights, weights))
    options = FitOptions(covariance=Covariance("", matrix.tobytes()))
    dense = fit_model(replace(found.fit.design, errors=None, weights=None), found.model, options, 0, Work())
    for name in ("coefficients", "standard_errors", "residuals", "standardised", "aic", "r_squared"):
        np.testing.assert_allclose(getattr(found.fit, name), getattr(dense, name), rtol=1e-8, err_msg=name)


def test_a_trend_has_the_degrees_of_freedom_that_the_doubt_on_the_correlation_leaves():
    years = np.arange(STEPS, dtype=float)
    columns = series(correlation=0.7)
    found = recommended({"year": years} | columns | {"y": columns["y"] + 0.1 * years})
    fit, rho = found.fit, found.errors.serial.correlation
    assert fit.names[1:] == ["year", "x"]

    def log_variances(rho):
        covariance = rho ** np.abs(np.subtract.outer(years, years)) / (1 - rho**2)
        X = fit.ordinary.X
        return np.log(np.diag(np.linalg.inv(X.T @ np.linalg.solve(covariance, X))))

    slopes = (log_variances(rho + 1e-5) - log_variances(rho - 1e-5)) / 2e-5
    plain = fit.residual_df - fit.choice.spent_df
    df = 1 / (1 / plain + slopes**2 * (1 - rho**2) / STEPS / 2)
    assert df[1] < 25 and df[2] > 75
    reach = student.ppf(0.975, df) * fit.standard_errors * np.sqrt(fit.residual_df / plain)
    np.testing.assert_allclose(coefficient_tests(fit).upper, fit.coefficients + reach, rtol=1e-4)


def test_a_date_gives_the_order_whatever_the_files():
    rows, fits = np.random.default_rng(0).permutation(STEPS), []
    for order in (np.arange(STEPS), rows):
        project = project_of({k: v[order] for k, v in series().items()}, form="auto")
        when = replace(table_of({"when": 18_000 + 7.0 * order}).columns[0], kind="date")
        table = Table((when, *project.table.columns))
        fits.append(final(recommend(table, project.model, RankOptions(), Work(1))).fit)
    assert fits[1].design.serial.timeline.column == "when"
    np.testing.assert_allclose(fits[0].coefficients, fits[1].coefficients, rtol=1e-6)


def test_forecasts_are_the_best_linear_ones():
    project = project_of({"year": np.arange(STEPS)} | series(), ["x"], form="auto", excluded_rows=(31,))
    found = final(recommend(project.table, project.model, RankOptions(), Work(1)))
    fit, years = found.fit, np.array([30, STEPS, STEPS + 2, 900])
    estimates = predict(fit, table_of({"year": years, "x": np.ones(4)})).estimates
    matrix, n = covariance_of(found, np.append(fit.design.rows - 1, years)), fit.design.n
    factors = np.linalg.solve(matrix[:n, :n], matrix[:n, n:]).T
    np.testing.assert_allclose(estimates.values, fit.coefficients.sum() + factors @ fit.residuals)
    widths = np.diff(estimates.prediction, axis=0)[0]
    left = 1 - np.sum(factors * matrix[n:, :n], axis=1)
    np.testing.assert_allclose(widths / widths[-1], np.sqrt(left), rtol=0.1)


def test_without_a_date_new_rows_follow_the_file():
    fit = recommended(series()).fit
    predictions = predict(fit, table_of({"x": [0.0, 0.0]}))
    carried = fit.residuals[-1] * fit.design.serial.correlation ** np.array([1, 2])
    np.testing.assert_allclose(predictions.estimates.values, fit.coefficients[0] + carried)
    assert "follow the file's last row" in predictions.notes[0]


def test_slips_in_a_series_are_set_aside_without_their_neighbours():
    columns = series(2, correlation=0.95)
    columns["y"][[20, 70, 100]] += [9, -9, 300]
    found = recommended(columns)
    assert found.errors.serial and found.outliers.tolist() == [21, 71, 101]
    np.testing.assert_allclose(set_aside_sheet(found).fields[1].values, [9, -9, 300], atol=2)


def test_a_short_memory_is_found_in_a_long_table():
    found = recommended(series(steps=40_000, correlation=0.4))
    assert found.errors.serial.correlation == pytest.approx(0.4, abs=0.02)


def test_the_ranking_and_the_forward_search_use_the_innovations():
    study = Study(project_of(series(), form="auto"), KeptResults(Work(1)))
    assert study.get(study.ranking()).sse[0] == pytest.approx(study.get(study.fitting()).sse)
    assert study.monitoring(2).inputs[0] is study.design.independent is not study.design


def test_r_refits_the_same_coefficients(tmp_path):
    project = project_of(series(), form="auto", excluded_rows=(5,))
    fit = Study(project, KeptResults(Work(1))).recommendation.fit
    ((_, fitted),) = in_r(tmp_path, [R(equation_of(project, fit)).document()])
    np.testing.assert_allclose(fitted, fit.ordinary.whitened(fit.fitted))


def growth(time, top, rate, midpoint):
    return top / (1 + np.exp(-rate * (time - midpoint)))


def growing(order):
    time = np.arange(float(STEPS))
    y = growth(time, 100, 0.1, 60) + autoregression(np.random.default_rng(1), 0.7)
    project = project_of({"time": time[order], "y": y[order]}, form="auto", excluded_rows=(5, 40))
    return Study(project, KeptResults(Work(1)))


def test_a_curve_through_a_series_is_generalised_least_squares_in_any_order(tmp_path):
    study = growing(np.random.default_rng(0).permutation(STEPS))
    found = study.get(study.recommending())
    fit, time = found.fit, study.table.column("time").values[found.fit.design.rows - 1]
    assert (found.curve.options.name, fit.title) == ("logistic", "Generalised least squares")
    values, covariance = curve_fit(growth, time, fit.design.y, [100, 0.1, 60], covariance_of(found, time))
    np.testing.assert_allclose(fit.coefficients, values, rtol=1e-6)
    np.testing.assert_allclose(fit.standard_errors, np.sqrt(np.diag(covariance)), rtol=1e-4)
    np.testing.assert_allclose(fit.limits.upper - values, 2 * fit.standard_errors, rtol=0.1)
    ahead = predict(fit, table_of({"time": [STEPS]})).estimates.values - growth(STEPS, *values)
    assert ahead == pytest.approx(found.errors.serial.correlation * fit.residuals[time.argmax()], rel=1e-3)
    script = R(equation_of(study.project, fit)).document()
    script += "\nstopifnot(all.equal(unname(coef(fit)), c({}), 1e-5))".format(", ".join(map(str, values)))
    ((_, innovations),) = in_r(tmp_path, [script])
    np.testing.assert_allclose(innovations, fit.ordinary.whitened(fit.residuals), atol=1e-3)


def test_a_robust_fit_of_that_curve_says_that_it_ignores_the_dependence():
    study = growing(np.arange(STEPS))
    study = replace(study, project=replace(study.project, fit=FitOptions(method="huber")))
    fit = study.get(study.fitting())
    assert fit.converged and "does not use the serial dependence" in fit.notes[-1]


def test_short_walks_seldom_get_a_curve():
    assert honesty.short_walks_with_a_curve(40, 5) <= 0.1


def test_a_curves_dependent_errors_may_be_in_proportion_to_it():
    time = np.arange(float(STEPS))
    errors = 0.03 * autoregression(np.random.default_rng(0), 0.7)
    found = recommended({"time": time, "y": growth(time, 100, 0.1, 60) * np.exp(errors)})
    assert (found.curve.options.name, found.errors.spread_in_words) == ("logistic", "grows with the mean")
    assert found.errors.serial.correlation == pytest.approx(0.7, abs=0.15)
    np.testing.assert_array_less(found.fit.limits.lower, [100, 0.1, 60])
    np.testing.assert_array_less([100, 0.1, 60], found.fit.limits.upper)
