"""What the user needs in order to say how a file is read: its first lines, and the outcome."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from analysis.data.ambiguity import Ambiguity
from analysis.data.options import ReadOptions
from analysis.data.reading import Format, explained, format_of, read_pasted, read_table
from analysis.data.table import Table
from analysis.errors import InputError
from analysis.late import late
from analysis.work import Work

SHOWN_ROWS = 100
_SHOWN_CHARACTERS = 300
_SCANNED_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Preview:
    format: Format | None = None  # None if the file cannot be opened at all
    sheets: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()  # the first, as they stand in the file
    table: Table | None = None
    problem: str = ""
    unsettled: str = ""  # the option that would solve the problem


def preview(source: Path | str, options: ReadOptions, work: Work) -> Iterator[Preview]:
    """A str is pasted text. The whole table is read, since a late row can change how the first are read."""
    seen = Preview()
    try:
        with explained(source):
            seen = Preview(format_of(source) if isinstance(source, Path) else "text")
            seen = replace(seen, sheets=tuple(_sheets(source, seen.format, work)))
            lines = _first_lines(source, seen.format, options, work)
            seen = replace(seen, lines=tuple(line[:_SHOWN_CHARACTERS].rstrip() for line in lines))
        yield seen
        if isinstance(source, Path):
            yield replace(seen, table=read_table(source, options, work))
        else:
            yield replace(seen, table=read_pasted(source, options, work))
    except InputError as error:
        yield replace(
            seen, problem=str(error), unsettled=error.option if isinstance(error, Ambiguity) else ""
        )


def _sheets(source: Path | str, found: Format | None, work: Work) -> list[str]:
    if found == "workbook":
        return late.data.workbook.workbook_sheets(Path(source), work)
    if found == "matlab":
        return list(late.data.matlab.matrix_sizes(Path(source)))
    return []


def _first_lines(source: Path | str, found: Format | None, options: ReadOptions, work: Work) -> list[str]:
    if isinstance(source, str):
        return source[:_SCANNED_CHARACTERS].splitlines()[:SHOWN_ROWS]
    if found == "workbook":
        lines = late.data.workbook.first_sheet_lines(source, options, SHOWN_ROWS, work)
        return ["  |  ".join(line.cells).rstrip(" |") for line in lines]
    if found == "text":
        with late.data.text_file.open_text(source, options.encoding) as stream:
            return list(islice(iter(lambda: stream.readline(_SCANNED_CHARACTERS), ""), SHOWN_ROWS))
    return []
