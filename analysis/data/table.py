"""The table. Row number r (the first data row is 1) is always at index r - 1."""

import difflib
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.errors import InputError
from analysis.wording import listing

ColumnKind = Literal["number", "category", "date", "text"]
# Times such as 13:30, dates such as 20240131, the order in dates such as 01/02/03, and the decimal mark of
# numbers such as 40% or 12,50 €.
Written = Literal["", "hours", "minutes", "digits", "dmy", "mdy", "ymd", "point", "comma"]
SECONDS_PER_DAY = 86_400


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: ColumnKind
    values: Floats  # (rows,) the number, days since 1970, or an index into `levels`; NaN if missing
    levels: tuple[str, ...] = ()  # of a category or text column; a category's first is its reference
    identifier: bool = False  # names the rows, so it is no predictor by default
    expression: str = ""  # of a computed column
    # Exported code must understand the file's own cells.
    written: Written = ""
    spellings: tuple[tuple[str, str], ...] = ()  # each other spelling of a level, and that level

    @property
    def has_levels(self) -> bool:
        return self.kind in ("category", "text")

    @cached_property
    def missing(self) -> int:
        return int(np.count_nonzero(np.isnan(self.values)))

    def levels_in(self, indices: Ints | slice = slice(None)) -> tuple[str, ...]:
        """Those that occur in these rows, none of which is missing."""
        codes = np.flatnonzero(np.bincount(self.values[indices].astype(np.int64)))
        return tuple(self.levels[code] for code in codes)

    def cell(self, index: int) -> float | str | None:
        """One value as the user knows it; dates in ISO form."""
        value = float(self.values[index])
        if np.isnan(value):
            return None
        if self.has_levels:
            return self.levels[int(value)]
        if self.kind == "date":
            return str(np.datetime64(round(value * SECONDS_PER_DAY), "s")).removesuffix("T00:00:00")
        return value

    def cell_text(self, index: int) -> str:
        cell = self.cell(index)
        return f"{cell + 0.0:.15g}" if isinstance(cell, float) else cell or ""


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]  # at least one, with distinct names
    notes: tuple[str, ...] = ()  # whatever was skipped or interpreted

    @property
    def row_count(self) -> int:
        return len(self.columns[0].values)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def find(self, name: str) -> Column | None:
        """The column with exactly this name, or else the only one that has it ignoring case."""
        if name in self._by_name:
            return self._by_name[name]
        matches = self._by_folded_name.get(_fold(name), [])
        if len(matches) > 1:
            candidates = listing(f"“{column.name}”" for column in matches)
            raise InputError(f"“{name}” could mean any of {candidates}. Type the name exactly.")
        return matches[0] if matches else None

    def column(self, name: str) -> Column:
        if found := self.find(name):
            return found
        if close := difflib.get_close_matches(name, self.names, n=1):
            raise InputError(f"There is no column “{name}”. Did you mean “{close[0]}”?", column=name)
        raise InputError(
            f"There is no column “{name}”.", f"The columns are {listing(self.names, 12)}.", column=name
        )

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def _by_folded_name(self) -> dict[str, list[Column]]:
        groups: dict[str, list[Column]] = {}
        for column in self.columns:
            groups.setdefault(_fold(column.name), []).append(column)
        return groups


def _fold(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()
