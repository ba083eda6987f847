"""A sheet is read as it is shown."""

import struct
import zipfile

import pytest
import xlsxwriter

from tests.programs import run
from tests.saving import cells, notes, ods_row, read, write_ods, write_xlsx


@pytest.mark.parametrize(("top", "left"), [(0, 0), (3, 2)])
def test_merged_cells_fill_their_rows(tmp_path, top, left):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()

        def merge(first_row, first, last_row, last, value):
            sheet.merge_range(top + first_row, left + first, top + last_row, left + last, value)

        merge(0, 0, 0, 5, "The spring trial")
        merge(1, 0, 2, 0, "site")
        merge(1, 1, 2, 1, "dose")
        merge(1, 2, 1, 3, "May")
        merge(1, 4, 1, 5, 2024)
        sheet.write_row(top + 2, left + 2, ["mass", "height"] * 2)
        merge(3, 0, 5, 0, "east")
        merge(6, 0, 7, 0, "west")
        merge(3, 1, 4, 1, 0.5)
        merge(5, 1, 7, 1, 2)
        for row in range(5):
            sheet.write_row(top + 3 + row, left + 2, [row, 7, 3, 1.5])
        merge(9, 0, 10, 5, "Source: the field book")
    found = cells(read(path))
    assert list(found) == ["site", "dose", "May mass", "May height", "2024 mass", "2024 height"]
    assert (found["site"], found["dose"]) == (["east"] * 3 + ["west"] * 2, [0.5, 0.5, 2, 2, 2])


def test_merged_and_hidden_rows_of_an_ods(tmp_path):
    covered = "><table:covered-table-cell/><table:table-cell"
    rows = [
        ods_row(["site", "y"]),
        ods_row(["east", 1]).replace(
            "office:value-type", 'table:number-rows-spanned="2" office:value-type', 1
        ),
        ods_row([2]).replace("><table:table-cell", covered),
        ods_row(["west", 4], times=2).replace(">", ' table:visibility="filter">', 1),
        ods_row(["west", 8]),
    ]
    path = write_ods(tmp_path / "a.ods", rows)
    assert "2 rows that the sheet hides or filters out: rows 3 and 4" in notes(read(path))
    assert cells(read(path, skip_hidden=True)) == {"site": ["east", "east", "west"], "y": [1, 2, 8]}


def test_hidden_rows_are_counted_and_can_be_left_out(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(1, 0, ["x", *range(1, 20_001)])
        sheet.set_column(3, 3, options={"hidden": True})
        for row in (0, 3, 15_001, 30_000):  # the first and the last are outside the table
            sheet.set_row(row, options={"hidden": True})
    table = read(path)
    assert table.row_count == 20_000
    assert "2 rows that the sheet hides or filters out: rows 2 and 15000" in notes(table)
    table = read(path, skip_hidden=True)
    assert set(range(1, 20_001)) - set(cells(table)["x"]) == {2, 15_000}
    assert table.notes == ("Skipped 2 hidden rows among the rows.",)


@pytest.mark.parametrize("date_1904", [False, True])
@pytest.mark.parametrize(
    ("style", "unit"),
    [
        *((each, "minutes") for each in ("mm:ss", "[mm]:ss", "m:ss.00", 45)),
        *((each, "hours") for each in ("h:mm", "[h]:mm", "hh:mm:ss")),
    ],
)
def test_durations_are_in_the_unit_shown(tmp_path, style, unit, date_1904):
    values = [0.5, 12.25, 24, 61.75, 2000]
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx", {"date_1904": date_1904}) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 2, "t")
        days = [value / (24 if unit == "hours" else 1440) for value in values]
        sheet.write_column(1, 2, days, book.add_format({"num_format": style}))
    table = read(path)
    assert cells(table) == {"t": pytest.approx(values)}
    assert f"“t” as {unit}" in notes(table)


def test_an_ods_as_libreoffice_saves_it(tmp_path):
    values = [0.5, 12.25, 24, 61.75]
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 1, ["lap", "shift", "arm"])
        for column, (style, per_day) in enumerate([("mm:ss", 1440), ("[h]:mm", 24)], 1):
            sheet.write_column(
                1, column, [x / per_day for x in values], book.add_format({"num_format": style})
            )
        sheet.merge_range(1, 3, 4, 3, "control")
        sheet.set_row(2, options={"hidden": True})
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    run(tmp_path, "soffice", profile, "--headless", "--convert-to", "ods", "a.xlsx")
    table = read(tmp_path / "a.ods")
    assert cells(table) == {"lap": values, "shift": values, "arm": ["control"] * 4}
    assert "filters out: row 2." in notes(table)


def test_a_workbook_may_keep_its_parts_anywhere(tmp_path):
    with (
        zipfile.ZipFile(write_xlsx(tmp_path / "a.xlsx", {"one": [["x"], [1], [2]]})) as usual,
        zipfile.ZipFile(tmp_path / "b.xlsx", "w") as moved,
    ):
        for name in usual.namelist():
            content = usual.read(name).replace(b"xl/", b"").replace(b'<row r="2"', b'<row r="2" hidden="1"')
            moved.writestr(name.removeprefix("xl/"), content)
    assert cells(read(tmp_path / "b.xlsx", skip_hidden=True)) == {"x": [2]}


def test_xlsb(tmp_path):
    def record(kind, content=b""):
        return (
            bytes([kind] if kind < 128 else [kind % 128 + 128, kind // 128]) + bytes([len(content)]) + content
        )

    def text(words):
        return struct.pack("<I", len(words)) + words.encode("utf-16-le")

    def row(number, kind, value):
        return record(0, struct.pack("<I13x", number)) + record(kind, bytes(8) + value)

    def link(kind, target):
        address = f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"
        return f'<Relationships><Relationship Id="r1" Type="{address}" Target="{target}"/></Relationships>'

    rows = row(0, 6, text("x")) + row(1, 5, struct.pack("<d", 1.5)) + row(2, 5, struct.pack("<d", 4))
    with zipfile.ZipFile(tmp_path / "a.xlsb", "w") as archive:
        archive.writestr("_rels/.rels", link("officeDocument", "xl/workbook.bin"))
        archive.writestr("xl/_rels/workbook.bin.rels", link("worksheet", "worksheets/sheet1.bin"))
        archive.writestr(
            "xl/workbook.bin", record(156, bytes(8) + text("r1") + text("one")) + record(144) + record(132)
        )
        size = record(148, struct.pack("<4I", 0, 2, 0, 0))
        archive.writestr("xl/worksheets/sheet1.bin", size + record(145) + rows + record(146) + record(130))
    assert cells(read(tmp_path / "a.xlsb")) == {"x": [1.5, 4]}
