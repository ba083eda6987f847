"""Which rows are set aside, whether the form is found or given."""

import numpy as np
import pytest

from analysis.recommendation.verdict import verdict_on
from tests.benchmarks import simulation
from tests.building import columns_of, recommended, regression

pytestmark = pytest.mark.parametrize("form", ["auto", "given"])


def rows(columns, form, **spec):
    return recommended(columns, form, **spec).outliers.tolist()


def first(count):
    return list(range(1, count + 1))


@pytest.mark.parametrize(("n", "terms"), [(47, 15), (100, 19)])
def test_wide_tables_keep_their_good_rows_and_lose_their_gross_errors(form, n, terms):
    assert sum(bool(rows(columns_of(*regression(seed, n, terms)), form)) for seed in range(20)) <= 1
    assert sum(rows(columns_of(*regression(seed, n, terms, 2, 15)), form) == [1, 2] for seed in range(8)) >= 7


@pytest.mark.parametrize("sd", [0.3, 0.5, 1.0])
def test_rounding_makes_no_outliers_and_hides_none(form, sd):
    for seed in range(3):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=200)
        y = np.round(0.15 * x + sd * rng.normal(size=200))
        assert rows({"x": x, "y": y}, form) == []
        y[:4] += 12
        assert rows({"x": x, "y": y}, form) == first(4)


@pytest.mark.parametrize("shares", [(0.03, 0.05, 0.07, 0.15, 0.7), (0.04, 0.04, 0.07, 0.4, 0.45)])
def test_a_lopsided_score_keeps_every_answer_but_a_typing_error(form, shares):
    for seed in range(6):
        rng = np.random.default_rng(seed)
        x, y = rng.normal(size=400), rng.choice(5, 400, p=shares) + 1.0
        assert rows({"x": x, "y": y}, form) == []
        y[6] = 55
        assert rows({"x": x, "y": y}, form) == [7]


def test_a_long_tail_is_no_mass_of_outliers(form):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(10, 200))
    assert sum(len(rows({"x": each, "y": each + rng.exponential(size=200)}, form)) for each in x) <= 2


def test_the_rows_off_an_exact_fit_are_the_outliers(form):
    x = np.arange(30.0)
    y = 0.37 * x
    assert rows({"x": x, "y": y}, form) == []
    y[[2, 11]] += [5.123, -0.0417]
    found = recommended({"x": x, "y": y}, form)
    assert (found.outliers.tolist(), found.fit.ordinary.exact) == ([3, 12], True)


@pytest.mark.parametrize("seed", range(6))
def test_a_remote_group_that_hides_a_term_is_found(form, seed):
    X, y = regression(seed, 200, 8)
    X[:40, 0] += 6
    y[:40] -= 2
    found = recommended(columns_of(X, y), form)
    assert found.outliers[:40].tolist() == first(40)
    assert len(found.outliers) <= 41
    assert "group apart" in str(verdict_on(found))


def test_remote_rows_that_follow_the_model_are_kept(form):
    X, y = regression(5, 200, 4)
    X[:30, 0] += 8
    y[:30] += 8
    assert rows(columns_of(X, y), form) == []


def test_the_far_end_of_a_skewed_column_is_no_group_apart(form):
    for seed in range(10):
        rng = np.random.default_rng(seed)
        x = np.exp(2 * rng.normal(size=50))
        assert rows({"x": x, "y": 10 - np.log(x) + rng.normal(size=50)}, form) == []


def test_a_group_that_touches_the_clean_rows_is_found_nearly_whole(form):
    found = [rows(columns_of(*regression(seed, 200, 3, 40, 5)), form) for seed in range(8)]
    flagged = np.array([np.isin(first(200), each) for each in found])
    assert flagged[:, :40].mean() > 0.93
    assert flagged[:, 40:].mean() < 0.005


def test_a_noisier_group_has_no_outliers(form):
    rng = np.random.default_rng(2)
    x, treated = rng.normal(size=60), np.arange(60) >= 40
    y = x + 3 * treated + np.where(treated, 3, 0.5) * rng.normal(size=60)
    found = recommended({"g": np.where(treated, "t", "c").tolist(), "x": x, "y": y}, form)
    assert (len(found.outliers), found.errors.spread_in_words) == (0, "differs by g")
    assert found.fit.standard_errors[1] == pytest.approx(3 / np.sqrt(20), rel=0.3)


def test_a_row_is_judged_by_its_own_weight(form):
    X, noise = regression(9, 80, 1)
    sd = np.where(np.arange(80) < 10, 50.0, 1.0)
    y = X[:, 0] + (noise - X[:, 0]) * sd
    y[40] += 12
    assert rows({"x": X[:, 0], "sd": sd, "y": y}, form, weights="sd", weight_kind="sd") == [41]


