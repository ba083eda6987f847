"""Column names: making them distinct, and what they say about a column."""

import functools
import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from analysis.data.notes import Notes, quoted
from analysis.data.table import Column
from analysis.wording import listing

_ALWAYS_IDENTIFIER = re.compile(r"(.* )?(id|uuid|guid)|id .*|identifier|unnamed \d+|row ?names?")
_IDENTIFIER_IF_WHOLE = re.compile(r"index|idx|(row|obs|observation|case) (index|number)|(.* )?(no|nr)")
_POSTCODE = re.compile(r"(.* )?(zip|plz|fips|(zip|post|postal) ?code)")
_DATE = re.compile(r"(.* )?(date|datum|fecha)( .*)?|day|dob|datetime|timestamp")
_TIME = re.compile(
    r"(.* )?(time|year|yr|quarter|month|week|day|hour|minute|second|period|step|jahr|monat|zeit)s?( .*)?|t"
)


@functools.lru_cache(16)
def _words(name: str) -> str:
    """The words of PatientID, patient_id or № in lower case, with spaces between."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def names_identifier(name: str) -> bool:
    return bool(_ALWAYS_IDENTIFIER.fullmatch(_words(name)))


def identifies(column: Column, heading: str, headings: Sequence[str]) -> bool:
    """Measurements are also called "index" and "NO", so those names count only with whole numbers."""
    if names_identifier(heading):
        return True
    words = _words(heading)
    if column.kind != "number" or not (heading in ("", "#") or _IDENTIFIER_IF_WHOLE.fullmatch(words)):
        return False
    is_nitric_oxide = words == "no" and any(_words(other).startswith(("no2", "nox")) for other in headings)
    return not is_nitric_oxide and np.array_equal(column.values, np.floor(column.values), equal_nan=True)


def names_postcode(name: str) -> bool:
    return bool(_POSTCODE.fullmatch(_words(name)))


def names_date(name: str) -> bool:
    return bool(_DATE.fullmatch(_words(name)))


def names_time(name: str) -> bool:
    return bool(_TIME.fullmatch(_words(name))) or names_date(name)


def distinct_names(headings: Sequence[str], notes: Notes) -> list[str]:
    taken = set(headings)
    names: dict[str, None] = {}
    invented: list[str] = []
    renamed: list[str] = []
    for position, heading in enumerate(headings, 1):
        name = stem = heading or f"column_{position}"
        copy = 1
        while name in names or (name != heading and name in taken):
            copy += 1
            name = f"{stem}_{copy}"
        names[name] = None
        if name != heading:
            (renamed if heading else invented).append(quoted(name))
    if invented:
        notes.add(f"Gave names to columns that had none: {listing(invented)}.")
    if renamed:
        notes.add(f"Renamed columns whose name was taken: {listing(renamed)}.")
    return list(names)
