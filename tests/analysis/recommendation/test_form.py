"""What the search for the form finds, and what it must not depend on."""

import numpy as np
import pytest
from scipy.stats import f_oneway

from analysis.fitting.prediction import predict
from analysis.model.library import with_form_found
from analysis.recommendation.recommend import recommend
from analysis.recommendation.result import Form
from analysis.recommendation.verdict import verdict_on
from analysis.selection.options import RankOptions
from analysis.work import Work
from tests.building import columns_of, project_of, recommended, table_of

N = 300
RANDOM = np.random.default_rng(1)
A, B, C = RANDOM.uniform(1, 20, size=(3, N))
CODE, NOISE = RANDOM.integers(1, 6, N), RANDOM.normal(size=N)


def table(y, **more):
    return {"a": A, "b": B, "c": C, **more, "y": y}


def form_of(found):
    return found.design.response, *found.design.texts(found.model)


def verdict(found):
    return str(verdict_on(found))


@pytest.mark.parametrize(
    ("y", "form", "said"),
    [
        (2 * A - B + NOISE, ("y", "a", "b"), "Use a and b; no row is an outlier."),
        (A**2 / B * np.exp(0.1 * NOISE), ("log(y)", "log(a)", "log(b)"), "y is modelled by its log"),
        (5 * np.log(A) - B + NOISE, ("y", "b", "log(a)"), "the effect of a is curved"),
        ((A - 9) ** 2 / 5 - B + NOISE, ("y", "a", "b", "a^2"), "the effect of a is curved"),
        (A * B / 10 - 20 + NOISE, ("y", "a", "b", "a*b"), "a and b act together"),
    ],
)
def test_a_known_form_is_found_with_its_lower_terms(y, form, said):
    found = recommended(table(y))
    assert (form_of(found), len(found.outliers), found.errors.is_plain) == (form, 0, True)
    assert said in verdict(found)


def test_a_bend_has_a_round_knot_and_codes_become_a_category():
    found = recommended(
        table(np.maximum(A - 12, 0) + np.array([0, 3, -2, 4, 0])[CODE - 1] + NOISE, code=CODE)
    )
    assert form_of(found) == ("y", "max(a - 12, 0)", "category(code)")


def test_the_spread_and_the_tails_are_found_and_the_intervals_hold():
    rng = np.random.default_rng(2)

    def rows(n):
        a, b = rng.uniform(0, 10, size=(2, n))
        return {"a": a, "b": b, "y": a + b - 10 + (0.1 + (a + b) / 10) * rng.standard_t(4, n)}

    found, new = recommended(rows(1500)), rows(20_000)
    assert form_of(found) == ("y", "a", "b")
    assert (found.errors.spread_in_words, found.errors.tails) == ("grows with the mean", 4)
    low, high = predict(found.fit, table_of(new)).estimates.prediction
    inside, small = (low <= new["y"]) & (new["y"] <= high), new["a"] + new["b"] < 7
    assert (inside[small].mean(), inside[~small].mean()) == pytest.approx((0.95, 0.95), abs=0.02)


def test_a_stretch_of_wide_spread_is_no_mass_of_outliers():
    rng = np.random.default_rng(3)

    def rows(n):
        time, dose = rng.uniform(0, 12, size=(2, n))
        return {
            "time": time,
            "dose": dose,
            "y": time + 3 * dose + np.where(time < 4, 4, 0.3) * rng.normal(size=n),
        }

    found, new = recommended(rows(600)), rows(20_000)
    assert form_of(found) == ("y", "time", "dose") and len(found.outliers) < 6
    assert "the spread changes with time" in verdict(found)
    low, high = predict(found.fit, table_of(new)).estimates.prediction
    inside, early = (low <= new["y"]) & (new["y"] <= high), new["time"] < 4
    assert (inside[early].mean(), inside[~early].mean()) == pytest.approx((0.95, 0.95), abs=0.04)


def test_nearly_half_the_rows_are_no_outliers_though_the_others_are_far_more_precise():
    assert not len(recommended(table(2 * A + NOISE * np.where(np.arange(N) % 20 < 9, 1, 0.01))).outliers)


def test_the_fit_is_weighted_least_squares_on_the_kept_rows():
    y = A + B + (A + B) / 8 * NOISE - 15
    y[:3] += 90
    found = recommended(table(y))
    assert (found.outliers.tolist(), found.errors.spread_in_words) == ([1, 2, 3], "grows with the mean")
    assert found.fit.r_squared == pytest.approx(1 - np.mean(found.fit.residuals**2) / np.var(y[3:]))
    root = np.sqrt(found.design.weights[3:])
    X = np.column_stack([np.ones(N), A, B])[3:]
    np.testing.assert_allclose(found.fit.coefficients, np.linalg.lstsq(X * root[:, None], y[3:] * root)[0])


