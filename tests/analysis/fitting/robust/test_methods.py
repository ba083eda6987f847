import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from analysis.errors import Cancelled, InputError
from analysis.fitting.robust.methods import estimate_seconds, robust_fit
from analysis.fitting.robust.options import OPTIONS_USED, ROBUST_METHODS, RobustSettings
from analysis.work import Work
from tests.building import columns_of, design_of
from tests.reference import robust as plain
from tests.reference.robust import errors_of, fit_all_terms, leverage_data

every_method = pytest.mark.parametrize("method", ROBUST_METHODS)
resistant_methods = pytest.mark.parametrize("method", ["lms", "lts", "s", "mm"])


def shifted_columns(n=60, seed=0):
    """The first three rows are outliers in the response."""
    X, y = leverage_data(n, 2, seed=seed)
    y[:3] += 12
    return columns_of(X, y)


def median_units(e):
    return e / (np.median(np.abs(e)) / 0.6745)


@pytest.mark.parametrize(
    ("method", "settings", "weigh", "rounds"),
    [
        ("exp", {}, lambda e: np.exp(-3 * np.abs(e) / np.abs(e).max()), 3),
        ("exp", {"rounds": 1}, lambda e: np.exp(-3 * np.abs(e) / np.abs(e).max()), 1),
        ("trim", {}, lambda e: 1.0 * (np.abs(e) <= np.sort(np.abs(e))[56]), 3),
        ("trim", {"trimmed_share": 0.2}, lambda e: 1.0 * (np.abs(e) <= np.sort(np.abs(e))[47]), 3),
        ("huber", {}, lambda e: np.minimum(1, 1.345 / np.abs(median_units(e))), 100),
        ("bisquare", {}, lambda e: plain.biweights(median_units(e) / 4.685), 100),
    ],
)
def test_reweighting_matches_the_plain_loop(method, settings, weigh, rounds):
    design = design_of(shifted_columns())
    fit = fit_all_terms(design, method, **settings)
    assert_allclose(fit.coefficients, plain.reweighted(design.X, design.y, weigh, rounds), rtol=1e-7)


@pytest.mark.parametrize("seed", range(3))
def test_lts_reaches_the_lowest_sum_over_all_subsets(seed):
    design = design_of(columns_of(*leverage_data(13, 2, 0.2, seed)))
    fit = fit_all_terms(design, "lts", reweight=False)
    assert fit.objective == pytest.approx(plain.lowest_trimmed_sum(design.X, design.y, 8))
    assert fit.objective == pytest.approx(
        plain.smallest_squares(design.X, design.y, fit.coefficients, 8).sum()
    )


@pytest.mark.parametrize("seed", range(3))
def test_lms_beats_every_fit_through_p_rows(seed):
    design = design_of(columns_of(*leverage_data(20, 2, 0.2, seed)))
    X, y = design.X, design.y
    fit = fit_all_terms(design, "lms", reweight=False)
    assert fit.objective == pytest.approx(plain.smallest_squares(X, y, fit.coefficients, 12)[-1])
    assert fit.objective < min(plain.smallest_squares(X, y, b, 12)[-1] for b in plain.elemental_fits(X, y))
    assert np.isnan(errors_of(fit)).all()


@pytest.mark.parametrize(("n", "level"), [(24, 12), (10, 4)])
def test_s_and_mm_match_the_plain_search(n, level):
    design = design_of(columns_of(*leverage_data(n, 1, 0.2)))
    X, y = design.X, design.y
    s, mm = fit_all_terms(design, "s"), fit_all_terms(design, "mm")
    assert s.scale == mm.scale == pytest.approx(plain.lowest_s_scale(X, y, level))
    assert s.scale == pytest.approx(plain.s_scale(s.residuals, level))
    expected = plain.reweighted(X, y, lambda e: plain.biweights(e / s.scale / 4.685065), 200, s.coefficients)
    assert_allclose(mm.coefficients, expected, rtol=1e-6)


def test_keeping_every_row_is_least_squares():
    design = design_of(shifted_columns())
    fit = fit_all_terms(design, "lts", kept_share=1.0)
    assert_allclose(fit.coefficients, np.linalg.lstsq(design.X, design.y)[0])


