import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from analysis.errors import Cancelled, InputError
from analysis.forward import search as engine
from analysis.forward.search import refit, search
from analysis.kernels.search.residuals import resolution_of
from analysis.work import Work
from tests.building import stacked
from tests.reference.forward_search import fit, plain_deletion, plain_steps


def searched(X, y, start):
    start = np.array(start, dtype=np.int64)
    return search(stacked(X, y), start, 0, resolution_of(y), Work(), coefficients=True, deletions=True)


def ordinary(rng, n):
    X = np.column_stack([np.ones(n), rng.normal(size=(n, 2))])
    return X, X @ [1, 2, -1] + rng.normal(size=n)


def masked(rng, n):
    """The start lies in a tight group of bad leverage points, so the search must change sides."""
    X, y = ordinary(rng, n)
    X[: n // 5, 1:], y[: n // 5] = rng.normal(5, 0.3, size=(n // 5, 2)), rng.normal(-9, 0.3, size=n // 5)
    return X, y


def heavy_tailed(rng, n):
    X = np.column_stack([np.ones(n), rng.standard_cauchy(size=(n, 2))])
    return X, X @ [1, 2, -1] + rng.standard_cauchy(size=n)


def rare_level(rng, n):
    X, y = ordinary(rng, n)
    X[:, 2] = np.isin(np.arange(n), [0, 9, 20])
    return X, y


def assert_same_as_plain(X, y, start):
    found, p = searched(X, y, start), X.shape[1]
    before = np.zeros(len(y), dtype=bool)
    for index, step in enumerate(plain_steps(X, y, start)):
        m, subset = len(step.rows), np.isin(np.arange(len(y)), step.rows)
        assert (found.path.subset(m) == subset).all()
        assert found.path.entered(m).tolist() == np.flatnonzero(subset & ~before).tolist()
        assert found.path.left(m).tolist() == np.flatnonzero(before & ~subset).tolist()
        assert np.allclose(found.coefficients[index], step.coefficients, rtol=1e-8, atol=1e-10)
        assert found.rss[index] == pytest.approx(step.rss if m > p else 0, rel=1e-7, abs=0)
        if m < len(y):
            assert found.deletions[index] == pytest.approx(plain_deletion(X, step), rel=1e-7)
        before = subset
    return found


@pytest.mark.parametrize("make", [ordinary, masked, heavy_tailed, rare_level])
@pytest.mark.parametrize("n", [50, 900])  # the longer takes the banded path
def test_every_step_is_that_of_the_plain_search(make, n):
    X, y = make(np.random.default_rng(n), n)
    found = assert_same_as_plain(X, y, [0, 1, 2])
    assert len(found.path.leaving)


@pytest.mark.parametrize("make", [ordinary, masked, heavy_tailed])
def test_bands_within_bands_lose_no_row(make):
    X, y = make(np.random.default_rng(1), 20_000)
    found = searched(X, y, [0, 1, 2])
    plain = search(stacked(X, y), np.arange(3), 0, resolution_of(y), Work())  # its bands are narrower
    assert_array_equal(plain.path.entering, found.path.entering)
    for m in range(5, 20_000, 331):
        rows = np.flatnonzero(found.path.subset(m))
        step = next(plain_steps(X, y, rows))
        assert_array_equal(
            np.flatnonzero(found.path.subset(m + 1)), np.sort(np.argsort(step.errors**2)[: m + 1])
        )
        assert found.rss[m - 3] == pytest.approx(step.rss, rel=1e-7)
        assert found.deletions[m - 3] == pytest.approx(plain_deletion(X, step), rel=1e-7)


def test_starts_from_any_rows():
    rng = np.random.default_rng(3)
    X, y = masked(rng, 400)
    assert_same_as_plain(X, y, rng.choice(400, 202, replace=False))


def test_keeps_the_subset_when_the_next_would_be_singular():
    X, y = rare_level(np.random.default_rng(4), 40)
    y[[0, 9, 20]] += [-30, 30, 70]
    found = assert_same_as_plain(X, y, [0, 1, 2, 3, 9])
    assert all(found.path.subset(m)[[0, 9]].all() for m in range(5, 38))  # until one of them is near enough


def test_a_singular_start_is_refused():
    X, y = rare_level(np.random.default_rng(4), 40)
    with pytest.raises(InputError, match="dependent"):
        searched(X, y, [1, 2, 3])


def test_repeated_rows_enter_in_order():
    rng = np.random.default_rng(5)
    X, y = ordinary(rng, 40)
    originals = np.concatenate([np.arange(40), rng.integers(3, 40, size=160)])
    X, y = X[originals], y[originals]
    found = searched(X, y, [0, 1, 2])
    assert_allclose(
        found.rss[1:], [step.rss for step in plain_steps(X, y, [0, 1, 2])][1:], rtol=1e-8, atol=1e-20
    )
    for m in found.m:
        subset = found.path.subset(m)
        assert subset.sum() == m
        assert all((np.diff(subset[originals == row].astype(int)) <= 0).all() for row in range(40))


@pytest.mark.parametrize("unit", [1, 0.1, 1e6 / 7])
def test_a_tie_goes_to_the_lower_row(unit):
    y = np.array([5, 8, 2, 40]) * unit
    for order in ([0, 1, 2, 3], [0, 2, 1, 3]):
        assert searched(np.ones((4, 1)), y[order], [0]).path.entered(2).tolist() == [1]


def test_rows_on_an_exact_fit_enter_first_and_in_order():
    X, y = ordinary(np.random.default_rng(6), 500)
    y = X @ [0.1, 0.3, -0.7] + 3 * (np.arange(500) % 10 == 4) * y
    found = searched(X, y, [7, 100, 301])
    on_fit = [row for row in range(500) if row % 10 != 4 and row not in (7, 100, 301)]
    assert found.path.entering[3:450].tolist() == on_fit
    assert (found.rss[:448] == 0).all()
    assert (found.rss[448:] > 0).all()
    assert np.isinf(found.deletion_residuals[447])


def test_refit_follows_the_rank_of_other_columns():
    rng = np.random.default_rng(7)
    X, y = masked(rng, 120)
    rare = np.eye(120)[:, rng.choice(120, 25, replace=False)]
    full = np.column_stack([X, rare, X[:, 1] / 3 - X[:, 2], rng.normal(size=120)])
    found = searched(X, y, [0, 1, 2])
    both = refit(stacked(full, y), found, resolution_of(y), Work())
    expected = [fit(full[found.path.subset(m)], y[found.path.subset(m)]) for m in found.m]
    assert_array_equal(both.rank, [rank for _, _, rank in expected])
    assert_allclose(both.rss, [rss for _, rss, _ in expected], rtol=1e-8, atol=1e-20)


def test_a_gross_error_passing_through_the_subset_leaves_no_trace():
    rng = np.random.default_rng(8)
    X, y = masked(rng, 100)
    full = np.column_stack([X, rng.normal(size=100)])
    found = searched(X, y, [0, 1, 2])
    passing = found.path.leaving[0]
    full[passing, -1] = 1e12
    both = refit(stacked(full, y), found, resolution_of(y), Work())
    for m, rss in zip(found.m[3:], both.rss[3:], strict=True):
        subset = found.path.subset(m)
        assert rss == pytest.approx(
            fit(full[subset] / np.abs(full[subset]).max(axis=0), y[subset])[1], rel=1e-8
        )


def test_sums_over_subsets():
    X, y = masked(np.random.default_rng(9), 60)
    found = searched(X, y, [0, 1, 2])
    assert_allclose(found.path.sums(y, found.m), [y[found.path.subset(m)].sum() for m in found.m])


def test_makes_more_room_for_rows_that_leave(monkeypatch):
    X, y = masked(np.random.default_rng(10), 200)
    roomy = searched(X, y, [0, 1, 2])
    monkeypatch.setattr(engine, "_ROOM", 0.01)
    assert_array_equal(searched(X, y, [0, 1, 2]).path.leaving, roomy.path.leaving)


def test_stops_when_cancelled():
    work = Work()
    work.cancel()
    with pytest.raises(Cancelled):
        search(stacked(*ordinary(np.random.default_rng(0), 50)), np.arange(3), 3, 0.0, work)
