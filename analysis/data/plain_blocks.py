"""The fast way through a long file: pandas reads each block in which nothing is out of the ordinary."""

import io
import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.data.ambiguity import Ambiguity
from analysis.data.columns import EXACT_DIGITS, holds_codes
from analysis.data.grid import Grid
from analysis.data.number_column import NumberContext, decimal_mark
from analysis.data.numbers import MARKS
from analysis.data.options import ReadOptions
from analysis.data.raw import Piece, Words
from analysis.data.separator import CHARACTERS
from analysis.data.shapes import USUAL_MARKERS
from analysis.data.survey import Survey


class NotPlain(Exception):
    """Later rows have overturned what the first ones suggested, so every cell's text is needed after all."""


class _AtOnce(io.BytesIO):
    """pandas takes what it is given. In its own small portions, each would be a copy made under the GIL."""

    def read(self, _: int | None = None, /) -> bytes:
        return super().read()


@dataclass(frozen=True)
class PlainBlocks:
    separator: str
    width: int
    mark: str | None  # None while the file has shown only whole numbers
    plain: frozenset[int]  # the positions of the columns that have held nothing but plain numbers
    has_marked_labels: bool

    @classmethod
    def suggested_by(cls, grid: Grid, separator: str, options: ReadOptions) -> "PlainBlocks | None":
        surveys = [Survey(raw) for raw in grid.columns]
        context = NumberContext.of(surveys, options.decimal, separator)
        fractional = [
            s for s in surveys if s.holds_values and not all(f.is_whole for f in s.number_forms.values())
        ]
        try:
            marks = {decimal_mark(survey, context) for survey in fractional} | {options.decimal} - {None}
        except Ambiguity:
            return None
        if separator == "comma":
            marks.add("point")
        if len(marks) > 1 or options.missing:
            return None
        mark = next(iter(marks), None)
        number = re.compile(
            rf" *([-+]?(?=.?\d)\d*[{MARKS[mark or 'point']}]?\d*([eE][-+]?\d+)? *|NA|NaN|nan)"
        )
        plain = frozenset(
            position
            for position, survey in enumerate(surveys)
            if survey.value_count and all(map(number.fullmatch, survey.shapes))
            if not holds_codes(survey, survey.raw.name)
        )
        return (
            cls(separator, len(surveys), mark, plain, grid.layout.pattern.has_marked_labels)
            if plain
            else None
        )

    def read(self, text: bytes) -> list[Piece] | None:
        """A piece for each column, or None if the block needs a closer look."""
        frame = None if b"\0" in text else self._parsed(text)
        if (
            frame is None
            or frame.shape[1] != self.width
            or (b'"' in text and _count("\n", text) != len(frame))
        ):
            return None
        columns = [cells.to_numpy() for _, cells in frame.items()]
        spoilt = {position for position in self.plain if not self._is_exact(columns[position], text)}
        if spoilt:  # by a stray word, most likely: take those columns as text
            is_hopeless = spoilt == self.plain or self.separator == "space"
            return None if is_hopeless else replace(self, plain=self.plain - spoilt).read(text)
        pieces = [
            Piece(cells.astype(np.float64, copy=False)) if position in self.plain else _text_piece(cells)
            for position, cells in enumerate(columns)
        ]
        numbers = [piece.numbers for piece in pieces if piece.numbers is not None]
        if any(np.isinf(each).any() for each in numbers) or self._hides_odd_lines(text, pieces):
            return None
        return pieces

    def verify(self, survey: Survey) -> None:
        has_other_mark = self.mark and survey.holds_values and set(survey.marks_shown) - {self.mark}
        if has_other_mark or (survey.stored and (survey.unit or not survey.is_surely_values)):
            raise NotPlain

    def _is_exact(self, cells: NDArray[Any], text: bytes) -> bool:
        """True if the numbers say all that their text does."""
        if cells.dtype.kind == "i":
            return bool(cells.max() < 10**EXACT_DIGITS)
        return cells.dtype.kind == "f" and (self.mark is not None or b"." not in text)

    def _parsed(self, text: bytes) -> Any:
        import pandas as pd

        try:
            return pd.read_csv(
                _AtOnce(text),
                sep=r"\s+" if self.separator == "space" else CHARACTERS[self.separator],
                decimal=MARKS[self.mark or "point"],
                header=None,
                dtype={position: object for position in range(self.width) if position not in self.plain}
                or None,
                na_values=dict.fromkeys(self.plain, USUAL_MARKERS)
                if len(self.plain) < self.width
                else USUAL_MARKERS,
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=b'"' in text and b' "' in text,  # slow, and only for quotes
                low_memory=False,
            )
        except (ValueError, OverflowError):
            return None

    def _hides_odd_lines(self, text: bytes, pieces: list[Piece]) -> bool:
        """pandas reads comments as rows, and pads blank and short lines, leaving the last column empty."""
        last = pieces[-1]
        labels = pieces[0].words.joined if pieces[0].words and not self.has_marked_labels else ""
        if any(mark in labels for mark in "#%/") and re.search(r"\0\s*(#|%|//)", "\0" + labels):
            return True
        if self._lacks_numbers(pieces):
            return True
        if not (np.isnan(last.numbers).any() if last.numbers is not None else "" in last.as_words().texts()):
            return False
        if self.separator == "space":
            return True
        character = CHARACTERS[self.separator]
        texts = [piece.words for piece in pieces if piece.words] if b'"' in text else []
        in_cells = sum(int(np.array([t.count(character) for t in w.texts()])[w.codes].sum()) for w in texts)
        return _count(character, text) - in_cells != len(last) * (self.width - 1)

    @staticmethod
    def _lacks_numbers(pieces: list[Piece]) -> bool:
        """True if some line has no number at all, and so may be blank or a remark."""
        lacking = np.ones(len(pieces[0]), dtype=bool)
        for piece in pieces:
            if piece.numbers is not None and not (lacking := lacking & np.isnan(piece.numbers)).any():
                return False
        return True


def _count(character: str, text: bytes) -> int:
    """Several times as fast as `text.count`."""
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord(character)))


def _text_piece(cells: Any) -> Piece:
    import pandas as pd

    codes, texts = pd.factorize(cells)
    return Piece(words=Words(texts.tolist(), codes.astype(np.int32)))
