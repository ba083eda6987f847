"""The window, the commands and the report ask one study."""

import html
import re

import pytest

from tests.driving import control, load, settle


@pytest.mark.parametrize("example", ["ozone", "hbk", "false_term", "stack_loss"])
def test_the_three_interfaces_agree(window, cli, tmp_path, example):
    source, session = f"example:{example}", window.session
    load(window, example)
    coefficients = window.reveal("Coefficients")
    settle(window)
    cli("report", source, "--output", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    report = " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())

    recommended = cli("recommend", source)
    assert control(window, "Verdict").accessibleDescription() == recommended["verdict"]
    assert recommended["verdict"] in report
    assert list(session.design.texts(session.model)) == recommended["terms"]
    assert coefficients.fit.coefficients.tolist() == pytest.approx(recommended["coefficients"], rel=1e-12)
    assert coefficients.summary.text() in report

    assert session.ranking.complete.best == session.model
    if not session.design.errors.is_plain:  # `rank` and `monitor` cannot be given such weights
        return

    rows = ",".join(map(str, recommended["outliers"]))
    excluding = ["--exclude-rows", rows] * bool(rows)
    ranking, ranked = session.ranking.complete, cli("rank", source, *excluding)
    models = [list(ranking.design.texts(ranking.model(place))) for place in range(len(ranking))]
    assert models == [model["terms"] for model in ranked["models"]]
    assert ranking.term_weights.tolist() == list(ranked["term_weights"].values())
    assert f"({ranking.scope})" in report

    (search,) = session.monitoring.complete.searches
    (searched,) = cli("monitor", source, "--size", search.size)["searches"]
    assert search.cp[search.shortlist, -1].tolist() == [model["cp"][-1] for model in searched["models"]]
    assert f"The shortlist of size {search.size}" in report
