"""A sheet as CSV, as a workbook, or as text for the clipboard. Every number keeps all its digits."""

import csv
import io
import math
import re
import tempfile
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import numpy as np

from analysis import limits
from analysis.data.clock import clock_text
from analysis.data.table import SECONDS_PER_DAY
from analysis.project.atomic import replacing
from analysis.sheet import Sheet
from analysis.work import Work

KINDS = {".csv": "CSV", ".xlsx": "Excel workbook"}

_BLOCK_CELLS = 20_000
_MOST_COPIED_CELLS = 5_000_000
_WORKBOOK_ROWS, _WORKBOOK_COLUMNS, _WORKBOOK_CHARACTERS = 1_048_575, 16_384, 32_767
# A lone sign and a signed number are common levels, and harmless.
_FORMULA = re.compile(r"\s*(?:=|@|[-+](?![0-9.]*\s*\Z))")


class Time(str):
    """Text in CSV, and in a workbook a part of a day that is shown as a time."""

    days: float
    in_minutes: bool

    @classmethod
    def of(cls, seconds: float, in_minutes: bool) -> "Time":
        time = cls(clock_text(seconds, in_minutes))
        time.days, time.in_minutes = seconds / SECONDS_PER_DAY, in_minutes
        return time


def defused(text: str) -> str:
    """With an apostrophe if a spreadsheet would run it as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def write_sheet(sheet: Sheet, path: Path, work: Work) -> None:
    with replacing(path) as file:
        if path.suffix.lower() == ".xlsx":
            _write_workbook(sheet, file, work)
        else:
            text = io.TextIOWrapper(file, "utf-8-sig", newline="")  # without the mark, Excel guesses wrong
            try:
                _write_text(sheet, text, ",", ".", work)
            finally:
                text.detach()


def clipboard_text(sheet: Sheet, decimal_mark: str, work: Work) -> str:
    """A spreadsheet reads what is pasted by the system's own decimal mark."""
    cells = len(sheet) * len(sheet.fields)
    limits.refuse_above(_MOST_COPIED_CELLS, cells, "cells to copy", "Export them to a file instead.")
    text = io.StringIO()
    _write_text(sheet, text, "\t", decimal_mark, work)
    return text.getvalue().replace("\r\n", "\n")


def _rows(sheet: Sheet, work: Work) -> Iterator[Sequence[Any]]:
    """The headings, then plain Python values: None where there is none, and 1 or 0 for yes or no."""
    yield [field.heading for field in sheet.fields]
    block = max(_BLOCK_CELLS // max(len(sheet.fields), 1), 1)
    for first in range(0, len(sheet), block):
        work.report(first, len(sheet))
        yield from zip(*(_plain(field.values[first : first + block]) for field in sheet.fields), strict=True)


def _plain(values: Sequence[Any] | np.ndarray) -> list[Any]:
    if isinstance(values, np.ndarray):
        cells = values.tolist()
    else:
        cells = [value.item() if isinstance(value, np.generic) else value for value in values]
    return [
        int(cell)
        if isinstance(cell, bool)
        else None
        if isinstance(cell, float) and not math.isfinite(cell)
        else cell
        for cell in cells
    ]


def _write_text(sheet: Sheet, file: TextIO, separator: str, decimal_mark: str, work: Work) -> None:
    def spelled(cell: Any) -> Any:
        if isinstance(cell, float):
            return repr(cell).removesuffix(".0").replace(".", decimal_mark)
        return defused(cell) if isinstance(cell, str) else cell

    csv.writer(file, delimiter=separator).writerows(map(spelled, row) for row in _rows(sheet, work))


class _AllDigits(float):
    """XlsxWriter formats a number to 16 digits, and a float may need 17."""

    def __format__(self, _: str) -> str:
        return repr(self)


def _write_workbook(sheet: Sheet, file: BinaryIO, work: Work) -> None:
    import xlsxwriter

    limits.refuse_above(_WORKBOOK_ROWS, len(sheet), "rows for one worksheet", "Choose CSV.")
    limits.refuse_above(_WORKBOOK_COLUMNS, len(sheet.fields), "columns for one worksheet", "Choose CSV.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        page = book.add_worksheet(re.sub(r"[^\w ,()-]", " ", sheet.title)[:31].strip() or None)
        page.freeze_panes(1, 0)
        page.set_row(0, None, book.add_format({"bold": True}))
        for column, field in enumerate(sheet.fields):
            longest = max(map(len, map(str, [field.heading, *field.values[:20]])))
            page.set_column(column, column, min(max(longest + 2, 9), 40 if field.is_text else 20))
        forms = ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "[h]:mm:ss", "[mm]:ss")
        day, moment, hours, minutes = (book.add_format({"num_format": form}) for form in forms)
        for row, cells in enumerate(_rows(sheet, work)):
            for column, cell in enumerate(cells):
                if isinstance(cell, int | float):
                    page.write_number(row, column, _AllDigits(cell))
                elif isinstance(cell, date) and cell.year > 1900:  # a workbook has no earlier dates
                    page.write_datetime(row, column, cell, day if type(cell) is date else moment)
                elif isinstance(cell, Time):
                    page.write_number(
                        row, column, _AllDigits(cell.days), minutes if cell.in_minutes else hours
                    )
                elif cell:
                    _write_words(page, row, column, str(cell))
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


def _write_words(page: Any, row: int, column: int, text: str) -> None:
    limits.refuse_above(_WORKBOOK_CHARACTERS, len(text), "characters in one cell", "Choose CSV.")
    if text.startswith("<r>"):  # XlsxWriter would take this for its own markup, and not escape it
        page.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        page.write_string(row, column, text)
