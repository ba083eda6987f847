"""Branch and bound equals brute force, on random libraries with every option mixed in."""

import numpy as np
import pytest

from analysis.selection import search
from analysis.selection.options import CRITERIA, RankOptions
from analysis.selection.ranking import rank
from analysis.work import Work, final
from tests.building import columns_of, design_of
from tests.reference.subsets import every_model, ranked

NEEDS = {"x1^2": ["x1"], "x1*x2": ["x1", "x2"], "x1^2*x2": ["x1", "x2", "x1^2", "x1*x2"], "g*x2": ["g", "x2"]}


def random_case(seed):
    random = np.random.default_rng(seed)

    def sometimes(chance):
        return bool(random.random() < chance)

    n = int(random.choice([7, 11, 24, 60]))
    X = random.normal(size=(n, 8)) + random.choice([0, 1, 5]) * random.normal(size=(n, 1))
    signal = X @ (random.normal(size=8) * (random.random(8) < 0.4)) + X[:, 0] * X[:, 1] * sometimes(0.3)
    y = 1 + signal + random.normal(size=n) * random.choice([0, 0.01, 1, 1, 3])
    columns = columns_of(X, y) | {"g": ["abc"[i % 3] for i in range(n)], "w": random.uniform(0.2, 5, n)}
    terms = [f"x{j}" for j in range(1, 9)]
    hierarchy = sometimes(0.3)
    if hierarchy or sometimes(0.2):
        terms[4:] = ["x1^2", "x1*x2", "x1^2*x2", "x5"]
    if n > 7 and sometimes(0.4):
        terms[3] = "g"
        terms[7] = "g*x2" if sometimes(0.5) else terms[7]
    terms.append("x2 - x3" if sometimes(0.3) else "sin(x3)")
    if not hierarchy and sometimes(0.2):
        terms[6] = "2*x3"
    needs = {text: [t for t in lower if t in terms] for text, lower in NEEDS.items()} if hierarchy else None
    forced = [str(text) for text in random.choice(["x1", "x2", "g"], random.choice([0, 0, 1, 2]))]
    spec = {"hierarchy": hierarchy, "intercept": sometimes(0.8), "weights": "w" if sometimes(0.3) else None}
    design = design_of(columns, random.permutation(terms).tolist(), forced, response="y", **spec)
    kept = [{"best": 1}, {"best": 3}, {"top": 1}, {"top": 7}, {"all": True}][random.integers(5)]
    criteria = [name for name in CRITERIA if name != "press" or n < 12]
    max_size = int(random.integers(5, 8)) if sometimes(0.3) else None
    return design, needs, RankOptions(str(random.choice(criteria)), max_size=max_size, **kept)


def check_against_brute_force(seed):
    design, needs, options = random_case(seed)
    ranking = final(rank(design, options, Work(1)))
    models = every_model(design, needs, options.max_size, press=ranking.criterion == "press")
    expected = ranked(models, ranking.criterion, design.n, options.best, options.top)
    assert [ranking.model(place) for place in range(len(ranking))] == [entry["model"] for entry in expected]
    assert ranking.size.tolist() == [entry["size"] for entry in expected]
    for name in {"sse", "cp", "aic", "aicc", "bic", ranking.criterion}:
        wanted = [entry[name] for entry in expected]
        np.testing.assert_allclose(ranking.statistic(name), wanted, rtol=1e-6, atol=1e-12, err_msg=name)


@pytest.mark.parametrize("seed", [*range(40), 214, 1005, 1047])
def test_the_search_finds_what_brute_force_finds(seed):
    check_against_brute_force(seed)


@pytest.mark.parametrize("seed", range(40, 70))
def test_so_does_a_search_that_is_split_into_many_rounds(seed, monkeypatch):
    monkeypatch.setattr(search, "_FIRST_BUDGET", 300.0)
    check_against_brute_force(seed)
