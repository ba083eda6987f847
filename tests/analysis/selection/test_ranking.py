import itertools
from fractions import Fraction

import numpy as np
import pytest

from analysis.errors import InputError
from analysis.selection import ranking as ranking_module
from analysis.selection.candidates import candidates_of
from analysis.selection.options import CRITERIA, RankOptions
from analysis.selection.plan import plan_for
from analysis.selection.ranking import best_of_size, estimate_seconds, rank
from analysis.work import Work, final
from tests.building import columns_of, design_of
from tests.reference.subsets import every_model, ranked


def ranking_of(design, threads=1, **options):
    return final(rank(design, RankOptions(**options), Work(threads)))


def models_in(ranking):
    return [ranking.model(place) for place in range(len(ranking))]


def correlated(n, terms, seed=0, noise=1.0, correlation=0.5):
    random = np.random.default_rng(seed)
    steps = np.abs(np.subtract.outer(range(terms), range(terms)))
    X = random.normal(size=(n, terms)) @ np.linalg.cholesky(correlation**steps).T
    return X, X @ (random.normal(size=terms) * (random.random(terms) < 0.5)) + noise * random.normal(size=n)


@pytest.mark.parametrize(("noise", "correlation"), [(1, 0.5), (30, 0), (3, -0.9), (1, 0.9999999)])
@pytest.mark.parametrize("criterion", ["bic", "cp"])
def test_pruning_loses_nothing_from_the_list_of_all_models(noise, correlation, criterion):
    design = design_of(columns_of(*correlated(60, 15, 1, noise, correlation)))
    listed = ranking_of(design, all=True, criterion=criterion)
    assert len(listed) == 2**15
    assert np.array_equal(ranking_of(design, top=25, criterion=criterion).members, listed.members[:25])
    best = np.sort(np.concatenate([np.flatnonzero(listed.size == size)[:10] for size in range(1, 17)]))
    assert np.array_equal(ranking_of(design, criterion=criterion).members, listed.members[best])


def test_a_fit_that_is_nearly_exact_is_still_ranked_by_its_noise():
    ranking = ranking_of(design_of(columns_of(*correlated(300, 14, noise=1e-10))), all=True)
    assert not ranking.exact.any()
    assert np.diff(ranking.values).min() > -1e-3


def test_categories_are_pruned_although_most_sizes_cannot_occur():
    random = np.random.default_rng(0)
    codes = random.integers(3, size=(300, 12))
    columns = {f"g{j}": np.array(list("abc"))[codes[:, j]].tolist() for j in range(12)}
    design = design_of(columns | {"y": codes[:, :5].sum(axis=1) + random.normal(size=300)})
    listed = ranking_of(design, all=True)
    best = np.sort([np.flatnonzero(listed.size == size)[0] for size in range(1, 26, 2)])
    assert np.array_equal(ranking_of(design, best=1).members, listed.members[best])
    search = plan_for(candidates_of(design, Work()), RankOptions(best=1)).new_search()
    listing = plan_for(candidates_of(design, Work()), RankOptions(all=True)).new_search()
    search.run(Work(1))
    listing.run(Work(1))
    assert search.effort < listing.effort / 5


def test_the_threads_change_nothing():
    columns = columns_of(*correlated(40_000, 30, noise=100))
    one, three = ranking_of(design_of(columns), 1, best=2), ranking_of(design_of(columns), 3, best=2)
    for name in ("members", "sse", "press"):
        assert np.array_equal(getattr(one, name), getattr(three, name))


def test_units_origins_and_the_scale_of_weights_change_nothing():
    X, y = correlated(50, 8)
    weights = np.linspace(0.5, 3, 50)
    plain = ranking_of(design_of(columns_of(X, y) | {"w": weights}, weights="w"))
    columns = columns_of((X + 1e4) * np.logspace(-40, 40, 8), (y + 1e3) * 1e-30) | {"w": weights * 1e9}
    moved = ranking_of(design_of(columns, weights="w"))
    assert models_in(moved) == models_in(plain)
    for name in ("cp", "adj-r2", "pred-r2"):
        np.testing.assert_allclose(moved.statistic(name), plain.statistic(name), rtol=1e-7, atol=1e-9)


def test_a_cubic_in_calendar_years_matches_exact_arithmetic():
    years = np.arange(1995, 2020)
    y = np.round(0.02 * (years - 2007) ** 3 + np.random.default_rng(0).normal(size=25), 2)
    ranking = ranking_of(design_of({"x": years, "y": y}, ["x", "x^2", "x^3"]), all=True)
    for place, model in enumerate(models_in(ranking)):
        columns = [[Fraction(int(x) ** power) for x in years] for power in (0, *(t + 1 for t in model))]
        rest = [np.array(column) for column in [*columns, list(map(Fraction, y))]]
        while len(rest) > 1:
            rest = [column - rest[0] * (column @ rest[0]) / (rest[0] @ rest[0]) for column in rest[1:]]
        assert ranking.sse[place] == pytest.approx(float(rest[0] @ rest[0]), rel=1e-8)
    assert ranking.best == (0, 1, 2)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_billions_of_exact_fits_tie_in_library_order(criterion):
    X, _ = correlated(80, 40)
    ranking = ranking_of(design_of(columns_of(X, 2 + X[:, 7] - 3 * X[:, 30])), criterion=criterion, top=4)
    assert models_in(ranking) == [(7, 30), (0, 7, 30), (1, 7, 30), (2, 7, 30)]
    assert ranking.exact.all() and np.isnan(ranking.statistic("bic")).all()
    assert any("fits exactly" in note for note in ranking.notes)


