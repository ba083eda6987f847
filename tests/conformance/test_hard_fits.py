"""Small inputs on which well-known tools go wrong, through `forwardfit fit`."""

import json

import numpy as np
import pytest

CASES = ["rare_dummies", "exact_fit", "ties", "year_cubic", "aliased_columns", "zero_weights", "p_near_n"]
FIELDS = {"rss": "sse"} | {
    name: name for name in ("coefficients", "standard_errors", "residual_df", "residual_sd", "r_squared")
}


@pytest.fixture
def expected(reference):
    return json.loads((reference / "hard" / "expected.json").read_text())


@pytest.fixture
def fit(cli, reference):
    def run(name, terms=(), *flags):
        terms = [f"--term={term}" for term in terms]
        return cli("fit", reference / "hard" / f"{name}.csv", "--response", "y", *terms, *flags)

    return run


def assert_agrees(result, values):
    for theirs, ours in FIELDS.items():
        np.testing.assert_allclose(result[ours], values[theirs], rtol=1e-14, err_msg=ours)


@pytest.mark.parametrize("name", CASES)
def test_least_squares(fit, expected, name):
    case = expected[name]
    values = case.get("ols") or case["wls"]
    result = fit(name, values["terms"], *(["--weights", case["weights"]] if "weights" in case else []))
    assert_agrees(result, values)
    assert result["rows_used"] == case.get("rows_used", values["residual_df"] + result["rank"])


@pytest.mark.parametrize("name", ["rare_dummies", "exact_fit", "ties"])
def test_mm_finds_the_outliers_and_no_others(fit, expected, name):
    result = fit(name, expected[name]["ols"]["terms"], "--method", "mm")
    assert result["outliers"] == expected[name]["outlier_rows"]


def test_rare_dummies_without_the_outliers(fit, expected):
    case = expected["rare_dummies"]
    result = fit("rare_dummies", (), "--exclude-rows", "86-100", "--rows")
    assert_agrees(result, case["ols_without_outliers"])
    rows = result["rows"]
    assert [row for row, h in zip(rows["row"], rows["leverage"], strict=True) if h == 1] == case[
        "leverage_one_rows"
    ]


def test_aliased_columns_are_named(fit, expected):
    result = fit("aliased_columns")
    assert (result["rank"], result["aliased"]) == (expected["aliased_columns"]["rank"], ["x2", "x3", "x5"])
    assert result["sse"] == pytest.approx(expected["aliased_columns"]["ols"]["rss"], rel=1e-14)


def test_an_exact_fit_has_no_tests(fit):
    result = fit("exact_fit")
    assert set(result["t"]) == {result["aic"]} == {None}
    assert any("exact" in note for note in result["notes"])
