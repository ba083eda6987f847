"""Splitting text into lines of cells, and choosing the separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable

from analysis.data.ambiguity import Ambiguity
from analysis.data.lines import Line, below_prose, is_comment, with_gaps
from analysis.data.survey import WORD, sort_of
from analysis.errors import InputError

# In order of preference: a tab is hardly ever anything but a separator.
CHARACTERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " ", "none": "\x1f"}
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\r?$', re.IGNORECASE | re.MULTILINE)
_CLOSING_COMMENT = re.compile(r'(?<=[0-9;]) +% ?[^\W\d][^"]*$')
_DOS_END = "\x1a"
_JUDGED_LINES = 25
_JUDGED_CELLS = 30


def split_lines(text: str, separator: str, first_number: int = 1) -> tuple[list[Line], str, int]:
    """Also the text of a last line whose quotes are still open, and the number of the next line."""
    texts = io.StringIO(text.replace("\0", "").removesuffix(_DOS_END), newline="").readlines()
    source: Iterable[str] = texts
    if separator == "space":
        source = map(_spaced, texts)
    reader = csv.reader([*source, "\n"], delimiter=CHARACTERS[separator], skipinitialspace=True)
    lines, done = [], 0
    try:
        for cells in reader:
            if reader.line_num > len(texts):  # the added line, alone or swallowed by an open quote
                break
            if reader.line_num > done + 1:
                _refuse_swallowed_rows(texts[done : reader.line_num], cells, separator, first_number + done)
            lines.append(Line(first_number + done, cells))
            done = reader.line_num
    except csv.Error:
        raise InputError(
            f"A cell in line {first_number + done} is longer than {csv.field_size_limit():,} characters. "
            'Look there for a quotation mark (") that is never closed.'
        ) from None
    return lines, "".join(texts[done:]), first_number + done


def _spaced(line: str) -> str:
    """With nothing but spaces between its cells. MATLAB allows a semicolon and a comment after them."""
    line = line.replace("\t", " ")
    return (_CLOSING_COMMENT.sub("", line) if " %" in line else line).strip(" ;\r\n") + "\n"


def _refuse_swallowed_rows(texts: list[str], cells: list[str], separator: str, number: int) -> None:
    """A ditto mark, or a stray quotation mark, opens a quote that the next one closes."""
    character = CHARACTERS[separator]
    if len({text.count(character) for text in texts}) > 1:
        return
    is_ditto = any(character in (cell[:1], cell[-1:]) for cell in cells if "\n" in cell or "\r" in cell)
    opens_twice = re.search(rf'(^|{re.escape(character)})"\w', texts[-1]) and texts[-1].count('"') == 1
    if texts[0].count(character) >= max(len(cells) - 1, 1) and (is_ditto or opens_twice):
        raise InputError(
            f'The quotation mark (") in line {number} is not closed until line {number + len(texts) - 1}, '
            "which would make one cell of several rows. Remove it."
        )


def declared_separator(head: str) -> str | None:
    """From the line `sep=;`, which is meant for Excel."""
    match = _DECLARATION.match(head.replace("\r", "\n", 1))
    return next((name for name, each in CHARACTERS.items() if match and each == match[1]), None)


def choose_separator(head: str, header: int | None) -> str:
    """The one that cuts the lines, from the header if that is given, into equally many clean cells."""
    if header:
        head = "".join(io.StringIO(head, newline="").readlines()[header - 1 :])
    present = [name for name, each in CHARACTERS.items() if each in head or name in ("space", "none")]
    texts = with_gaps([Line(number, [text]) for number, text in enumerate(io.StringIO(head, newline=""), 1)])
    first = next((line.number for line in below_prose([text for text in texts if not text.is_blank])), 1)
    samples = {name: _sample(head, name, first) for name in present}
    scores = {name: _score(lines, name) for name, lines in samples.items()}
    best = max(scores, key=scores.__getitem__)
    whole_lines = [line.cells[0] for line in samples["none"]]
    if best == "comma" and not header and len(whole_lines) > 2 and WORD not in map(sort_of, whole_lines):
        problem = f"“{whole_lines[0]}” could be one number or two."
        raise Ambiguity(problem, "separator", "comma", "none")
    return best


def _sample(head: str, separator: str, first_number: int) -> list[Line]:
    """Quotes that do not pair up are left out: the error belongs to the reading with the right separator."""
    try:
        lines, unclosed, _ = split_lines(head, separator)
    except InputError:
        lines, unclosed = [], head
    if 2 * len(unclosed) > len(head) and '"' in head:
        return _sample(head.replace('"', ""), separator, first_number)
    lines = [line for line in lines if line.number >= first_number and not line.is_blank]
    lines = [line for line in lines if not is_comment(line)] or lines
    return lines[:_JUDGED_LINES] + lines[_JUDGED_LINES:][-_JUDGED_LINES:]


def _score(lines: list[Line], separator: str) -> float:
    widths = Counter(len(line.cells) for line in lines if len(line.cells) > 1 or separator == "none")
    if not widths or (separator != "none" and all(len(line.filled) < 2 for line in lines)):
        return 0.0
    width, regular = widths.most_common(1)[0]
    is_mark = separator not in ("space", "none")
    total = 0.0
    for line in lines:
        cells = line.cells[:_JUDGED_CELLS]
        weight = 1.0 if len(line.cells) == width else 0.5 * (is_mark and len(line.cells) > 1)
        total += weight * sum(_cleanliness(cell.strip(), is_mark) for cell in cells) / len(cells)
    if is_mark and regular == len(lines):
        total *= 1.4
    elif is_mark and separator != "comma" and len(widths) == 1:  # titles aside; a comma may be a decimal one
        total *= 1.3
    return total / len(lines)


def _cleanliness(cell: str, is_between_marks: bool) -> float:
    """From 1 down to 0 for a cell that looks like several."""
    if re.search(r"\t|\d[;|][-\d]|^,\D|,$", cell):
        return 0.0
    if sort_of(cell) != WORD:
        return 1.0
    words = cell.split()[:_JUDGED_CELLS]
    numbers = [word for word in words if word[-1].isdigit() and sort_of(word) != WORD]
    if len(numbers) == len(words):
        return 0.0
    if is_between_marks:
        return 0.6 if re.search("[;|]", cell) or len(numbers) > 1 else 0.8 if "," in cell else 1.0
    if re.search("[;|,]", cell) or len(numbers) > 1:
        return 0.0
    return 0.5 if cell == "%" or (numbers and ("." in numbers[0] or "  " in cell)) else 1.0
