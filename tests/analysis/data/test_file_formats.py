import datetime
import gzip
import random
import zipfile

import numpy as np
import pytest
import xlsxwriter
from scipy.io import savemat
from scipy.sparse import csc_array

from analysis import limits
from analysis.data import text_file
from analysis.data.ambiguity import Ambiguity
from analysis.errors import InputError
from tests.saving import cells, notes, ods_row, read, write_ods, write_xlsx

SMALL = [["x", "y"], [1.5, 2], [3, 4]]


def saved(path, content):
    path.write_bytes(content)
    return path


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *((encoding, "50 ℃, № 7 ㎡ 東京") for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32")),
        *(("cp1252", name) for name in ("Müller", "µg °C", "São João")),
        ("utf-16-le", "plain"),
    ],
)
def test_encodings(tmp_path, encoding, name):
    path = saved(tmp_path / "a.txt", f"{name}\ty\r\n1.5\t2\r\n3\t4\r\n".encode(encoding))
    assert cells(read(path)) == {name: [1.5, 3], "y": [2, 4]}


@pytest.mark.parametrize(("encoding", "name"), [("cp1250", "Łódź"), ("cp1251", "Урожайность пшеницы")])
def test_the_encoding_is_listed_and_can_be_chosen(tmp_path, encoding, name):
    path = saved(tmp_path / "a.csv", f"{name},y\n1,2\n".encode(encoding))
    assert "--encoding" in notes(read(path))
    assert read(path, encoding=encoding).names == [name, "y"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("rows", [1, 300])
def test_many_symbols_and_accents_do_not_mislead(tmp_path, encoding, rows):
    def reread(text):
        return cells(read(saved(tmp_path / "a.csv", text.encode(encoding))))

    assert reread("price €,y\n" + "€1.50,2\n€3.00,4\n" * rows)["price €"] == [1.5, 3] * rows
    assert reread("x;y\n" + "1,5 €;2\n3,00 €;4\n" * rows)["x"] == [1.5, 3] * rows
    assert reread("g,y\n" + "Å,1\nØ,2\né,3\n" * rows)["g"] == ["Å", "Ø", "é"] * rows


def test_letters_beyond_the_start_are_never_garbled(tmp_path, monkeypatch):
    monkeypatch.setattr(text_file, "_JUDGED_BYTES", 45)
    text = "g,y\n" + "a,1\n" * 10 + "é,2\n"
    assert read(saved(tmp_path / "a.csv", text.encode())).column("g").levels == ("a", "é")
    with pytest.raises(Ambiguity, match="encoding") as raised:
        read(saved(tmp_path / "a.csv", text.encode("cp1252")))
    assert raised.value.flags == ("--encoding cp1252 or --encoding NAME",)


def test_the_content_decides_the_format_not_the_name(tmp_path):
    assert read(saved(tmp_path / "a.xls", b"x\ty\n1\t2\n")).names == ["x", "y"]
    assert read(saved(tmp_path / "a.mat", b" 1.0 2.0\n 3.0 4.0\n")).row_count == 2
    assert read(write_xlsx(tmp_path / "a.csv", {"one": SMALL})).names == ["x", "y"]


def test_a_workbooks_cells_keep_their_types(tmp_path):
    day = datetime.datetime(2024, 2, 1)
    rows = [
        ["Report"],
        [],
        ["x", "typed", "when", "ok", 2020],
        [0.1 + 0.2, "1,5", day, True, 1],
        [1.125, 1.125, day.replace(hour=12), False, 2],
        [1e-300, "2,250", None, True, 3],
        ["Total", None, None, None, 6],
    ]
    table = read(write_xlsx(tmp_path / "a.xlsx", {"one": rows}, corner=(2, 1)))
    assert cells(table) == {
        "x": [float(f"{0.1 + 0.2:.16g}"), 1.125, 1e-300],  # XlsxWriter keeps 16 digits
        "typed": [1.5, 1.125, 2.25],
        "when": ["2024-02-01", "2024-02-01T12:00:00", None],
        "ok": ["TRUE", "FALSE", "TRUE"],
        "2020": [1, 2, 3],
    }
    assert cells(read(tmp_path / "a.xlsx", header=5)) == cells(table)


def test_errors_times_and_percentages_in_a_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["x", "time", "span", "share"])
        sheet.write_formula(1, 0, "=1/0", None, "#DIV/0!")
        sheet.write_formula(2, 0, "=1+1", None, 2)
        for position, style in enumerate(["hh:mm", "[h]:mm:ss", "0%"], 1):
            sheet.write_column(
                1, position, [0.25, 0.5 + (position == 2)], book.add_format({"num_format": style})
            )
    table = read(tmp_path / "a.xlsx")
    assert cells(table) == {"x": [None, 2], "time": [6, 12], "span": [6, 36], "share": [0.25, 0.5]}
    assert "#DIV/0!" in notes(table)


