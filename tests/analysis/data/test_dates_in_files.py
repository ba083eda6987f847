import pytest

from analysis.data.ambiguity import Ambiguity
from tests.saving import cells, notes, read


def dates(*texts, name="when", **options):
    return read("\n".join([f"{name};y", *(f"{text};{row}" for row, text in enumerate(texts))]), **options)


@pytest.mark.parametrize(
    "texts",
    [
        ("2024-03-01", "2024-03-15"),
        ("2024/3/1", "2024/3/15"),
        ("01/03/2024", "15/03/2024"),
        ("3/1/2024", "3/15/2024"),
        ("3/1/24", "3/15/24"),
        ("01/03/24", "15/03/24"),
        ("1.3.2024", "15.3.2024"),
        ("01-03-2024", "15-03-2024"),
        ("1 Mar 2024", "15 March 2024"),
        ("01-Mar-24", "15-MAR-24"),
        ("01MAR2024", "15MAR2024"),
        ("March 1st, 2024", "Fri, Mar 15, 2024"),
        ("1. März 2024", "15 de marzo de 2024"),
        ("2024年3月1日", "2024年3月15日"),
        ("2024-03-01T00:00:00Z", "2024-03-15 02:00:00+02:00"),
    ],
)
def test_spellings(texts):
    assert cells(dates(*texts))["when"] == ["2024-03-01", "2024-03-15"]


def test_times_months_and_quarters():
    assert cells(dates("2024-03-01 13:05", "3/15/2024 1:05:09 PM"))["when"] == [
        "2024-03-01T13:05:00",
        "2024-03-15T13:05:09",
    ]
    for texts in (
        ("2024-01", "2024-04"),
        ("Jan 2024", "Apr 2024"),
        ("2024Q1", "Q2 2024"),
        ("1/2024", "4/2024"),
    ):
        assert cells(dates(*texts))["when"] == ["2024-01-01", "2024-04-01"]


def test_dates_are_days_since_1970():
    assert dates("1970-01-02 12:00", "1969-12-31").column("when").values.tolist() == [1.5, -1]


def test_numbers_are_dates_only_under_such_a_name():
    for texts in (("45352", "45366"), ("20240301", "20240315")):
        assert cells(dates(*texts, name="Start date"))["Start date"] == ["2024-03-01", "2024-03-15"]
        assert dates(*texts, name="income").column("income").kind == "number"
    assert "may be a spreadsheet's serial dates" in notes(dates(*map(str, range(45352, 45360))))


def test_an_open_order_is_put_to_the_user():
    with pytest.raises(Ambiguity, match="“01/02/2024” in row 2") as raised:
        dates("01/01/2024", "01/02/2024")
    assert raised.value.flags == ("--date-order dmy or --date-order mdy",)
    assert cells(dates("01/02/2024", date_order="dmy"))["when"] == ["2024-02-01"]
    assert cells(dates("01/02/2024", date_order="mdy"))["when"] == ["2024-01-02"]
    assert cells(dates("01/02/03", date_order="ymd"))["when"] == ["2001-02-03"]
    with pytest.raises(Ambiguity, match="the year first") as raised:
        dates("24/03/15", "24/03/29")
    assert "ymd" in raised.value.flags[0]


def test_an_order_that_changes_is_put_to_the_user():
    with pytest.raises(Ambiguity, match=r"“13/01/2024” in row 1 .* “01/14/2024” in row 3"):
        dates("13/01/2024", "02/01/2024", "01/14/2024")


def test_dots_and_other_columns_settle_the_order():
    assert cells(dates("01.02.2024", "03.04.2024"))["when"] == ["2024-02-01", "2024-04-03"]
    assert cells(read("a,b\n01/02/2024,01/31/2024\n03/04/2024,02/01/2024"))["a"] == [
        "2024-01-02",
        "2024-03-04",
    ]


def test_an_impossible_date_is_missing_and_pointed_out():
    table = dates("2024-02-29", "2023-02-29", "2024-01-01", "2024-01-02", "soon", "2024-01-03")
    assert table.column("when").missing == 2
    assert "not a date in rows 2 and 5" in notes(table)


def test_codes_that_look_like_dates_stay_text():
    assert cells(dates("40-47-84", "20-32-53"))["when"] == ["40-47-84", "20-32-53"]
