"""Libraries that are too wide, or too hard, for a proof."""

import itertools

import numpy as np
import pytest

from analysis import limits
from analysis.errors import InputError
from analysis.selection import bounded
from analysis.selection.options import RankOptions
from analysis.selection.ranking import rank
from analysis.selection.screening import first_look, full_terms
from analysis.selection.stepwise import Stepwise
from analysis.work import Work, final
from tests.benchmarks.wide_tables import best_models_by_bound, mistakes, share_without_terms, sparse_table
from tests.building import columns_of, design_of, recommended


def sse_of(design, model):
    X = design.X[:, design.columns_of(model)]
    root = np.ones(design.n) if design.weights is None else np.sqrt(design.weights)
    residuals = root * (design.y - X @ np.linalg.lstsq(root[:, None] * X, root * design.y)[0])
    return residuals @ residuals


def wide_table(seed, n=80, width=300, terms=4):
    return sparse_table(np.random.default_rng(seed), n, width, terms, 0.5, noise=0.3)


@pytest.mark.parametrize("seed", range(4))
def test_swapping_finds_the_best_of_each_size_under_weights_and_forced_terms(seed):
    rng = np.random.default_rng(seed)
    X, y, _ = sparse_table(rng, 25, 10, 5, 0.9, noise=2)
    X[:, 9], X[:, 8] = 2 * X[:, 3], 7.0
    names = [f"x{j + 1}" for j in range(10)]
    design = design_of(
        columns_of(X, y) | {"w": rng.uniform(1, 5, 25)}, names, ["x1"], response="y", weights="w"
    )
    search = Stepwise(design, np.zeros(20), Work()).improve(every_size=True)
    assert sorted(search.sizes) == list(range(8))
    for size in search.sizes:
        least = min(sse_of(design, (0, *rest)) for rest in itertools.combinations(range(1, 10), size))
        assert sse_of(design, search.model(size)) == pytest.approx(least)
        assert np.exp(search.scores[size]) == pytest.approx(least / sse_of(design, (0,)))


def test_an_exact_fit_among_many_columns_gets_no_further_term():
    X, _, _ = wide_table(0)
    design = design_of(columns_of(X, X[:, 7] - 2 * X[:, 200]))
    assert first_look(design, Work()).improve().best == (7, 200)


def test_a_search_that_gives_up_still_finds_the_best_and_claims_no_proof(monkeypatch):
    monkeypatch.setattr(bounded, "FIRST_LOOK", 1.0)
    rng = np.random.default_rng(0)
    results = [best_models_by_bound(rng, 45, (0.0, np.inf)) for _ in range(8)]
    assert all(models[0] == models[-1] for models in results) and max(map(len, results)) == 2


def test_an_unproven_ranking_is_the_same_on_any_number_of_threads():
    X, y, _ = sparse_table(np.random.default_rng(1), 30, 40, 3, 0.5, noise=1)
    design = design_of(columns_of(X, y))
    one, three = (final(rank(design, RankOptions(), Work(threads), seconds=0.0)) for threads in (1, 3))
    assert one.complete and not one.proven and one.criterion == "ebic"
    np.testing.assert_array_equal(one.members, three.members)
    assert len(np.unique(one.members, axis=0)) == len(one)
    np.testing.assert_allclose(one.sse[:40], [sse_of(design, one.model(place)) for place in range(40)])


def test_a_wide_ranking_takes_cp_from_the_full_model_that_it_names():
    X, y, true = wide_table(2)
    design = design_of(columns_of(X, y))
    ranking, full = final(rank(design, RankOptions(), Work())), full_terms(design, Work())
    assert set(ranking.best) == true < set(full) and not ranking.proven
    variance = sse_of(design, full) / (80 - len(full) - 1)
    assert variance == pytest.approx(0.3**2, rel=0.4)
    assert ranking.statistic("cp")[0] == pytest.approx(sse_of(design, ranking.best) / variance - 80 + 10)
    note = next(note for note in ranking.notes if "screened full model" in note)
    assert all(text in note for text in design.texts(full))


def test_a_proof_is_refused_at_once_where_it_could_not_be_held_in_memory():
    X, y, _ = wide_table(3, width=600)
    with pytest.raises(InputError, match="600 candidate terms for an exact search"):
        next(rank(design_of(columns_of(X, y)), RankOptions(exact=True), Work()))


