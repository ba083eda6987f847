"""Lines of cells, and the pattern that the rows of a table follow."""

import operator
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from analysis.data.shapes import is_missing, shape_of
from analysis.data.survey import WORD, sort_of, sorts_of

_JUDGED_CELLS = 20_000
_JUDGED_LINES = 60
_PAGE = 8  # lines of text that can outweigh a short table


class Line(NamedTuple):
    number: int  # in the file or the sheet, from 1
    cells: list[str]
    after_gap: bool = False  # the line before it is blank

    @property
    def is_blank(self) -> bool:
        return not any(map(str.strip, self.cells))

    @property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := cell.strip())]

    def cell(self, position: int) -> str:
        return self.cells[position].strip() if position < len(self.cells) else ""

    def at(self, positions: Iterable[int]) -> list[str]:
        cells, length = self.cells, len(self.cells)
        return [cells[position].strip() if position < length else "" for position in positions]


def with_gaps(lines: Sequence[Line]) -> list[Line]:
    return [line._replace(after_gap=i > 0 and lines[i - 1].is_blank) for i, line in enumerate(lines)]


def is_comment(line: Line) -> bool:
    first = line.cell(0)
    return first.startswith(("#", "%", "//")) and not is_missing(shape_of(first))


def below_prose(lines: Sequence[Line]) -> Sequence[Line]:
    """From the paragraph with the longest run of equally wide lines, if a page comes before it."""
    if not any(line.after_gap for line in lines[_PAGE:]):
        return lines
    runs = (list(run) for _, run in groupby(range(len(lines)), lambda index: _rough_width(lines[index])))
    longest = max(runs, key=lambda run: (len(run), run[0]))
    return lines[next((i for i in range(longest[0], _PAGE - 1, -1) if lines[i].after_gap), 0) :]


def _rough_width(line: Line) -> tuple[str, int]:
    """Whether or not the separator is known yet."""
    text = "\t".join(line.cells)
    return next(((mark, text.count(mark)) for mark in "\t;|," if mark in text), (" ", len(text.split())))


@dataclass(frozen=True)
class Pattern:
    separator: str | None  # None in a workbook
    width: int  # the usual number of cells in a line
    used: list[int]  # the positions that are often filled
    sorts: dict[int, str]  # of the positions that hold numbers or dates
    has_marked_labels: bool  # nearly every row begins like a comment, as with #1 or #FF0000

    @classmethod
    def of(cls, lines: Sequence[Line], separator: str | None) -> "Pattern":
        """From lines that are not blank. The early and the sparse ones may be titles, and are left out."""
        lines = below_prose(lines)
        lines = [line for line in lines if not is_comment(line) or sort_of(line.cells[-1]) != WORD] or lines
        if not (has_marked_labels := 4 * sum(map(is_comment, lines[1:])) > 3 * len(lines[1:])):
            lines = [line for line in lines if not is_comment(line)] or lines
        lines = lines[max(len(lines) // 3, 1) :] or lines
        lines = lines[-max(min(_JUDGED_LINES, _JUDGED_CELLS // len(lines[-1].cells)), 5) :]
        fills = [len(line.filled) for line in lines]
        usual = sorted(fills)[3 * len(fills) // 4]
        rows = [line for line, fill in zip(lines, fills, strict=True) if 2 * fill > usual]
        width = Counter(len(line.cells) for line in rows).most_common(1)[0][0]
        used, sorts = [], {}
        for position in range(width):
            cells = [cell for line in rows if (cell := line.cell(position))]
            if 4 * len(cells) > len(rows):
                used.append(position)
                found = Counter(filter(None, sorts_of(cells)))
                sort = max(found, key=lambda each: (found[each], each != WORD), default=WORD)
                if sort != WORD and 2 * found[sort] >= found.total():
                    sorts[position] = sort
        return cls(separator, width, used, sorts, has_marked_labels)

    def tally(self, line: Line) -> tuple[int, int]:
        """How many of its cells are the values that their columns hold, and how many are something else."""
        found = sorts_of(line.at(self.sorts))
        values = sum(map(operator.eq, found, self.sorts.values()))
        return values, len(found) - found.count("") - values

    def is_full(self, line: Line) -> bool:
        return 2 * line.at(self.used).count("") < len(self.used)

    def fits(self, line: Line) -> bool:
        """True if it looks like a row of the table."""
        values, others = self.tally(line)
        is_aligned = self.separator != "space" or len(line.cells) == self.width or not self.sorts
        return self.is_full(line) and is_aligned and (values > others or not self.sorts)

    def is_remark(self, line: Line) -> bool:
        """True of a comment, or a row that was made one. Among words, #5 and % fat are labels."""
        if not is_comment(line):
            return False
        if 0 in self.sorts or (len(line.filled) == 1 and self.used != [0]):
            return True
        if len(line.cells) != self.width and not self.fits(line):
            return True
        label = line.cell(0).lstrip("#/ ")
        is_marked_word = sort_of(label) == WORD and not label.startswith(("%", "of "))
        return is_marked_word and bool(self.separator) and not self.has_marked_labels

    def is_wordy(self, line: Line) -> bool:
        """True if it has mostly words where the rows have values."""
        values, others = self.tally(line)
        return others > 0 and others >= values
