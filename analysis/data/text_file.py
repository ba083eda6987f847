"""Opening a text file."""

import contextlib
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from analysis.data.ambiguity import Ambiguity
from analysis.data.options import ENCODINGS
from analysis.errors import InputError

_JUDGED_BYTES = 4_000_000
_NOT_ASCII = bytes(range(128, 256))
# A table has too few words to tell code pages apart by language, so only validity is judged.
_CANDIDATES = ["utf_8", "utf_16", "utf_32", "cp1252"]
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_OTHER_FORMAT = re.compile(r'\s*(%PDF|\{\\rtf|<[?!a-z]+[^,;\t\n]*>\s*<|(\[\s*)?\{\s*"[^"\n]*"\s*:)', re.I)
_SAVE_AS = "Save the table as CSV or xlsx."


@contextlib.contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[TextIO]:
    encoding = encoding or _encoding_of(path)
    try:
        with path.open(encoding=encoding, newline="") as stream:
            _refuse_other_formats(stream.read(4096))
            stream.seek(0)
            yield stream
    except UnicodeError:
        problem = f"Some of its letters are not stored as {ENCODINGS.get(encoding, encoding)} stores them."
        raise Ambiguity(problem, "encoding", "cp1252", "NAME") from None


def encoding_note(stream: TextIO) -> tuple[str, ...]:
    if stream.encoding.startswith("utf"):
        return ()
    return (
        f"Read the letters as {ENCODINGS[stream.encoding]}. If they look wrong, change that (--encoding).",
    )


def _encoding_of(path: Path) -> str:
    from charset_normalizer import from_bytes

    with path.open("rb") as file:
        start = file.read(_JUDGED_BYTES)
        start = start.rstrip(_NOT_ASCII) if file.read(1) else start  # not in the middle of a letter
    best = from_bytes(
        start,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        language_threshold=math.inf,
        cp_isolation=_CANDIDATES,
        preemptive_behaviour=False,
    ).best()
    if not best:
        raise InputError(f"It is a binary file, not a table, or its letters need --encoding. {_SAVE_AS}")
    return best.encoding.replace("_", "-")


def _refuse_other_formats(start: str) -> None:
    if 50 * len(_CONTROL.findall(start)) > len(start) or 10 * start.count("\0") > 9 * len(start):
        raise InputError(f"It is a binary file, not a table. {_SAVE_AS}")
    if _OTHER_FORMAT.match(start.lstrip("\ufeff")):
        raise InputError(f"It is a web page, or an XML, JSON, PDF or RTF document, not a table. {_SAVE_AS}")
