import numpy as np
import pytest
from numpy.testing import assert_allclose

from analysis.fitting.robust.options import ROBUST_METHODS
from analysis.fitting.robust.recording import lattice_step, recording_steps
from tests.building import columns_of, design_of
from tests.reference.robust import fit_all_terms, leverage_data

resistant_methods = pytest.mark.parametrize("method", ["lms", "lts", "s", "mm"])
X, NOISY = leverage_data(200, 2)


def tied_response(kind):
    random = np.random.default_rng(3)
    if kind == "score":
        return random.choice([1.0, 2, 3, 4, 5], 200, p=[0.1, 0, 0.05, 0.15, 0.7])
    if kind == "rounded":
        return np.round(10 + 0.1 * X[:, 0] + 0.5 * random.standard_normal(200))
    return np.where(random.random(200) < kind, 0, np.exp(NOISY / 2).round(2))


@pytest.mark.parametrize("method", ROBUST_METHODS)
@pytest.mark.parametrize("slope", [0, 0.3])
def test_an_exact_fit_is_explained(method, slope):
    fit = fit_all_terms(design_of(columns_of(X, 0.1 + slope * X[:, 0])), method)
    assert_allclose(fit.coefficients, [0.1, slope, 0], atol=1e-14)
    assert (fit.scale, len(fit.outliers)) == (0, 0)
    assert "exact" in fit.notes[0]


@resistant_methods
@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1e-20, 0), (1, 1e8)])
def test_rows_off_an_exact_fit_are_the_outliers(method, unit, origin):
    y = X.sum(axis=1)
    y[:80] += np.geomspace(1e-3, 1e3, 80)
    fit = fit_all_terms(design_of(columns_of(X, unit * y + origin)), method)
    assert fit.outliers.tolist() == list(range(1, 81))
    assert fit.scale == 0


@resistant_methods
def test_whole_numbers_can_lie_on_a_real_line(method):
    x = np.arange(1.0, 21)
    fit = fit_all_terms(design_of({"x": x, "y": 2 * x + 1 + 10 * (x == 4) - 7 * (x == 10)}), method)
    assert fit.outliers.tolist() == [4, 10]


def test_small_noise_is_not_an_exact_fit():
    fit = fit_all_terms(design_of(columns_of(X, X.sum(axis=1) + 1e-10 * (NOISY - X.sum(axis=1)))), "mm")
    assert fit.scale == pytest.approx(1e-10, rel=0.2, abs=0)


@resistant_methods
@pytest.mark.parametrize("kind", ["score", "rounded", 0.45, 0.7, 0.95])
def test_a_tied_response_keeps_its_rows_but_not_a_gross_error(method, kind):
    y = tied_response(kind)
    design = design_of(columns_of(X, y))
    fit = fit_all_terms(design, method)
    assert not len(fit.outliers)
    assert_allclose(fit.coefficients, np.linalg.lstsq(design.X, y)[0])
    assert "are kept" in fit.notes[0]
    y[6] = 9_999
    assert fit_all_terms(design_of(columns_of(X, y)), method).outliers.tolist() == [7]


@pytest.mark.parametrize("method", ["trim", "exp", "huber", "bisquare"])
def test_no_method_calls_low_scores_outliers(method):
    assert not len(fit_all_terms(design_of(columns_of(X, tied_response("score"))), method).outliers)


def test_reweighting_does_not_fall_back_onto_the_zeros():
    fit = fit_all_terms(design_of(columns_of(X, tied_response(0.6))), "lts", kept_share=0.95)
    assert not len(fit.outliers)
    assert fit.scale > 0.1


@pytest.mark.parametrize("response", ["y", "log(y)"])
def test_errors_of_a_few_steps_are_found_in_rounded_noise(response):
    y = tied_response("rounded")
    y[:3] = 15, 18, 30
    assert fit_all_terms(design_of(columns_of(X, y), response=response), "mm").outliers.tolist() == [1, 2, 3]


def test_two_much_repeated_points_do_not_make_outliers_of_the_rest():
    columns = {"w": [30, 20] + [1] * 10} | columns_of(X[:12], NOISY[:12])
    assert not len(fit_all_terms(design_of(columns, weights="w", weight_kind="frequency"), "mm").outliers)


@pytest.mark.parametrize("step", [1, 0.01, 0.25, 25, 2.54])
@pytest.mark.parametrize("spread", [3, 1_000])
def test_the_step_of_rounded_values(step, spread):
    assert lattice_step(7.3 + step * np.round(spread * NOISY[:40])) == pytest.approx(step)


def test_values_without_a_step():
    assert lattice_step(NOISY) == lattice_step(np.ones(5)) == 0


def test_stray_values_do_not_hide_a_coarse_step():
    assert lattice_step(np.append(np.round(NOISY), [17.137, 1e12])) == 1


def test_the_step_is_carried_through_an_expression_and_the_weights():
    counts = np.round(50 + 5 * NOISY)
    design = design_of({"w": np.full(200, 4.0)} | columns_of(X, counts), response="log(y)", weights="w")
    assert_allclose(recording_steps(design) * design.scaled.y_scale, 2 / counts, rtol=0.02)
