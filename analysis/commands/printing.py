"""What the commands write: JSON, aligned tables and progress."""

import contextlib
import re
import sys
import threading
import unicodedata
from collections.abc import Iterator
from typing import Any

import msgspec

from analysis.kernels.stopwatch import kernel_compiling
from analysis.sheet import Field, Sheet
from analysis.wording import COMPILING, duration
from analysis.work import Work

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_LINE_WIDTH = 79  # a short status must cover a long one, and none may wrap
_ENDLESS = 3_600  # seconds; a script that shows no progress would seem to hang
_SHORTER = "Fewer terms, or a largest size (--max-size), would shorten it."


def json_bytes(fields: dict[str, Any]) -> bytes:
    """msgspec writes floats at full precision, and NaN and infinity as null."""
    return msgspec.json.encode(fields, enc_hook=lambda array: array.tolist())


def printable(text: str) -> str:
    """Show control characters, so that text from a file cannot drive the terminal."""
    return _CONTROL.sub(lambda match: repr(match.group())[1:-1], text)


def text_table(sheet: Sheet) -> str:
    """Columns of text are aligned left, and columns of numbers right."""
    lines = zip(*map(_aligned, sheet.fields), strict=True)
    return "\n".join("  ".join(line).rstrip() for line in lines)


def _aligned(field: Field) -> list[str]:
    cells = [field.heading, *map(field.text, range(len(field.values)))]
    together = "".join(cells)
    if not together.isprintable():
        cells = [printable(cell).replace("\n", "\\n") for cell in cells]
    widths = list(map(len if together.isascii() else _width, cells))
    widest, justify = max(widths), str.ljust if field.is_text else str.rjust
    return [justify(cell, len(cell) + widest - width) for cell, width in zip(cells, widths, strict=True)]


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


@contextlib.contextmanager
def terminal_progress(work: Work) -> Iterator[None]:
    finished = threading.Event()

    def show() -> None:
        line = ""
        while not finished.wait(0.5):
            status = f"{work.fraction:4.0%} " * (0 < work.fraction < 1) + work.status("Reading the data")
            line = COMPILING if kernel_compiling.running else status
            print(f"\r{line:<{_LINE_WIDTH}.{_LINE_WIDTH}}", end="", file=sys.stderr, flush=True)
        if line:
            print(f"\r{'':<{_LINE_WIDTH}}\r", end="", file=sys.stderr, flush=True)

    def warn_if_endless() -> None:
        while not finished.wait(0.5):
            if (left := work.seconds_left() or 0) > _ENDLESS:
                print(f"This may take {duration(left)}. {_SHORTER}", file=sys.stderr, flush=True)
                return

    thread = threading.Thread(target=show if sys.stderr.isatty() else warn_if_endless)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
