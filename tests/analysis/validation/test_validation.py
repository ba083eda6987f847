import itertools

import numpy as np
import pytest

from analysis.step import KeptResults
from analysis.study import Study
from analysis.validation import held_out
from analysis.validation.result import Checks, Support
from analysis.validation.words import checked_verdict, held_out_sentences, support_sentences, support_sheet
from analysis.work import Work
from tests.benchmarks.honesty import autoregression
from tests.building import columns_of, project_of, write_csv


def table(seed=0, n=80, effects=(1.0, 0.3, 0, 0)):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, len(effects)))
    return columns_of(X, X @ effects + rng.normal(size=n))


def study_of(columns, threads=1, form="auto", **spec):
    return Study(project_of(columns, form=form, **spec), KeptResults(Work(threads)))


def outcome(study):
    checks, resampling = study.get(study.checking()), study.get(study.resampling(20))
    return (
        checks.held_out.misses,
        resampling.models,
        [(term, rows and len(rows)) for term, rows in checks.supports],
    )


@pytest.mark.parametrize(("n", "width"), [(40, 25), (60, 8), (30, 100)])
def test_noise_shows_no_skill(n, width):
    study = study_of(table(1, n, [0] * width))
    held = study.get(study.checking()).held_out
    own, _, mean = held.misses
    assert own.mae > 0.97 * mean.mae and not held.has_skill
    assert "no clear skill" in held_out_sentences(held)


def test_each_row_is_predicted_by_an_analysis_that_never_saw_it():
    columns = table()
    study = study_of(columns)
    held, folds = study.get(study.checking()).held_out, held_out._folds(study.design, study.project.seed)
    out = folds == 3
    fit = study_of({name: values[~out] for name, values in columns.items()}).recommendation.fit
    X = np.column_stack([np.ones(80), *(columns[f"x{j}"] for j in range(1, 5))])
    own = X[:, [0, *(int(name[1]) for name in fit.names[1:])]]
    np.testing.assert_allclose(held.predicted[out], own[out] @ fit.coefficients)
    np.testing.assert_allclose(
        held.least_squares[out], X[out] @ np.linalg.lstsq(X[~out], columns["y"][~out])[0]
    )
    np.testing.assert_allclose(held.mean[out], columns["y"][~out].mean())
    assert np.bincount(folds).tolist() == [16] * 5 and held.has_skill


@pytest.mark.parametrize("form", ["auto", "given"])
def test_neither_threads_nor_the_order_of_rows_matter(form):
    columns, rows = table(), np.random.default_rng(0).permutation(80)
    one, shuffled = (
        outcome(study_of(columns, 1, form)),
        {name: values[rows] for name, values in columns.items()},
    )
    assert outcome(study_of(columns, 3, form)) == one
    other = outcome(study_of(shuffled, 1, form))
    np.testing.assert_allclose(other[0], one[0])
    assert other[1:] == one[1:]


def test_copies_of_a_row_are_held_out_together():
    columns = table(n=40)
    repeated = study_of({name: np.tile(values, 3) for name, values in columns.items()})
    counted = study_of({"times": np.full(40, 3)} | columns, weights="times", weight_kind="frequency")
    assert np.ptp(held_out._folds(repeated.design, 0).reshape(3, 40), axis=0).max() == 0
    assert np.ptp(held_out._folds(counted.design, 0).reshape(40, 3), axis=1).max() == 0


def test_a_series_is_held_out_in_blocks():
    rng = np.random.default_rng(1)
    study = study_of({"x": autoregression(rng, 1.0), "y": autoregression(rng, 1.0)})
    held = study.get(study.checking()).held_out
    assert held.in_blocks and held_out._folds(study.design, 0).tolist() == sorted(list(range(5)) * 24)
    assert study.get(study.resampling(20)).inclusion["x"] < 0.3


def test_the_miss_is_in_the_units_of_a_typed_response():
    columns = table(effects=(2.0, 0.3))
    columns["y"] = np.exp(columns["y"] / 2) * (size := np.linspace(1, 2, 80)[::-1].copy())
    study = study_of({"size": size} | columns, terms=["x1", "x2"], response="y/size")
    held = study.get(study.checking()).held_out
    assert study.design.response == "log(y/size)" and held.name == "y/size"
    np.testing.assert_allclose(held.observed, columns["y"] / size)
    assert held.coverage > 0.85