def test_several_sheets(tmp_path):
    sheets = {"Empty": [], "About": [["A cover page"]], "Data": SMALL, "More": [["z"], [7]]}
    path = write_xlsx(tmp_path / "a.xlsx", sheets)
    assert read(path).names == ["x", "y"]
    assert "“More”" in notes(read(path))
    assert read(path, sheet="more").names == read(path, sheet="4").names == ["z"]
    with pytest.raises(Ambiguity, match=r"no sheet “Less”.*“Data”"):
        read(path, sheet="Less")
    with pytest.raises(InputError, match="“Empty” is empty"):
        read(path, sheet="Empty")


def test_a_long_sheet(tmp_path):
    rows = [[row / 8, "lost" if row == 900 else row] for row in range(1000)]
    table = read(write_xlsx(tmp_path / "a.xlsx", {"one": [["x", "y"], *rows]}))
    assert cells(table) == {"x": [x for x, _ in rows], "y": [None if y == "lost" else y for _, y in rows]}


def test_ods(tmp_path):
    assert cells(read(write_ods(tmp_path / "a.ods", map(ods_row, SMALL)))) == {"x": [1.5, 3], "y": [2, 4]}


@pytest.mark.parametrize("version", ["4", "5"])
def test_matlab_matrices_with_as_many_rows_are_joined(tmp_path, version):
    path = tmp_path / "a.mat"
    savemat(
        path, {"y": [7, 8, np.inf], "X": [[1, 2], [3, np.nan], [5, 6]], "k": 2, "s": "text"}, format=version
    )
    assert cells(read(path)) == {"X1": [1, 3, 5], "X2": [2, None, 6], "y": [7, 8, None]}
    assert read(path).names[-1] == "y"
    assert read(path, sheet="X").names == ["X1", "X2"]


def test_other_matlab_variables(tmp_path):
    savemat(path := tmp_path / "a.mat", {"A": csc_array(np.eye(2))})
    assert cells(read(path)) == {"A1": [1, 0], "A2": [0, 1]}
    for content, cause in (({"z": [1j, 2]}, "complex"), ({"s": {"a": 1}}, "no matrix")):
        savemat(path, content)
        with pytest.raises(InputError, match=cause):
            read(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf", "empty"),
        (random.Random(1).randbytes(5000), "binary"),
        (bytes(5000), "binary"),
        (gzip.compress(b"x,y\n1,2\n", mtime=0), "binary"),
        (b"<html>\n<table><tr><td>1</td></tr></table></html>", "web page"),
        (b'[{"x": 1, "y": 2},\n{"x": 3, "y": 4}]', "JSON"),
        (b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM".ljust(500), "-v7"),
        (b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"), "password"),
        (b"1," * 600_000, "5,010 columns"),
        ((b"1," * 5010 + b"1\n") * 2, "5,011 columns; the limit is 5,010"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_is_no_table_is_named(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"a.csv.*{cause}"):
        read(saved(tmp_path / "a.csv", content))


def test_what_is_no_file_is_named(tmp_path):
    with pytest.raises(InputError, match="folder"):
        read(tmp_path)
    with pytest.raises(InputError, match="no file"):
        read(tmp_path / "lost.csv")


def test_files_that_are_cut_off(tmp_path):
    savemat(tmp_path / "a.mat", {"X": np.arange(400.0).reshape(-1, 2)})
    workbooks = (
        write_xlsx(tmp_path / "a.xlsx", {"one": SMALL}),
        write_ods(tmp_path / "a.ods", map(ods_row, SMALL)),
    )
    for path in (*workbooks, tmp_path / "a.mat"):
        content = path.read_bytes()
        for length in (20, len(content) // 2, len(content) - 30):
            with pytest.raises(InputError, match="cut off"):
                read(saved(path, content[:length]))


def test_a_protected_ods_and_a_plain_archive(tmp_path):
    with pytest.raises(InputError, match="password"):
        read(write_ods(tmp_path / "a.ods", [], manifest="<manifest:encryption-data/>"))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", "x\n1\n")
    with pytest.raises(InputError, match="archive with no workbook"):
        read(tmp_path / "a.zip")


def test_a_workbook_that_unpacks_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 5000)
    with pytest.raises(InputError, match="unpacked; the limit is 5,000"):
        read(write_xlsx(tmp_path / "a.xlsx", {"one": SMALL}))


def test_a_huge_range_is_refused_but_far_formatting_is_harmless(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        for name, far in (("formatted", None), ("filled", 1)):
            sheet = book.add_worksheet(name)
            sheet.write_column(0, 0, ["x", 1, 2])
            sheet.write(999_999, 89, far, book.add_format({"bold": True}))
    assert cells(read(path)) == {"x": [1, 2]}
    with pytest.raises(InputError, match="1,000,000 rows by 90 columns; the limit is 50,000,000"):
        read(path, sheet="filled")
    with pytest.raises(InputError, match="90,000 rows by 1,000 columns"):
        read(write_ods(tmp_path / "a.ods", [ods_row([1], times=90_000, across=1000)]))
