"""Reading a column of words: a category, or text that names the rows."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from analysis import limits
from analysis.arrays import Floats
from analysis.data.notes import Notes, quoted
from analysis.data.raw import Codes, RawColumn
from analysis.data.shapes import is_missing, shape_of
from analysis.data.table import Column
from analysis.wording import listing, natural_order

_NEARLY_ALL = 0.8
_MOST_POINTED_OUT = 3
# Missing among numbers, but among words they may be the level "no treatment", sodium or a name.
_WORDS = re.compile(r"[Nn]one|NONE|Na|Na[nt]|nat|NAT|Null|na|:")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_INVISIBLE = re.compile(r"[\s\u200b\u200e\u200f\ufeff]")


def level_key(text: str) -> str:
    """The same for texts that differ only in spaces or Unicode form."""
    if text.isascii():
        return "".join(text.split())
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))


def is_missing_level(key: str, keep_na: bool = False) -> bool:
    if (len(key) > 4 and key[0].isalnum()) or (keep_na and key == "NA"):
        return False
    return is_missing(shape_of(key)) and not _WORDS.fullmatch(key)


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", _COLOUR_CODE.sub("", text) if "\x1b" in text else text).strip()


def read_levels(raw: RawColumn, keep_na: bool, notes: Notes) -> Column:
    keys, spellings, codes = _merged(raw)
    missing = {key: place for place, key in enumerate(keys) if is_missing_level(key, keep_na)}
    if "-" in missing and "+" in keys:
        del missing["-"]
    if "NA" in missing:
        notes.about_column(raw.name, "Read NA in {} as missing. If it is a level, keep it (--keep-na).")
    if markers := [quoted(key) for key in missing if key not in ("", "NA")]:
        notes.about_column(raw.name, f"In {{}}, read {listing(markers, _MOST_POINTED_OUT)} as missing.")
    is_level = np.ones(len(keys), dtype=bool)
    is_level[list(missing.values())] = False
    kept = np.flatnonzero(is_level).tolist()
    present = np.count_nonzero(is_level[codes])
    is_text = len(kept) > min(limits.LEVELS, _NEARLY_ALL * present)
    if not is_text:
        kept.sort(key=lambda place: natural_order(spellings[place]))
    elif len(kept) <= _NEARLY_ALL * present:
        notes.about_column(raw.name, f"Read {{}} as text: a category has at most {limits.LEVELS:,} levels.")
    levels = tuple(map(spellings.__getitem__, kept))
    if not is_text:
        _point_out_near_twins(raw.name, levels, notes)
    renumbered: Floats = np.full(len(spellings), np.nan)
    renumbered[kept] = np.arange(len(kept))
    return Column(raw.name, "text" if is_text else "category", renumbered[codes], levels, identifier=is_text)


def _spellings(raw: RawColumn) -> tuple[list[str], Codes, bool]:
    """The distinct texts, each cell's place among them, and whether every text is its own key."""
    places: dict[str, int] = {}
    parts, are_keys = [], True
    for piece in raw.each_piece():
        words = piece.as_words()
        found = [places.setdefault(text, len(places)) for text in words.texts()]
        parts.append(np.array(found, dtype=np.int32)[words.codes])
        are_keys = are_keys and words.joined.isascii() and not re.search(r"[\s\x1b]", words.joined)
    return list(places), np.concatenate(parts), are_keys


def _merged(raw: RawColumn) -> tuple[list[str], list[str], Codes]:
    """Each level's key, its plainest spelling, and each cell's level."""
    texts, codes, are_keys = _spellings(raw)
    if are_keys:
        return texts, texts, codes
    places: dict[str, int] = {}
    spellings: list[str] = []
    found = []
    for text in map(tidy, texts):
        found.append(place := places.setdefault(level_key(text), len(places)))
        if place == len(spellings):
            spellings.append(text)
        else:
            spellings[place] = min(spellings[place], text, key=_oddness)
    raw.work.check()
    return list(places), spellings, np.array(found, dtype=np.int32)[codes]


def _oddness(text: str) -> tuple[int, bool]:
    return len(text.encode(errors="replace")) - len(text), " ".join(text.split()) != text


def _point_out_near_twins(name: str, levels: Sequence[str], notes: Notes) -> None:
    groups = defaultdict(list)
    for level in levels:
        # A closing sign is kept: the grades A+ and A- are no slips.
        groups[re.sub(r"[^\w+<>-]|_|(?<=.)-(?=.)", "", level_key(level).casefold())].append(level)
    twins = [listing(map(quoted, group), 4) for key, group in groups.items() if key and len(group) > 1]
    if twins:
        examples = "; ".join(twins[:_MOST_POINTED_OUT]) + "; and more" * (len(twins) > _MOST_POINTED_OUT)
        notes.about_column(name, f"In {{}}, levels differ only in case or punctuation: {examples}.")
