"""Finding the table among the first lines: its header, its units and where its rows begin."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from analysis import limits
from analysis.arrays import Floats
from analysis.data.ambiguity import Ambiguity
from analysis.data.levels import tidy
from analysis.data.lines import Line, Pattern, below_prose, is_comment
from analysis.data.notes import Notes, quoted_row
from analysis.data.options import NO_HEADER, ReadOptions
from analysis.data.shapes import plain
from analysis.data.survey import WORD, sort_of
from analysis.errors import InputError
from analysis.wording import count

_UNIT = re.compile(
    r"[(\[].*[)\]]|[-=:_]+|.{0,8}[%°‰$€£℃²³].{0,8}|\w{1,6}(/\w{1,6}){1,2}|units?:?|[mµμnkcdMG]?"
    r"(g|m|[lL]|s|Pa|W|Wh|J|V|A|Hz|N|M|mol|bar|K)[23]?|deg ?[CF]?|[CFht]|min|sec|hrs?|ppm|ppb|psi|rpm|mph|mpg"
    r"|lbs?|ft|in|oz|ha|hp|dB|hPa|mmHg|bpm|USD|EUR|GBP|(second|minute|hour|day|week|month|year|yr)s?"
)
_CONVINCING_ROWS = 60
_PLAIN_NUMBER = re.compile(r"-?[0-9]{0,15}[.,]?[0-9]{1,20}([eE][-+]?[0-9]{1,2})?")
_YEARS = range(1800, 2101)


@dataclass(frozen=True)
class Layout:
    headings: list[str]  # one for each column; empty where it has no name
    header: Line | None
    pattern: Pattern
    first_row: int  # its index among the lines


def find_layout(lines: Sequence[Line], separator: str | None, options: ReadOptions, notes: Notes) -> Layout:
    filled = [line for line in lines if not line.is_blank]
    if not filled:
        raise InputError("It is empty: there is no table in it.")
    narrowest = min(len(line.filled) for line in filled[-3:])
    limits.refuse_above(limits.COLUMNS, narrowest, "columns", "Keep only those that you need.")
    pattern = Pattern.of(filled, separator)
    if options.header is None:
        header = _likeliest_header(filled, pattern)
        _refuse_split_numbers(filled, pattern)
    else:
        header = _chosen_header(filled, options.header)
    if header:
        below = [line for line in filled if line.number > header.number]
        pattern = Pattern.of(_first_stretch(below) or [header], separator)
        start, subheadings = header.number + 1, []
        while below and not options.keep_rows and _is_subheading(below[0], header, pattern):
            subheadings.append(below.pop(0))
            start = below[0].number if below else lines[-1].number + 1
        headings = _headings(header, below, pattern, notes)
        for other in [line for line in filled if line.number == header.number - 1] + subheadings[:1]:
            if (joined := _joined(headings, header, other, pattern)) != headings:
                upper, lower = sorted((header.number, other.number))
                notes.add(f"Made the names from lines {upper} and {lower}.")
                headings, filled = joined, [line for line in filled if line is not other]
        for line in subheadings:
            if line in filled:
                notes.add(f"Skipped units or descriptions below the names: {quoted_row(line.cells)}.")
    else:
        start = next((line for line in filled if not _is_preamble(line, pattern)), filled[0]).number
        headings = [""] * pattern.width
        if options.header is None:
            notes.add("Found no row of names, so the columns are called x1, x2 and so on (see --header).")
    if above := [line for line in filled if line.number < (header.number if header else start)]:
        first = quoted_row(above[0].cells)
        notes.add(f"Skipped {count(len(above), 'line')} above the table, beginning {first}.")
    return Layout(headings, header, pattern, sum(line.number < start for line in lines))


def _chosen_header(filled: Sequence[Line], number: int) -> Line | None:
    header = next((line for line in filled if line.number == number), None)
    if number != NO_HEADER and not header:
        raise Ambiguity(f"Line {number} is empty, so it cannot hold the names.", "header", "N", "none")
    return header


def _refuse_split_numbers(lines: Sequence[Line], pattern: Pattern) -> None:
    """Unquoted decimal commas between commas leave whole numbers, and more of them than there are names."""
    first, *rows = lines[:_CONVINCING_ROWS]
    if pattern.separator != "comma" or not len(first.cells) < len(pattern.used) <= 2 * len(first.cells):
        return
    are_names = len(first.cells) > 1 and set(map(sort_of, first.cells)) == {WORD} and not is_comment(first)
    numbers = (row.cell(position) for row in rows for position in pattern.sorts)
    are_whole = bool(pattern.sorts) and all(cell.lstrip("-").isdigit() for cell in numbers)
    if are_names and are_whole and not _lacks_first_name(first, rows, pattern):
        raise Ambiguity(
            f"Line {first.number} has {count(len(first.cells), 'name')}, but the rows have {pattern.width} "
            "cells. If the numbers have decimal commas, save the file with semicolons between its cells.",
            "header",
            "N",
            "none",
        )


def _first_stretch(lines: Sequence[Line]) -> Sequence[Line]:
    """Up to the first gap, if that leaves enough to judge by: another table may follow it."""
    end = next((index for index, line in enumerate(lines) if index >= 3 and line.after_gap), len(lines))
    return lines[:end]


def _likeliest_header(lines: Sequence[Line], pattern: Pattern) -> Line | None:
    """The line that leaves the fewest others out of place: rows above it, or rows of words below it."""
    is_row: list[bool] = []
    for line in lines:
        is_row.append(pattern.fits(line) and not line.cell(0).endswith(":"))
        if is_row.count(True) == _CONVINCING_ROWS:
            break
    is_wordy = [pattern.is_wordy(line) for line in lines[: len(is_row)]]
    first_row = is_row.index(True) if True in is_row else len(lines)
    ranks = {
        i: _rank(line, pattern)
        for i, line in enumerate(lines[: len(is_row)])
        if is_wordy[i] or i <= first_row
    }
    candidates = [
        index
        for index in ranks
        if index <= first_row or (any(is_row[index + 1 :]) and not is_comment(lines[index]))
        if _could_name(lines[index], lines[index + 1 :], pattern)
    ]

    page = lines[: len(lines) - len(below_prose(lines))] if pattern.separator == "space" else []
    prose = [i for i, line in enumerate(page) if len(line.cells) != pattern.width and not is_comment(line)]

    def misplaced(index: int) -> float:
        rivals = [other for other in candidates if ranks[other] >= ranks[index] and not is_row[other]]
        above = sum(is_row[:index]) + sum(other < index for other in rivals)
        below = float(sum(other > index for other in {*rivals, *prose}))
        if index + 1 in rivals:  # of two lines of words, the lower one has the names unless it has units
            following = lines[index + 1]
            is_sure = len(pattern.sorts) > 1 and bool(following.cell(0))
            below += -0.5 if _looks_like_units(following) else 0.5 * is_sure
        return above * (0.5 if lines[index].after_gap else 1) + below

    if not candidates:
        return None
    best = min(candidates, key=misplaced)
    if best > first_row and misplaced(best) >= sum(is_wordy):
        return None
    top = best
    while top - 1 in candidates and ranks[top - 1] >= ranks[best] and not lines[top].after_gap:
        top -= 1
    is_described = all(_describes(line, lines[top]) for line in lines[top + 1 : best + 1])
    return lines[top if is_described else best]


def _rank(line: Line, pattern: Pattern) -> tuple[int, int, int]:
    """How much it looks like a header, against the other lines. A blank first name is common."""
    names = line.at(pattern.used)
    named = [name for position, name in enumerate(names) if name or position == 0]
    return pattern.tally(line)[1], len(named), len(set(named))


def _could_name(line: Line, below: Sequence[Line], pattern: Pattern) -> bool:
    if _lacks_first_name(line, below, pattern):
        return True
    if pattern.is_remark(line) and pattern.fits(line):
        return False
    if pattern.separator == "space":
        names = _names(line, pattern)
        is_last_comment = not is_comment(line) or (below and not is_comment(below[0]))
        if len(names) != pattern.width or names[0] in ("%", "%%") or not is_last_comment:
            return False
    if 2 * _rank(line, pattern)[1] <= len(pattern.used):
        return False
    if pattern.tally(line)[1] or not pattern.sorts:
        return True
    return bool(below) and _numbers_are_names(line, below[:_CONVINCING_ROWS], pattern)


def _numbers_are_names(line: Line, below: Sequence[Line], pattern: Pattern) -> bool:
    """True of an ordered series, such as years or wavelengths, with two signs that it is unlike the rows."""
    positions = [position for position in pattern.sorts if position or line.cell(0)]
    names = _plain_numbers(line, positions)
    if len(names) < 2 or not ((np.diff(names) > 0).all() or (np.diff(names) < 0).all()):
        return False
    rows = np.array([_plain_numbers(row, positions) for row in below])
    if all(name in _YEARS for name in names.tolist()):
        return not any(value in _YEARS for value in rows[0].tolist())
    low, high = np.fmin.reduce(rows), np.fmax.reduce(rows)
    is_even = _are_even(names) and not (len(names) > 2 and _are_even(rows[0]))
    has_labels, are_fractions = len(pattern.sorts) < len(pattern.used), rows % 1 > 0
    are_whole = not (names % 1).any()
    signs = (
        is_even and (len(names) > 2 or not line.cell(0)),
        is_even and has_labels and len(names) > 3,
        not line.cell(0),
        has_labels and are_whole and line.cell(0).isalpha() and all(r.cell(0)[-1:].isdigit() for r in below),
        len(rows) > 2 and (np.maximum(low - names, names - high) > high - low).all(),
        len(rows) > 2 and has_labels and are_whole and are_fractions.mean() > 0.75,
        names[:3].tolist() == [0, 1, 2] and pattern.separator == "comma" and are_fractions.any(),  # pandas
    )
    return sum(map(bool, signs)) >= 2


def _plain_numbers(line: Line, positions: list[int]) -> Floats:
    cells = (plain(line.cell(position)) for position in positions)
    return np.array([float(c.replace(",", ".")) if _PLAIN_NUMBER.fullmatch(c) else np.nan for c in cells])


def _are_even(numbers: Floats) -> bool:
    """To within the rounding of an instrument's wavelengths."""
    steps = np.diff(numbers)
    return bool(np.ptp(steps) < 0.1 * abs(steps[0]))


