import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from analysis.errors import InputError
from analysis.model import editing
from analysis.model.building import build_design
from analysis.model.preparation import (
    ComputedColumn,
    CorrectCell,
    ReferenceLevel,
    TreatAsCategory,
    TreatAsNumber,
    prepare,
)
from analysis.model.spec import ModelSpec, Term
from analysis.work import Work
from tests.building import table_of

TABLE = table_of({"log": [1, 2, 3], "x": [2, 3, 5], "site": ["x", "b", "x"], "y": [4, 1, 2]})
EDITS = (CorrectCell("x", 1, 7.0), ComputedColumn("z", "X * y"))
TEXTS = ("x", "log(log) + `x`", 'site == "x"', "pi*z", "row")
SPEC = ModelSpec(response="y/x", terms=tuple(map(Term, TEXTS)), weights="x", label="x")


def rename(old, new, edits=EDITS, spec=SPEC):
    return editing.renamed(old, new, edits, spec, prepare(TABLE, edits, Work()))


def design(edits, spec):
    return build_design(prepare(TABLE, edits, Work()), spec, Work())


def test_a_rename_rewrites_the_column_and_nothing_that_merely_looks_like_it():
    edits, spec = rename("x", "body mass")
    assert [term.text for term in spec.terms] == ["body mass", "log(log) + `body mass`", *TEXTS[2:]]
    assert (spec.response, spec.weights, spec.label) == ("y/`body mass`", "body mass", "body mass")
    assert ComputedColumn("z", "`body mass` * y") in edits
    assert rename("log", "size")[1].terms[1].text == "log(size) + `x`"


@given(st.sampled_from(["log", "x", "site", "y", "z"]), st.text("ab`'\" ()*<&1é.X", min_size=1, max_size=6))
def test_a_rename_changes_no_number(old, new):
    try:
        after = design(*rename(old, new))
    except InputError as error:
        assert "would change the meaning" in str(error)
        return
    before = design(EDITS, SPEC)
    for part in ("X", "y", "weights"):
        assert_array_equal(getattr(after, part), getattr(before, part))


def test_names_can_be_swapped_and_taken_back():
    swapped = rename("t", "y", *rename("y", "x", *rename("x", "t")))
    assert prepare(TABLE, swapped[0], Work()).names == ["log", "y", "site", "x", "z"]
    assert_array_equal(design(*swapped).y, design(EDITS, SPEC).y)
    assert len(rename("t", "x", *rename("x", "t"))[0]) == len(EDITS)


@pytest.mark.parametrize(
    ("name", "cause"), [("", "a name"), ("site", "already"), ("pi", "pi\\*z"), ("Row", "meaning of “row”")]
)
def test_a_name_that_is_taken_or_would_change_an_expression_is_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        rename("y", name)


def test_treating_a_category_as_a_number_again_restores_every_digit():
    table, edits = table_of({"x": [np.pi, 1 / 3]}), ()
    for edit in (TreatAsCategory("x"), ReferenceLevel("x", "3.14159265358979"), TreatAsNumber("x")):
        edits = editing.with_edit(edits, edit)
    assert_array_equal(prepare(table, edits, Work()).column("x").values, [np.pi, 1 / 3])


def test_a_column_that_another_is_computed_from_cannot_be_removed():
    edits = (*EDITS, ComputedColumn("w", "z^2"), CorrectCell("w", 1, 0.0))
    table = prepare(TABLE, edits, Work())
    assert editing.without_column("w", edits, table) == EDITS
    with pytest.raises(InputError, match="Remove “w” first"):
        editing.without_column("z", edits, table)
