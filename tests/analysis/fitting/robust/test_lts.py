import numpy as np
import pytest
from numpy.testing import assert_allclose

from analysis.fitting.robust.lts import lts_subset, nearest_rows
from analysis.work import Work
from tests.reference.robust import leverage_data, lowest_trimmed_sum


def with_constant(*columns):
    return np.column_stack([np.ones(len(columns[0])), *columns])


@pytest.mark.parametrize("coverage", [8, 11, 13])
def test_the_subset_is_the_best_of_all(coverage):
    X, y = leverage_data(13, 2, 0.2)
    X = with_constant(X)
    assert lts_subset(X, y, coverage, 0, Work(1)).objective == pytest.approx(
        lowest_trimmed_sum(X, y, coverage)
    )


@pytest.mark.parametrize("n", [100, 10_000])
def test_the_fit_has_converged_on_good_rows(n):
    X, y = leverage_data(n, 4, 0.2)
    X, coverage = with_constant(X), n // 2 + 3
    fit = lts_subset(X, y, coverage, 0, Work())
    assert_allclose(fit.coefficients, np.linalg.lstsq(X[fit.rows], y[fit.rows])[0])
    assert fit.rows.tolist() == sorted(np.argsort(np.abs(y - X @ fit.coefficients))[:coverage])
    assert fit.rows.min() >= n // 5


def test_seeds_agree():
    X, y = leverage_data(80, 4, 0.2)
    assert len({tuple(lts_subset(with_constant(X), y, 43, seed, Work(1)).rows) for seed in range(10)}) == 1


@pytest.mark.parametrize("n", [60, 5_000])
@pytest.mark.parametrize("noise", [0, 1])
def test_the_subset_holds_every_rare_level(n, noise):
    x, y = leverage_data(n, 1)
    X = with_constant(x, *(np.arange(n) == n - row for row in range(1, 6)), 2 * x)
    fit = lts_subset(X, noise * y, n // 2 + 4, 0, Work(1))
    assert len(set(fit.rows)) == n // 2 + 4
    assert np.linalg.matrix_rank(X[fit.rows]) == 7


def test_the_earlier_row_wins_a_tie():
    weights, total = nearest_rows(np.array([2.0, -1, 0, 1, -1]), 3)
    assert (weights.tolist(), total) == ([0, 1, 1, 1, 0], 2)


def test_many_levels_give_the_least_squares_fit_of_the_subset():
    rng = np.random.default_rng(1)
    x, y = leverage_data(900, 2)
    indicators = [rng.integers(levels, size=(900, 1)) == np.arange(1, levels) for levels in (40, 25)]
    X = with_constant(x, *indicators)
    fit = lts_subset(X, y + 20 * (np.arange(900) < 60), 483, 0, Work(1))
    assert fit.rows.min() >= 60
    assert_allclose(fit.coefficients, np.linalg.lstsq(X[fit.rows], y[fit.rows])[0], atol=1e-9)
