"""Reading a column of words: a category, or text that names the rows."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from analysis import limits
from analysis.arrays import Floats
from analysis.data.notes import Notes, quoted
from analysis.data.options import ReadOptions
from analysis.data.raw import Codes, RawColumn
from analysis.data.shapes import is_missing, shape_of
from analysis.data.table import Column
from analysis.wording import listing, natural_order

_NEARLY_ALL = 0.8
_MOST_POINTED_OUT = 3
# Missing among numbers, but among words they may be the level "no treatment", sodium or a name.
_WORDS = re.compile(r"[Nn]one|NONE|Na|Na[nt]|nat|NAT|Null|na|:")
_USES_PER_SLIP = 2
_SHORTEST_WORD = 3  # letters
_GENOTYPE = re.compile(r"(?:([a-z])\W?\1\W?)+")
_UNIT = re.compile(r"\d\D\D?")
_SLIPPED_MARK = re.compile(r"[.,;]+$|(?<=[^\W\d])[-_.](?=[^\W\d])")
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


def read_levels(raw: RawColumn, options: ReadOptions, notes: Notes) -> Column:
    keys, spellings, codes, respelled = _merged(raw)
    missing = {key: place for place, key in enumerate(keys) if is_missing_level(key, options.keep_na)}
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
    if is_text and len(kept) <= _NEARLY_ALL * present:
        notes.about_column(raw.name, f"Read {{}} as text: a category has at most {limits.LEVELS:,} levels.")
    renumbered: Floats = np.full(len(spellings), np.nan)
    if is_text:
        renumbered[kept] = np.arange(len(kept))
        return Column(raw.name, "text", renumbered[codes], tuple(map(spellings.__getitem__, kept)), True)
    uses = np.bincount(codes)
    meant = _meant(raw.name, {spellings[place]: int(uses[place]) for place in kept}, options, notes)
    levels = tuple(sorted(dict.fromkeys(meant.values()), key=natural_order))
    numbers = {level: number for number, level in enumerate(levels)}
    renumbered[kept] = [numbers[level] for level in meant.values()]
    meant |= {text: meant[spellings[place]] for text, place in respelled.items() if is_level[place]}
    others = tuple((text, level) for text, level in meant.items() if text != level)
    return Column(raw.name, "category", renumbered[codes], levels, spellings=others)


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


def _merged(raw: RawColumn) -> tuple[list[str], list[str], Codes, dict[str, int]]:
    """Each level's key, its plainest spelling, each cell's level, and the level of each untidy text."""
    texts, codes, are_keys = _spellings(raw)
    if are_keys:
        return texts, texts, codes, {}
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
    untidy = {
        text.strip(): place for text, place in zip(texts, found, strict=True) if text != spellings[place]
    }
    return list(places), spellings, np.array(found, dtype=np.int32)[codes], untidy


def _oddness(text: str) -> tuple[int, bool]:
    return len(text.encode(errors="replace")) - len(text), " ".join(text.split()) != text


def _meant(name: str, uses: Mapping[str, int], options: ReadOptions, notes: Notes) -> dict[str, str]:
    """For each spelling, the level that it stands for."""
    groups = defaultdict(list)
    for level in sorted(uses, key=natural_order):
        # A closing sign is kept: the grades A+ and A- are no slips.
        groups[re.sub(r"[^\w+<>-]|_|(?<=.)-(?=.)", "", level_key(level).casefold())].append(level)
    are_words = any(sum(map(str.isalpha, level)) >= _SHORTEST_WORD for level in uses)
    slips, twins = {}, []
    for group in (group for key, group in groups.items() if key and len(group) > 1):
        usual = max(group, key=uses.__getitem__)
        for level in group:
            is_rare = _USES_PER_SLIP * uses[level] <= uses[usual]
            if is_rare and not options.keep_spellings and _is_slip(level, usual, are_words):
                slips[level] = usual
        if len(apart := [level for level in group if level not in slips]) > 1:
            twins.append(listing(map(quoted, apart), 4))
    if slips:
        joined = listing((f"{quoted(slip)} as {quoted(usual)}" for slip, usual in slips.items()), 6)
        notes.about_column(name, f"In {{}}, read {joined} (see --keep-spellings).")
    if twins:
        examples = "; ".join(twins[:_MOST_POINTED_OUT]) + "; and more" * (len(twins) > _MOST_POINTED_OUT)
        notes.about_column(name, f"In {{}}, levels differ only in case or punctuation: {examples}.")
    return {level: slips.get(level, level) for level in uses}


def _is_slip(level: str, usual: str, are_words: bool) -> bool:
    """Case has a meaning in short codes, in genotypes such as Aa, and after a digit, as in 1 mM and 1 mm."""
    one, other = (_SLIPPED_MARK.sub("", level_key(text)) for text in (level, usual))
    if one == other or one.casefold() != other.casefold():
        return one == other
    is_unit = _UNIT.findall(one) != _UNIT.findall(other)
    return are_words and not is_unit and not _GENOTYPE.fullmatch(one.casefold())
