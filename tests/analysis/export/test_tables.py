import csv
import io
import zipfile
from datetime import date, datetime

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

from analysis.data.table import Column
from analysis.errors import Cancelled, InputError
from analysis.export.data_sheet import data_sheet
from analysis.export.tables import clipboard_text, write_sheet
from analysis.sheet import Field, Sheet
from analysis.work import Work
from tests.awkward import NAMES, with_columns
from tests.building import project_of

TEXTS = [*NAMES, "@SUM(A1)", "-x^2", "+", "-1", "a,b\tc", "<r>&</r>", "http://x", "{=1}"]
NUMBERS = np.array([0.1 + 0.2, -1e-300, np.nan, 2.0, np.inf, *np.random.default_rng(1).normal(size=7)])
SHEET = Sheet("a/b: [c]", [Field("=1+1", TEXTS), Field("温度", NUMBERS), Field("flag", NUMBERS > 0)])


def cells_of(path):
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()


def assert_numbers(cells):
    assert [float(cell) if cell != "" else None for cell in cells] == [
        value if np.isfinite(value) else None for value in NUMBERS
    ]


@pytest.mark.parametrize("where", ["file", "clipboard"])
def test_text_keeps_every_digit_and_starts_no_formula(tmp_path, where):
    write_sheet(SHEET, tmp_path / "t.csv", Work())
    text = (
        (tmp_path / "t.csv").read_text("utf-8-sig") if where == "file" else clipboard_text(SHEET, ".", Work())
    )
    texts, numbers, flags = zip(*csv.reader(io.StringIO(text), delimiter=",\t"[where != "file"]), strict=True)
    guarded = {"=1+1", "@SUM(A1)", "-x^2"}
    assert list(texts) == ["'" * (each in guarded) + each for each in ["=1+1", *TEXTS]]
    assert_numbers(numbers[1:])
    assert flags[:3] == ("flag", "1", "0")


def test_the_clipboard_follows_the_decimal_mark():
    assert (
        clipboard_text(Sheet("", [Field("a.b", ["1.5"]), Field("x", [1.25])]), ",", Work())
        == "a.b\tx\n1.5\t1,25\n"
    )


def test_a_workbook_keeps_every_digit_and_holds_no_formula(tmp_path):
    write_sheet(SHEET, path := tmp_path / "t.xlsx", Work())
    texts, numbers, _ = zip(*cells_of(path), strict=True)
    assert list(texts) == ["=1+1", *TEXTS]
    assert_numbers(numbers[1:])
    with zipfile.ZipFile(path) as archive:
        page = archive.read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in page and b"<f " not in page and b"hyperlink" not in page


def test_a_sheet_too_long_for_a_workbook_is_refused_not_cut(tmp_path):
    with pytest.raises(InputError, match="Choose CSV"):
        write_sheet(Sheet("", [Field("x", np.zeros(2**20))]), tmp_path / "t.xlsx", Work())
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_a_stopped_export_leaves_the_old_file(tmp_path, name):
    (path := tmp_path / name).write_text("old")
    work = Work()
    work.cancel()
    with pytest.raises(Cancelled):
        write_sheet(SHEET, path, work)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_results_stand_beside_their_own_rows(tmp_path):
    days = Column("day", "date", np.array([18_262, np.nan, -30_000]))
    moments = Column("at", "date", np.array([18_262.5, 18_263, np.nan]))
    project = with_columns(project_of({"g": ["u", "v", "u"], "fitted": [1, 2, 3]}), days, moments)
    sheet = data_sheet(project, project.table, np.array([1, 3, 3]), [Field("Fitted", [0.5, 2.5, 2.5])])
    assert clipboard_text(sheet, ".", Work()).splitlines() == [
        "g\tfitted\tday\tat\tRow\tFitted (ForwardFit)",
        "u\t1\t2020-01-01\t2020-01-01 12:00:00\t1\t0.5",
        "v\t2\t\t2020-01-02 00:00:00\t2\t",
        "u\t3\t1887-11-12\t\t3\t2.5",
    ]
    write_sheet(sheet, tmp_path / "t.xlsx", Work())
    rows = cells_of(tmp_path / "t.xlsx")
    assert rows[1][2:4] == [date(2020, 1, 1), datetime(2020, 1, 1, 12)] and rows[3][2] == "1887-11-12"
