import itertools
import math

import numpy as np
import pytest

from analysis.selection.hierarchy import lower_terms
from analysis.selection.space import count_models, models_of_size, possible_sizes
from tests.building import columns_of, design_of


def library(terms, variables=3, **spec):
    X = np.random.default_rng(0).uniform(1, 2, size=(12, variables))
    return design_of(columns_of(X, X[:, 0]) | {"g": list("abcd") * 3}, terms, response="y", **spec)


@pytest.mark.parametrize(
    ("term", "lower"),
    [
        ("x1^3", {"x1", "x1^2"}),
        ("x2*x1^2", {"x1", "x2", "x1^2", "x1*x2"}),
        ("x1*x1*x1", {"x1", "x1^2"}),
        ("(x1 - 5)^2/2", {"x1"}),
        ("(x1*x2)^2", {"x1", "x2", "x1^2", "x1*x2"}),
        ("g*log(x3)", {"g", "log(x3)"}),
        ("x1^1.5", set()),
        ("log(x1)", set()),
        ("x1 + x2", set()),
    ],
)
def test_lower_terms_are_read_from_the_expression(term, lower):
    design = library([term, "x1", "2*x1", "x2", "x1^2", "x1*x2", "g", "log(x3)", "x1^0"])
    assert set(design.texts(lower_terms(design.terms)[0])) == lower


@pytest.mark.parametrize("hierarchy", [False, True])
@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("forced", [(), ("x3",), ("x1^2",)])
def test_counts_and_lists_agree_with_trying_every_subset(hierarchy, intercept, forced):
    terms = ["x1*x2", "g*x1", "x1", "x1^2", "g", "x2", "x3", "x1^2*x2"]
    design = library(terms, forced=forced, hierarchy=hierarchy, intercept=intercept)
    lower = lower_terms(design.terms)
    by_size = {}
    for model in itertools.chain(*(itertools.combinations(range(8), k) for k in range(9))):
        closed = not hierarchy or all(lower[term] <= set(model) for term in model)
        if closed and set(design.forced) <= set(model) and (size := len(design.columns_of(model))):
            by_size.setdefault(size, []).append(model)
    assert possible_sizes(design) == sorted(by_size)
    assert count_models(design) == sum(map(len, by_size.values()))
    for size in range(18):
        assert sorted(models_of_size(design, size)) == sorted(by_size.get(size, []))
        assert count_models(design, size) == len(by_size.get(size, []))


def test_huge_libraries_are_counted_without_listing():
    names = [f"x{j + 1}" for j in range(200)]
    assert count_models(library(names, 200)) == 2**200
    assert count_models(library(names, 200), 101) == math.comb(200, 100)
    pairs = names[:19] + [f"{a}*{b}" for a, b in itertools.combinations(names[:19], 2)]
    expected = sum(math.comb(19, k) * 2 ** math.comb(k, 2) for k in range(20))
    assert count_models(library(pairs, 19, hierarchy=True)) == expected