def test_a_wide_library_keeps_its_hierarchy_its_categories_and_its_forced_terms():
    X, _, _ = wide_table(4)
    rng = np.random.default_rng(4)
    level = rng.integers(4, size=80)
    y = 2 * X[:, 0] * X[:, 1] + 3.0 * level + 0.3 * rng.normal(size=80)
    terms = [*(f"x{j + 1}" for j in range(300)), "g", "x1*x2"]
    columns = {"g": [f"L{each}" for each in level]} | columns_of(X, y)
    design = design_of(columns, terms, ["x9"], hierarchy=True)
    assert design.texts(final(rank(design, RankOptions(top=3), Work())).best) == (
        "x1",
        "x2",
        "x9",
        "g",
        "x1*x2",
    )


def test_the_recommendation_finds_few_terms_among_many():
    tables = [wide_table(seed, 100, 1_000, 10) for seed in range(3)]
    assert sum(mistakes(recommended(columns_of(X, y)), true) for X, y, true in tables) <= 2


@pytest.mark.parametrize("form", ["auto", "given"])
def test_noise_with_more_columns_than_rows_gets_no_term(form):
    assert share_without_terms(np.random.default_rng(0), 20, 25, 30, form) >= 0.85


def test_gross_rows_a_scale_and_a_square_are_found_among_many_columns():
    X, y, true = wide_table(5, n=150)
    spoilt = y + 200 * (np.arange(150) < 8)
    found = recommended(columns_of(X, spoilt))
    assert mistakes(found, true) == 0 and found.outliers.tolist() == list(range(1, 9)) and not found.proven

    found = recommended(columns_of(X, np.exp(y)))
    assert mistakes(found, true) == 0 and found.design.response == "log(y)"

    found = recommended(columns_of(X, y + X[:, 150] ** 2))
    assert "x151^2" in found.design.texts(found.model)


def test_nearly_collinear_spectra_do_not_pass_for_an_exact_fit():
    rng = np.random.default_rng(3)
    amounts = rng.random((150, 6))
    X = amounts @ np.exp(-((np.linspace(0, 1, 600) - rng.random((6, 1))) ** 2) / 0.02)
    y = amounts[:, 0] + 0.01 * rng.normal(size=150)
    design = design_of(columns_of(X + 1e-4 * rng.normal(size=X.shape), y))
    search = first_look(design, Work(1)).improve()
    total = np.sum((y - y.mean()) ** 2)
    for size in search.sizes[:8]:
        sse = np.linalg.lstsq(design.X[:, design.columns_of(search.model(size))], y)[1][0]
        assert search._walk.best_sse[size] == pytest.approx(sse / total, rel=0.01)


def _categories(n, count, levels, effective):
    rng = np.random.default_rng(4)
    codes = [rng.permutation(n) % levels for _ in range(count)]
    y = rng.normal(size=n) + sum(3 * rng.normal(size=levels)[each] for each in codes[:effective])
    return {f"g{j + 1}": [f"level {code}" for code in each] for j, each in enumerate(codes)} | {"y": y}


def test_many_levels_are_screened_and_the_idle_categories_left_out():
    columns = _categories(1_500, 9, 70, effective=2)
    found, ranking = recommended(columns), final(rank(design_of(columns), RankOptions(), Work(1)))
    assert found.design.texts(found.model) == ranking.design.texts(ranking.best) == ("g1", "g2")
    assert not found.proven
    assert any("9 terms of 621 columns" in note for note in found.notes)


def test_too_many_levels_that_matter_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "SEARCHED_COLUMNS", 20)
    columns = _categories(600, 2, 30, effective=2)
    with pytest.raises(InputError, match="seem to matter have more than 20 coefficients"):
        recommended(columns)
    design = design_of(columns)
    with pytest.raises(InputError, match="Turn off one of “g1” and “g2”"):
        final(rank(design, RankOptions(), Work(1)))
    assert final(rank(design, RankOptions(exact=True), Work(1))).best == (0, 1)


def test_hundreds_of_terms_are_found_though_each_is_weak_against_the_rest():
    X, y, true = sparse_table(np.random.default_rng(1), 900, 700, 220, 0.5, noise=1)
    design = design_of(columns_of(X, y))
    assert len(first_look(design, Work(1)).best) < 150
    found = set(final(rank(design, RankOptions(top=1), Work(1))).best)
    assert true <= found and len(found) <= 223