def test_the_order_of_the_rows_the_units_and_the_threads_change_nothing():
    y = np.exp(0.1 * np.minimum(A, 11) + 0.5 * np.log(B) + 0.1 * NOISE)
    y[[4, 40]] *= 10
    order = np.random.default_rng(3).permutation(N)
    plain = recommended(table(y))
    other = recommended(
        {"a": 1e3 * A[order], "b": 2.2046 * B[order], "c": 1e-9 * C[order], "y": y[order] / 7}, threads=2
    )
    assert plain.outliers.tolist() == sorted(order[other.outliers - 1] + 1) == [5, 41]
    assert form_of(plain)[-2:] == ("min(a, 11)", "log(b)")
    assert form_of(other) == (*form_of(plain)[:-2], "min(a, 11000)", "log(b)")
    np.testing.assert_allclose(np.sort(plain.fit.residuals), np.sort(other.fit.residuals), atol=1e-9)


def test_what_the_user_has_settled_is_respected():
    y = np.exp(0.1 * A + np.log(B) + 0.1 * NOISE)
    found = recommended(table(y), response="log(y)", terms=["a", "b", "c"], forced=["c"])
    assert form_of(found) == ("log(y)", "a", "c", "log(b)")
    assert predict(found.fit, table_of(table(y))).estimates.values == pytest.approx(y, rel=0.5)
    assert form_of(recommended(table(y), terms=["b"])) == ("log(y)", "log(b)")
    assert recommended(table(y), options=RankOptions(max_size=2)).fit.rank == 2


def test_the_largest_size_holds_on_all_rows_too():
    found = recommended(table(A + B + C + NOISE + 300 * (np.arange(N) == 5)), options=RankOptions(max_size=2))
    assert (found.outliers.tolist(), found.fit.rank, found.all_rows_fit.rank) == ([6], 2, 2)


def test_the_found_library_gives_the_same_fit_as_the_users_own_and_can_be_handed_back():
    columns = table(A**2 / B * np.exp(0.1 * NOISE))
    project, found = project_of(columns, form="auto"), recommended(columns)
    assert [term.text for term in found.spec.terms if term.found][:2] == ["log(a)", "log(b)"]
    own = recommended(
        columns, "given", response=found.spec.response, terms=[t.text for t in found.spec.terms]
    )
    np.testing.assert_allclose(own.fit.coefficients, found.fit.coefficients)
    back = with_form_found(found.spec, project.table)
    assert (back.response, back.terms) == (project.model.response, project.model.terms)


def test_the_best_so_far_is_reported_while_it_searches():
    project = project_of(table(np.exp(0.2 * A + 0.1 * NOISE)), form="auto")
    *earlier, _ = recommend(project.table, project.model, RankOptions(), Work(1))
    assert (earlier[0].response, earlier[-1]) == ("y", Form("log(y)", ("a",), 0))


@pytest.mark.parametrize("form", ["auto", "given"])
def test_only_a_column_that_the_model_uses_costs_it_rows(form):
    rng = np.random.default_rng(4)
    gappy = {f"z{j}": np.where(rng.random(N) < 0.4, np.nan, rng.normal(size=N)) for j in range(12)}
    found = recommended(
        {"a": A, "b": np.where(np.arange(N) < 30, np.nan, B), **gappy, "y": A - B + NOISE}, form
    )
    assert (form_of(found), found.fit.design.rows_used) == (("y", "a", "b"), N - 30)
    assert "“z0”" in found.notes[-1]


@pytest.mark.parametrize(
    ("columns", "reason"),
    [
        (table((A + NOISE > 10) * 1.0), "logistic"),
        (table(np.full(N, 3.0)), "never varies"),
        ({name: np.tile(values[:4], 20) for name, values in table(A + NOISE).items()}, "4 distinct rows"),
    ],
)
def test_where_the_data_cannot_answer_nothing_is_claimed(columns, reason):
    found = recommended(columns)
    assert reason in verdict(found)
    assert (found.model, len(found.outliers), "Use" in verdict(found)) == ((), 0, False)


def test_a_level_of_one_or_two_rows_is_said_to_be_beyond_testing():
    y = A + NOISE
    y[-1] += 40
    assert "rests on row 300 alone" in verdict(recommended(table(y, g=["u"] * (N - 1) + ["w"])))
    pair = recommended(table(y, g=["u"] * (N - 2) + ["w"] * 2))
    assert "rows 299 and 300 have g = w, so the data cannot say which" in verdict(pair)
    assert form_of(pair) == ("y", "a")


