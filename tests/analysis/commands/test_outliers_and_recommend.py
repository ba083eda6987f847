import numpy as np
import pytest

from tests.building import write_csv

KNOWN = {
    "stars": [11, 20, 30, 34],
    "hbk": list(range(1, 11)),
    "false_term": [17, 18, 41, 52],
    "stack_loss": [],
    "ozone": [],
}


@pytest.mark.parametrize("name", KNOWN)
def test_the_examples_have_their_known_outliers_under_twenty_seeds(cli, name):
    for seed in range(1, 21):
        assert cli("outliers", f"example:{name}", "--seed", seed)["outliers"] == KNOWN[name]


def test_outliers_gives_the_search_behind_its_answer(cli):
    found = cli("outliers", "example:stars")
    assert (found["signal"], found["m"], len(found["start"])) == (43, list(range(25, 47)), 25)
    assert found["m"][found["mdr"].index(max(found["mdr"]))] == 43
    assert "4 outliers: rows 11, 20, 30 and 34." in cli.text("outliers", "example:stars")


def test_recommend_is_rank_without_the_outliers(cli):
    found, source = cli("recommend", "example:false_term"), "example:false_term"
    assert found["outliers"] == found["responsible"] == KNOWN["false_term"]
    best = cli("rank", source, "--exclude-rows", "17,18,41,52")["best"]
    assert found["terms"] == best["terms"] == ["temperature", "minutes"]
    assert found["coefficients"] == pytest.approx(best["coefficients"])
    assert found["all_rows_terms"] == cli("rank", source)["best"]["terms"] != found["terms"]
    assert cli.text("recommend", source).startswith(found["verdict"])


def test_wool_wants_its_logarithm(cli):
    assert "try log(cycles)" in cli("recommend", "example:wool")["verdict"]
    assert "try log(cycles)" in cli("outliers", "example:wool")["notes"][-1]
    assert cli("outliers", "example:wool", "--response", "log(cycles)")["outliers"] == []


def test_too_few_rows_are_an_answer_and_no_error(cli, tmp_path):
    path = write_csv(tmp_path / "few.csv", {"x": [1, 2, 4, 7], "y": [2.5, 3.1, 9.2, 11.0]})
    found = cli("outliers", path)
    assert (found["outliers"], found["signal"], found["mdr"]) == ([], None, [])
    assert "too few rows" in cli.text("outliers", path)
    assert "too few rows" in cli.text("recommend", path)


def test_a_data_file_gets_its_form_found_and_predictions_in_its_own_units(cli, tmp_path):
    x = np.linspace(1, 30, 50)
    y = 2 * x**1.5 * np.exp(0.1 * np.random.default_rng(1).normal(size=50))
    y[20] *= 10
    path, new = (
        write_csv(tmp_path / "d.csv", {"x": x, "y": y}),
        write_csv(tmp_path / "new.csv", {"x": [4, 16]}),
    )
    found = cli("recommend", path, "--predict", new)
    assert found["outliers"] == cli("outliers", path)["outliers"] == [21]
    assert found["predictions"]["values"] == pytest.approx([16, 128], rel=0.05)
    assert found["predictions"] == cli("fit", path, "--form", "auto", "--predict", new)["predictions"]
    assert cli("rank", path, "--form", "auto")["best"]["terms"] == found["terms"]
    for flags in (["--form", "given"], ["--term", "x"]):
        given = cli("recommend", path, *flags)
        assert (given["response"], given["terms"], given["outliers"]) == ("y", ["x"], [21])
