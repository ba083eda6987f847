import json

import pytest

TERMS = {"year_cubic": ["--term", "x", "--term", "x^2", "--term", "x^3"]}


@pytest.fixture
def ranked(cli, reference):
    return lambda name, *flags: cli("rank", reference / "hard" / f"{name}.csv", "--response", "y", *flags)


@pytest.fixture
def expected(reference):
    return json.loads((reference / "hard" / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ["year_cubic", "aliased_columns", "p_near_n"])
def test_the_best_model_of_each_size(ranked, expected, name):
    models = ranked(name, *TERMS.get(name, []), "--best", 1)["models"]
    found = sorted(models, key=lambda model: model["size"])[1:]
    assert [model["terms"] for model in found] == [best["terms"] for best in expected[name]["best_by_size"]]
    wanted = [best["rss"] for best in expected[name]["best_by_size"]]
    assert [model["sse"] for model in found] == pytest.approx(wanted, rel=1e-8)


@pytest.mark.parametrize(
    ("name", "by", "key"),
    [
        *(("exact_fit", by, "best_terms") for by in ("sse", "cp", "aic", "aicc", "bic", "adj-r2", "press")),
        ("aliased_columns", "bic", "best_terms_by_bic"),
        ("p_near_n", "bic", "best_terms_by_bic"),
        ("p_near_n", "aicc", "best_terms_by_aicc"),
    ],
)
@pytest.mark.parametrize("kept", [[], ["--top", "1"], ["--all"]])
def test_the_best_terms(ranked, expected, name, by, key, kept):
    assert ranked(name, "--by", by, *kept)["best"]["terms"] == expected[name][key]


def test_rows_of_weight_zero_play_no_part(ranked, expected):
    result = ranked("zero_weights", "--weights", "w", "--by", "sse")
    assert result["models"][0]["sse"] == pytest.approx(expected["zero_weights"]["wls"]["rss"])
