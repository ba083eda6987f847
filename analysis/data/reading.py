"""Reading a data file, or pasted cells. Imports are late, because the first screen needs this module."""

import contextlib
import io
import stat
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

from analysis.data.options import ReadOptions
from analysis.data.table import Table
from analysis.errors import InputError
from analysis.late import late
from analysis.work import Work

SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".mat")
Format = Literal["text", "workbook", "matlab"]
_WORKBOOK_STARTS = (b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")
_files_read: list[Path] = []  # kept to the end, since Undo can bring any of them back into use


def was_read(path: Path) -> bool:
    """True if this run has used the file as data, under any name."""
    for source in _files_read:
        with contextlib.suppress(OSError):  # one of them is not there
            if source.samefile(path):
                return True
    return False


def read_table(path: Path, options: ReadOptions, work: Work) -> Table:
    with explained(path):
        found = format_of(path)
        _files_read.append(path.resolve())
        if found == "workbook":
            return late.data.workbook.read_workbook(path, options, work)
        if found == "matlab":
            return late.data.matlab.read_matlab(path, options, work)
        with late.data.text_file.open_text(path, options.encoding) as stream:
            table = late.data.delimited.read_delimited(stream, path.stat().st_size, options, work)
            return replace(table, notes=table.notes + late.data.text_file.encoding_note(stream))


def read_pasted(text: str, options: ReadOptions, work: Work) -> Table:
    with explained(text):
        return late.data.delimited.read_delimited(io.StringIO(text, newline=""), len(text), options, work)


def format_of(path: Path) -> Format:
    """By its first bytes: many a file called .xls is text."""
    mode = path.stat().st_mode
    if not stat.S_ISREG(mode):
        raise InputError(f"It is a {'folder' if stat.S_ISDIR(mode) else 'pipe or a device'}, not a file.")
    with path.open("rb") as file:
        start = file.read(16)
    if start.startswith(_WORKBOOK_STARTS):
        return "workbook"
    is_version_4 = path.suffix.lower() == ".mat" and b"\0" in start[:4]
    return "matlab" if is_version_4 or start.startswith((b"MATLAB 5.0 MAT", b"MATLAB 7.3 MAT")) else "text"


def cannot_read(source: Path | str) -> str:
    """A str is pasted text."""
    return f"Cannot read “{source.name}”." if isinstance(source, Path) else "Cannot read the pasted text."


@contextlib.contextmanager
def explained(source: Path | str) -> Iterator[None]:
    """Every refusal begins by saying what could not be read."""
    subject = cannot_read(source)
    try:
        yield
    except InputError as error:
        error.args = (f"{subject} {error}",)
        raise
    except FileNotFoundError:
        raise InputError(f"There is no file “{source}”.") from None
    except OSError as error:
        raise InputError(f"{subject} {error.strerror or error}.") from None
    except MemoryError:
        raise InputError(f"{subject} There is not enough memory for it. Use fewer rows or columns.") from None
