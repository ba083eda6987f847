"""The ways in which one date is written."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from analysis.arrays import Floats
from analysis.data.clock import CLOCK, clock_seconds
from analysis.data.shapes import LONGEST_VALUE, Characters, whole_field
from analysis.data.table import SECONDS_PER_DAY

CENTURY_PIVOT = 69  # as in POSIX: 68 is 2068, and 69 is 1969

# English, German, French, Spanish, Italian, Portuguese and Dutch, without accents.
_MONTHS = (
    "january januar janner janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz mrz mars marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
_MONTH_NUMBERS = {
    name[:length]: number
    for number, names in enumerate(_MONTHS, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
_YEAR, _ANY_YEAR = r"(?P<y>\d{4})", r"(?P<y>\d{4}|\d\d)"
_MONTH, _DAY, _NAME = r"(?P<m>\d\d?)", r"(?P<d>\d\d?)(?:st|nd|rd|th)?", r"(?P<name>[^\W\d_]{3,10})\.?"
_TIME = rf"(?:(?:T|,? +|[_:]){CLOCK} ?(?:Z|UTC|GMT)?(?:(?P<east>[-+])(?P<zh>\d\d):?(?P<zm>\d\d)?)?)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_PATTERNS = [
    rf"(?i)\s*{_WEEKDAY}{date}{_TIME}\s*"
    for date in (
        rf"{_YEAR}(?P<gap>[-/.]|\. ){_MONTH}(?P=gap){_DAY}\.?",
        r"(?P<a>\d\d?)(?P<gap>[-/.]|\. )(?P<b>\d\d?)(?P=gap)(?P<c>\d{4}|\d\d)",
        rf"{_DAY}(?:[-/. ]{{0,2}}| de ){_NAME}(?:[-/, ]{{0,2}}| de ){_ANY_YEAR}",
        rf"{_NAME}[-/ ]{_DAY}[-/, ]{{1,2}}{_ANY_YEAR}",
        rf"{_YEAR}[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
        rf"{_NAME}[-/, ]{{1,2}}{_YEAR}",
        rf"{_YEAR}(?:-(?=\d\d)|/|m){_MONTH}",
        rf"{_MONTH}/{_YEAR}",
        rf"{_YEAR}[- ]?Q(?P<quarter>\d)",
        rf"Q(?P<quarter>\d)[-/ ]{_YEAR}",
        rf"{_YEAR}[年년] ?{_MONTH}[月월](?: ?{_DAY}[日일])?",
    )
]


def month_named(word: str) -> int | None:
    letters = (each for each in unicodedata.normalize("NFD", word.lower()) if not unicodedata.combining(each))
    return _MONTH_NUMBERS.get("".join(letters))


@dataclass(frozen=True)
class DateForm:
    """How the cells of one shape are read."""

    match: re.Match[str]

    def part(self, group: str) -> str:
        return self.match.groupdict().get(group) or ""

    @property
    def orders(self) -> tuple[str, ...]:
        """Those in which its three numbers could stand; none if the spelling settles the order."""
        if not self.part("a"):
            return ()
        return ("dmy", "mdy", "ymd") if len(self.part("a")) == len(self.part("c")) else ("dmy", "mdy")

    @property
    def lacks_century(self) -> bool:
        return len(self.part("y") or self.part("c")) == 2

    def read(self, characters: Characters, order: str) -> Floats:
        """Days since 1970; NaN where there is no such date."""
        groups = dict(zip(order, "abc", strict=True)) if self.orders else {}

        def field(name: str, absent: float = 0) -> Floats:
            if self.part(group := groups.get(name, name)):
                return whole_field(characters, self.match, group)
            return np.full(len(characters), float(absent))

        year, month = field("y"), field("m", month_named(self.part("name")) or 0)
        if self.part("quarter"):
            month = 3 * field("quarter") - 2
        if self.lacks_century:
            year += np.where(year < CENTURY_PIVOT, 2000, 1900)
        seconds = clock_seconds(characters, self.match)
        seconds[seconds > SECONDS_PER_DAY] = np.nan
        seconds -= (3600 * field("zh") + 60 * field("zm")) * (-1 if self.part("east") == "-" else 1)
        return days_since_1970(year, month, field("d", 1)) + seconds / SECONDS_PER_DAY


def days_since_1970(year: Floats, month: Floats, day: Floats) -> Floats:
    months = (12 * (year - 1970) + month - 1).astype(np.int64).astype("datetime64[M]")
    first, following = ((months + later).astype("datetime64[D]").astype(np.float64) for later in (0, 1))
    valid = (year >= 1000) & (year < 3000) & (month >= 1) & (month <= 12) & (day >= 1)
    return np.where(valid & (day <= following - first), first + day - 1, np.nan)


@lru_cache(4096)
def date_form(shape: str) -> DateForm | None:
    if len(shape) > LONGEST_VALUE or "99" not in shape:
        return None
    forms = (DateForm(match) for pattern in _PATTERNS if (match := re.fullmatch(pattern, shape)))
    return next((form for form in forms if not form.part("name") or month_named(form.part("name"))), None)