def test_a_larger_kept_share_fits_more_rows():
    fit = fit_all_terms(design_of(shifted_columns()), "lts", kept_share=0.75, reweight=False)
    assert fit.weights.sum() == 46


@pytest.mark.parametrize("method", ["exp", "huber", "bisquare", "trim", "lts", "lms", "mm"])
def test_each_iteration_is_the_fit_with_its_weights(method):
    design = design_of(shifted_columns())
    fit = fit_all_terms(design, method)
    refits = [each for each in fit.iterations if each.label.startswith(("Least", "Round", "Reweighting"))]
    for iteration in refits:
        assert_allclose(iteration.coefficients, plain.weighted_fit(design.X, design.y, iteration.weights()))
    assert_array_equal(refits[-1].coefficients, fit.coefficients)
    assert_allclose(fit.residuals, design.y - design.X @ fit.coefficients, atol=1e-12)


@every_method
def test_units_and_origins_change_nothing(method):
    columns = shifted_columns()
    moved = columns | {"x1": 1e-7 * columns["x1"], "x2": columns["x2"] + 1e4, "y": 1e5 * (columns["y"] + 300)}
    before, after = (fit_all_terms(design_of(each), method) for each in (columns, moved))
    assert_allclose(after.coefficients[1:], before.coefficients[1:] * [1e12, 1e5], rtol=1e-6)
    assert_allclose(errors_of(after)[1:], errors_of(before)[1:] * [1e12, 1e5], rtol=1e-6)
    assert after.scale == pytest.approx(1e5 * before.scale)
    assert after.outliers.tolist() == before.outliers.tolist() == [1, 2, 3]


@every_method
def test_relative_weights_scale_the_rows(method):
    columns = shifted_columns()
    roots = np.random.default_rng(1).uniform(0.5, 2, 60)
    scaled = {"x0": roots} | {name: roots * values for name, values in columns.items()}
    expected = fit_all_terms(design_of(scaled, intercept=False), method)
    for factor in 1, 10:
        fit = fit_all_terms(design_of({"w": factor * roots**2} | columns, weights="w"), method)
        assert_allclose(fit.coefficients, expected.coefficients, rtol=1e-6)
        assert_allclose(errors_of(fit), errors_of(expected), rtol=1e-6)
        assert_allclose(fit.residuals * roots, expected.residuals, atol=1e-6)


@every_method
def test_frequency_weights_are_repeated_rows(method):
    columns, repeats = shifted_columns(), np.arange(60) % 3 + 1
    fit = fit_all_terms(design_of({"w": repeats} | columns, weights="w", weight_kind="frequency"), method)
    expected = fit_all_terms(design_of({name: v.repeat(repeats) for name, v in columns.items()}), method)
    assert_array_equal(fit.coefficients, expected.coefficients)
    assert fit.outliers.tolist() == [1, 2, 3]


@every_method
def test_dependent_columns_are_aliased(method):
    columns = shifted_columns()
    fit = fit_all_terms(design_of(columns, ["x1", "2*x1 + 1", "x2", "0*x2"]), method)
    assert (fit.aliased, len(fit.covariance_root)) == ((2, 4), 3)
    assert_allclose(fit.coefficients[[0, 1, 3]], fit_all_terms(design_of(columns), method).coefficients, 1e-6)
    assert np.isnan(errors_of(fit)).tolist() == [False, False, True, False, True]


def test_outliers_keep_their_row_numbers():
    assert fit_all_terms(design_of(shifted_columns(), excluded_rows=(1,)), "mm").outliers.tolist() == [2, 3]


def test_a_model_of_zeros_is_refused():
    with pytest.raises(InputError, match="zero in all rows"):
        fit_all_terms(design_of(shifted_columns(), ["0*x1"], intercept=False), "mm")


