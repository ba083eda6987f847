"""Reading a sheet of an xlsx, xls or ods workbook."""

import contextlib
import datetime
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
from analysis.data.delimited import HEAD_LINES
from analysis.data.grid import Grid
from analysis.data.lines import Line
from analysis.data.notes import quoted
from analysis.data.options import ReadOptions
from analysis.data.raw import Stored, stored_text
from analysis.data.table import Table
from analysis.data.workbook_size import PROTECTED, refuse_huge_sheet, refuse_huge_workbook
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


def read_workbook(path: Path, options: ReadOptions, work: Work) -> Table:
    with _opened(path, work) as book:
        names = _sheet_names(book)
        name, lines, height = _chosen_sheet(path, book, options, work)
        first = next(lines)
        block = max(_BLOCK_CELLS // len(first.cells), HEAD_LINES)
        grid = Grid([first, *islice(lines, HEAD_LINES + (options.header or 0))], None, options, work)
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
    with _opened(path, work) as book:
        return _sheet_names(book)


def first_sheet_lines(path: Path, options: ReadOptions, amount: int, work: Work) -> list[Line]:
    with _opened(path, work) as book:
        return list(islice(_chosen_sheet(path, book, options, work)[1], amount))


@contextlib.contextmanager
def _opened(path: Path, work: Work) -> Iterator[CalamineWorkbook]:
    try:
        refuse_huge_workbook(path, work)
        # Given a path, calamine would believe its suffix.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            yield book
    except _DAMAGE as error:
        if isinstance(error, PasswordError) or _is_encrypted(path):
            raise InputError(PROTECTED) from None
        raise InputError(
            "It is damaged or cut off, or is no workbook. Save it again as xlsx or CSV."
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
    path: Path, book: CalamineWorkbook, options: ReadOptions, work: Work
) -> tuple[str, Iterator[Line], int]:
    """Its name, lines and height. Left to us, it is the first that holds a table rather than a cover page."""
    names = _sheet_names(book)
    filled = []
    for name in names if options.sheet is None else [named_part(options.sheet, names, "sheet")]:
        refuse_huge_sheet(path, name, work)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        work.check()
        if sheet.end:
            filled.append((name, _lines(sheet), sheet.end[0] + 1))
            rows = sheet.to_python(nrows=_GLANCED_LINES)
            if sum(any(type(cell) in (float, int) for cell in row) for row in rows) > 1:
                return filled[-1]
    if not filled:
        raise InputError(f"The sheet {quoted(options.sheet)} is empty." if options.sheet else "It is empty.")
    return filled[0]


def _lines(sheet: Any) -> Iterator[Line]:
    for number, cells in enumerate(sheet.iter_rows(preserve_errors=True), 1):
        yield Line(number, [cell if type(cell) is str else _text(cell) for cell in cells])


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float | int):
        return Stored(stored_text(cell)) if abs(cell) < float("inf") else str(cell)
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(abs(cell.total_seconds()), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return cell.value if isinstance(cell, CellError) else str(cell)
