"""What calamine does not tell of an xlsx or ods sheet: its size, and how it is shown.

The size is needed first: calamine lays out every cell between a sheet's corners, and ends the whole program
if memory runs out.
"""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree
from xml.parsers import expat

import numpy as np

from analysis import limits
from analysis.data.grid import LONGEST_FOOTER, refuse_size
from analysis.errors import InputError
from analysis.work import Work

PROTECTED = "It is protected by a password. Save a copy without the password."
Merge = tuple[tuple[int, int], tuple[int, int]]  # the first and the last (row, column), from 0

_CHUNK = 500_000
_OVERLAP = 400  # longer than a tag
_BYTES_PER_CELL = 40  # in calamine
_FEWEST_XML_BYTES_PER_CELL = 15
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})([0-9]{1,9})"[^>]*(?<!/)>')
_DIMENSION = re.compile(rb'dimension ref="([A-Z]{1,3})([0-9]{1,9}):([A-Z]{1,3})([0-9]{1,9})"')
_HIDDEN_ROW = re.compile(rb'row(?=[^>]* hidden="(?:1|true)")[^>]* r="([0-9]{1,9})"')
_MINUTES = re.compile(r"\[?m+\]?\\?:ss.*", re.IGNORECASE)
_BUILT_IN_FORMATS = {"45": "mm:ss", "47": "mm:ss.0"}


@dataclass
class Look:
    hidden: set[int] = field(default_factory=set)  # rows, from 1
    minutes: set[int] = field(default_factory=set)  # the columns, from 0, that show times as mm:ss
    merges: list[Merge] | None = field(default_factory=list)  # None if calamine must be asked


def ods_looks(path: Path, work: Work) -> dict[str, Look]:
    """By sheet, since calamine opens them all at once. Any other workbook is only measured."""
    if not zipfile.is_zipfile(path):
        return {}
    with zipfile.ZipFile(path) as archive:
        parts, names = archive.infolist(), archive.namelist()
        unpacked = sum(part.file_size for part in parts)
        limits.refuse_above(limits.UNPACKED_BYTES, unpacked, "bytes once unpacked", "Save the table as CSV.")
        manifest = archive.read("META-INF/manifest.xml") if "META-INF/manifest.xml" in names else b""
        if any(part.flag_bits & 1 for part in parts) or b"encryption-data" in manifest:
            raise InputError(PROTECTED)
        return _scan_ods(archive, work) if "content.xml" in names else {}


def xlsx_look(path: Path, name: str, work: Work) -> Look:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            parts = _parts(archive, name)
            if part := parts.get("worksheet"):
                styles = _minute_styles(archive.read(parts["styles"])) if parts.get("styles") else b""
                return _scan_xlsx(_chunks(archive, part, work), archive.getinfo(part).file_size, styles)
    return Look(merges=None)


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


def _parts(archive: zipfile.ZipFile, name: str) -> dict[str, str]:
    """The files of this "worksheet" and of the "styles", wherever the workbook keeps them."""
    names = archive.namelist()
    book = next((part for part in names if posixpath.basename(part) == "workbook.xml"), "")
    folder = posixpath.dirname(book)
    if not book or (relations := posixpath.join(folder, "_rels/workbook.xml.rels")) not in names:
        return {}
    sheets = ElementTree.fromstring(archive.read(book)).iterfind(".//{*}sheet")
    links = {v for s in sheets if s.get("name") == name for key, v in s.items() if key.endswith("}id")}
    parts: dict[str, str] = {}
    for relation in ElementTree.fromstring(archive.read(relations)):
        kind, target = posixpath.basename(relation.get("Type", "")), relation.get("Target", "")
        if kind == "styles" or relation.get("Id") in links:
            places = (posixpath.join(folder, target), target.lstrip("/"))
            parts[kind] = next((place for place in places if place in names), "")
    return parts


