"""A column as it was found, held compactly until all of it can be judged."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, compress

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats, Mask
from analysis.data.shapes import Reader, characters_of, plain, shape_of
from analysis.work import Work

Codes = NDArray[np.int32]
_PROBED = 300


class Stored(str):
    """A number that a workbook holds as a number, so that no decimal mark applies to it."""


def stored_text(number: float) -> str:
    return repr(float(number)).removesuffix(".0")


def factorised(texts: Sequence[str]) -> tuple[list[str], Codes]:
    """The distinct texts, and each text's place among them."""
    distinct = list(dict.fromkeys(texts))
    places = dict(zip(distinct, range(len(distinct)), strict=True))
    return distinct, np.fromiter(map(places.__getitem__, texts), np.int32, len(texts))


class Words:
    """Some consecutive cells as text. One joined string takes a fraction of the memory of many."""

    def __init__(self, texts: Sequence[str], codes: Codes) -> None:
        self.joined = "\0".join(texts)
        if self.joined.count("\0") >= len(texts):
            self.joined = "\0".join(text.replace("\0", "") for text in texts)
        self.codes = codes  # each cell's place among the texts

    def texts(self) -> list[str]:
        return self.joined.split("\0")

    @cached_property
    def _shapes(self) -> tuple[list[str], Codes]:
        return factorised(shape_of(self.joined).split("\0"))

    def shape_counts(self) -> Iterator[tuple[str, int]]:
        shapes, of_text = self._shapes
        return zip(shapes, np.bincount(of_text[self.codes]).tolist(), strict=True)

    def having(self, test: Callable[[str], object]) -> Mask:
        shapes, of_text = self._shapes
        return np.array([bool(test(shape)) for shape in shapes])[of_text][self.codes]

    def read(self, reader_of: Callable[[str], Reader | None]) -> Floats:
        shapes, of_text = self._shapes
        readers = list(map(reader_of, shapes))
        values = np.full(len(of_text), np.nan)
        if "bare" in readers:
            bare = np.array([reader == "bare" for reader in readers])[of_text]
            numbers = compress(plain(self.joined).replace(",", ".").split("\0"), bare.tolist())
            values[bare] = np.fromiter(map(float, numbers), float)
        if any(map(callable, readers)):
            characters = characters_of(self.joined)
            starts = np.append(0, np.flatnonzero(characters == 0) + 1)
            order, ends = np.argsort(of_text), np.cumsum(np.bincount(of_text)).tolist()
            for shape, reader, first, end in zip(shapes, readers, [0, *ends], ends, strict=False):
                if callable(reader):
                    texts = order[first:end]
                    values[texts] = reader(characters[starts[texts, None] + np.arange(len(shape))])
        return values[self.codes]


@dataclass(frozen=True)
class Piece:
    """Some consecutive cells. Where it has both, each cell is in one and NaN or empty in the other."""

    numbers: Floats | None = None
    words: Words | None = None

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Piece":
        if len(set(probed := cells[:_PROBED])) > 0.9 * len(probed):  # too few repeats to be worth looking for
            return cls(words=Words(cells, np.arange(len(cells), dtype=np.int32)))
        return cls(words=Words(*factorised(cells)))

    @classmethod
    def of_workbook(cls, cells: Sequence[str]) -> "Piece":
        numbers = np.array([float(cell) if type(cell) is Stored else np.nan for cell in cells])
        if not np.isnan(numbers).any():
            return cls(numbers)
        return cls(numbers, cls.of(["" if type(cell) is Stored else cell for cell in cells]).words)

    def __len__(self) -> int:
        return len(self.words.codes) if self.words else len(self.numbers)  # type: ignore[arg-type]

    def as_words(self) -> Words:
        if self.numbers is None:
            return self.words  # type: ignore[return-value]
        texts = self.words.texts() if self.words else [""]
        codes = self.words.codes.tolist() if self.words else [0] * len(self)
        cells = zip(self.numbers.tolist(), codes, strict=True)
        return Words(*factorised([texts[code] if x != x else stored_text(x) for x, code in cells]))


@dataclass(eq=False)
class RawColumn:
    name: str  # empty if it has none
    work: Work
    pieces: list[Piece] = field(default_factory=list)
    room: Floats = field(default_factory=lambda: np.empty(0))  # where the values will be, if that is foreseen

    def append(self, piece: Piece, first_index: int) -> None:
        """Numbers go straight to their final place if there is room, which halves the memory needed."""
        place = self.room[first_index : first_index + len(piece)]
        if not piece.words and len(place) == len(piece):
            place[:] = piece.numbers
            piece = Piece(place)
        self.pieces.append(piece)

    def each_piece(self) -> Iterator[Piece]:
        for piece in self.pieces:
            self.work.check()
            yield piece

    def shape_counts(self) -> Counter[str]:
        """Of the cells that are not empty."""
        counts: Counter[str] = Counter()
        for piece in self.each_piece():
            for shape, amount in piece.words.shape_counts() if piece.words else ():
                counts[shape] = counts.get(shape, 0) + amount
        del counts[""]
        return counts

    def stored_count(self) -> int:
        stored = (piece.numbers for piece in self.pieces if piece.numbers is not None)
        return sum(len(numbers) - int(np.count_nonzero(np.isnan(numbers))) for numbers in stored)

    def read(self, reader_of: Callable[[str], Reader | None], with_stored: bool = False) -> Floats:
        parts = []
        for piece in self.each_piece():
            numbers = piece.numbers if with_stored else None
            if piece.words:
                values = piece.words.read(reader_of)
                parts.append(values if numbers is None else np.fmax(values, numbers))
            else:
                parts.append(np.full(len(piece), np.nan) if numbers is None else numbers)
        rows = sum(map(len, parts))
        if not with_stored or rows > len(self.room):
            return np.concatenate(parts)
        for part, end in zip(parts, accumulate(map(len, parts)), strict=True):
            if part.base is not self.room:
                self.room[end - len(part) : end] = part
        return self.room[:rows]

    def having(self, test: Callable[[str], object]) -> Mask:
        """The cells whose shape passes the test. A stored number has the shape 9."""
        parts = []
        for piece in self.each_piece():
            found = piece.words.having(test) if piece.words else np.full(len(piece), bool(test("")))
            if piece.numbers is not None:
                found[~np.isnan(piece.numbers)] = bool(test("9"))
            parts.append(found)
        return np.concatenate(parts)

    def text(self, index: int) -> str:
        for piece in self.pieces:
            if index < len(piece):
                words = piece.as_words()
                return str(words.texts()[words.codes[index]].strip())
            index -= len(piece)
        raise IndexError(index)
