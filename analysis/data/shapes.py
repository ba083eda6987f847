"""The shape of a cell: its text with 9 for every digit.

A million cells have only a few shapes, so each format is recognised once and read for many cells at a time.
"""

import re
from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats

Characters = NDArray[np.uint8]  # (cells, length of their shape); "?" stands for whatever is not ASCII
Reader = Callable[[Characters], Floats] | Literal["bare"]  # a bare number needs only `float`
ZERO = "0"
USUAL_MARKERS = ["", "NA", "NaN", "nan"]  # of a missing number; they need no note
LONGEST_VALUE = 400  # 1e308, written out

# Not NFKC, which would turn 10² into 102.
_PLAIN = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # full width
    | dict.fromkeys(map(ord, "−‐‑‒–—﹣"), ord("-"))
    | dict.fromkeys(map(ord, "\xa0\u2007\u2009\u202f\u3000\u200b\u200e\u200f\ufeff"), ord(" "))
    | {ord("’"): ord("'"), ord("٫"): ord("."), ord("٬"): ord(",")}
)
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_NINES = str.maketrans("012345678\x01", "9999999990")
_TELLING_ZERO = re.compile(r"0(?<![0-9.,]0)(?:(?=[0-9]{0,2}[.,][0-9]{3})|(?<![^\0]0)(?![^\0]))")
_MISSING = re.compile(
    r"|na|n/a|n\.a\.?|<na>|[-+]?nan|nat|null|none|missing|\\n|\.{1,3}|…|-{1,3}|\?|:|err:999"
    r"|#(n/[ad]|nv|#+|[^\W\d][\w¡/]*[!?])",
    re.IGNORECASE,
)


def plain(text: str) -> str:
    """With ASCII digits, signs and spaces, character for character."""
    if text.isascii():
        return text
    return _OTHER_DIGIT.sub(lambda digit: str(int(digit.group())), text.translate(_PLAIN))


def shape_of(text: str) -> str:
    """A zero stays in 0,435, whose comma is thus no thousands mark, and alone, where it needs no unit."""
    return _TELLING_ZERO.sub("\x01", plain(text).replace("\x01", "?")).translate(_NINES)


def is_missing(shape: str) -> bool:
    """True of an empty cell, a mark for a missing number, and a spreadsheet's error."""
    return bool(_MISSING.fullmatch(shape.strip()))


def characters_of(text: str) -> NDArray[np.uint8]:
    return np.frombuffer(plain(text).encode("ascii", "replace"), dtype=np.uint8)


def to_floats(characters: Characters) -> Floats:
    """Each row as a correctly rounded number."""
    with np.errstate(over="ignore"):
        return np.ascontiguousarray(characters).view(f"S{characters.shape[1]}")[:, 0].astype(np.float64)


def whole_field(characters: Characters, match: re.Match[str], group: str) -> Floats:
    """The digits where the shape matched this group, as numbers; zeros if it did not."""
    digits = characters[:, slice(*match.span(group))] - float(ord("0"))
    return (digits * 10.0 ** np.arange(digits.shape[1])[::-1]).sum(axis=1)  # type: ignore[no-any-return]
