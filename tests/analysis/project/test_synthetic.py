import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from analysis.errors import InputError
from analysis.project.synthetic import Recipe, synthesise
from analysis.wording import rows_phrase
from analysis.work import Work


def made(**recipe):
    project = synthesise(Recipe(**recipe), Work())
    return project, *(column.values for column in project.table.columns)


def test_without_noise_the_data_lie_on_the_curve():
    project, x, y = made(low=0.1, high=1, rows=10, noise=0, outliers=0)
    assert_allclose(x, np.arange(1, 11) / 10)
    assert_allclose(y, 1 - 2 * np.sqrt(x) + 2 * x)
    assert [term.text for term in project.model.terms] == ["sqrt(x)", "x", "x^2"]


def test_the_noise_has_the_size_asked_for():
    _, x, y = made(expression="3*x", rows=20_000, noise=0.5, outliers=0)
    assert np.std(y - 3 * x) == pytest.approx(0.5, rel=0.02)


@pytest.mark.parametrize("noise", [0, 0.001])
def test_the_share_of_outliers_is_exact_and_the_story_names_them(noise):
    project, x, y = made(expression="x", rows=60, noise=noise, outliers=10)
    rows = np.flatnonzero(y - x > 0.004) + 1
    assert len(rows) == 6
    assert rows_phrase(rows) in project.about


def test_the_seed_decides_the_data():
    assert_array_equal(made(seed=3)[2], made(seed=3)[2])
    assert (made(seed=3)[2] != made(seed=4)[2]).all()


def test_each_name_becomes_a_column_and_each_summand_a_term():
    project, a, b, y = made(expression="-2*a*b + sin(pi*a - 1) - 1e-3*b^-1 + 4", noise=0, outliers=0)
    assert_allclose(y, -2 * a * b + np.sin(np.pi * a - 1) - 1e-3 / b + 4)
    assert [term.text for term in project.model.terms[:3]] == ["a*b", "sin(pi*a - 1)", "b^-1"]


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [
        ({"expression": "log(x)", "low": 0}, "undefined at x = 0"),
        ({"expression": "y = x"}, "after “y =”"),
        ({"expression": "x +"}, "missing at the end"),
        ({"low": 2}, "above “From”"),
        ({"outliers": 80}, "0 to 50"),
        ({"rows": 3_000_000}, "2,000,000"),
    ],
)
def test_a_bad_recipe_names_its_cause(recipe, cause):
    with pytest.raises(InputError, match=cause):
        made(**recipe)
