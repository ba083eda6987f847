"""Numbers, counts and lists as people read them, and what both the window and the terminal say."""

import math
import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

OUT_OF_MEMORY = "There is not enough memory. Use fewer rows or terms."
COMPILING = "Compiling the numerical code for this computer. This happens once."


def number(value: float | None, digits: int = 4) -> str:
    """About `digits` significant digits, never rounding the whole part; empty if undefined."""
    if value is None or not math.isfinite(value):
        return ""
    if value == 0:
        return "0"
    exponent = math.floor(math.log10(abs(value)))
    if not -4 <= exponent < 9:
        return f"{value:.{digits - 1}e}"
    return f"{value:.{max(digits - 1 - exponent, 0)}f}"


def count(amount: int, noun: str, plural: str | None = None) -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def listing(items: Iterable[str], most: int = 8, conjunction: str = "and") -> str:
    """Join as "a, b and c", or as "a, b and 5 more"."""
    names = list(items)
    if len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def natural_order(text: str) -> tuple[float, str, str]:
    """A key that sorts numbers first and by value, then words, with “plot 2” before “plot 10”."""
    value = float(text) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", text) else math.inf
    return value, re.sub(r"[0-9]+", lambda digits: digits.group().zfill(20), text.casefold()), text


def row_runs(rows: ArrayLike, most: int | None = None) -> list[tuple[int, int]]:
    """The first and last number of each run of consecutive rows."""
    ordered = np.sort(np.asarray(rows, dtype=np.int64), axis=None)  # np.unique would hold the GIL for long
    firsts = ordered[np.diff(ordered, prepend=ordered[:1] - 2) > 1]
    lasts = ordered[np.diff(ordered, append=ordered[-1:] + 2) > 1]
    return list(zip(firsts[:most].tolist(), lasts[:most].tolist(), strict=True))


def rows_phrase(rows: ArrayLike, most: int = 8) -> str:
    """Name rows as "row 4", "rows 1–10 and 31" or "rows 2, 5 and 340 more"."""
    ordered = np.sort(np.asarray(rows, dtype=np.int64), axis=None)
    ordered = ordered[np.diff(ordered, prepend=ordered[:1] - 1) > 0]
    parts: list[str] = []
    named = 0
    for first, last in row_runs(ordered, most):
        parts += [f"{first}–{last}"] if last > first + 1 else map(str, range(first, last + 1))
        named += last - first + 1
    if named < len(ordered):
        parts.append(f"{len(ordered) - named:,} more")
    return f"{'row' if len(ordered) == 1 else 'rows'} {listing(parts, len(parts))}"


def without_flags(note: str) -> str:
    """For the window. Notes are saved in projects as text, and name flags in brackets: "(see --header)"."""
    return re.sub(r" \((see )?--[a-z][^()]*\)", "", note)


def duration(seconds: float) -> str:
    for unit, length in (("year", 31_557_600), ("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= 2 * length:
            return count(round(seconds / length), unit) if seconds < 1e12 else "thousands of years"
    return count(max(round(seconds), 1), "second")
