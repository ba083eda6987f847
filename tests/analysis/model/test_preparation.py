import msgspec
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from analysis import limits
from analysis.errors import InputError
from analysis.model.building import build_design
from analysis.model.preparation import (
    ComputedColumn,
    CorrectCell,
    Edit,
    ReferenceLevel,
    Rename,
    TimeTrend,
    TreatAsCategory,
    TreatAsNumber,
    prepare,
)
from analysis.model.spec import ModelSpec, Term
from analysis.work import Work
from tests.building import table_of

TABLE = table_of({"x": [10, 9, np.nan, 9], "site": ["b", "a", "c", "a"], "y": [1, 2, 3, 4]})


def prepared(*edits, table=TABLE):
    return prepare(table, edits, Work())


def cells(table, name):
    return [table.column(name).cell(index) for index in range(table.row_count)]


def test_untouched_columns_are_shared_and_the_table_as_read_stays():
    table = prepared(CorrectCell("y", 1, 7.0), Rename("dose", "x"))
    assert table.column("site") is TABLE.column("site")
    assert table.column("dose").values is TABLE.column("x").values
    assert cells(table, "y") == [7, 2, 3, 4]
    assert cells(TABLE, "y") == [1, 2, 3, 4]


def test_a_computed_column_follows_a_later_correction():
    edits = ComputedColumn("z", "x + y"), ComputedColumn("w", "2*z"), CorrectCell("x", 3, 1.0)
    assert cells(prepared(*edits[:2]), "w") == [22, 22, None, 26]
    assert cells(prepared(*edits), "w") == [22, 22, 8, 26]


def test_a_time_trend_is_centred_even_beside_a_column_called_row():
    table = prepared(TimeTrend("time"), table=table_of({"row": np.full(80, 5)}))
    assert cells(table, "time") == list(range(-40, 40))


def test_a_correction_can_add_a_level_or_empty_a_cell_and_the_last_one_wins():
    edits = CorrectCell("site", 1, "c"), CorrectCell("site", 1, "new"), CorrectCell("site", 2, None)
    assert cells(prepared(*edits), "site") == ["new", None, "c", "a"]


def test_a_number_as_a_category_has_its_levels_in_numerical_order():
    table = prepared(TreatAsCategory("x"))
    assert table.column("x").levels == ("9", "10")
    assert cells(table, "x") == ["10", "9", None, "9"]


def test_numbers_that_differ_by_rounding_are_one_level():
    table = prepared(TreatAsCategory("x"), table=table_of({"x": [0.1 + 0.2, 0.3, 1]}))
    assert table.column("x").levels == ("0.3", "1")
    assert_array_equal(table.column("x").values, [0, 0, 1])


def test_the_reference_level_changes_the_coding_and_no_cell():
    table = prepared(ReferenceLevel("site", "c"))
    design = build_design(table, ModelSpec(response="y", terms=(Term("site"),)), Work())
    assert cells(table, "site") == cells(TABLE, "site")
    assert design.column_names == ["(constant)", "site[a]", "site[b]"]
    assert_array_equal(design.X[:, 1:], [[0, 1], [1, 0], [0, 0], [1, 0]])


def test_words_among_numbers_become_missing_and_are_pointed_out():
    table = prepared(TreatAsNumber("x"), table=table_of({"x": ["2.5", "low", "10"]}))
    assert cells(table, "x") == [2.5, None, 10]
    assert "row 2" in table.notes[0]


def test_one_number_format_holds_for_the_whole_column():
    table = prepared(TreatAsNumber("x"), table=table_of({"x": ["1,200", "2,87", "low"]}))
    assert cells(table, "x") == [1.2, 2.87, None]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (CorrectCell("gone", 1, 1.0), "“gone”"),
        (CorrectCell("x", 5, 1.0), "last row is 4"),
        (CorrectCell("x", 0, 1.0), "Row 0"),
        (CorrectCell("x", 1, "word"), "does not suit"),
        (CorrectCell("site", 1, 7.0), "does not suit"),
        (Rename("y", "x"), "Two columns"),
        (ComputedColumn("z", "2*site"), "“z” must be a number"),
        (ComputedColumn("z", "z + 1"), "no column “z”"),
        (ReferenceLevel("site", "d"), "no level “d”"),
        (TreatAsNumber("site"), "none of its values"),
    ],
)
def test_an_edit_that_does_not_fit_names_the_cause(edit, cause):
    with pytest.raises(InputError, match=cause):
        prepared(edit)


def test_limits_hold_for_added_columns_and_levels():
    with pytest.raises(InputError, match="limit is 5,010"):
        prepared(*(TimeTrend(f"t{number}") for number in range(limits.COLUMNS)))
    with pytest.raises(InputError, match="limit is 1,000"):
        prepared(TreatAsCategory("x"), table=table_of({"x": np.arange(limits.LEVELS + 1)}))


def test_edits_survive_serialising():
    edits = (Rename("a", "x"), TimeTrend("t"), CorrectCell("a", 1, 0.1), CorrectCell("site", 1, "1"))
    edits += (TreatAsCategory("a"), TreatAsNumber("a"), ReferenceLevel("a", "9"), ComputedColumn("z", "y"))
    assert msgspec.json.decode(msgspec.json.encode(edits), type=tuple[Edit, ...]) == edits
