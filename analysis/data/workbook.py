"""Reading a sheet of an xlsx, xls or ods workbook."""

import contextlib
import datetime
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from analysis.data.ambiguity import named_part
from analysis.data.assembly import COLLECTED, assemble
from analysis.data.clock import clock_text
from analysis.data.delimited import HEAD_LINES
from analysis.data.grid import Grid
from analysis.data.lines import Line
from analysis.data.notes import quoted
from analysis.data.options import ReadOptions
from analysis.data.raw import Stored, stored_text
from analysis.data.sheet_xml import PROTECTED, Look, Merge, ods_looks, xlsx_look
from analysis.data.table import Table
from analysis.errors import InputError
from analysis.wording import listing
from analysis.work import Work

_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    ExpatError,
    ParseError,
)
_BLOCK_CELLS = 100_000
_GLANCED_LINES = 50
_ODS_TIME = re.compile(
    r"PT([0-9]{1,6})H([0-9]{2})M([0-9]{2}(?:\.[0-9]+)?)S"
)  # as calamine leaves 24 hours or more
_TIMES = (datetime.time, datetime.timedelta)


def read_workbook(path: Path, options: ReadOptions, work: Work) -> Table:
    with _opened(path, work) as (book, looks):
        names = _sheet_names(book)
        sheet, look = _chosen_sheet(path, book, looks, options, work)
        if options.skip_hidden and look.merges is None:
            raise InputError(
                "Hidden rows cannot be told from the others in an xls or xlsb file. Save it as xlsx.",
                flags=["--skip-hidden"],
            )
        name, lines, height = sheet.name, _lines(sheet, look), sheet.end[0] + 1
        first = next(lines)
        block = max(_BLOCK_CELLS // len(first.cells), HEAD_LINES)
        grid = Grid(
            [first, *islice(lines, HEAD_LINES + (options.header or 0))], None, options, work, look.hidden
        )
        while not grid.is_closed and (batch := list(islice(lines, block))):
            grid.add_lines(batch)
            work.report(COLLECTED * batch[-1].number / height, 1)
    grid.finish()
    table = assemble(grid, options, work)
    if others := [quoted(other) for other in names if other != name]:
        note = f"Read the sheet {quoted(name)}. The workbook also has {listing(others)} (see --sheet)."
        return replace(table, notes=(note, *table.notes))
    return table


def workbook_sheets(path: Path, work: Work) -> list[str]:
    with _opened(path, work) as (book, _):
        return _sheet_names(book)


def first_sheet_lines(path: Path, options: ReadOptions, amount: int, work: Work) -> list[Line]:
    with _opened(path, work) as (book, looks):
        return list(islice(_lines(*_chosen_sheet(path, book, looks, options, work)), amount))


@contextlib.contextmanager
def _opened(path: Path, work: Work) -> Iterator[tuple[CalamineWorkbook, dict[str, Look]]]:
    try:
        looks = ods_looks(path, work)
        # Given a path, calamine would believe its suffix.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            yield book, looks
    except _DAMAGE as error:
        if isinstance(error, PasswordError) or _is_encrypted(path):
            raise InputError(PROTECTED) from None
        raise InputError(
            "It is damaged or cut off, or is an archive with no workbook in it. Save it again as xlsx or CSV."
        ) from None


def _is_encrypted(path: Path) -> bool:
    """Office wraps an encrypted xlsx in an xls-like container, where calamine sees only an unknown format."""
    content = path.read_bytes()
    return "EncryptedPackage".encode("utf-16-le") in content


def _sheet_names(book: CalamineWorkbook) -> list[str]:
    """The visible ones first."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return [sheet.name for sheet in sorted(sheets, key=lambda s: s.visible != SheetVisibleEnum.Visible)]


def _chosen_sheet(
    path: Path, book: CalamineWorkbook, looks: dict[str, Look], options: ReadOptions, work: Work
) -> tuple[Any, Look]:
    """Left to us, it is the first that holds a table rather than a cover page."""
    names = _sheet_names(book)
    filled = []
    for name in names if options.sheet is None else [named_part(options.sheet, names, "sheet")]:
        look = looks.get(name) or xlsx_look(path, name, work)
        sheet = book.get_sheet_by_name(name, load_merged_cells=look.merges is None)
        work.check()
        if sheet.end:
            filled.append((sheet, look))
            rows = sheet.to_python(nrows=_GLANCED_LINES)
            if sum(any(type(cell) in (float, int) for cell in row) for row in rows) > 1:
                return filled[-1]
    if not filled:
        raise InputError(f"The sheet {quoted(options.sheet)} is empty." if options.sheet else "It is empty.")
    return filled[0]


def _lines(sheet: Any, look: Look) -> Iterator[Line]:
    left = sheet.start[1]
    glanced = sheet.to_python(nrows=HEAD_LINES)
    times = {position for row in glanced for position, cell in enumerate(row) if _is_time(cell)}
    times |= {position for position in range(sheet.width) if position + left in look.minutes}
    merges = sheet.merged_cell_ranges if look.merges is None else look.merges
    for number, cells in enumerate(_unmerged(sheet.iter_rows(preserve_errors=True), merges, left), 1):
        for position in times:
            cells[position] = _as_time(cells[position], position + left in look.minutes)
        yield Line(number, [cell if type(cell) is str else _text(cell) for cell in cells])


def _unmerged(rows: Iterator[list[Any]], merges: list[Merge], left: int) -> Iterator[list[Any]]:
    """A merged cell's value is in each of its rows. Words are not spread sideways: they are titles."""
    waiting = sorted(merges, reverse=True)
    open_merges: list[tuple[int, int, list[Any]]] = []  # the last row, the first position, the cells
    for index, cells in enumerate(rows):
        while waiting and waiting[-1][0][0] <= index:
            (_, first), (last_row, last) = waiting.pop()
            if 0 <= (position := first - left) < len(cells):
                across = 1 if isinstance(cells[position], str) else len(cells[position : last - left + 1])
                open_merges.append((last_row, position, [cells[position]] * across))
        if open_merges:
            for _, position, shown in open_merges:
                cells[position : position + len(shown)] = shown
            open_merges = [merge for merge in open_merges if merge[0] > index]
        yield cells


def _is_time(cell: object) -> bool:
    return bool(_ODS_TIME.fullmatch(cell)) if isinstance(cell, str) else isinstance(cell, _TIMES)


def _as_time(cell: object, in_minutes: bool = False) -> object:
    """As text. calamine gives 25:00 as a moment in 1900 or 1904, where a workbook's calendar begins."""
    if isinstance(cell, datetime.time):
        cell = datetime.datetime.combine(datetime.date.min, cell) - datetime.datetime.min
    elif isinstance(cell, str) and (found := _ODS_TIME.fullmatch(cell)):
        cell = datetime.timedelta(hours=int(found[1]), minutes=int(found[2]), seconds=float(found[3]))
    elif isinstance(cell, datetime.date) and cell.year in (1900, 1904):
        start = datetime.datetime(1899, 12, 31) if cell.year == 1900 else datetime.datetime(1904, 1, 1)
        has_false_leap_day = cell.year == 1900 and cell.month > 2
        cell = (
            datetime.datetime.fromisoformat(cell.isoformat()) - start + datetime.timedelta(has_false_leap_day)
        )
    return clock_text(cell.total_seconds(), in_minutes) if isinstance(cell, datetime.timedelta) else cell


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float | int):
        return Stored(stored_text(cell)) if abs(cell) < float("inf") else str(cell)
    if isinstance(cell, _TIMES):
        return str(_as_time(cell))
    return cell.value if isinstance(cell, CellError) else str(cell)
