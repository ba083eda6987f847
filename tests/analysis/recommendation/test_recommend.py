"""The recommendation among the terms as they are given."""

import itertools

import numpy as np
import pytest

from analysis.model.evaluation import evaluate
from analysis.model.expression import parse
from analysis.model.powers import POWER_NAMES, powered
from analysis.recommendation.verdict import verdict_on
from analysis.selection.options import RankOptions
from analysis.selection.ranking import rank
from analysis.work import Work, final
from tests import building
from tests.building import columns_of, design_of, table_of


def recommended(columns, options=None, **spec):
    return building.recommended(columns, "given", options, **spec)


def faked(seed=1):
    """Rows 1 to 6 make x3 look important."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(80, 4))
    y = 2 * X[:, 0] + X[:, 1] + rng.normal(size=80)
    X[:6, 2] += 5
    y[:6] += 15
    return X, y


def plain_bics(X, y):
    def bic(model):
        rss = np.linalg.lstsq(np.column_stack([np.ones(len(y)), X[:, model]]), y)[1][0]
        return len(y) * np.log(rss) + len(model) * np.log(len(y))

    models = (model for size in range(5) for model in itertools.combinations(range(4), size))
    return dict(sorted(((model, bic(model)) for model in models), key=lambda each: each[1]))


@pytest.mark.parametrize("seed", range(5))
def test_both_choices_and_the_runners_up_are_those_of_plain_bic(seed):
    X, y = faked(seed)
    found, kept = recommended(columns_of(X, y)), plain_bics(X[6:], y[6:])
    assert found.outliers.tolist() == [1, 2, 3, 4, 5, 6]
    assert (found.model, *found.runners_up) == tuple(m for m in kept if kept[m] < min(kept.values()) + 2)
    assert found.all_rows_model == next(iter(plain_bics(X, y)))
    A = np.column_stack([np.ones(74), X[6:, found.model]])
    np.testing.assert_allclose(found.fit.coefficients, np.linalg.lstsq(A, y[6:])[0])


def test_the_verdict_names_the_rows_that_change_the_choice():
    found = recommended(columns_of(*faked()))
    assert found.responsible.tolist() == [1, 2, 3, 4, 5, 6]
    assert str(verdict_on(found)).startswith(
        "Use x1 and x2, the best model by BIC without 6 outliers (rows 1–6); with them, the choice adds x3."
    )


def test_outliers_that_leave_the_choice_alone_are_not_responsible():
    x = np.arange(40.0)
    y = x + np.random.default_rng(2).normal(size=40)
    y[19] += 15
    found = recommended({"x": x, "y": y})
    assert not len(found.responsible)
    assert str(verdict_on(found)) == (
        "Use x, the best model by BIC without one outlier (row 20); with it, the choice is the same."
    )


def test_the_verdict_on_exact_tied_and_too_few_rows():
    rng = np.random.default_rng(3)
    x, z = rng.normal(size=(2, 100))
    exact = recommended({"x": x, "z": z, "y": 1 + 2 * x})
    assert str(verdict_on(exact)) == "Use x, which fits exactly; no row is an outlier."
    assert len(recommended({"x": x, "y": z * (z > 0.5)}).outliers) == 0
    assert "too few rows" in str(verdict_on(recommended(columns_of(rng.normal(size=(9, 12)), x[:9]))))


def test_four_rows_on_a_line_get_the_line_and_three_get_no_choice():
    assert recommended({"x": [1, 2, 3, 4], "y": [10.02, 19.97, 30.01, 40.03]}).model == (0,)
    assert "too few rows" in recommended({"x": [1, 2, 3], "y": [2, 5, 6]}).refusal


def test_a_wrong_scale_is_told_from_real_outliers():
    rng = np.random.default_rng(4)
    x, noise = rng.uniform(0, 3, 800), rng.normal(size=800)
    skewed = recommended({"x": x, "y": np.exp(x + 0.4 * noise)})
    assert "try log(y) on x" in str(verdict_on(skewed))
    assert (len(skewed.outliers), skewed.better_response) == (0, "log(y)")
    shifted = recommended({"x": x, "y": 10 + x + noise + 20 * (np.arange(800) < 60)})
    assert (len(shifted.outliers), shifted.better_response) == (60, "")


def test_a_response_too_wide_for_powers_still_gets_a_verdict():
    x, noise = np.random.default_rng(5).normal(size=(2, 50))
    assert recommended({"x": x, "y": np.append(1e140, 1 + 0.1 * noise[1:])}).outliers.tolist() == [1]


def test_forced_terms_and_the_largest_size_hold():
    terms = ["x1", "x2", "x3", "x4"]
    found = recommended(columns_of(*faked()), RankOptions(max_size=3), terms=terms, forced=["x4"])
    assert found.model == (0, 3)


def test_only_a_criterion_with_a_scale_of_evidence_decides():
    assert recommended(columns_of(*faked()), RankOptions("aic")).criterion == "aic"
    by_sse = recommended(columns_of(*faked()), RankOptions("sse"))
    assert by_sse.model == (0, 1)
    assert "goes by BIC" in by_sse.notes[-1]


@pytest.mark.parametrize("response", ["yield (kg)", "a + 1", "log(a)"])
@pytest.mark.parametrize("power", POWER_NAMES)
def test_a_power_of_any_response_is_a_valid_expression(response, power):
    table = table_of({"yield (kg)": [2, 3], "a": [4, 9]})
    y = evaluate(parse(response, table), table)
    result = evaluate(parse(powered(response, power, table), table), table)
    np.testing.assert_allclose(result, y**power if power else np.log(y))


def test_close_calls_on_outliers_do_not_flatter_useless_terms():
    rng, ours, told = np.random.default_rng(6), 0, 0
    for _ in range(60):
        X = rng.normal(size=(200, 12))
        y = X[:, 0] + rng.normal(size=200) + 4.5 * (np.arange(200) < 40)
        ours += len(recommended(columns_of(X, y)).model) - 1
        told += len(final(rank(design_of(columns_of(X[40:], y[40:])), RankOptions(top=1), Work(1))).best) - 1
    assert ours <= 1.5 * told


def test_both_choices_go_by_one_criterion():
    rng = np.random.default_rng(7)
    X = rng.normal(size=(40, 9))
    found = recommended(columns_of(X, X[:, 0] + rng.normal(size=40) + 30 * (np.arange(40) == 0)))
    assert found.outliers.tolist() == [1]
    assert found.criterion == "aicc"


def test_the_length_of_the_ranking_has_no_bearing_on_the_verdict():
    x, noise, error = np.random.default_rng(8).normal(size=(3, 50))
    twins = {"x": x, "z": x + 0.01 * noise, "y": x + error}
    assert recommended(twins, RankOptions(top=1)).runners_up == recommended(twins).runners_up != ()
