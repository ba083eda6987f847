"""What settles how a file is read. Left alone, each is worked out from the file."""

import re
from dataclasses import dataclass

from analysis.options import SWITCH, TEXT, Kind, Settings, choice, option

NO_HEADER = 0
SEPARATORS = {
    "comma": "Comma",
    "semicolon": "Semicolon",
    "tab": "Tab",
    "bar": "Bar |",
    "space": "Spaces",
    "none": "None: one column",
}
DECIMAL_MARKS = {"point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}
DATE_ORDERS = {"dmy": "Day, month, year", "mdy": "Month, day, year", "ymd": "Year, month, day"}
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "mac-roman": "Western (old Mac)",
}
_LINE_OR_NONE = Kind(
    "a line number or none",
    lambda text: NO_HEADER if text == "none" else int(text),
    lambda line: 0 <= line < 2**31,
    lambda line: "none" if line == NO_HEADER else str(line),
)


@dataclass(frozen=True)
class ReadOptions(Settings):
    sheet: str | None = option(
        None, "Sheet", "The sheet of a workbook, or the variable of a .mat file.", TEXT, "--sheet"
    )
    header: int | None = option(
        None, "Header row", "The line that holds the column names, or none.", _LINE_OR_NONE, "--header"
    )
    separator: str | None = option(
        None, "Separator", "What stands between the cells of a line.", choice(SEPARATORS), "--separator"
    )
    decimal: str | None = option(
        None, "Decimal mark", "For columns that could be read either way.", choice(DECIMAL_MARKS), "--decimal"
    )
    date_order: str | None = option(
        None, "Date order", "How to read a date such as 01/02/03.", choice(DATE_ORDERS), "--date-order"
    )
    encoding: str | None = option(
        None, "Encoding", "How the letters of a text file are stored.", choice(ENCODINGS), "--encoding"
    )
    missing: tuple[str, ...] = option(
        (), "Also missing", "A further mark for a missing value, such as -999.", TEXT, "--missing", True
    )
    keep_na: bool = option(
        False, "NA is a level", "Keep NA in a category as a level, such as a region.", SWITCH, "--keep-na"
    )
    keep_rows: bool = option(
        False,
        "Keep units, totals and notes",
        "Read every row below the header as data, even units, totals, notes and comments.",
        SWITCH,
        "--keep-rows",
    )
    keep_spellings: bool = option(
        False,
        "Keep every spelling",
        "Keep a rare TREATED or treated. apart from the level treated.",
        SWITCH,
        "--keep-spellings",
    )
    skip_hidden: bool = option(
        False,
        "Leave out hidden rows",
        "Skip the rows that the sheet hides or filters out.",
        SWITCH,
        "--skip-hidden",
    )

    @property
    def missing_numbers(self) -> list[float]:
        """Those marks that are numbers: -999 also stands for -999.0."""
        numbers = (mark.strip().replace(",", ".") for mark in self.missing)
        return [float(mark) for mark in numbers if re.fullmatch(r"[-+]?\d+\.?\d*([eE][-+]?\d+)?", mark)]