def _minute_styles(xml: bytes) -> bytes:
    """Their numbers, as alternatives in a pattern."""
    root = ElementTree.fromstring(xml)
    own = {each.get("numFmtId", ""): each.get("formatCode", "") for each in root.iterfind("{*}numFmts/*")}
    formats = _BUILT_IN_FORMATS | own
    codes = (formats.get(style.get("numFmtId", ""), "") for style in root.iterfind("{*}cellXfs/*"))
    return b"|".join(b"%d" % number for number, code in enumerate(codes) if _MINUTES.fullmatch(code))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _scan_xlsx(chunks: Iterator[bytes], size: int, minute_styles: bytes) -> Look:
    """Formatting alone stretches the declared range, so it counts only if the sheet could really fill it."""
    rows: set[int] = set()
    columns: set[int] = set()
    height = width = 0
    look, rest = Look(), b""
    for chunk in chunks:
        if (
            not rest
            and size > _FEWEST_XML_BYTES_PER_CELL * limits.CELLS
            and (box := _DIMENSION.search(chunk))
        ):
            _refuse_range(int(box[4]) - int(box[2]) + 1, _column_number(box[3]) - _column_number(box[1]) + 1)
        text = rest + chunk
        if cells := _FILLED_CELL.findall(text):
            letters, numbers = map(set, zip(*cells, strict=True))
            rows |= {min(map(int, numbers)), max(map(int, numbers))}
            columns.update(map(_column_number, letters))
            height, width = max(rows) - min(rows) + 1, max(columns) - min(columns) + 1
            _refuse_range(height, width)
        if b' hidden="1' in text or b' hidden="t' in text:
            look.hidden.update(map(int, _HIDDEN_ROW.findall(text)))
        if b"mergeCell" in text:  # calamine would read the whole sheet again to look for them
            look.merges = None
        if minute_styles:
            found = re.findall(rb' r="([A-Z]{1,3})[0-9]+"[^>]* s="(?:%b)"[^>]*(?<!/)>' % minute_styles, text)
            look.minutes.update(_column_number(letters) - 1 for letters in set(found))
        rest = chunk[-_OVERLAP:]
    _require_memory(height * width)
    return look


class _OdsScan:
    """A few bytes can repeat a cell over a whole sheet."""

    def __init__(self) -> None:
        self.looks: dict[str, Look] = {}
        self.cells = self.height = self.width = 0  # of the earlier sheets; of this one
        self._format = ""
        self._minute_styles: set[str] = set()
        self._look, self._merges = Look(), list[Merge]()
        self._rows, self._column, self._is_hidden = range(0), 0, False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self._cell(attributes)
        elif tag == "table:table-row":
            self._rows = range(self._rows.stop, self._rows.stop + _amount(attributes, "rows-repeated"))
            self._column, self._is_hidden = 0, attributes.get("table:visibility", "visible") != "visible"
        elif tag == "table:table":
            self.cells += self.height * self.width
            self._rows, self._column, self.height, self.width = range(0), 0, 0, 0
            self._merges = []
            self._look = self.looks[attributes.get("table:name", "")] = Look(merges=self._merges)
        elif tag == "table:table-column":
            self._advance(attributes, attributes.get("table:default-cell-style-name"))
        elif tag == "number:time-style":
            self._format = attributes.get("style:name", "")
            self._minute_styles.add(self._format)
        elif tag == "number:hours":
            self._minute_styles.discard(self._format)
        elif attributes.get("style:data-style-name") in self._minute_styles:
            self._minute_styles.add(attributes.get("style:name", ""))

    def _cell(self, attributes: dict[str, str]) -> None:
        if "table:number-rows-spanned" in attributes or "table:number-columns-spanned" in attributes:
            down, across = (_amount(attributes, f"{what}-spanned") - 1 for what in ("rows", "columns"))
            row, column = self._rows.start, self._column
            self._merges.append(((row, column), (row + down, column + across)))
        self._advance(attributes, attributes.get("table:style-name"))
        if "office:value-type" in attributes:
            self.height, self.width = self._rows.stop, max(self.width, self._column)
            if self._is_hidden and self.height not in self._look.hidden:
                _refuse_range(self.height, self.width)
                self._look.hidden.update(row + 1 for row in self._rows)

    def _advance(self, attributes: dict[str, str], style: str | None) -> None:
        first, self._column = self._column, self._column + _amount(attributes, "columns-repeated")
        if style in self._minute_styles:
            self._look.minutes.update(range(first, self._column)[: limits.COLUMNS])


def _scan_ods(archive: zipfile.ZipFile, work: Work) -> dict[str, Look]:
    scan = _OdsScan()
    for part in filter(archive.namelist().__contains__, ("styles.xml", "content.xml")):
        parser = expat.ParserCreate()
        parser.StartElementHandler = scan.start
        for chunk in _chunks(archive, part, work):
            parser.Parse(chunk)
            _refuse_range(scan.height, scan.width)
            limits.refuse_above(
                limits.CELLS, scan.cells, "cells in the workbook", "Save the sheet by itself."
            )
    _require_memory(2 * (scan.cells + scan.height * scan.width))
    return scan.looks


def _amount(attributes: dict[str, str], what: str) -> int:
    text = attributes.get(f"table:number-{what}", "1")
    return int(text) if text.isdecimal() else 1