def test_a_gross_row_counts_in_the_mean_miss_but_not_in_the_typical_one():
    columns = table()
    columns["y"][9] = 1e6
    study = study_of(columns)
    checks = study.get(study.checking())
    assert checks.held_out.misses[0].mae > 1e4 and checks.held_out.typical_miss < 1.2
    assert "Outliers aside, new rows are typically missed by" in str(
        checked_verdict(study.recommendation, checks)
    )


@pytest.mark.parametrize("seed", [2, 3])
def test_support_is_as_small_as_trying_every_pair_finds(seed):
    columns = table(seed, 40, (2.0, 0.45))
    study = study_of(columns, form="given")
    rows = dict(study.get(study.checking()).supports)["x2"]
    X, y = np.column_stack([np.ones(40), columns["x1"], columns["x2"]]), columns["y"]

    def drops(without):
        kept = np.delete(np.arange(40), without)
        small, large = (np.linalg.lstsq(X[kept, :p], y[kept])[1][0] for p in (2, 3))
        return len(kept) * np.log(small / large) < np.log(len(kept))

    assert drops(np.array(rows) - 1)
    assert not any(map(drops, map(list, itertools.combinations(range(40), min(len(rows) - 1, 2)))))


@pytest.mark.parametrize("form", ["auto", "given"])
def test_a_column_does_not_rest_on_the_rows_that_set_it_above_its_copy(form):
    height, noise = np.random.default_rng(1).normal([[170], [0]], [[10], [1]], (2, 200))
    study = study_of(
        {"cm": height.round(1), "inch": (height / 2.54).round(1), "y": height / 3 + noise}, form=form
    )
    assert [rows for _, rows in study.get(study.checking()).supports] == [None]


def test_a_term_that_went_unchecked_is_not_said_to_have_no_set(monkeypatch):
    monkeypatch.setattr("analysis.validation.support._MOST_REFITTED", 1)
    study = study_of(table(0, 200, (0.3, 0.3, 9.0)))
    checks = study.get(study.checking())
    texts = list(support_sheet(checks.supports).fields[-1].values)
    assert checks.unsearched == texts.count("not checked") == 1 and texts[-1] == "none found"


def test_a_moved_knot_is_no_lost_term():
    rng = np.random.default_rng(0)
    x, z = rng.uniform(0, 10, (2, 200))
    study = study_of({"x": x, "z": z, "y": 3 * np.maximum(x - 5, 0) + z + rng.normal(size=200)})
    checks = study.get(study.checking())
    assert any("max(x" in term for term, _ in checks.supports) and not checks.fragile
    resampling = study.get(study.resampling(20))
    assert resampling.recommended.label == "z, f(x)" and resampling.models["z, f(x)"] > 0.7
    bundle = study.get(study.picturing_resamples(resampling, "x"))
    fitted = bundle.section.curves[0].heights(study.recommendation.fit.coefficients)
    assert len(bundle.heights) == 20 and 0.02 < np.abs(bundle.heights - fitted).mean() < 0.4


def test_the_effort_on_a_large_table_is_bounded_and_stated(monkeypatch):
    monkeypatch.setattr(held_out, "_MOST_CELLS", 100)
    monkeypatch.setattr("analysis.validation.support._PRODUCTS", 1)
    study = study_of(table(effects=(1.0, 0.7, 0.5)))
    checks = study.get(study.checking())
    assert len(checks.held_out.rows) == 16 and "only once" in held_out_sentences(checks.held_out)
    assert "2 strongest terms went unchecked" in support_sentences(checks)


def test_a_very_long_table_is_cross_validated_on_a_sample_of_the_rows_in_use(monkeypatch):
    monkeypatch.setattr(held_out, "_MOST_ROWS", 100)
    columns = table(n=400, effects=(3.0,))
    columns["y"] += np.arange(1, 401) / 10
    study = study_of(columns, form="given", terms=("x1", "row"), excluded_rows=tuple(range(1, 51)))
    held = study.get(study.checking()).held_out
    assert len(held.rows) == 100 and held.rows.min() > 50 and "a sample of 100" in held_out_sentences(held)
    np.testing.assert_array_equal(held.observed, columns["y"][held.rows - 1])
    assert held.typical_miss == pytest.approx(np.sqrt(2 / np.pi), rel=0.2)


