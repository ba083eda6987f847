import numpy as np
import pytest

from analysis.errors import Cancelled
from analysis.outliers.outlier_test import find_outliers
from analysis.outliers.search_trace import follow_test
from analysis.outliers.sheets import outlier_sheet
from analysis.work import Work
from tests.building import columns_of, design_of, regression


def run(columns, threads=1, **spec):
    design = design_of(columns, response="y", **spec)
    return find_outliers(design, design.full_model, 1, Work(threads))


def rows(columns, **spec):
    return run(columns, **spec).outliers.tolist()


def first(count):
    return list(range(1, count + 1))


def test_the_curve_and_the_sheet_agree_with_plain_least_squares():
    X, y = regression(1, 60, 2, bad=3)
    test, A = run(columns_of(X, y)), np.column_stack([np.ones(60), X])

    def deletion_residuals(inside):
        b, (rss,), *_ = np.linalg.lstsq(A[inside], y[inside])
        leverages = np.sum((A @ np.linalg.pinv(A[inside])) ** 2, axis=1)
        return ((y - A @ b) / np.sqrt(rss / (inside.sum() - 3) * (1 + leverages)))[~inside]

    plain = [np.abs(deletion_residuals(test.evidence.search.path.subset(m))).min() for m in test.evidence.m]
    np.testing.assert_allclose(test.evidence.curve, plain, rtol=1e-9)
    sheet = {
        field.heading: field.values for field in outlier_sheet(test.design, test.fit, test.outliers).fields
    }
    assert sheet["Row"].tolist() == first(3)
    np.testing.assert_allclose(sheet["t"], deletion_residuals(~test.flagged), rtol=1e-9)


def test_units_origin_and_threads_change_nothing():
    X, y = regression(2, 300, 3, bad=30, shift=6)
    plain, moved = run(columns_of(X, y)), run(columns_of(X * [1e-6, 1, 1e9] + [0, 1e4, 0], 1e-7 * y + 1), 2)
    assert (plain.outliers.tolist(), plain.signal) == (moved.outliers.tolist(), moved.signal)
    np.testing.assert_allclose(plain.evidence.curve, moved.evidence.curve, rtol=1e-5)


def test_rows_keep_their_numbers_when_others_are_dropped():
    X, y = regression(3, 50, 1)
    y[[0, 1]], y[20] = np.nan, 30
    assert rows(columns_of(X, y), excluded_rows=(5,)) == [21]


@pytest.mark.parametrize(("n", "terms"), [(47, 15), (100, 19)])
def test_wide_tables_keep_their_good_rows_and_lose_their_gross_errors(n, terms):
    assert sum(bool(rows(columns_of(*regression(seed, n, terms)))) for seed in range(20)) <= 1
    assert sum(rows(columns_of(*regression(seed, n, terms, 2, 15))) == [1, 2] for seed in range(8)) >= 7


@pytest.mark.parametrize("sd", [0.3, 0.5, 0.7, 1.0])
def test_rounding_makes_no_outliers_and_hides_none(sd):
    for seed in range(3):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=200)
        y = np.round(0.15 * x + sd * rng.normal(size=200))
        assert rows({"x": x, "y": y}) == []
        y[:4] += 12
        assert rows({"x": x, "y": y}) == first(4)


def test_the_rows_off_an_exact_fit_are_the_outliers():
    x = np.arange(30.0)
    y = 0.37 * x
    assert rows({"x": x, "y": y}) == []
    y[[2, 11]] += [5.123, -0.0417]
    test = run({"x": x, "y": y})
    assert test.outliers.tolist() == [3, 12]
    assert test.fit.exact


def test_remote_rows_that_follow_the_model_are_kept():
    X, y = regression(5, 200, 4)
    X[:30, 0] += 8
    y[:30] += 8
    assert rows(columns_of(X, y)) == []


def test_a_row_that_alone_decides_a_coefficient_is_kept():
    X, y = regression(6, 60, 1, bad=2)
    y[59] += 100
    assert rows({"x": X[:, 0], "group": ["common"] * 59 + ["lone"], "y": y}) == [1, 2]


def test_dependent_terms_change_nothing():
    columns = columns_of(*regression(7, 80, 2, bad=5))
    assert rows(columns, terms=["x1", "2*x1", "x2", "x1 + x2"]) == rows(columns) == first(5)


@pytest.mark.parametrize(("n", "terms", "tested"), [(1, 1, 0), (8, 20, 0), (10, 2, 0), (11, 2, 1)])
def test_too_few_rows_are_said_to_be_so(n, terms, tested):
    test = run(columns_of(*regression(8, n, terms)))
    assert (test.evidence is not None) == tested
    assert tested or "needs at least" in test.notes[0]


def test_a_row_is_judged_by_its_own_weight():
    X, noise = regression(9, 80, 1)
    sd = np.where(np.arange(80) < 10, 50.0, 1.0)
    y = X[:, 0] + (noise - X[:, 0]) * sd
    y[40] += 12
    assert rows({"x": X[:, 0], "sd": sd, "y": y}, weights="sd", weight_kind="sd") == [41]


def test_frequencies_act_as_repeated_rows_and_make_no_outliers():
    X, y = regression(10, 40, 1, bad=1)
    times = np.random.default_rng(10).integers(2, 30, 40)
    counted = run({"x": X[:, 0], "times": times, "y": y}, weights="times", weight_kind="frequency")
    repeated = run({"x": X[:, 0].repeat(times), "y": y.repeat(times)})
    assert counted.outliers.tolist() == [1]
    assert counted.flagged.tolist() == repeated.flagged.tolist()
    np.testing.assert_allclose(
        counted.fit.coefficients, np.polyfit(X[1:, 0], y[1:], 1, w=times[1:] ** 0.5)[::-1]
    )


def test_rows_that_agree_by_chance_are_not_taken_for_copies():
    rng = np.random.default_rng(11)
    test = run({"x": rng.integers(3, size=600), "y": np.round(3 * rng.normal(size=600))})
    assert test.evidence.design.n == 600


def test_the_plots_of_a_long_table_are_bounded_and_hold_the_farthest_row():
    X, y = regression(12, 20_000, 1, bad=1, shift=50)
    design = design_of(columns_of(X, y))
    test, course = follow_test(design, design.full_model, 1, Work())
    assert course.residuals.size <= 1_200 * 300
    assert (course.drawn[0], course.m[-1]) == (0, 20_000)
    line = np.polyfit(X[:, 0], y, 1)
    np.testing.assert_allclose(course.coefficients[:, -1], line[::-1])
    np.testing.assert_allclose(
        course.residuals[0, -1] * test.fit.residual_sd, y[0] - np.polyval(line, X[0, 0])
    )


def test_it_can_be_cancelled():
    design, work = design_of(columns_of(*regression(13, 100, 2))), Work()
    work.cancel()
    with pytest.raises(Cancelled):
        find_outliers(design, design.full_model, 1, work)