@every_method
def test_a_cubic_in_calendar_years_equals_the_centred_one(method):
    year = np.arange(1990.0, 2030)
    columns = {"x": year, "y": 0.02 * (year - 2010) ** 3 + np.random.default_rng(0).standard_normal(40)}
    raw = fit_all_terms(design_of(columns, ["x", "x^2", "x^3"]), method)
    centred = fit_all_terms(design_of(columns, ["x-2010", "(x-2010)^2", "(x-2010)^3"]), method)
    assert_allclose(raw.residuals, centred.residuals, atol=1e-4)
    assert errors_of(raw)[3] == pytest.approx(errors_of(centred)[3], rel=1e-4)
    assert not raw.notes


@resistant_methods
@pytest.mark.parametrize("size", [1e12, 1e140])
@pytest.mark.parametrize("names", [["y"], ["x1"], ["x1", "x2"]])
def test_gross_errors_cost_no_accuracy(method, size, names):
    def with_errors(value):
        columns = columns_of(*leverage_data(100, 3, seed=1))
        for name in names:
            columns[name][:5] = value
        return fit_all_terms(design_of(columns), method)

    fit = with_errors(size)
    assert fit.outliers.tolist() == [1, 2, 3, 4, 5]
    assert_allclose(fit.coefficients, with_errors(1e3).coefficients, rtol=1e-6)


@resistant_methods
@pytest.mark.parametrize("n", range(1, 9))
def test_as_many_coefficients_as_rows_or_nearly(method, n):
    design = design_of(columns_of(*leverage_data(n, 3)))
    fit = fit_all_terms(design, method)
    assert len(fit.covariance_root) == min(n, 4)
    assert np.isfinite(fit.coefficients).all()
    assert not len(fit.outliers)
    if n <= 5:
        assert "least squares" in fit.notes[0]
        assert_allclose(design.X.T @ fit.residuals, 0, atol=1e-10)


@pytest.mark.parametrize("method", ["lms", "lts", "mm"])
@pytest.mark.parametrize(("n", "levels"), [(300, 20), (6_000, 12)])
def test_categories_with_outliers_in_many_levels(method, n, levels):
    X, y = leverage_data(n, 2)
    level = 1 + np.arange(n) % levels
    level[-7:] = 0  # the reference level is rare
    y += 20 * np.sin(level)
    bad = [*range(1, n // 10), n]
    y[np.array(bad) - 1] += 30
    design = design_of({"g": [f"g{each:02}" for each in level]} | columns_of(X, y))
    assert fit_all_terms(design, method, subsets=200).outliers.tolist() == bad


def test_many_columns_leave_no_random_subset_clean():
    fit = fit_all_terms(design_of(columns_of(*leverage_data(600, 40, 0.2))), "mm", subsets=100)
    assert fit.outliers.tolist() == list(range(1, 121))


@pytest.mark.parametrize("method", ["lms", "lts", "mm"])
def test_a_long_table_with_bad_leverage_points(method):
    fit = fit_all_terms(design_of(columns_of(*leverage_data(100_000, 10, 0.2))), method, threads=2)
    assert_allclose(fit.coefficients, 1, atol=0.03)
    assert fit.outliers.tolist() == list(range(1, 20_001))


@resistant_methods
def test_threads_change_nothing(method):
    design = design_of(columns_of(*leverage_data(12_000, 4, 0.2)))
    one, three = (fit_all_terms(design, method, threads=threads) for threads in (1, 3))
    assert_array_equal(one.coefficients, three.coefficients)
    assert one.objective == three.objective


@every_method
@pytest.mark.parametrize("checks", [0, 3])
def test_cancelling(method, checks):
    class Impatient(Work):
        left = checks

        def check(self):
            self.left -= 1
            if self.left < 0:
                self.cancel()
            super().check()

    design = design_of(shifted_columns())
    with pytest.raises(Cancelled):
        robust_fit(design, design.full_model, method, RobustSettings(), 0, Impatient(1))


def test_the_estimate_grows_with_the_options_that_a_method_uses():
    design = design_of(shifted_columns())
    for method, used in OPTIONS_USED.items():
        usual = estimate_seconds(design, design.full_model, method, RobustSettings())
        for name, value in ("rounds", 10), ("subsets", 5_000):
            more = estimate_seconds(design, design.full_model, method, RobustSettings(**{name: value}))
            assert (more > usual) == (name in used)