def _names(header: Line, pattern: Pattern) -> list[str]:
    """Without a comment mark, or a caption such as "Data:", before them."""
    is_marked = pattern.separator == "space" and (
        header.cells[0] in ("#", "%") or header.cells[0].endswith(":")
    )
    return header.cells[is_marked and len(header.cells) > pattern.width :]


def _lacks_first_name(header: Line, below: Sequence[Line], pattern: Pattern) -> bool:
    """R's write.table gives the row names no heading."""
    if len(header.cells) != pattern.width - 1 or pattern.width - 1 not in pattern.used or is_comment(header):
        return False
    if (pattern.width == 2 and pattern.separator != "space") or set(map(sort_of, header.cells)) != {WORD}:
        return False
    labels = [line.cell(0) for line in below if len(line.cells) == pattern.width]
    are_labels = all(label.isdigit() or sort_of(label) == WORD for label in labels)
    return are_labels and len(set(labels)) == len(labels) >= len(below) / 2


def _headings(header: Line, below: Sequence[Line], pattern: Pattern, notes: Notes) -> list[str]:
    names = [" ".join(tidy(name).replace("\ufeff", "").split()) for name in _names(header, pattern)]
    if _lacks_first_name(header, below, pattern):
        notes.add("The header has one name too few, so the first column was read as row names.")
        return ["", *names]
    if pattern.sorts and below and not pattern.tally(header)[1]:
        notes.add(f"Took line {header.number} as the names, though they are numbers (see --header).")
    while len(names) > pattern.width and not names[-1]:
        names.pop()
    return names + [""] * (pattern.width - len(names))


