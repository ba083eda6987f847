"""Reading a table from text."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import IO, AnyStr, TextIO

import numpy as np

from analysis import limits
from analysis.data.ambiguity import Ambiguity
from analysis.data.assembly import COLLECTED, assemble
from analysis.data.grid import LONGEST_FOOTER, Grid, refuse_size
from analysis.data.lines import Line
from analysis.data.options import ReadOptions
from analysis.data.plain_blocks import NotPlain, PlainBlocks
from analysis.data.raw import Piece
from analysis.data.separator import choose_separator, declared_separator, split_lines
from analysis.data.table import Table
from analysis.errors import InputError
from analysis.work import Work

HEAD_LINES = 400
BLOCK = 2_500_000  # characters
_HEAD = 200_000  # characters, unless they make too few lines
_LONGEST_HEAD = 2_000_000
_MOST_HEAD_LINES = 100_000  # blank ones included
_FEWEST_HEAD_LINES = LONGEST_FOOTER + 10
_FEWEST_BLOCK_LINES = 500
_LONGEST_LINE = 1_000_000
_SPARE = 1.2  # later lines may be shorter than the first
_LARGEST_REUSED = 30_000_000  # bytes
_MOST_THREADS = 3  # each holds a few blocks in memory


def read_delimited(stream: TextIO, size: int, options: ReadOptions, work: Work) -> Table:
    """`size` is the length of the text, roughly."""
    try:
        return _read(stream, size, options, work, try_plain=True)
    except NotPlain:
        pass  # leaving the handler frees the first attempt's cells
    stream.seek(0)
    return _read(stream, size, options, work, try_plain=False)


def _read(stream: TextIO, size: int, options: ReadOptions, work: Work, try_plain: bool) -> Table:
    head = _head(stream, options.header or 0)
    declared = declared_separator(head)
    separator = options.separator or declared or choose_separator(head, options.header)
    lines, unclosed, number = split_lines(head, separator)
    if unclosed and not lines:
        raise _never_closed(number)
    grid = Grid([Line(1, []), *lines[1:]] if declared else lines, separator, options, work)
    line_length = len(head) / max(number - 1, 1)
    if lines[-1].number == len(lines):  # no cell spans lines, so counting them counts rows
        _refuse_many_lines(stream, size / line_length, grid, work)

    plain = None
    if try_plain and size > BLOCK // 2:
        plain = PlainBlocks.suggested_by(grid, separator, options)
    for position in plain.plain if plain else ():
        grid.columns[position].room = np.empty(min(int(_SPARE * size / line_length), _most_rows(grid)))

    def hurried(block: tuple[bytes, bool]) -> tuple[bytes, list[Piece] | None]:
        text, is_end = block
        return text, plain.read(text) if plain and not is_end else None

    # Freeing one large piece of memory, never touched, makes glibc keep the blocks' memory for reuse
    # instead of returning it and faulting it in again. That is a fifth of the time.
    np.empty(_LARGEST_REUSED, dtype=np.uint8)
    length = max(BLOCK, int(_FEWEST_BLOCK_LINES * line_length))
    blocks = _blocks(_block_reader(stream, size, length, head), length)
    done, text = len(head), head[-1:].encode(errors="replace")
    for text, pieces in work.part(min(work.threads, _MOST_THREADS) if plain else 1).map(hurried, blocks):
        if grid.is_closed:
            break
        if pieces and not unclosed:
            grid.add_pieces(pieces)
            number += len(pieces[0])
        else:
            lines, unclosed, number = split_lines(unclosed + text.decode(), separator, number)
            grid.add_lines(lines)
        done += len(text)
        work.report(COLLECTED * min(done / size, 1), 1)
    if unclosed and not grid.is_closed:
        raise _never_closed(number)
    grid.finish(ends_mid_line=not text.endswith((b"\n", b"\r")))
    if not plain:
        return assemble(grid, options, work)
    try:
        return assemble(grid, options, work, plain.verify)
    except Ambiguity as error:
        if error.option == "decimal":  # the cells that pandas read might have settled it
            raise NotPlain from None
        raise


def _never_closed(number: int) -> InputError:
    return InputError(
        f'The quotation mark (") in line {number} is never closed. Remove it, or if the file was cut off, '
        "save it again."
    )


def _rest_of_line(stream: IO[AnyStr]) -> AnyStr:
    line = stream.readline(_LONGEST_LINE)
    if len(line) == _LONGEST_LINE:
        raise InputError(
            f"It has a line of more than {_LONGEST_LINE:,} characters, so it is no table, or has more than "
            f"the limit of {limits.COLUMNS:,} columns."
        )
    return line


def _lines(stream: TextIO) -> Iterator[str]:
    return iter(lambda: _rest_of_line(stream), "")


def _head(stream: TextIO, header: int) -> str:
    """Enough lines to find the table in, counted from the header if that is given."""
    lines = list(islice(_lines(stream), header))
    length = filled = 0
    for line in islice(_lines(stream), _MOST_HEAD_LINES):
        lines.append(line)
        length += len(line)
        filled += not line.isspace()
        if filled == HEAD_LINES or length > (_HEAD if filled >= _FEWEST_HEAD_LINES else _LONGEST_HEAD):
            break
    return "".join(lines).removeprefix("\ufeff")


def _block_reader(stream: TextIO, size: int, length: int, head: str) -> Callable[[], bytes]:
    """Reads whole lines as UTF-8, which pandas wants. A file that is so already is not decoded."""
    is_byte_offset = (position := stream.tell()) <= size  # a larger one also holds the decoder's state
    if stream.encoding != "utf-8" or not head.endswith("\n") or not is_byte_offset:
        return lambda: (stream.read(length) + _rest_of_line(stream)).encode(errors="replace")
    file = stream.buffer
    file.seek(position)

    def read() -> bytes:
        start = file.tell()
        file.seek(start + length)
        rest = _rest_of_line(file)
        file.seek(start)
        return file.read(length + len(rest))

    return read


def _blocks(read: Callable[[], bytes], length: int) -> Iterator[tuple[bytes, bool]]:
    """Whole lines, and whether they are the last few, among which totals and notes may stand."""
    text = read()
    while len(following := read()) >= length:
        yield text, False
        text = following
    if following.count(b"\n", -_LONGEST_LINE) > 2 * LONGEST_FOOTER:
        yield text, False
        text = following
    else:
        text += following
    end = len(text)
    for _ in range(2 * LONGEST_FOOTER):
        end = max(text.rfind(b"\n", 0, end), 0)
    if end:
        yield text[: end + 1], False
    if last := text[end + bool(end) :]:
        yield last, True


def _most_rows(grid: Grid) -> int:
    return min(limits.ROWS, limits.CELLS // grid.width)


def _refuse_many_lines(stream: TextIO, estimate: float, grid: Grid, work: Work) -> None:
    """Counting is far quicker than reading, so a file that looks too long is counted first."""
    if estimate <= _most_rows(grid):
        return
    position, rows = stream.tell(), 0
    lines = _lines(stream)
    while batch := list(islice(lines, 1 + BLOCK // 20 // grid.width)):
        work.check()
        rows += sum(line.lstrip(" \t,;|")[:1] not in "\r\n#%" for line in batch)
        refuse_size(rows + grid.row_count - LONGEST_FOOTER, grid.width)
    stream.seek(position)
