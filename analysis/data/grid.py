"""Collecting the rows of a table into columns, and setting aside the lines that are no rows."""

from collections.abc import Container, Iterable, Sequence

from analysis import limits
from analysis.data.ambiguity import Ambiguity
from analysis.data.footer import footer_start
from analysis.data.layout import find_layout
from analysis.data.lines import Line, with_gaps
from analysis.data.notes import Notes, quoted_row
from analysis.data.options import ReadOptions
from analysis.data.raw import Piece, RawColumn
from analysis.data.survey import WORD, sort_of
from analysis.errors import InputError
from analysis.wording import count, rows_phrase
from analysis.work import Work

LONGEST_FOOTER = 40  # lines
_SMALLER = "Keep only the rows and columns that you need."


def refuse_size(rows: int, columns: int) -> None:
    limits.refuse_above(limits.COLUMNS, columns, "columns", _SMALLER)
    limits.refuse_above(limits.ROWS, rows, "rows or more", _SMALLER)
    limits.refuse_above(limits.CELLS, rows * columns, "cells or more", _SMALLER)


class Grid:
    def __init__(
        self,
        head: Sequence[Line],
        separator: str | None,
        options: ReadOptions,
        work: Work,
        hidden: Container[int] = (),
    ) -> None:
        """`head` is the first few hundred lines. A workbook has no `separator`, and may hide lines."""
        self.notes = Notes()
        self.separator = separator
        self.layout = find_layout(with_gaps(head), separator, options, self.notes)
        self.columns = [RawColumn(heading, work) for heading in self.layout.headings]
        self.row_count = 0
        self.is_closed = False  # another table has begun
        self._options, self._pattern = options, self.layout.pattern
        named = {position for position, heading in enumerate(self.layout.headings) if heading}
        positions = named.union(self._pattern.used) or {0}
        self.width = len(positions)  # without the margins
        self._needed = max(positions) + 1
        self._held: list[Line] = []  # until it is known that they are not the last
        self._short_rows: list[int] = []
        self._hidden = hidden
        self._hidden_rows: list[int] = []
        self._comments: list[int] = []
        self._skipped = dict.fromkeys(("empty line", "repeated header", "hidden row"), 0)
        self._blanks = 0
        self._is_apart = False  # no row has come since the last blank line
        first_rows = head[self.layout.first_row : -LONGEST_FOOTER]
        self._known = {line.filled[0] for line in first_rows if not line.is_blank}
        self.add_lines(head[self.layout.first_row :])

    def add_lines(self, lines: Iterable[Line]) -> None:
        header = self.layout.header.cells if self.layout.header else None
        for line in lines:
            first = line.cells[0].lstrip()[:1] if line.cells else ""
            if not first and line.is_blank:
                self._blanks += 1
            elif first in "#%/`~" and self._is_remark(line):
                self._comments.append(line.number)
            elif self._options.skip_hidden and line.number in self._hidden:
                self._skipped["hidden row"] += 1
            elif line.cells == header and self._pattern.sorts:
                self._skipped["repeated header"] += 1
            elif not self._blanks and not self._is_apart:
                self._held.append(line)
            elif not self._hold_after_gap(line):
                break
        self._release(len(self._held) - LONGEST_FOOTER)

    def add_pieces(self, pieces: Sequence[Piece]) -> None:
        """Rows that are known to be regular, a piece for each column."""
        self._release(len(self._held))
        self._skipped["empty line"] += self._blanks
        self._blanks, self._is_apart = 0, False
        refuse_size(self.row_count + len(pieces[0]), self.width)
        self._append(pieces)

    def finish(self, ends_mid_line: bool = False) -> None:
        """Afterwards the last row is a piece of its own, since it may yet prove to be a total."""
        if ends_mid_line and self._held and not self._blanks and not self.is_closed:
            self._refuse_if_cut_off()
        if not self._options.keep_rows:
            start = max(footer_start(self._held, self._pattern, self._known), not self.row_count)
            if footer := self._held[start:]:
                del self._held[start:]
                self.notes.add(
                    f"Skipped {count(len(footer), 'line')} of totals or notes below the table, "
                    f"beginning {quoted_row(footer[0].cells)} (see --keep-rows)."
                )
        self._release(len(self._held) - 1)
        self._release(len(self._held))
        if not self.row_count:
            raise InputError("It has a header but no rows of data.")
        for what, amount in self._skipped.items():
            if amount:
                self.notes.add(f"Skipped {count(amount, what)} among the rows.")
        if comments := self._comments:
            self.notes.add(
                f"Skipped {count(len(comments), 'comment line')} among the rows, "
                f"beginning with line {comments[0]} (see --keep-rows)."
            )
        if hidden := self._hidden_rows:
            self.notes.add(
                f"Read {count(len(hidden), 'row')} that the sheet hides or filters out: "
                f"{rows_phrase(hidden)}. To leave out hidden rows, change how it is read (--skip-hidden)."
            )
        if self._short_rows:
            self.notes.add(f"Too few cells in {rows_phrase(self._short_rows)}: the last are read as missing.")

    def _is_remark(self, line: Line) -> bool:
        if line.cell(0).startswith(("```", "~~~")):
            return True
        return not self._options.keep_rows and self._pattern.is_remark(line)

    def _hold_after_gap(self, line: Line) -> bool:
        """False if it begins another table."""
        values, words = self._pattern.tally(line)
        is_header = not values and words > 1 and len(set(line.filled)) == len(line.filled)
        if is_header and (self._held or self.row_count) and not self._options.keep_rows:
            self.notes.add(
                f"Stopped at line {line.number}, {quoted_row(line.cells)}, where notes or another table "
                f"begin. To read from there, choose it as the header row (--header {line.number})."
            )
            self.is_closed = True
            return False
        self._is_apart = not values and bool(self._pattern.sorts) and sort_of(line.filled[0]) == WORD
        self._skipped["empty line"] += self._blanks * bool(values or not self._pattern.sorts)
        self._held.append(line._replace(after_gap=self._blanks > 0))
        self._blanks = 0
        return True

    def _release(self, amount: int) -> None:
        if amount <= 0:
            return
        refuse_size(self.row_count + amount, self.width)
        lines, self._held = self._held[:amount], self._held[amount:]
        if self._hidden:
            numbered = enumerate(lines, self.row_count + 1)
            self._hidden_rows += [row for row, line in numbered if line.number in self._hidden]
        width = len(self.columns)
        rows = [
            line.cells if len(line.cells) == width else self._fitted(line, row)
            for row, line in enumerate(lines, self.row_count + 1)
        ]
        piece_of = Piece.of if self.separator else Piece.of_workbook
        markers = {marker.strip() for marker in self._options.missing}
        columns: Iterable[Sequence[str]] = zip(*rows, strict=True)
        if markers:
            columns = (["" if cell.strip() in markers else cell for cell in cells] for cells in columns)
        self._append(list(map(piece_of, columns)))

    def _append(self, pieces: Sequence[Piece]) -> None:
        for column, piece in zip(self.columns, pieces, strict=True):
            column.append(piece, self.row_count)
        self.row_count += len(pieces[0])

    def _fitted(self, line: Line, row: int) -> list[str]:
        cells, width = line.cells, len(self.columns)
        if any(map(str.strip, cells[width:])) or (self.separator == "space" and len(cells) < width):
            raise Ambiguity(
                f"Line {line.number} has {count(len(cells), 'cell')}, but the table has "
                f"{count(width, 'column')}, so it is not clear which cell belongs where: "
                f"{quoted_row(cells)}. Correct that line, or check the header row and the separator.",
                "separator",
            )
        if len(cells) < self._needed:
            self._short_rows.append(row)
        return cells[:width] + [""] * (width - len(cells))

    def _refuse_if_cut_off(self) -> None:
        """Its last number may have lost digits, so a short last line is no ordinary short line."""
        *others, last = self._held
        if len(last.cells) >= self._needed or self._short_rows or self._pattern.is_wordy(last):
            return
        is_row = footer_start(self._held, self._pattern, self._known) == len(self._held)
        if is_row and all(len(line.cells) >= self._needed for line in others):
            raise InputError(
                f"It seems to be cut off: it ends in the middle of line {last.number}, after "
                f"{len(last.cells)} of {self._needed} cells. Save it again, or delete that line."
            )