@pytest.mark.parametrize("effort", [0, np.inf])
def test_a_large_model_gets_its_scale_and_its_outliers_even_with_no_effort_to_spare(monkeypatch, effort):
    monkeypatch.setattr("analysis.recommendation.explanation._MOST_EFFORT", effort)
    rng = np.random.default_rng(0)
    X = rng.normal(size=(700, 220))
    y = np.exp((X[:, :70].sum(axis=1) + 0.5 * rng.normal(size=700)) / 8)
    y[::100] *= 5
    found = recommended(columns_of(X, y))
    assert (found.design.response, found.outliers.tolist()) == ("log(y)", list(range(1, 700, 100)))
    assert found.design.texts(found.model)[:70] == tuple(f"x{j + 1}" for j in range(70))


def test_more_terms_than_the_limit_are_refused_even_if_fewer_seem_best(monkeypatch):
    monkeypatch.setattr(limits, "SEARCHED_COLUMNS", 60)
    X, y, _ = sparse_table(np.random.default_rng(1), 1_200, 400, 400, 0.0, noise=1)
    design = design_of(columns_of(X, y))
    assert len(first_look(design, Work(1)).best) < 60
    with pytest.raises(InputError, match=r"more than 60 coefficients.* Use fewer terms"):
        next(rank(design, RankOptions(), Work(1)))


def test_a_panel_keeps_its_finest_category_and_the_weak_effects_within_it(monkeypatch):
    monkeypatch.setattr(limits, "SEARCHED_COLUMNS", 40)
    rng = np.random.default_rng(6)
    person, X = np.arange(1_200) // 6, rng.normal(size=(1_200, 20))
    X[:, 5] = rng.normal(size=200)[person]
    y = (
        30 * rng.normal(size=200)[person]
        + 30 * rng.normal(size=50)[person // 4]
        + X[:, 3]
        + rng.normal(size=1_200)
    )
    columns = {"town": [f"T{each // 4}" for each in person], "person": [f"P{each}" for each in person]}
    found = recommended(columns | columns_of(X, y))
    assert found.design.texts(found.model) == ("person", "x4")


def test_a_search_too_large_to_hold_keeps_its_category_in_every_model(monkeypatch):
    X, y, true = wide_table(7, n=400, width=12)
    level = np.arange(400) % 40
    design = design_of({"g": [f"L{each}" for each in level]} | columns_of(X, y + np.sin(level)))
    whole = final(rank(design, RankOptions(top=3), Work(1)))
    for module in ("candidates", "screening", "ranking"):
        monkeypatch.setattr(f"analysis.selection.{module}.STACK_CELLS", 5_000)
    held = final(rank(design, RankOptions(top=3), Work(1)))
    assert held.best == whole.best and {0, *(term + 1 for term in true)} <= set(held.best) and not held.proven
    np.testing.assert_allclose(held.sse[0], whole.sse[0])
    assert any("“g” was kept in every model" in note for note in held.notes)


def test_the_first_look_depends_on_neither_units_nor_origins():
    X, y, true = wide_table(0)
    units = 10.0 ** np.random.default_rng(0).integers(-100, 100, X.shape[1])
    moved = (X + 1e10) * units
    moved[:, min(set(range(300)) - true)] = np.where(y > 0, 0.1 + 0.2, 0.3)  # constant but for rounding
    assert set(first_look(design_of(columns_of(moved, y + 1e9)), Work(1)).best) == true


@pytest.mark.parametrize("intercept", [True, False])
def test_sums_by_level_give_the_sse_and_press_of_the_columns(intercept):
    rng = np.random.default_rng(7)
    level = np.append(np.arange(80) % 20, np.full(120, 3))  # one level has most of the rows
    X = np.column_stack([rng.normal(size=(200, 2)), rng.normal(size=20)[level]])
    columns = {"g": [f"L{each}" for each in level], "w": rng.uniform(1, 5, 200)}
    columns |= columns_of(X, np.sin(level) + X[:, 0] + rng.normal(size=200))
    whole = design_of(columns, ["x1", "g", "x2", "x3"], response="y", weights="w", intercept=intercept)
    for design in (whole, whole.keeping(level != 0), whole.keeping(level != 5)):
        ranking = final(rank(design, RankOptions(all=True), Work(1)))
        assert list(design.categories) == [1] and len(ranking) == 11 + intercept
        roots = np.sqrt(design.weights)
        for place in range(len(ranking)):
            A = roots[:, None] * design.X[:, design.columns_of(ranking.model(place))]
            hat = A @ np.linalg.pinv(A, 1e-10)
            errors = roots * design.y - hat @ (roots * design.y)
            assert ranking.sse[place] == pytest.approx(errors @ errors)
            assert ranking.press[place] == pytest.approx(np.sum((errors / (1 - hat.diagonal())) ** 2))
