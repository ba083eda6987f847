"""One table saved in many ways, and the sample files of readxl and csv-spectrum."""

import csv
import json

import pytest

from analysis.errors import InputError
from tests.saving import cells, notes, read

JOINED = {"value-case.csv": "“LOW” as “low”", "value-period.csv": "“low.” as “low”"}
REFUSED = {"header-only.csv": "no rows", "empty-file.csv": "empty"}
MISSING_DOSE = ("nan-value", "infinity-value", "na-value", "empty-cell", "error-cell", "dirty-cell")


def by_name(table):
    return {name.lower(): (table.column(name).kind, values) for name, values in cells(table).items()}


def test_every_saved_file_does_what_is_expected(reference):
    folder = reference / "files" / "saved"
    with (folder / "expected.tsv").open(encoding="utf-8") as file:
        cases = list(csv.DictReader(file, delimiter="\t"))
    assert {case["file"] for case in cases} == {path.name for path in folder.glob("*.csv")}
    for case in cases:
        name = case["file"]
        if name in REFUSED:
            with pytest.raises(InputError, match=REFUSED[name]):
                read(folder / name)
            continue
        table = read(folder / name)
        found, wanted = by_name(table), by_name(read(folder / (case["compare_with"] or name)))
        differing = [column for column in wanted if found.get(column) != wanted[column]]
        if name in JOINED:
            assert not differing
            assert JOINED[name] in notes(table)
        elif case["expected"].startswith("same result"):
            assert not differing, name
        elif name.removesuffix(".csv") in MISSING_DOSE:
            assert found == wanted | {"dose": ("number", [None, *wanted["dose"][1][1:]])}, name
        else:
            assert set(differing) <= {"group" if name == "label-accents.csv" else "site"}, name


def test_the_original_and_its_changed_texts_are_as_written(reference):
    folder = reference / "files" / "saved"
    for path in (folder / "original.csv", *folder.glob("text-*.csv"), *folder.glob("[hmt]*-in-text.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            assert_as_written(read(path), list(csv.DictReader(file)))


def assert_as_written(table, records):
    assert table.names == list(records[0])
    for name, values in cells(table).items():
        convert = float if table.column(name).kind == "number" else str
        assert values == [convert(record[name]) if record[name] else None for record in records]


@pytest.mark.parametrize(
    ("name", "rows", "column", "first_values"),
    [
        ("merged_groups.xlsx", 12, "site", ["north"] * 4 + ["south"]),
        ("commented_row.csv", 6, "x", [1, 2, 4]),
        ("wavelength_header.csv", 12, "410", [0.655]),
        ("norris.dat", 36, "x", [0.2]),
        ("parts_at_root.xlsx", 8, "2020", [1.7]),
        ("../files/readxl/types.xlsx", 4, "numeric", [1, 2, 3, 6]),
        ("survey_header.csv", 12, "Q1", [20]),
        ("two_row_header.xlsx", 8, "After height", [8.4]),
        *(("durations.xlsx", 6, name, [1.5, 12.25, 23.5, 24, 30.5]) for name in ("hms", "ms", "hm_plain")),
        ("race_times.csv", 5, "time", [55.5, 58.2, 59 + 5 / 6, 61 + 1 / 6, 65]),
    ],
)
def test_files_that_are_easily_misread(reference, name, rows, column, first_values):
    values = cells(read(reference / "faults" / name))[column]
    assert (len(values), values[: len(first_values)]) == (rows, pytest.approx(first_values))


def test_csv_spectrum(reference):
    paths = sorted((reference / "files" / "csv-spectrum" / "csvs").iterdir())
    assert paths
    for path in paths:
        table = read(path)
        assert_as_written(table, json.loads((path.parents[1] / "json" / f"{path.stem}.json").read_bytes()))
        assert path.stem != "comma_in_quotes" or table.column("zip").cell(0) == "08123"


def test_hidden_rows_of_an_xls_cannot_be_asked_to_stay_out(reference):
    with pytest.raises(InputError, match="Save it as xlsx"):
        read(reference / "files" / "readxl" / "deaths.xls", skip_hidden=True)


@pytest.mark.parametrize("suffix", ["xlsx", "xls"])
def test_readxl(reference, suffix):
    def sheet(name, which=None):
        return cells(read(reference / "files" / "readxl" / f"{name}.{suffix}", sheet=which))

    arts, other = sheet("deaths"), sheet("deaths", "other")
    assert [values[0] for values in arts.values()] == [
        "David Bowie",
        "musician",
        69,
        "TRUE",
        "1947-01-08",
        "2016-01-10",
    ]
    assert (
        list(arts)
        == list(other)
        == ["Name", "Profession", "Age", "Has kids", "Date of birth", "Date of death"]
    )
    assert (len(arts["Age"]), sum(arts["Age"]), len(other["Age"]), sum(other["Age"])) == (10, 729, 10, 754)
    assert sheet("geometry") == {f"{c}3": [f"{c}4", f"{c}5", f"{c}6"] for c in "BCD"}
    assert sum(sheet("datasets", "mtcars")["mpg"]) == pytest.approx(642.9)
    assert len(set(sheet("datasets", "chickwts")["feed"])) == 6
    assert len(sheet("datasets", "quakes")["mag"]) == 1000
    assert sheet("clippy")["value"] == ["Clippy", "paperclip", "2007-01-01", "0.9"]
    assert sheet("clippy", "two-row-header") == {
        "name": ["Clippy"],
        "species": ["paperclip"],
        "death": ["2007-01-01"],
        "weight": [0.9],
    }
    mixed = sheet("type-me", "numeric_coercion")["maybe numeric?"]
    assert mixed == [None, "TRUE", "FALSE", "2014-12-23", "123456", "123456", "cabbage"]
    for which, rows in (("logical", 10), ("date", 7), ("text", 6)):
        assert [len(values) for values in sheet("type-me", f"{which}_coercion").values()] == [rows, rows]


def test_an_xls_file_that_is_cut_off(reference, tmp_path):
    content = (reference / "files" / "readxl" / "datasets.xls").read_bytes()
    for length in (*range(8, len(content) - 1000, 5003), 512, 1024):
        (path := tmp_path / "cut.xls").write_bytes(content[:length])
        with pytest.raises(InputError, match="cut off"):
            read(path)
