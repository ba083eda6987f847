import numpy as np
import pytest
from numpy.testing import assert_allclose

from analysis.errors import InputError
from analysis.model.evaluation import evaluate
from analysis.model.expression import parse
from analysis.model.generators import GENERATORS, generate
from analysis.work import Work
from tests.building import design_of, table_of

X, Z = np.array([0.5, 1.0, 2.0, 3.0, 4.5]), np.array([3.0, 1.0, 4.0, 1.5, 5.0])
COLUMNS = {"a - `b`": X, "z": Z, "g": list("pqrpq"), "flat": np.ones(5)}
TABLE = table_of(COLUMNS)
BY_TITLE = {generator.title: generator for generator in GENERATORS}
FRACTIONAL = [X**-2, 1 / X, X**-0.5, np.log(X), X**0.5, X, X**2, X**3]
EXPECTED = {
    "Polynomial": ("3", [X, X**2, X**3]),
    "Polynomial in several columns": ("2", [X, Z, X**2, X * Z, Z**2]),
    "Interactions": ("", [X * Z]),
    "Powers": ("2, −1.5 1/3, -1", [X**2, X**-1.5, np.cbrt(X), 1 / X]),
    "Roots": ("2 3", [np.sqrt(X), np.cbrt(X)]),
    "Logarithm": ("", [np.log(X)]),
    "Reciprocal": ("", [1 / X]),
    "Exponentials": ("1, -1, -1/2", [np.exp(X), np.exp(-X), np.exp(-X / 2)]),
    "x^log(x)": ("", [X ** np.log(X)]),
    "Sine and cosine": ("7/2", [np.sin(2 * np.pi * X / 3.5), np.cos(2 * np.pi * X / 3.5)]),
    "Hinges": ("2.5, -1/2", [np.maximum(X - 2.5, 0), X + 0.5]),
    "Fractional polynomial": ("", FRACTIONAL),
    "Fractional, repeated powers": ("", [each * np.log(X) for each in FRACTIONAL]),
}


def made(title, names, typed="", table=TABLE):
    return generate(BY_TITLE[title], names, typed, table, Work())


@pytest.mark.parametrize("title", BY_TITLE)
def test_every_family_computes_what_it_says_on_an_awkward_name(title):
    typed, expected = EXPECTED[title]
    texts = made(title, TABLE.names[: BY_TITLE[title].fewest_columns], typed)
    assert_allclose([evaluate(parse(text, TABLE), TABLE) for text in texts], expected, atol=1e-14)


def test_hinges_stand_at_the_quartiles_unless_knots_are_given():
    assert made("Hinges", ["z"]) == ("max(z - 1.5, 0)", "max(z - 3, 0)", "max(z - 4, 0)")


def test_an_interaction_with_a_category_is_one_term_of_several_columns():
    design = design_of(COLUMNS, made("Interactions", ["z", "g"]), response="flat")
    assert design.column_names[1:] == ["z*g[q]", "z*g[r]"]


@pytest.mark.parametrize(
    ("title", "names", "typed", "cause"),
    [
        ("Logarithm", [], "", "Tick a column"),
        ("Interactions", ["z"], "", "two or more"),
        ("Logarithm", ["g"], "", "“g” is a category"),
        ("Powers", ["z"], "two", "Powers must be"),
        ("Powers", ["z"], "1/0", "Powers must be"),
        ("Powers", ["z"], "", "Powers must be"),
        ("Polynomial", ["z"], "0", "Degree must be"),
        ("Sine and cosine", ["z"], "0", "positive"),
        ("Hinges", ["flat"], "", "does not vary"),
    ],
)
def test_bad_input_names_its_cause(title, names, typed, cause):
    with pytest.raises(InputError, match=cause):
        made(title, names, typed)


def test_an_astronomical_polynomial_is_refused_without_being_listed():
    table = table_of({f"x{j}": [1, 2] for j in range(50)})
    with pytest.raises(InputError, match="limit of 5,000"):
        made("Polynomial in several columns", table.names, "30", table)
