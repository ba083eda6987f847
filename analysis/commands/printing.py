"""What the commands write: JSON, aligned tables and progress."""

import contextlib
import re
import sys
import threading
import unicodedata
from collections.abc import Iterator
from typing import Any

import msgspec

from analysis.sheet import Sheet
from analysis.wording import duration
from analysis.work import Work, kernel_compiling

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def json_bytes(fields: dict[str, Any]) -> bytes:
    """msgspec writes floats at full precision, and NaN and infinity as null."""
    return msgspec.json.encode(fields, enc_hook=lambda array: array.tolist())


def printable(text: str) -> str:
    """Show control characters, so that text from a file cannot drive the terminal."""
    return _CONTROL.sub(lambda match: repr(match.group())[1:-1], text)


def text_table(sheet: Sheet) -> str:
    """Columns of text are aligned left, and columns of numbers right."""
    columns = []
    for field in sheet.fields:
        texts = [field.heading, *map(field.text, range(len(sheet)))]
        cells = [printable(text).replace("\n", "\\n") for text in texts]
        width, left = max(map(_width, cells)), field.is_text
        pads = (" " * (width - _width(cell)) for cell in cells)
        columns.append([cell + pad if left else pad + cell for cell, pad in zip(cells, pads, strict=True)])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


@contextlib.contextmanager
def terminal_progress(work: Work) -> Iterator[None]:
    finished = threading.Event()

    def show() -> None:
        line = ""
        while not finished.wait(0.5):
            left = work.seconds_left()
            status = f"{work.fraction:.0%}, about {duration(left)} left" if left else "Working…"
            line = "Compiling for this computer. This happens once." if kernel_compiling.running else status
            print(f"\r{line:<60}", end="", file=sys.stderr, flush=True)
        if line:
            print(f"\r{'':<60}\r", end="", file=sys.stderr, flush=True)

    thread = threading.Thread(target=show if sys.stderr.isatty() else None)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
