import numpy as np
import pytest

from analysis.errors import InputError
from analysis.model.exclusion import rows_where
from analysis.model.preparation import ComputedColumn, prepare
from analysis.model.roles import log_toggled, roles_of, with_response, with_role
from analysis.model.spec import ModelSpec, Term
from analysis.work import Work
from tests.building import table_of

TABLE = table_of({"a": [1, np.nan, 3], "b c": [2, 3, 5], "site": ["p", "q", "p"], "y": [4, 1, 2]})
SPEC = ModelSpec(response="log(y)", terms=(Term("a"), Term("a*site", "forced"), Term("b c", "off")))


def test_roles_are_read_from_the_expressions():
    assert list(roles_of(SPEC, TABLE).values()) == ["predictor", "ignored", "predictor", "response"]


@pytest.mark.parametrize("name", ["a", "b c", "y"])
@pytest.mark.parametrize("role", ["response", "predictor", "weight", "label", "ignored"])
def test_a_column_has_the_role_that_it_is_given_and_no_term_is_lost(name, role):
    spec = with_role(SPEC, [name], role, (), TABLE)
    assert roles_of(spec, TABLE)[name] == role
    assert [term.text for term in spec.terms[:3]] == [term.text for term in SPEC.terms]


def test_the_new_response_leaves_the_terms_and_the_old_one_joins_them():
    assert with_role(SPEC, ["a"], "response", (), TABLE).active_terms == (Term("y"),)


def test_the_old_response_does_not_explain_a_column_computed_from_it():
    edits = (ComputedColumn("root", "sqrt(y)"),)
    table = prepare(TABLE, edits, Work())
    assert with_response(SPEC, "root", edits, table).terms == SPEC.terms


@pytest.mark.parametrize(("text", "cause"), [("site", "must be a number"), ("2", "must use a column")])
def test_an_impossible_response_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        with_response(SPEC, text, (), TABLE)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("b c", "log(`b c`)"),
        ("log(`b c`)", "b c"),
        ("(ln( (y + 1)*a ))", "(y + 1)*a"),
        ("log(y) + log(a)", "log(log(y) + log(a))"),
    ],
)
def test_the_logarithm_is_put_on_and_taken_off(before, after):
    assert log_toggled(before, TABLE) == after


def test_a_condition_does_not_match_where_it_meets_a_missing_value():
    assert rows_where('a != 1 and site != "q"', TABLE, Work()).tolist() == [3]
    assert rows_where("not a > 2", TABLE, Work()).tolist() == [1]
    with pytest.raises(InputError, match="not a condition"):
        rows_where("a + 1", TABLE, Work())
