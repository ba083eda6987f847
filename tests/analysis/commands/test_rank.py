import json

import numpy as np
import pytest

from analysis.errors import Cancelled
from analysis.selection import ranking
from main import main
from tests.building import columns_of, write_csv

PRIMITIVES = ["x.^0", "x.^(1/2)", "x.^1", "x.^(3/2)", "x.^log(x)"]


@pytest.mark.parametrize("by", ["sse", "bic"])
@pytest.mark.parametrize("digits", [15, 17])
def test_the_primitive_functions_give_back_their_model(cli, tmp_path, by, digits):
    x = np.arange(1, 11) / 10
    y = [float(f"{value:.{digits}g}") for value in 1 - 2 * np.sqrt(x) + 2 * x]
    terms = [word for term in PRIMITIVES for word in ("--term", term)]
    result = cli("rank", write_csv(tmp_path / "curve.csv", {"x": x, "y": y}), *terms, "--by", by)
    assert (result["criterion"], len(result["models"])) == (by, 31)
    assert result["models"][0]["terms"] == result["best"]["terms"] == PRIMITIVES[:3]
    assert result["best"]["coefficients"] == pytest.approx([1, -2, 2], abs=1e-12)
    assert (result["models"][0]["sse"], result["models"][0]["bic"]) == (0, None)


def test_the_flags_choose_the_models(cli):
    assert len(cli("rank", "example:ozone", "--all")["models"]) == 512
    assert len(cli("rank", "example:ozone", "--best", 1)["models"]) == 10
    models = cli("rank", "example:ozone", "--top", 7, "--max-size", 4, "--force", "dpg", "--by", "cp")[
        "models"
    ]
    assert len(models) == 7 and all("dpg" in model["terms"] and model["size"] <= 4 for model in models)
    assert [model["cp"] for model in models] == sorted(model["cp"] for model in models)
    assert "only one of" in cli.error("rank", "example:ozone", "--all", "--top", 3)


def test_the_best_model_agrees_with_its_fit(cli):
    result = cli("rank", "example:ozone")
    fit = cli(
        "fit", "example:ozone", *(word for term in result["best"]["terms"] for word in ("--term", term))
    )
    assert result["best"]["coefficients"] == pytest.approx(fit["coefficients"])
    for name in ("sse", "aic", "bic"):
        assert result["models"][0][name] == pytest.approx(fit[name])


def test_a_flag_overrides_what_a_project_keeps(cli, tmp_path):
    cli("rank", "example:ozone", "--top", 3, "--save", tmp_path / "top.ffit")
    assert len(cli("rank", tmp_path / "top.ffit")["models"]) == 3
    assert len(cli("rank", tmp_path / "top.ffit", "--best", 1)["models"]) == 10
    cli("rank", tmp_path / "top.ffit", "--best", 1, "--save", tmp_path / "best.ffit")
    assert len(cli("rank", tmp_path / "best.ffit")["models"]) == 10


def test_the_text_names_the_criterion_and_the_best_equation(cli):
    lines = cli.text("rank", "example:ozone", "--top", 2).splitlines()
    assert lines[0] == "Ranked by BIC: the best 2 overall (2 models, 80 rows)."
    assert lines[3].endswith("time, ibh, vis, vh")
    assert lines[6].startswith("Best: log(O3) =")


def test_an_interrupted_search_prints_what_it_has(capsys, monkeypatch, tmp_path):
    def interrupted(design, options, work, leader, rank=ranking.rank):
        yield next(rank(design, options, work))
        work.cancel()
        raise Cancelled

    monkeypatch.setattr(ranking, "rank", interrupted)
    noise = dict(
        zip((f"v{j}" for j in range(80)), np.random.default_rng(0).normal(size=(80, 120)), strict=True)
    )
    assert main(["rank", str(write_csv(tmp_path / "noise.csv", noise)), "--json"]) == 130
    result = json.loads(capsys.readouterr().out)
    assert result["complete"] is result["proven"] is False and result["models"]
    assert any("incomplete" in note for note in result["notes"])


def test_every_command_answers_a_table_with_more_columns_than_rows(cli, tmp_path):
    X = np.random.default_rng(0).normal(size=(40, 250))
    path = write_csv(tmp_path / "wide.csv", columns_of(X[:, 1:], X[:, 5] - X[:, 9] + 0.1 * X[:, 0]))
    results = {name: cli(name, path) for name in ("rank", "recommend", "monitor", "outliers")}
    assert all(any("screened full model" in note for note in each["notes"]) for each in results.values())
    assert results["rank"]["best"]["terms"] == results["recommend"]["terms"] == ["x5", "x9"]
    assert results["monitor"]["searches"][0]["models"][0]["terms"] == ["x5", "x9"]
    assert results["rank"]["proven"] is results["recommend"]["proven"] is False
    assert "among 249 terms, not a proven one" in results["recommend"]["verdict"]
    assert cli("outliers", path, "--form", "given")["outliers"] == []
    assert cli("rank", path, "--exact", "--max-size", 3)["proven"] is True


def test_one_ranking_has_one_definition_of_r_squared(cli, tmp_path):
    random = np.random.default_rng(3)
    x, z = random.uniform(1, 9, (2, 20))
    y = 4 + x + random.normal(size=20)
    path = write_csv(tmp_path / "a.csv", {"x": x, "z": z, "y": y})
    terms = ("--term", "1", "--term", "x", "--term", "z")
    models = cli("rank", path, *terms, "--by", "adj-r2", "--all")["models"]
    expected = [1 - each["sse"] / (20 - len(each["terms"])) / y.var(ddof=1) for each in models]
    np.testing.assert_allclose([each["adj_r2"] for each in models], expected, atol=1e-12)
    assert expected == sorted(expected, reverse=True)
