import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import fdtri, stdtrit

from analysis.errors import InputError
from analysis.forward.added_t import added_t
from analysis.work import Work
from tests.building import design_of
from tests.reference.forward_search import fit, plain_steps, plain_t


def sample(n=70):
    rng = np.random.default_rng(0)
    a, b, w = rng.normal(size=n), rng.normal(size=n), rng.uniform(0.3, 3, n)
    levels = rng.choice(4, n, p=[0.5, 0.3, 0.14, 0.06])
    return {
        "a": a,
        "b": b,
        "w": w,
        "g": ["pqrs"[i] for i in levels],
        "y": 2 * a + levels + rng.normal(size=n),
    }


@pytest.mark.parametrize("spec", [{}, {"weights": "w"}, {"intercept": False}])
def test_t_on_the_search_without_the_term(spec):
    design = design_of(sample(), ["a", "b"], **spec)
    found = added_t(design, (0, 1), 1, Work())
    root = np.ones(70) if design.weights is None else np.sqrt(design.weights)
    X, y = design.X * root[:, None], design.y * root
    for term in (0, 1):
        column = design.terms[term].first_column
        others = np.delete(X, column, axis=1)
        steps = [step.rows for step in plain_steps(others, y, found.paths[term].start)][-len(found.m) :]
        expected = [plain_t(np.column_stack([others, X[:, column]])[rows], y[rows]) for rows in steps]
        assert_allclose(found.t[term], expected, rtol=1e-8)
    assert_allclose(found.band, stdtrit(found.m - X.shape[1], 0.995), rtol=1e-10)


def test_a_category_leaves_the_band_when_f_is_significant():
    design = design_of(sample(), ["a", "g"])
    found = added_t(design, (0, 1), 1, Work())
    for m, t, band in zip(found.m, found.t[1], found.band, strict=True):
        rows = found.paths[1].subset(m)
        (_, without, _), (_, rss, rank) = (
            fit(design.X[rows, :2], design.y[rows]),
            fit(design.X[rows], design.y[rows]),
        )
        f = (without - rss) / (rank - 2) / (rss / (m - rank))
        assert (t / band) ** 2 == pytest.approx(f / fdtri(rank - 2, m - rank, 0.99))
    assert "tested together" in found.notes[0]


def test_the_only_term_of_a_model_without_a_constant():
    design = design_of(sample(), ["a"], intercept=False)
    found, order = added_t(design, (0,), 1, Work()), np.argsort(np.abs(design.y))
    assert_allclose(found.t[0], [plain_t(design.X[order[:m]], design.y[order[:m]]) for m in found.m])


def test_terms_that_add_nothing_are_not_tested():
    found = added_t(design_of(sample(), ["a", "3*a", "b"]), (0, 1, 2), 1, Work())
    assert np.isnan(found.t).all(axis=1).tolist() == [True, True, False]
    assert "no test of a and 3*a" in found.notes[0]


@pytest.mark.parametrize(("n", "model", "cause"), [(70, (), "no term"), (3, (0, 1), "Too few rows")])
def test_refusals(n, model, cause):
    with pytest.raises(InputError, match=cause):
        added_t(design_of(sample(n), ["a", "b"]), model, 1, Work())