def test_a_constant_response_and_pure_noise_get_the_constant_alone():
    X, _ = correlated(500, 6)
    assert ranking_of(design_of(columns_of(X, np.full(500, 0.1)))).best == ()
    assert ranking_of(design_of(columns_of(X, np.random.default_rng(1).normal(size=500)))).best == ()


def test_a_small_difference_of_large_columns_is_seen_to_be_dependent():
    random = np.random.default_rng(0)
    start, duration = np.round(random.uniform(0, 3e7, 50)), np.round(random.uniform(1, 9, 50))
    columns = {"start": start, "end": start + duration, "duration": duration, "y": random.normal(size=50)}
    ranking = ranking_of(design_of(columns), all=True)
    assert sorted(models_in(ranking)) == [(), (0,), (0, 1), (0, 2), (1,), (1, 2), (2,)]


def test_a_category_that_has_lost_levels_counts_its_rank():
    levels = np.array(list("abcd") * 10)
    y = (levels == "c") * 5 + np.random.default_rng(0).normal(size=40)
    design = design_of({"x": np.sin(np.arange(40)), "g": levels.tolist(), "y": y})
    kept = design.keeping(~np.isin(levels, ["a", "d"]))
    ranking = ranking_of(kept)
    assert (ranking.best, ranking.size[0]) == ((1,), 2)
    assert best_of_size(kept, 4, 5, Work()) == [(1,)]


def test_dependent_forced_terms_count_once():
    X, y = correlated(30, 3)
    twice = ranking_of(design_of(columns_of(X, y), ["x1", "2*x1", "x2", "x3"], ["x1", "2*x1"]))
    once = ranking_of(design_of(columns_of(X, y), ["x1", "x2", "x3"], ["x1"]))
    np.testing.assert_allclose(twice.values, once.values)


def test_best_of_size_is_by_sse():
    design = design_of(columns_of(*correlated(30, 7)))
    expected = [entry["model"] for entry in ranked(every_model(design), "sse", 30) if entry["size"] == 4]
    assert best_of_size(design, 4, 6, Work()) == expected[:6]
    assert best_of_size(design, 4, 100, Work()) == expected
    assert best_of_size(design, 9, 5, Work()) == []


def test_best_of_size_within_a_time_is_the_same_on_any_machine():
    design = design_of(columns_of(*correlated(400, 100, noise=100)))
    one, two = (best_of_size(design, 40, 5, Work(threads), seconds=0.02) for threads in (1, 2))
    assert one == two and len(one) == 5


def test_press_says_over_which_models_it_was_compared():
    few = ranking_of(design_of(columns_of(*correlated(50, 6))), criterion="press")
    many = ranking_of(design_of(columns_of(*correlated(50, 24))), criterion="press", top=5)
    assert "PRESS was compared over every model." in few.notes
    assert any("over the 100 models of each size" in note for note in many.notes)
    assert len(many) == 5 and (np.diff(many.press) >= 0).all()


def test_press_over_several_blocks_of_rows_matches_the_hat_matrix():
    X, y = correlated(2_500, 4)
    design = design_of(columns_of(X, y))
    ranking = ranking_of(design, 2, all=True)
    for model, press in zip(models_in(ranking), ranking.press, strict=True):
        Q = np.linalg.qr(design.X[:, design.columns_of(model)])[0]
        assert press == pytest.approx(np.sum(((y - Q @ (Q.T @ y)) / (1 - np.sum(Q**2, axis=1))) ** 2))


def test_press_that_would_cost_too_much_is_left_empty_and_noted(monkeypatch):
    monkeypatch.setattr(ranking_module, "PRESS_EFFORT", 1e4)
    ranking = ranking_of(design_of(columns_of(*correlated(50, 6))), all=True)
    computed = int(np.isfinite(ranking.press).sum())
    assert 0 < computed < 64 and np.isfinite(ranking.press[:computed]).all()
    assert any(f"the first {computed} models" in note for note in ranking.notes)


def test_a_long_search_is_estimated_and_gives_ever_better_snapshots():
    design, work = design_of(columns_of(*correlated(400, 100, noise=100))), Work()
    assert estimate_seconds(design, RankOptions(), Work(1)) < 10
    assert estimate_seconds(design, RankOptions(exact=True), Work()) > 1000 * estimate_seconds(
        design, RankOptions(max_size=3), Work()
    )
    snapshots = rank(design, RankOptions(exact=True), work)
    first, second = itertools.islice(snapshots, 2)
    assert not first.complete and not second.complete
    assert second.values[0] <= first.values[0]
    assert work.fraction == 0  # one estimate is not to be trusted
    assert any(0 < work.fraction < 1 for _ in itertools.islice(snapshots, 10))


def test_impossible_requests_name_the_way_out():
    X, y = correlated(50, 21)
    with pytest.raises(InputError, match="too many models to list"):
        ranking_of(design_of(columns_of(X, y)), all=True)
    assert len(ranking_of(design_of(columns_of(X, y)), all=True, max_size=3)) == 1 + 21 + 210
    with pytest.raises(InputError, match="already take 3 coefficients"):
        ranking_of(design_of(columns_of(X, y), ["x1", "x2", "x3"], ["x1", "x2"]), max_size=2)
