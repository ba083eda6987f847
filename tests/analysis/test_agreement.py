"""Each analysis factorises the design in its own way. They must still tell one story."""

import numpy as np
import pytest

from tests.building import write_csv

LIBRARIES = [
    ["a", "b", "a+b", "2*a"],
    ["year", "year^2", "year^3", "year-2000"],
    ["g", 'g=="v"', "a", "a*g"],
    ["a*1e-9", "b*1e12", "a+1e3"],
]


@pytest.mark.parametrize("terms", LIBRARIES)
@pytest.mark.parametrize("weights", [[], ["--weights", "w"]])
def test_fit_rank_and_monitor_agree_on_the_full_model(cli, tmp_path, terms, weights):
    rng = np.random.default_rng(1)
    a, b, y = rng.normal(size=(3, 40))
    columns = {"a": a, "b": b, "year": 1980 + np.arange(40), "g": list("uvwu") * 10, "w": np.exp(b), "y": y}
    words = [write_csv(tmp_path / "a.csv", columns), *weights, *(f"--term={term}" for term in terms)]
    full, ranked = cli("fit", *words), cli("rank", *words, "--all")["models"]
    expected = {
        tuple(model["terms"]): model["sse"] / full["residual_sd"] ** 2 - 40 + 2 * model["size"]
        for model in ranked
    }
    assert max(model["size"] for model in ranked) == full["rank"]
    assert [model["cp"] for model in ranked] == pytest.approx(list(expected.values()), abs=1e-6)
    followed = cli("monitor", *words, "--size", 2, "--final-steps", "all")["searches"][0]["models"]
    assert followed
    for model in followed:
        assert model["cp"][-1] == pytest.approx(expected[tuple(model["terms"])], abs=1e-6)
    assert cli("fit", *words, "--method", "mm")["aliased"] == full["aliased"]
