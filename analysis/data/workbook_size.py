"""Measuring a zipped workbook before it is read.

calamine lays out every cell between a sheet's corners, and ends the whole program if memory runs out.
"""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.parsers import expat

import numpy as np

from analysis import limits
from analysis.data.grid import LONGEST_FOOTER, refuse_size
from analysis.errors import InputError
from analysis.work import Work

PROTECTED = "It is protected by a password. Save a copy without the password."
_CHUNK = 500_000
_BYTES_PER_CELL = 40  # in calamine
_FEWEST_XML_BYTES_PER_CELL = 15
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})([0-9]{1,9})"[^>]*(?<!/)>')
_DIMENSION = re.compile(rb'dimension ref="([A-Z]{1,3})([0-9]{1,9}):([A-Z]{1,3})([0-9]{1,9})"')


def refuse_huge_workbook(path: Path, work: Work) -> None:
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            return
    with zipfile.ZipFile(path) as archive:
        parts, names = archive.infolist(), archive.namelist()
        unpacked = sum(part.file_size for part in parts)
        limits.refuse_above(limits.UNPACKED_BYTES, unpacked, "bytes once unpacked", "Save the table as CSV.")
        manifest = archive.read("META-INF/manifest.xml") if "META-INF/manifest.xml" in names else b""
        if any(part.flag_bits & 1 for part in parts) or b"encryption-data" in manifest:
            raise InputError(PROTECTED)
        if "content.xml" in names:
            _measure_ods(_chunks(archive, "content.xml", work))
        elif "xl/workbook.xml" not in names:
            raise InputError("It is a zip archive, not an xlsx or ods workbook. Unpack or convert it.")


def refuse_huge_sheet(path: Path, name: str, work: Work) -> None:
    """Of an xlsx file. An ods file's sheets are measured together, and an xls file's are small."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        if part := _sheet_part(archive, name):
            _measure_xlsx(_chunks(archive, part, work), archive.getinfo(part).file_size)


def _chunks(archive: zipfile.ZipFile, part: str, work: Work) -> Iterator[bytes]:
    with archive.open(part) as file:
        while chunk := file.read(_CHUNK):
            work.check()
            yield chunk


def _refuse_range(rows: int, columns: int) -> None:
    remedy = "Delete whatever lies far below or beside the table."
    what = f"cells in a sheet's range of {rows:,} rows by {columns:,} columns"
    limits.refuse_above(limits.CELLS, max(rows - LONGEST_FOOTER, 1) * columns, what, remedy)
    refuse_size(rows - LONGEST_FOOTER, 1)


def _require_memory(cells: int) -> None:
    np.empty(cells * _BYTES_PER_CELL, dtype=np.uint8)  # never touched; raises MemoryError in good time


def _sheet_part(archive: zipfile.ZipFile, name: str) -> str | None:
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(archive.namelist()):
        return None
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    links = {v for s in sheets if s.get("name") == name for key, v in s.items() if key.endswith("}id")}
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = [each.get("Target", "").lstrip("/") for each in relations if each.get("Id") in links]
    return next(
        (part for part in archive.namelist() if {part, part.removeprefix("xl/")} & set(targets)), None
    )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _measure_xlsx(chunks: Iterator[bytes], size: int) -> None:
    """Formatting alone stretches the declared range, so it counts only if the sheet could really fill it."""
    rows: set[int] = set()
    columns: set[int] = set()
    height = width = 0
    rest = b""
    for chunk in chunks:
        if (
            not rest
            and size > _FEWEST_XML_BYTES_PER_CELL * limits.CELLS
            and (box := _DIMENSION.search(chunk))
        ):
            _refuse_range(int(box[4]) - int(box[2]) + 1, _column_number(box[3]) - _column_number(box[1]) + 1)
        if cells := _FILLED_CELL.findall(rest + chunk):
            letters, numbers = map(set, zip(*cells, strict=True))
            rows |= {min(map(int, numbers)), max(map(int, numbers))}
            columns.update(map(_column_number, letters))
            height, width = max(rows) - min(rows) + 1, max(columns) - min(columns) + 1
            _refuse_range(height, width)
        rest = chunk[-200:]
    _require_memory(height * width)


def _measure_ods(chunks: Iterator[bytes]) -> None:
    """A few bytes can repeat a cell over a whole sheet."""
    row = column = height = width = cells = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, height, width, cells
        if tag == "table:table":
            cells += height * width
            row = height = width = 0
        elif tag == "table:table-row":
            row, column = row + _repeats(attributes, "rows"), 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            column += _repeats(attributes, "columns")
            if "office:value-type" in attributes:
                height, width = row, max(width, column)

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    for chunk in chunks:
        parser.Parse(chunk)
        _refuse_range(height, width)
        limits.refuse_above(limits.CELLS, cells, "cells in the workbook", "Save the sheet by itself.")
    _require_memory(2 * (cells + height * width))


def _repeats(attributes: dict[str, str], what: str) -> int:
    text = attributes.get(f"table:number-{what}-repeated", "1")
    return int(text) if text.isdecimal() else 1
