import random
from fractions import Fraction

import pytest

from analysis.data.ambiguity import Ambiguity
from tests.saving import cells, notes, read


def column(*texts, separator=";", **options):
    lines = [f"x{separator}y", *(f'"{text}"{separator}{row}' for row, text in enumerate(texts))]
    return read("\n".join(lines), **options)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["0,435", "2,87"], [0.435, 2.87]),
        (["0,435", "1,200"], [0.435, 1.2]),
        (["1,200", "1234,5"], [1.2, 1234.5]),
        (["1,200", "2.5"], [1200, 2.5]),
        (["1.200", "2,5"], [1200, 2.5]),
        (["1,200", "1,200,300"], [1200, 1200300]),
        (["1.234.567,25", "12"], [1234567.25, 12]),
        (["1 234,5", "1\xa0234\u202f567"], [1234.5, 1234567]),
        (["1'234.5", "1’000"], [1234.5, 1000]),
        (["12,34,567.5", "1,000"], [1234567.5, 1000]),
        (["−3.5", "–2", "+4", "5-", "(6.5)"], [-3.5, -2, 4, -5, -6.5]),
        (["1.5E+03", "2e-2", "1.25D+02", ".5", "5."], [1500, 0.02, 125, 0.5, 5]),
        (["1,5E+03", "1,234e2"], [1500, 123.4]),
        (["12.3%", "-7 %", "(5%)"], [0.123, -0.07, -0.05]),
        (["$1,200.50", "-$3", "$-4", "($5.00)", "7"], [1200.5, -3, -4, -5, 7]),
        (["1.200,50 €", "-3 €"], [1200.5, -3]),
        (["0", "5 mg", "0", "10 mg"], [0, 5, 0, 10]),
        (["12.5 kg", "3kg"], [12.5, 3]),
        (["20 °C", "-1.5°C"], [20, -1.5]),
        (["１２．５", "٣", "๔๒"], [12.5, 3, 42]),
        (["13:30", "9:15", "1:45 PM", "12:00 am"], [13.5, 9.25, 13.75, 0]),
        (["48:30", "1:02:15", "59:45"], [48.5, 62.25, 59.75]),
        (["9:15", "13:30:00", "11:45"], [9.25, 13.5, 11.75]),
        (["4:07.5", "3:52.5"], [4.125, 3.875]),
        (["0:00:36", "25:30:00"], [0.01, 25.5]),
        (["1990", "2024", "007"], [1990, 2024, 7]),
    ],
)
def test_spellings(texts, expected):
    assert cells(column(*texts))["x"] == expected


@pytest.mark.parametrize(
    "marker", ["", " ", "NA", "n/a", "NaN", "null", "None", ".", "-", "–", "?", "#N/A", "#DIV/0!", "#WERT!"]
)
def test_missing_markers(marker):
    table = column("1.5", marker, marker, marker, "2")
    assert cells(table)["x"] == [1.5, None, None, None, 2]
    assert "not a number" not in notes(table)


@pytest.mark.parametrize(
    "stray",
    [
        "lost",
        "about 5",
        "2,87",
        "1.2.3",
        "12,34.5",
        "10²",
        "5%",
        "5k",
        "1-2",
        "1e999",
        "--5",
        "(5",
        "2024-01-05",
    ],
)
@pytest.mark.parametrize("row", [1, 3, 5])
def test_a_stray_cell_is_missing_and_pointed_out(stray, row):
    texts = ["1.5", "2.25", "4", "8.5"]
    texts.insert(row - 1, stray)
    table = column(*texts)
    assert cells(table)["x"] == [None if text == stray else float(text) for text in texts]
    assert f"row {row} (“{stray}”)" in notes(table)


def test_another_unit_or_currency_is_not_taken_for_the_columns():
    assert cells(column("5 kg", "6 kg", "300 g", "7 kg"))["x"] == [5, 6, None, 7]
    assert cells(column("5%", "6%", "15", "7%"))["x"] == [0.05, 0.06, None, 0.07]
    assert cells(column("$5", "$6", "€15", "$7"))["x"] == [5, 6, None, 7]


def test_values_below_detection_are_missing_however_many():
    table = column("<0.5", "< 0.5", "<LOD", "0.7", "inf", "1.2")
    assert cells(table)["x"] == [None, None, None, 0.7, None, 1.2]
    assert "only a bound in rows 1–3 and 5" in notes(table)


def test_a_padded_and_quoted_thousand_in_a_comma_file():
    assert cells(column(" 1,200 ", " 950 ", separator=","))["x"] == [1200, 950]


def test_the_other_columns_settle_a_doubtful_one():
    assert cells(read("a;b\n1,200;2,87\n3,400;1,5"))["a"] == [1.2, 3.4]
    assert cells(read("a;b\n1.200;2,87\n950;1,5"))["a"] == [1200, 950]
    assert cells(read("a\tb\n1,200\t2.87\n950\t1.5"))["a"] == [1200, 950]
    assert cells(read("a;b\n2.5;2,87\n1.125;1,5")) == {"a": [2.5, 1.125], "b": [2.87, 1.5]}


def test_a_programs_three_decimals_need_no_question():
    assert cells(column("1.200", "3.456", separator="\t"))["x"] == [1.2, 3.456]


@pytest.mark.parametrize(
    ("texts", "separator", "with_point", "with_comma"),
    [
        (["1,200", "3,400"], ";", [1200, 3400], [1.2, 3.4]),
        (["1.200", "3.400"], ";", [1.2, 3.4], [1200, 3400]),
        (["1,200", "950"], "\t", [1200, 950], [1.2, 950]),
        (["1.200", "950"], "\t", [1.2, 950], [1200, 950]),
        (["1.5", "2.5", "3,5", "4,5"], ";", [1.5, 2.5, None, None], [None, None, 3.5, 4.5]),
        (
            ["1.5", "2.5", "3.5", "4,5", "1,250"],
            ";",
            [1.5, 2.5, 3.5, None, 1250],
            [None, None, None, 4.5, 1.25],
        ),
    ],
)
def test_a_true_ambiguity_is_put_to_the_user(texts, separator, with_point, with_comma):
    with pytest.raises(Ambiguity, match=r"“x”.*row 1") as raised:
        column(*texts, separator=separator)
    assert raised.value.flags == ("--decimal point or --decimal comma",)
    assert raised.value.option == "decimal"
    assert cells(column(*texts, separator=separator, decimal="point"))["x"] == with_point
    assert cells(column(*texts, separator=separator, decimal="comma"))["x"] == with_comma


def test_further_missing_marks():
    table = column("-999", "1.5", "-999.0", "lost", "lost", "lost", missing=("-999", "lost"))
    assert cells(table)["x"] == [None, 1.5, None, None, None, None]


@pytest.mark.parametrize(
    ("group", "mark", "sign"), [("", ".", ""), (".", ",", ""), (",", ".", "%"), (" ", ",", " %")]
)
def test_numbers_are_correctly_rounded(group, mark, sign):
    generator = random.Random(1)
    parts = [(generator.randrange(10**9), str(generator.randrange(10**22))) for _ in range(2000)]
    texts = [f"{whole:_}{mark}{fraction}{sign}".replace("_", group) for whole, fraction in parts]
    exact = [Fraction(f"{whole}.{fraction}") / (100 if sign else 1) for whole, fraction in parts]
    assert cells(column(*texts))["x"] == [float(value) for value in exact]
