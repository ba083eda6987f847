from dataclasses import replace

import numpy as np
import pytest

from analysis.data.table import Table
from analysis.export.curve import equation_of
from analysis.export.r_code import R
from analysis.fitting.covariance import Covariance
from analysis.fitting.fit import fit_model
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
