import numpy as np
import pytest

from analysis import limits
from analysis.data.cell import read_cell, read_numbers
from analysis.errors import InputError
from tests.saving import cells, notes, read


def table_with(name, texts, **options):
    return read("\n".join([f"{name},y", *(f"{text},{row}.5" for row, text in enumerate(texts))]), **options)


def first(name, texts, **options):
    return table_with(name, texts, **options).columns[0]


def test_levels_that_differ_in_spaces_or_unicode_form_are_one():
    column = first(
        "g", ["ｌｏｗ", " low ", "low", "cafe\u0301", "café", "New  York", "New York", "New\xa0York"]
    )
    assert (column.kind, column.levels) == ("category", ("café", "low", "New York"))
    assert column.values.tolist() == [1, 1, 1, 0, 0, 2, 2, 2]


def test_levels_that_differ_in_case_or_punctuation_are_pointed_out():
    table = table_with("g", ["low", "Low", "low.", "high"] * 2)
    assert len(table.columns[0].levels) == 4
    assert "“Low”, “low” and “low.”" in notes(table)
    assert not table_with("g", ["A", "A+", "A-"] * 2).notes


@pytest.mark.parametrize(
    ("usual", "slip"),
    [
        ("treated", "TREATED"),
        ("treated", "treated."),
        ("Male", "male"),
        ("no", "No"),
        ("non-smoker", "Non smoker"),
    ],
)
def test_a_slip_joins_its_level(usual, slip):
    texts = [slip, *[usual, "yes"] * 5]
    table = table_with("g", texts)
    assert cells(table)["g"] == [usual, *texts[1:]]
    assert f"read “{slip}” as “{usual}”" in notes(table)
    assert cells(table_with("g", texts, keep_spellings=True))["g"] == texts


@pytest.mark.parametrize(
    "levels",
    [
        ("AA", "Aa", "aa"),
        ("AABB", "AaBb", "aabb"),
        ("A/A", "A/a", "unknown"),
        ("M", "m", "F"),
        ("1 mM", "1 mm", "control"),
        ("good", "good?", "bad"),
    ],
)
def test_what_may_really_differ_stays_apart_however_rare(levels):
    table = table_with("g", [levels[0]] * 20 + [*levels[1:]])
    assert set(table.columns[0].levels) == set(levels)
    assert "differ only in case or punctuation" in notes(table)


def test_levels_are_in_natural_order():
    assert first("g", ["plot 10", "Plot 9", "plot 2"] * 2).levels == ("plot 2", "Plot 9", "plot 10")


def test_na_is_missing_unless_it_is_kept():
    text = "region,y\nNA,1\nEU,NA\nNA,3\nEU,4"
    assert cells(read(text))["region"] == [None, "EU", None, "EU"]
    assert "--keep-na" in notes(read(text))
    assert cells(read(text, keep_na=True)) == {"region": ["NA", "EU", "NA", "EU"], "y": [1, None, 3, 4]}


@pytest.mark.parametrize(
    "levels",
    [
        ("Drug", "None"),
        ("K", "Na"),
        ("+", "-"),
        ("FALSE", "TRUE"),
        ("1", "2", "3", "control"),
        ("1st", "2nd", "3rd"),
        ("18-25", "<18", ">65"),
        ("1A", "1B", "2A"),
    ],
)
def test_categories(levels):
    column = first("g", levels * 4)
    assert (column.kind, set(column.levels), column.missing) == ("category", set(levels), 0)


def test_nearly_all_different_words_are_text():
    column = first("town", [*"abcdefghi", "a"])
    assert (column.kind, column.identifier) == ("text", True)


def test_too_many_levels_make_text():
    table = table_with("g", [f"g{row % (limits.LEVELS + 1)}" for row in range(3 * limits.LEVELS)])
    assert table.columns[0].kind == "text"
    assert "at most 1,000 levels" in notes(table)


def test_many_repeats_of_one_word_leave_measurements_numbers():
    assert first("x", ["1.5", "lost", "2.5", "lost", "3.5", "4.5"]).missing == 2


@pytest.mark.parametrize(
    "name", ["id", "ID", "No.", "index", "", "#", "patient_id", "SampleID", "Unnamed: 0"]
)
def test_identifiers_by_name(name):
    column = first(name, [3, 1, 7])
    assert (column.kind, column.identifier) == ("number", True)


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("x", [1, 2, 3]),
        ("year", [2001, 2002, 2003]),
        ("acid", [1, 2, 3]),
        ("price index", [1, 2, 3]),
        ("no of rooms", [1, 2, 3]),
        ("NO", [1.5, 2.5, 3]),
        ("%", [1, 2, 3]),
    ],
)
def test_never_by_values(name, texts):
    assert not first(name, texts).identifier


def test_nitric_oxide_is_no_row_number():
    assert not read("NO,NO2\n1,2\n3,4").columns[0].identifier


@pytest.mark.parametrize(
    ("name", "texts"), [("zip", ["08123", "90210"]), ("id", ["007", "8"]), ("id", ["12345678901234567", "2"])]
)
def test_codes_keep_their_digits(name, texts):
    assert cells(table_with(name, texts))[name] == texts


def test_a_typed_cell():
    assert [read_cell(text, "number") for text in (" −2,5", "1.200", "1,200.5", "5%", "NA", "")] == [
        *(-2.5, 1.2, 1200.5, 0.05),
        *(None, None),
    ]
    assert read_cell("2 Jan 1970", "date") == 1
    assert read_cell(" ｌｏｗ", "category", ("high", "low")) == "low"
    assert read_cell("NA", "category", ("EU", "NA")) == "NA"
    assert read_cell("NA", "category", ("EU",)) is None
    assert read_cell(" new ", "text") == "new"


@pytest.mark.parametrize(
    ("text", "kind", "cause"),
    [
        ("five", "number", "not a number"),
        ("5k", "number", "not a number"),
        ("1e999", "number", "not a number"),
        ("1,200", "number", "thousands"),
        ("01/02/2024", "date", "several dates"),
        ("2023-02-29", "date", "not a date"),
        ("5", "date", "not a date"),
    ],
)
def test_a_typed_cell_is_not_guessed(text, kind, cause):
    with pytest.raises(InputError, match=cause):
        read_cell(text, kind)


def test_levels_as_numbers():
    np.testing.assert_array_equal(read_numbers(["1,200", "2,5", "none", "x"]), [1.2, 2.5, np.nan, np.nan])
    np.testing.assert_array_equal(read_numbers(["a", "b"]), [np.nan, np.nan])
