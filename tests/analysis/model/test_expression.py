import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.data.table import Column, Table
from analysis.errors import InputError
from analysis.model.evaluation import evaluate, evaluate_numbers
from analysis.model.expression import columns_in, operand, parse, quote, signature
from tests.building import table_of

TABLE = table_of(
    {"x": [2, 3], "yield": [5, 7], "dose (mg)": [1, np.nan], "Air.Flow": [4, 9], "g": ["a", "b"]}
)


def values(text, table=TABLE):
    return evaluate_numbers(parse(text, table), table, "It").tolist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2*x^2", [9, 19]),
        ("-x^2", [-4, -9]),
        ("x^-1 * 6", [3, 2]),
        ("2^x^2", [16, 512]),
        ("x**2 - x.^2 + x.*x./x", [2, 3]),
        ("12 / x / 2", [3, 2]),
        ("x - 1 - 1", [0, 1]),
        ("row - 41", [-40, -39]),
        ("yield + X", [7, 10]),
        ("sqrt(Air.Flow)", [2, 3]),
        ("Air.Flow.^0.5", [2, 3]),
        ("x.^log(x)", [2 ** math.log(2), 3 ** math.log(3)]),
        ("LN(e) + cos(pi) + max(x - 2.5, 0)", [0, 0.5]),
        ("x − 1", [1, 2]),
        ('g == "b" or not x > 1', [0, 1]),
        ("x > 1 and yield < 6", [1, 0]),
        ("+".join(["x"] * 500), [1000, 1500]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_values(text, expected):
    assert values(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text", ["dose (mg)", "`dose (mg)`^0", "`dose (mg)` > 0", "1/(1/(3 - x))", "1^log(2.5-x)"]
)
def test_an_undefined_value_stays_undefined(text):
    first, second = values(text)
    assert first == 1
    assert math.isnan(second)


def test_a_column_wins_over_a_builtin_name():
    assert values("row + pi", table_of({"row": [10], "PI": [1]})) == [11]


def test_dates_compare_with_quoted_dates():
    table = Table((Column("day", "date", np.array([19_753.0, 19_754.0])),))
    assert evaluate(parse('day > "2024-01-31"', table), table).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("yeild", "Did you mean “yield”"),
        ("log(x", "closing bracket"),
        ("x +", "missing at the end"),
        ("2 x", "character 3"),
        ("max(x)", "two values"),
        ("1 < x < 3", "chained"),
        ("log(g)", "holds words"),
        ('g == "c"', "no value “c”"),
        ("__import__('os')", "no function"),
        ("x[0]", "found “\\[”"),
        ("", "empty"),
        ("(" * 51 + "x" + ")" * 51, "limit is 50"),
        ("x+" * 500 + "x", "limit is 1,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_expression_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        values(text)


def test_names_that_differ_only_in_case_must_be_typed_exactly():
    table = table_of({"Ab": [1], "aB": [2]})
    assert values("aB", table) == [2]
    with pytest.raises(InputError, match="could mean"):
        values("ab", table)


def test_spellings_share_a_signature():
    assert signature(parse("(X) .^ 2.0", TABLE)) == signature(parse("x^2", TABLE))
    assert values(operand("x + 1", TABLE) + "^2") == [9, 16]


@given(st.text(min_size=1, max_size=12))
def test_any_name_can_be_quoted(name):
    assert columns_in(parse(f"2*{quote(name)} + 1", table_of({name: [1]}))) == (name,)


@given(st.text(alphabet='x1.e+-*/^(),`"<= glo', max_size=12))
def test_any_text_gives_values_or_a_message(text):
    try:
        assert len(values(text)) == 2
    except InputError as error:
        assert str(error)


@pytest.mark.parametrize(
    "braces", ["{k1}", "{ k1 }", "{k1=0.5}", "{k1:=2}", "{k1>0}", "{-1e-3 < k1 < 2}", "{0<=k1<=1, start=0.5}"]
)
def test_a_parameter_is_named_without_what_stands_around_it(braces):
    node = parse(f"{braces}*x", TABLE, parameters=True).arguments[0]
    assert (node.kind, node.text) == ("parameter", "k1")


def test_only_a_formula_has_parameters_and_each_has_a_name():
    with pytest.raises(InputError, match="only a curve's formula"):
        parse("{k}*x", TABLE)
    with pytest.raises(InputError, match="names no parameter"):
        parse("{2}*x", TABLE, parameters=True)
