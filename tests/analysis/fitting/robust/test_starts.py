import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from analysis.errors import Cancelled
from analysis.fitting.robust.starts import robust_start
from analysis.kernels.search.elemental import elemental_fits
from analysis.kernels.search.residuals import resolution_of
from analysis.work import Work
from tests.building import stacked
from tests.reference.forward_search import plain_objectives

NO_STOP = Work().stop


def regression(n, p, seed=0):
    rng = np.random.default_rng(seed)
    X = np.column_stack([np.ones(n), rng.normal(size=(n, p - 1))])
    y = X.sum(axis=1) + rng.normal(size=n)
    y[: n // 5] += 8
    return X, y


def with_rare_levels(n):
    """The reference level has one row, as has one other."""
    X, y = regression(n, 2)
    levels = np.full(n, 4)
    levels[[3, 17, 40, 41, 55, 56, 57]] = [0, 1, 2, 2, 3, 3, 3]
    return np.column_stack([X, np.eye(5)[levels, 1:]]), y


def with_many_levels(n):
    X, y = regression(n, 4)
    return np.column_stack([X, np.eye(50)[np.arange(n) % 50, 1:]]), y


def start_of(X, y, trimmed=False, subsamples=500, threads=1):
    h = (len(y) + X.shape[1] + 1) // 2
    return robust_start(stacked(X, y), h, trimmed, subsamples, 1, resolution_of(y), Work(threads))


@pytest.mark.parametrize(
    "problem", [regression(60, 1), regression(9, 7), with_rare_levels(5_000), with_many_levels(500)]
)
def test_subsets_are_regular_and_fitted_exactly(problem):
    X, y = problem
    subsets, fits = elemental_fits(stacked(X, y), 3, 0, 300, NO_STOP)
    assert (np.linalg.matrix_rank(X[subsets]) == X.shape[1]).all()
    assert_allclose(np.einsum("sij,sj->si", X[subsets], fits), y[subsets], atol=1e-8)


def test_a_subset_depends_only_on_its_seed_and_number():
    data = stacked(*with_rare_levels(200))
    whole, part = elemental_fits(data, 3, 0, 400, NO_STOP), elemental_fits(data, 3, 301, 99, NO_STOP)
    assert_array_equal(whole[0][301:], part[0])
    assert_array_equal(whole[1][301:], part[1])
    assert not np.array_equal(whole[0], elemental_fits(data, 4, 0, 400, NO_STOP)[0])


def test_every_row_is_drawn_about_equally_often():
    subsets, _ = elemental_fits(stacked(*regression(20, 3)), 1, 0, 20_000, NO_STOP)
    assert_allclose(np.bincount(subsets.ravel()), 3_000, rtol=0.07)


def test_dependent_columns_have_no_start():
    X, y = regression(30, 3)
    assert start_of(np.column_stack([X, X[:, 1] - 0.3 * X[:, 2]]), y) is None


@pytest.mark.parametrize("trimmed", [False, True])
@pytest.mark.parametrize(("n", "p"), [(40, 1), (32, 3), (13, 8)])
def test_all_subsets_give_the_optimum(n, p, trimmed):
    X, y = regression(n, p)
    subsets = np.array(list(itertools.combinations(range(n), p)))
    objectives = plain_objectives(X, y, subsets, (n + p + 1) // 2, trimmed)
    first_best = np.argmax(objectives <= objectives.min() * (1 + 1e-9))
    assert_array_equal(start_of(X, y, trimmed, 0, threads=2).rows, subsets[first_best])


@pytest.mark.parametrize("trimmed", [False, True])
@pytest.mark.parametrize("p", [4, 11])
def test_a_sample_gives_its_best_on_any_number_of_threads(p, trimmed):
    X, y = regression(2_500, p)
    subsets, _ = elemental_fits(stacked(X, y), 1, 0, 500, NO_STOP)
    best = subsets[np.argmin(plain_objectives(X, y, subsets, (2_501 + p) // 2, trimmed))]
    for threads in (1, 3):
        assert_array_equal(start_of(X, y, trimmed, threads=threads).rows, best)


def test_the_earlier_subset_wins_a_tie_in_any_units():
    rng = np.random.default_rng(2)
    X = np.column_stack([np.ones(25), rng.integers(-2, 3, size=(25, 2))])
    y = rng.integers(-4, 5, size=25).astype(float)
    assert_array_equal(
        start_of(X, y, subsamples=0).rows, start_of(X * [1, 0.37, 1e5 / 7], y / 3, subsamples=0).rows
    )


def test_stops_when_cancelled():
    work = Work(2)
    work.cancel()
    with pytest.raises(Cancelled):
        robust_start(stacked(*regression(200, 5)), 103, False, 0, 1, 0.0, work)
