import math

import numpy as np
import pytest

from analysis.curves.formula import Parameter, filled, read_formula
from analysis.curves.problem import inputs_of, problem_of
from analysis.errors import InputError
from analysis.model.functions import FUNCTIONS, OPERATORS
from tests.analysis.curves.laws import values_of
from tests.building import table_of

X = np.array([0.2, 0.5, 0.9])
TABLE = table_of({"x": X})


@pytest.mark.parametrize(
    ("text", "linear"),
    [
        ("{a}*exp(-{k}*x) + {c}", "a c"),
        ("{b} + ({t} - {b})/(1 + x/{K})", "b t"),
        ("{a}*{b}*x/(1 + {b}*x)", "a"),
        ("{a:=2}*{b}*x", "b"),
        ("exp({a})*x^{b}", ""),
    ],
)
def test_the_linear_parameters_are_found(text, linear):
    assert read_formula(text, TABLE).linear == set(linear.split())


@pytest.mark.parametrize(
    ("braces", "expected"),
    [
        ("{k=-1e-3}", Parameter("k", -1e-3)),
        ("{k := 2}", Parameter("k", None, 2, 2)),
        ("{k>=0}", Parameter("k", None, 0, math.inf)),
        ("{k=0.5, 0<k<1}", Parameter("k", 0.5, 0, 1)),
    ],
)
def test_braces_give_a_start_a_value_or_bounds(braces, expected):
    assert read_formula(f"{braces}*x + {{k}}", TABLE).parameters == (expected,)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2*x", "no parameter"),
        ("{k=fast}*x", "gives a start"),
        ("{k=1e999}*x", "gives a start"),
        ("{2<k<1}*x", "No value"),
        ("{k=5, k<1}*x", "outside its bounds"),
        ("{k*x", "Cannot read"),
    ],
)
def test_a_bad_formula_is_refused_in_words(text, message):
    with pytest.raises(InputError, match=message):
        read_formula(text, TABLE)


@pytest.mark.parametrize(
    "text", ["x - {a}*x", "x + {a}", "exp(-{a}*x)", "{a}^2 - {a}^2/x", "x*-{a}", "2^-{a}*x"]
)
def test_a_negative_value_can_be_filled_in_anywhere(text):
    np.testing.assert_allclose(
        values_of(filled(text, {"a": "-3"}), x=X), values_of(text.replace("{a}", "(-3)"), x=X)
    )


EVERY_STEP = [
    *(f"{name}({{a}}*x{', {b}' * (function.arity - 1)})*{{b}}" for name, function in FUNCTIONS.items()),
    *(f"({{a}}*x) {name} {{b}}" if arity == 2 else f"({name} {{a}}*x)*{{b}}" for name, arity in OPERATORS),
    "({a} - x)^2*{b}",
]


@pytest.mark.parametrize("text", [text for text in EVERY_STEP if not text.startswith("category")])
def test_values_and_derivatives_agree_with_the_ordinary_evaluator(text):
    def plain(a, b):
        return values_of(filled(text, {"a": str(a), "b": str(b)}), x=X)

    formula, h = read_formula(text, TABLE), 1e-6
    values, slopes = problem_of(formula, inputs_of(formula, TABLE), X, None).at(np.array([0.8, 0.6]))
    differences = [plain(0.8 + h, 0.6) - plain(0.8 - h, 0.6), plain(0.8, 0.6 + h) - plain(0.8, 0.6 - h)]
    np.testing.assert_allclose(values, plain(0.8, 0.6))
    np.testing.assert_allclose(slopes, np.transpose(differences) / (2 * h), atol=1e-7)