def test_on_ozone_a_few_rows_change_the_choice(cli):
    answer = cli("validate", "example:ozone", "--resamples", "30")
    assert "rests on a few rows" in answer["verdict"] and "typically missed by" in answer["verdict"]
    assert answer["verdict"] in cli.text("recommend", "example:ozone")
    assert answer["verdict"] == cli("recommend", "example:ozone", "--checks")["verdict"]
    assert answer["inclusion"]["time"] == 1 > 0.5 > answer["inclusion"]["dpg"] and answer["resamples"] == 30
    for each in answer["support"]:
        rows = ",".join(map(str, each["rows_to_drop"]))
        assert each["term"] not in cli("recommend", "example:ozone", "--exclude-rows", rows)["terms"]


def test_a_file_of_new_rows_is_scored(cli, tmp_path):
    data, new = write_csv(tmp_path / "data.csv", table()), write_csv(tmp_path / "new.csv", table(9, 50))
    predicted = cli("recommend", data, "--predict", new)["predictions"]["values"]
    answer = cli("validate", data, "--test", new, "--resamples", "0")
    assert answer["held_out"]["mae"] == pytest.approx(np.abs(table(9, 50)["y"] - predicted).mean())
    assert (answer["held_out"]["rows"], answer["cross_validation"]["rows"]) == (50, 80)
    blind = write_csv(tmp_path / "blind.csv", {k: v for k, v in table().items() if k != "y"})
    assert "lack “y”" in cli.error("validate", data, "--test", blind)
    assert "Resamples" in cli.error("validate", data, "--resamples", "many")


def test_a_named_curve_is_sought_again_on_each_resample(cli):
    answer = cli("validate", "example:enzyme", "--resamples", "4")
    assert answer["models"] == {"Michaelis-Menten": 1} and answer["held_out"]["mae"] < 5


def test_a_refused_table_says_why(cli, tmp_path):
    data = write_csv(tmp_path / "flat.csv", table() | {"y": np.ones(80)})
    assert "never varies" in cli.error("validate", data)


def two_arms(seed):
    rng, x, is_b = np.random.default_rng(seed), np.linspace(0.2, 10, 48), np.arange(48) % 2
    y = (5 + 0.18 * is_b) * x / (1.5 + x) + rng.normal(0, 0.15, 48)
    study = study_of(columns := {"x": x, "arm": ["a", "b"] * 24, "y": y})
    return columns, study.get(study.checking()).supports


def test_a_curves_law_can_rest_on_a_few_rows():
    columns, (law, along, _) = two_arms(3)
    assert (law.term, along) == ("the curve “Michaelis-Menten”", ("x", None)) and len(law.rows) <= 5
    other = study_of(columns, excluded_rows=law.rows).recommendation
    assert not other.curve or other.curve.options.name != "michaelis-menten"


def test_so_can_its_groups():
    columns, (_, _, group) = two_arms(2)
    assert group.term == "arm" and len(group.rows) <= 5
    pooled = study_of(columns, excluded_rows=group.rows).recommendation
    assert not any("arm" in text for text in pooled.design.texts(pooled.model))


def test_no_skill_that_the_selection_inflates_is_shown_unasked(cli):
    assert "PRESS" not in cli.text("rank", "example:ozone")
    assert "  PRESS  " in cli.text("rank", "example:ozone", "--by", "press")


def test_the_headings_say_which_figures_allow_for_the_selection(cli):
    chosen, typed = cli.text("recommend", "example:ozone"), cli.text("fit", "example:ozone", "--term", "vis")
    assert all(
        words in chosen for words in ("Ordinary t", "Adj. p", "Adj. lower 95%", "vis may be in by chance")
    )
    assert "without row 30, vis drops out; without rows 17, 31 and 58, ibh drops out" in chosen
    assert "Adj. p" not in typed and "Lower 95%" in typed


def test_the_verdict_names_a_row_once_if_two_terms_rest_on_it():
    checks = Checks(80, (Support("x1", (7,)), Support("x2", (7,))), 20)
    verdict = str(checked_verdict(study_of(table()).recommendation, checks))
    assert verdict.endswith("rests on one row: without row 7, x1 drops out and x2 drops out.")