def test_frequencies_act_as_repeated_rows_and_make_no_outliers(form):
    X, y = regression(10, 40, 1, bad=1)
    times = np.random.default_rng(10).integers(2, 30, 40)
    found = recommended(
        {"x": X[:, 0], "times": times, "y": y}, form, weights="times", weight_kind="frequency"
    )
    assert found.outliers.tolist() == [1]
    np.testing.assert_allclose(
        found.fit.coefficients, np.polyfit(X[1:, 0], y[1:], 1, w=times[1:] ** 0.5)[::-1]
    )


def test_a_long_table_is_searched_on_a_sample_and_judged_on_every_row(form):
    X, y = regression(11, 20_000, 3, bad=500, shift=9)
    found = recommended(columns_of(X, y), form)
    assert found.outliers[:500].tolist() == first(500)
    assert len(found.outliers) <= 501
    assert found.design.texts(found.model) == ("x1",)


def test_half_a_small_level_is_settled_by_the_other_levels(form):
    rng = np.random.default_rng(12)
    x, level = rng.normal(size=120), np.arange(120) % 30
    y = 2 * x + 2 * rng.normal(size=30)[level] + 0.5 * rng.normal(size=120)
    y[[0, 30, 1, 2, 3]] += 15
    columns = {"x": x, "g": [f"L{each}" for each in level], "y": y}
    assert rows(columns, form) == [1, 2, 3, 4, 31]
    assert rows({name: values[::-1] for name, values in columns.items()}, form) == [90, 117, 118, 119, 120]


def test_rounded_shares_that_miss_their_total_by_the_last_digit_are_no_outliers(form):
    a, b, y = np.random.default_rng(0).dirichlet([5, 5, 5], 150).round(4).T
    assert rows({"a": a, "b": b, "y": y}, form) == []
    y[0] += 0.01
    assert rows({"a": a, "b": b, "y": y}, form) == [1]


def test_a_second_mode_of_a_third_of_the_rows_is_part_of_the_data(form):
    rng = np.random.default_rng(0)
    x = np.r_[rng.uniform(45, 90, 190), rng.uniform(72, 100, 110)]
    assert rows({"x": x, "y": np.r_[rng.normal(4.3, 0.4, 190), rng.normal(2, 0.4, 110)]}, form) == []


@pytest.mark.parametrize("share", [0.3, 0.4])
def test_a_crowd_of_plainly_bad_rows_is_still_found(form, share):
    bad = round(200 * share)
    assert rows(columns_of(*regression(0, 200, 3, bad, 20)), form) == first(bad)


@pytest.mark.parametrize("bad", [1, 2])
@pytest.mark.parametrize("seed", range(4))
def test_a_stray_row_or_two_cannot_buy_a_bend_and_may_hold_the_median(form, seed, bad):
    X, y = regression(seed, 61, 3)
    y += X[:, 0]
    X[:bad] += 8
    y[0] = np.median(y[1:])
    found = recommended(columns_of(X, y.round(3)), form)
    assert found.outliers.tolist() == first(bad)
    assert found.design.found.isdisjoint(found.design.texts(found.model))


def test_the_verdict_says_that_a_stray_row_had_no_say(form):
    X, y = regression(1, 61, 3)
    y += X[:, 0]
    X[0] += 8
    assert "It lies far from the other rows" in str(verdict_on(recommended(columns_of(X, y), form)))


@pytest.mark.parametrize("levels", [1, 100])
def test_a_shifted_batch_in_a_long_table_is_neither_a_tail_nor_a_series(levels, form):
    rng, n = np.random.default_rng(1), 20_000
    x, level = rng.normal(size=n), rng.integers(levels, size=n)
    y = x + rng.normal(size=levels)[level] + rng.normal(size=n) + 6 * (np.arange(n) < 1_000)
    found = recommended(
        {"x": x} | ({"g": [f"l{each}" for each in level]} if levels > 1 else {}) | {"y": y}, form=form
    )
    assert found.errors.is_plain
    assert np.sum(found.outliers <= 1_000) > 970 and np.sum(found.outliers > 1_000) < 10


@pytest.mark.parametrize("spoil", ["shifted by 6 sd", "faking a term", "hiding a term"])
def test_a_group_that_is_found_in_a_sample_is_found_whole_in_all_the_rows(spoil, form):
    rng, n, bad = np.random.default_rng(2), 30_000, 6_000
    X = simulation.predictors(rng, n, 8)
    y = X @ simulation.EFFECTS + rng.normal(size=n)
    simulation.SPOILERS[spoil](X[:bad], y[:bad])
    found = recommended(columns_of(X, y), form=form)
    assert found.model == simulation.TRUE_MODEL
    assert np.sum(found.outliers <= bad) > 0.98 * bad and np.sum(found.outliers > bad) < 0.01 * bad


def test_a_few_rows_with_one_slip_do_not_take_the_long_tail_of_a_long_table_with_them(form):
    rng, n = np.random.default_rng(0), 6_000
    x = rng.normal(size=n)
    y = x + rng.exponential(size=n)
    y[::200] += 150
    assert 30 <= len(rows({"x": x, "y": y}, form)) < 0.02 * n
