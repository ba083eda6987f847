"""The list of whatever was skipped or interpreted."""

from collections.abc import Iterable

import numpy as np

from analysis.arrays import Mask
from analysis.data.raw import RawColumn
from analysis.wording import count, listing, rows_phrase

_LONGEST_QUOTE = 40
_MOST_ABOUT_CELLS = 40


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text}”" if len(text) <= _LONGEST_QUOTE else f"“{text[: _LONGEST_QUOTE - 1]}…”"


def quoted_row(cells: Iterable[str]) -> str:
    return quoted(", ".join(filter(str.strip, cells)))


def first_cell(raw: RawColumn, cells: Mask) -> str:
    """As “2,87” in row 4."""
    index = int(np.argmax(cells))
    return f"{quoted(raw.text(index))} in row {index + 1}"


class Notes:
    def __init__(self) -> None:
        self._general: list[str] = []
        self._columns: dict[str, list[str]] = {}
        self._cells: list[str] = []

    def add(self, note: str) -> None:
        self._general.append(note)

    def about_column(self, name: str, note: str) -> None:
        """Columns with the same note share it: their names go where it has {}."""
        self._columns.setdefault(note, []).append(name)

    def about_cells(self, raw: RawColumn, cells: Mask, problem: str) -> None:
        if len(rows := np.flatnonzero(cells) + 1):
            example = "such as " * (len(rows) > 1) + quoted(raw.text(rows[0] - 1))
            where = f"{quoted(raw.name)} {problem} in {rows_phrase(rows)} ({example})"
            self._cells.append(f"{where}: read as missing.")

    def written(self) -> tuple[str, ...]:
        shared = [note.replace("{}", listing(map(quoted, names)), 1) for note, names in self._columns.items()]
        left_out = len(self._cells) - _MOST_ABOUT_CELLS
        more = [f"There are {count(left_out, 'more note')} of this sort."] if left_out > 0 else []
        return (*self._cells[:_MOST_ABOUT_CELLS], *more, *self._general, *shared)