def test_an_unused_column_of_names_casts_no_doubt_on_an_outlier():
    found = recommended(table(A + NOISE + 30 * (np.arange(N) == 0), name=[f"n{i // 2}" for i in range(N)]))
    assert found.outliers.tolist() == [1] and "cannot say" not in verdict(found)


def test_an_exact_sum_has_no_constant():
    a, b = A.round(1), B.round(1)
    assert recommended({"a": a, "b": b, "y": (a + b).round(1)}).fit.equation() == "y = 1·a + 1·b"


def test_a_logarithm_that_misses_the_large_values_by_far_gives_way():
    x = np.linspace(0, 1, 60)
    y = np.maximum(600 * x * (1 + 0.1 * NOISE[:60]), 1) * np.where(x < 0.2, np.exp(NOISE[60:120]), 1)
    found = recommended({"x": x, "y": y})
    misses = y - predict(found.fit, table_of({"x": x})).estimates.values
    assert np.sqrt(np.mean(misses**2)) < 1.15 * np.std(y - np.polyval(np.polyfit(x, y, 1), x))


def test_an_empty_last_column_is_named_as_the_reason_for_the_response(cli, tmp_path):
    path = tmp_path / "empty.csv"
    path.write_text("a,b,y\n" + "".join(f"{a:.2f},{a + e:.2f},\n" for a, e in zip(A, NOISE, strict=True)))
    assert "The last column, “y”, is empty, so “b” became the response." in cli("recommend", path)["notes"]


def test_without_a_constant_a_series_never_gets_the_empty_model():
    for seed in range(10):
        x, y = np.random.default_rng(seed).normal(size=(2, 80)).cumsum(axis=1)
        assert recommended({"x": x, "y": y}, intercept=False).model


def test_two_effects_that_cross_are_found_without_main_effects():
    rng = np.random.default_rng(0)
    a, b = np.tile([0.0, 1.0], 50), np.repeat([0.0, 1.0], 50)
    found = recommended({"a": a, "b": b, "y": 2.0 * (a != b) + rng.normal(size=100)})
    assert [len(found.design.terms[term].variables) for term in found.model] == [1, 1, 2]


@pytest.mark.parametrize("far", [40, 60])
def test_two_rows_far_out_buy_no_product_or_bend(far):
    a, b = np.append(A[2:], [far, 1.3 * far]), np.append(B[2:], [0.9 * far, 1.2 * far])
    found = recommended({"a": a, "b": b, "y": a + b + NOISE - 0.01 * a * b * (a > 30)})
    assert (form_of(found), found.outliers.tolist()) == (("y", "a", "b"), [N - 1, N])


def test_a_few_consecutive_codes_get_no_logarithm():
    rng = np.random.default_rng(0)
    diet = np.tile([1.0, 2, 3, 4], 50)
    found = recommended({"diet": diet, "y": 5 * np.log(diet) + rng.normal(size=200) / 3})
    assert found.design.texts(found.model) == ("category(diet)",)


def test_a_category_that_the_analysis_of_variance_shows_clearly_is_kept():
    rng = np.random.default_rng(0)
    levels, noise = np.repeat(np.arange(6), 20), rng.normal(size=(6, 20))
    y = 0.38 * (-1.0) ** levels + (noise - noise.mean(axis=1, keepdims=True)).ravel()
    assert 1e-3 < f_oneway(*y.reshape(6, 20)).pvalue < 5e-3
    assert recommended({"g": np.array(list("abcdef"))[levels], "y": y}).model == (0,)


def test_a_small_table_keeps_a_weak_column_beside_a_clear_one_but_not_alone():
    X = np.linalg.qr(np.column_stack([np.ones(30), np.random.default_rng(0).normal(size=(30, 4))]))[0][:, 1:]
    weak = 1.85 * X[:, 1] + 5.1 * X[:, 3]  # its t is 1.85
    assert recommended(columns_of(X[:, :3], weak + 8 * X[:, 0])).model == (0, 1)
    assert recommended(columns_of(X[:, :3], weak)).model == ()


def test_a_category_with_a_level_for_nearly_every_row_is_left_out():
    rng = np.random.default_rng(0)
    x, names = rng.normal(size=200), np.array([f"n{each}" for each in rng.permutation(np.arange(200) % 160)])
    found = recommended({"x": x, "name": names, "y": x + rng.normal(size=200)})
    assert found.design.texts(found.model) == ("x",)