def _joined(names: list[str], header: Line, other: Line, pattern: Pattern) -> list[str]:
    """Blank and repeated names completed from a second line, if that tells all the columns apart."""
    if len(other.filled) < 2 or len(other.cells) > len(names) + 1 or is_comment(other):
        return names
    words = [" ".join(tidy(other.cell(position)).split()) for position in range(len(names))]
    upper, lower = (words, names) if other.number < header.number else (names, words)
    groups = upper.copy()
    for position in range(1, len(groups)):  # a group's word stands over its first column
        if lower[position] and not groups[position]:
            groups[position] = groups[position - 1]
    uses = Counter(lower if lower is names else groups)
    joined = [
        name if uses[name] == 1 and name else " ".join(dict.fromkeys(pair)).strip()
        for name, *pair in zip(names, groups, lower, strict=True)
    ]
    used = [joined[position] for position in pattern.used]
    return joined if len(set(used)) == len(used) else names


def _describes(line: Line, header: Line) -> bool:
    """True if it is far wordier, as a survey's questions are beside their codes."""
    return len("".join(line.filled)) > 2 * len("".join(header.filled)) and not all(
        cell.isidentifier() for cell in line.filled
    )


def _looks_like_units(line: Line) -> bool:
    return 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in line.filled) >= len(line.filled)


def _is_subheading(line: Line, header: Line, pattern: Pattern) -> bool:
    """A first row whose numbers are all missing or spoilt is still a row: its other cells give it away."""
    pairs = zip_longest(line.cells, header.cells, fillvalue="")
    line = line._replace(cells=["" if cell == name else cell for cell, name in pairs])  # merged with it
    values, words = pattern.tally(line)
    over_values = [cell for position in pattern.sorts if (cell := line.cell(position))]
    if values or not over_values or all(cell.upper() in ("NA", "N/A", "NAN") for cell in over_values):
        return False
    over_words = [line.cell(position) for position in pattern.used if position not in pattern.sorts]
    are_various = words > 0 and len(set(over_values)) > 1
    if all(not cell or _UNIT.fullmatch(cell) for cell in over_words):
        return _looks_like_units(line) or (words > 1 and are_various)
    return are_various and (_looks_like_units(line) or (words > 1 and _describes(line, header)))


def _is_preamble(line: Line, pattern: Pattern) -> bool:
    if pattern.is_remark(line):
        return True
    if pattern.fits(line) or WORD not in map(sort_of, line.cells):
        return False
    return len(line.cells) != pattern.width or not pattern.is_full(line)
