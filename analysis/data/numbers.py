"""The ways in which one number is written."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np

from analysis.arrays import Floats
from analysis.data.clock import CLOCK, clock_seconds
from analysis.data.dates import month_named
from analysis.data.shapes import LONGEST_VALUE, Characters, Reader, to_floats

MARKS = {"point": ".", "comma": ","}
CLOCK_UNIT = "h:mm"

_CURRENCY = r"[A-Z]{0,2}\$|[€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF"
_NUMBER = re.compile(
    rf"\s*'?(?P<before>[-+(]? ?(?:(?P<currency>{_CURRENCY}) *[-+(]?)?)"
    r"(?P<digits>[.,]?\d(?:[.,' ]?\d)*[.,]?)(?P<exponent>[eE][-+]?\d+|[dD][-+]\d+)?(?P<after>[-)]?) *"
    rf"(?P<unit>{_CURRENCY}|[%‰°℃℉]|°?[^\W\d_⁰¹²³⁴-⁹¼½¾](?:[^\W\d_]|[/·]|(?<=[m^])\d|\^){{0,11}})?"
    r"(?P<last>\)?)\s*",
)
_DIGITS = {
    name: re.compile(
        rf"(?:\d*|9\d{{0,2}}(?P<group>[{other}' ])\d{{3}}(?:(?P=group)\d{{3}})*|9\d?(?:,\d\d)+,\d{{3}}(?!,))"
        rf"(?:[{mark}]\d*)?"
    )
    for name, mark, other in (("point", ".", ","), ("comma", ",", "."))
}
_CLOCK = re.compile(rf"\s*{CLOCK}\s*", re.IGNORECASE)
_BARE = re.compile(r"[-+]?\d{0,40}[.,]?\d{1,40}([eE][-+]?\d\d?)?")
_NO_UNITS = ("st", "nd", "rd", "th", "am", "pm", "e")
_SHIFTS = {"%": "e-2", "‰": "e-3"}


@dataclass(frozen=True)
class NumberForm:
    """How the cells of one shape are read."""

    match: re.Match[str]
    marks: tuple[str, ...]  # the decimal marks with which it is a number
    unit: str = ""
    currency: str = ""
    digits: str = ""  # with their marks

    @cached_property
    def is_whole(self) -> bool:
        return not re.search(r"[.,]\d", self.digits)

    @property
    def is_ambiguous(self) -> bool:
        """True of 1,200 and 1.200."""
        return len(self.marks) == 2 and not self.is_whole

    def is_grouped(self, mark: str) -> bool:
        return bool(self.digits.strip("09" + MARKS[mark]))

    def reader(self, mark: str) -> Reader:
        return "bare" if self._is_bare and not self.is_grouped(mark) else partial(self._read, mark=mark)

    @cached_property
    def _is_bare(self) -> bool:
        return bool(_BARE.fullmatch(self.match.string))

    def _read(self, characters: Characters, mark: str) -> Floats:
        """The text is rewritten and converted once, so that 12,3 % is the float nearest to 0.123."""
        if self.unit == CLOCK_UNIT:
            return clock_seconds(characters, self.match) / 3600
        match = self.match
        kept = [i for i in range(*match.span("digits")) if match.string[i] in "09" + MARKS[mark]]
        text = characters[:, kept + list(range(*match.span("exponent")))]
        text[text == ord(",")] = ord(".")
        if match["exponent"]:
            text[:, len(kept)] = ord("e")
        if shift := _SHIFTS.get(self.unit):
            text = np.hstack([text, np.tile(np.frombuffer(shift.encode(), np.uint8), (len(text), 1))])
        values = to_floats(text)
        values[np.isinf(values)] = np.nan
        return -values if set(match["before"] + match["after"]) & set("-(") else values


@lru_cache(4096)
def number_form(shape: str) -> NumberForm | None:
    if len(shape) > LONGEST_VALUE:
        return None
    if clock := _CLOCK.fullmatch(shape):
        return NumberForm(clock, tuple(MARKS), CLOCK_UNIT)
    if not (match := _NUMBER.fullmatch(shape)):
        return None
    digits, exponent, unit = match["digits"], match["exponent"], match["unit"] or ""
    signs = "".join(re.findall(r"[-+()]", match["before"] + match["after"] + match["last"]))
    if signs not in ("", "-", "+", "()") or unit.lower() in _NO_UNITS or month_named(unit):
        return None
    if (exponent and unit in _SHIFTS) or (unit and match["currency"]):
        return None
    marks = tuple(
        mark
        for mark in MARKS
        if _DIGITS[mark].fullmatch(digits.rstrip(".,"))
        and not (exponent and digits.strip("09" + MARKS[mark]))
    )
    if digits[-1] in ".," and not digits[:-1].isdigit():
        marks = tuple(mark for mark in marks if MARKS[mark] == digits[-1] and MARKS[mark] not in digits[:-1])
    if re.fullmatch(_CURRENCY, unit):
        return NumberForm(match, marks, "", unit, digits) if marks else None
    return NumberForm(match, marks, unit, match["currency"] or "", digits) if marks else None


def is_bound(shape: str) -> bool:
    """True of <0.5, <LOD and Inf: a column of numbers may be full of them, but they give no value."""
    text = shape.strip().lower()
    if text.lstrip("+-") in ("inf", "infinity", "∞") or text in ("nd", "n.d.", "bdl", "<lod", "<loq", "<dl"):
        return True
    return text.startswith(("<", ">", "≤", "≥")) and bool(number_form(shape.strip().lstrip("<>≤≥=")))
