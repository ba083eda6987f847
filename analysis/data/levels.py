"""Reading a column of words: a category, or text that names the rows."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from analysis import limits
from analysis.arrays import Floats
from analysis.data.notes import Notes, quoted
from analysis.data.raw import RawColumn
from analysis.data.shapes import is_missing, shape_of
from analysis.data.table import Column
from analysis.wording import listing

_NEARLY_ALL = 0.8
_LONGEST_MARKER = 16
_MOST_POINTED_OUT = 3
# Missing among numbers, but among words they may be the level "no treatment", sodium or a name.
_WORDS = re.compile(r"[Nn]one|NONE|[Mm]issing|MISSING|Na|Na[nt]|nat|NAT|Null|na|:")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_INVISIBLE = re.compile(r"[\s\u200b\u200e\u200f\ufeff]")


def level_key(text: str) -> str:
    """The same for texts that differ only in spaces or Unicode form."""
    if text.isascii():
        return "".join(text.split())
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))


def is_missing_level(key: str, keep_na: bool = False) -> bool:
    if len(key) > _LONGEST_MARKER or (len(key) > 4 and key.isalnum()) or (keep_na and key == "NA"):
        return False
    return is_missing(shape_of(key)) and not _WORDS.fullmatch(key)


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", _COLOUR_CODE.sub("", text) if "\x1b" in text else text).strip()


def read_levels(raw: RawColumn, keep_na: bool, notes: Notes) -> Column:
    places, spellings, codes = _merged(raw)
    missing = [key for key in places if is_missing_level(key, keep_na) and not (key == "-" and "+" in places)]
    if "NA" in missing:
        notes.about_column(raw.name, "Read NA in {} as missing. If it is a level, keep it (--keep-na).")
    if markers := [quoted(key) for key in missing if key not in ("", "NA")]:
        notes.about_column(raw.name, f"In {{}}, read {listing(markers, _MOST_POINTED_OUT)} as missing.")
    is_level = np.ones(len(spellings), dtype=bool)
    is_level[[places[key] for key in missing]] = False
    kept = np.flatnonzero(is_level).tolist()
    present = np.count_nonzero(is_level[codes])
    is_text = len(kept) > min(limits.LEVELS, _NEARLY_ALL * present)
    if not is_text:
        kept.sort(key=lambda place: _natural(spellings[place]))
    elif len(kept) <= _NEARLY_ALL * present:
        notes.about_column(raw.name, f"Read {{}} as text: a category has at most {limits.LEVELS:,} levels.")
    levels = tuple(map(spellings.__getitem__, kept))
    if not is_text:
        _point_out_near_twins(raw.name, levels, notes)
    renumbered: Floats = np.full(len(spellings), np.nan)
    renumbered[kept] = np.arange(len(kept))
    return Column(raw.name, "text" if is_text else "category", renumbered[codes], levels, identifier=is_text)


def _merged(raw: RawColumn) -> tuple[dict[str, int], list[str], np.ndarray]:
    """Each level's place by its key, its plainest spelling, and each cell's level."""
    places: dict[str, int] = {}
    spellings: list[str] = []
    parts = []
    for piece in raw.each_piece():
        words, found = piece.as_words(), []
        for text in map(tidy, words.distinct()):
            place = places.setdefault(level_key(text), len(spellings))
            if place == len(spellings):
                spellings.append(text)
            elif text != spellings[place]:
                spellings[place] = min(spellings[place], text, key=_oddness)
            found.append(place)
        parts.append(np.array(found, dtype=np.int32)[words.codes])
    return places, spellings, np.concatenate(parts)


def _oddness(text: str) -> tuple[int, bool]:
    return len(text.encode(errors="replace")) - len(text), " ".join(text.split()) != text


def _natural(text: str) -> tuple[str, str]:
    """Alphabetical, with “plot 2” before “plot 10”."""
    return re.sub(r"[0-9]+", lambda digits: digits.group().zfill(20), text.casefold()), text


def _point_out_near_twins(name: str, levels: Sequence[str], notes: Notes) -> None:
    groups = defaultdict(list)
    for level in levels:
        # A closing sign is kept: the grades A+ and A- are no slips.
        groups[re.sub(r"[^\w+<>-]|_|(?<=.)-(?=.)", "", level_key(level).casefold())].append(level)
    twins = [listing(map(quoted, group), 4) for key, group in groups.items() if key and len(group) > 1]
    if twins:
        examples = "; ".join(twins[:_MOST_POINTED_OUT]) + "; and more" * (len(twins) > _MOST_POINTED_OUT)
        notes.about_column(name, f"In {{}}, levels differ only in case or punctuation: {examples}.")
