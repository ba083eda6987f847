import numpy as np
import pytest
from numpy.testing import assert_allclose

from analysis.errors import InputError
from analysis.forward.fan import POWERS, fan
from analysis.work import Work
from tests.building import design_of
from tests.reference.forward_search import plain_score, plain_steps


def sample(power, n=80):
    rng = np.random.default_rng(1)
    x = rng.uniform(1, 6, n)
    z = x + 0.15 * rng.normal(size=n)
    return {"x": x, "w": rng.uniform(0.3, 3, n), "y": z ** (1 / power) if power else np.exp(z)}


def fan_of(columns, **spec):
    return fan(design_of(columns, ["x"], **spec), (0,), 1, Work())


@pytest.mark.parametrize("weighted", [False, True])
def test_scores_are_those_of_the_plain_search(weighted):
    columns = sample(0)
    found, y = fan_of(columns, weights="w" if weighted else None), columns["y"]
    root = np.sqrt(columns["w"]) if weighted else np.ones(80)
    X = np.column_stack([root, root * columns["x"]])
    for power, scores, path in zip(POWERS, found.scores, found.paths, strict=True):
        steps = plain_steps(X, root * (y**power if power else np.log(y)), path.start)
        subsets = [step.rows for step in steps][-len(found.m) :]
        assert_allclose(scores, [plain_score(X[s], y[s], power, root[s]) for s in subsets], rtol=1e-7)


@pytest.mark.parametrize("power", POWERS)
def test_finds_the_power_despite_outliers(power):
    columns = sample(power)
    assert fan_of(columns).best_power == power
    columns["y"][:6] *= 5
    assert fan_of(columns).best_power == power


def test_accepts_no_power_when_none_fits():
    assert fan_of(sample(4, n=600)).best_power is None


def test_neither_units_nor_a_missing_constant_change_the_scores():
    columns = sample(0.5)
    other = fan_of(columns | {"y": columns["y"] * 1e-30 / 3}, intercept=False)
    assert_allclose(other.scores, fan_of(columns).scores, rtol=1e-7)
    assert "needs a constant" in other.notes[0]


def test_refusals():
    columns = sample(1)
    with pytest.raises(InputError, match="Too few rows"):
        fan_of(sample(1, n=3))
    columns["y"][4] = 1e-140
    with pytest.raises(InputError, match="too wide a range"):
        fan_of(columns)
    columns["y"][4] = 0
    with pytest.raises(InputError, match="zero or negative in row 5"):
        fan_of(columns)
