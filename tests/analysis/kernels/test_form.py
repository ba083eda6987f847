"""The two kernels of the search for the form, against slow and obvious versions."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from analysis.recommendation.candidates import given_candidates, with_shapes
from analysis.recommendation.explanation import Law, Scorer
from analysis.recommendation.prices import model_prices
from analysis.recommendation.sample import Sample, response_of
from analysis.work import Work
from tests.building import columns_of, design_of


def scorer_of(X, y, shaped=False):
    sample = Sample(design_of(columns_of(X, y)), np.argsort(y))
    candidates = given_candidates(sample)
    return Scorer(with_shapes(candidates, list(range(X.shape[1]))) if shaped else candidates, Work(1))


@pytest.mark.parametrize("power", [1.0, 0.0, 0.5])
def test_the_score_is_the_density_of_each_row_given_the_others(power):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(40, 2))
    y = 9 + X[:, 0] + rng.normal(size=40)
    z, slopes = (np.log(y), 1 / y) if power == 0 else (y**power, power * y ** (power - 1))
    A, deviance = np.column_stack([np.ones(40), X]), 0.0
    for row in range(40):
        others = np.arange(40) != row
        b, (sse,), *_ = np.linalg.lstsq(A[others], z[others])
        sd = math.sqrt(sse / 36 * (1 + A[row] @ np.linalg.solve(A[others].T @ A[others], A[row])))
        deviance -= 2 * (stats.t.logpdf(z[row], 36, A[row] @ b, sd) + math.log(slopes[row]))
    scorer = scorer_of(X, y)
    response = response_of(scorer.sample, power)
    found = scorer.fit(response, (0, 1), Law(), np.ones(40))
    price = response.price + scorer.candidates.price((0, 1), 3, 40, power) - 2 * 3
    # The kernel pools the studentised residuals for the variance, where this takes the sum of squares.
    assert found.score - price == pytest.approx(deviance, abs=0.1)


def test_heavy_tails_reach_the_maximum_likelihood_fit():
    rng = np.random.default_rng(2)
    y = 3 + 2 * rng.standard_t(4, 3000)
    scorer = scorer_of(rng.normal(size=(3000, 1)), y)
    response = response_of(scorer.sample, 1.0)
    found = scorer.fit(response, (), Law(tails=4.0), np.ones(3000), free=False)
    ours = response.centre + response.unit * found.state.fitted[0], response.unit * math.sqrt(found.variance)
    assert ours == pytest.approx(stats.t.fit(y, f0=4)[1:], rel=5e-3)


@pytest.mark.parametrize("seed", range(10))
def test_no_addition_removal_or_exchange_of_shape_improves_on_the_descent(seed):
    rng = np.random.default_rng(seed)
    X, weights = rng.uniform(1, 9, size=(80, 3)), rng.uniform(0.5, 2, 80)
    scorer = scorer_of(X, 3 * np.sin(X[:, 0] / 2) + np.log(X[:, 1]) + 0.4 * rng.normal(size=80), shaped=True)
    candidates, response = scorer.candidates, response_of(scorer.sample, 1.0)

    def score(model):
        if any(parent not in model for member in model for parent in candidates.shapes[member].parents):
            return math.inf
        A, z = (
            candidates.matrix(model).T * np.sqrt(weights)[:, None],
            response.rows.response * np.sqrt(weights),
        )
        sse = np.sum((z - A @ np.linalg.lstsq(A, z)[0]) ** 2)
        return 80 * math.log(sse) + candidates.price(model, A.shape[1], 80, 1.0)

    found = scorer.descend(response, weights, candidates.everything, [()])
    assert found
    neighbours = [
        tuple(sorted({*found, added} - {dropped, None}))
        for dropped, added in itertools.product([None, *found], [None, *range(len(candidates))])
        if None in (dropped, added)
        or candidates.shapes[dropped].variable == candidates.shapes[added].variable
    ]
    assert score(found) <= min(map(score, neighbours)) + 1e-5


def test_with_many_rows_a_coefficient_costs_what_it_does_in_bic():
    assert np.diff(model_prices(10**6, 5, 6).size) == pytest.approx(math.log(10**6), rel=1e-4)


@pytest.mark.parametrize("intercept", [True, False])
def test_a_category_of_many_levels_is_fitted_as_its_columns_are(monkeypatch, intercept):
    rng = np.random.default_rng(3)
    level, X = rng.integers(30, size=200), rng.normal(size=(200, 3))
    y = 3 * np.sin(level) + X[:, 1] + rng.standard_t(3, 200)
    design = design_of({"g": [f"L{each}" for each in level]} | columns_of(X, y), intercept=intercept)
    weights, results = (rng.uniform(0.5, 2, 200) * (level != 7))[np.argsort(y)], []
    for many in (16, 99):
        monkeypatch.setattr("analysis.model.category.MANY_LEVELS", many)
        sample = Sample(replace(design), np.argsort(y))
        scorer, response = Scorer(given_candidates(sample), Work(1)), response_of(sample, 1.0)
        assert (scorer.candidates.terms.category == 0) == (many == 16)
        members = [
            scorer.descend(response, weights, scorer.candidates.everything, [s]) for s in ((), (0, 1, 3))
        ]
        assert members == [(0, 2), (0, 2)]
        results.append(scorer.fit(response, (0, 2), Law(tails=4.0), weights, free=False))
    assert results[0].score == pytest.approx(results[1].score) and results[0].rank == results[1].rank
    np.testing.assert_allclose(results[0].state.t, results[1].state.t, atol=1e-8)
