"""Telling totals and notes below a table from its last rows."""

import re
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from analysis.data.lines import Line, Pattern
from analysis.data.survey import DATE, WORD, sort_of
from analysis.data.table import Column

_TOTAL = re.compile(
    r"(grand |sub-?|column |overall )?(totals?|totale?|totaal|sum|summe|somme|suma|gesamt|insgesamt|итого"
    r"|всего|合計|合计|总计|합계)( ?\(.*\))?",
    re.IGNORECASE,
)
_STATISTIC = re.compile(r"mean|median|avg|std\.? ?(dev)?|stdev|standard deviation|mittelwert|moyenne", re.I)
_STATISTIC_OR_NAME = re.compile(r"average|min(imum)?|max(imum)?|count|sd|se|n|all|variance", re.IGNORECASE)
_REMARK = re.compile(r"(sources?|notes?|quelle)\b ?:|[*†©]|.*:$", re.IGNORECASE)
_LONGEST_LABEL = 4  # words
_LONGEST_PARAGRAPH = 5  # lines
_FEWEST_SUMMED = 3
_FEWEST_SUMMED_UNLABELLED = 7  # 1, 2, 3, 6 is no total


def is_total(label: str) -> bool:
    return bool(_TOTAL.fullmatch(label.strip(" .:")))


def footer_start(lines: Sequence[Line], pattern: Pattern, known: set[str]) -> int:
    """The index of the first of the last lines that are no rows. `known` are labels from the first rows."""
    start = len(lines)
    while start > 0 and _may_be_footer(lines[:start], pattern, known):
        start -= 1
    while start < len(lines) and _may_be_row(lines[start:], pattern):
        start += 1
    return start


def _label(line: Line) -> str:
    return line.filled[0].strip(" .:")


def _is_statistic(line: Line) -> bool:
    return bool(_STATISTIC.fullmatch(_label(line)) or _STATISTIC_OR_NAME.fullmatch(_label(line)))


def _is_announced(line: Line) -> bool:
    """True if something other than its emptiness says that it is no row."""
    return line.after_gap or is_total(_label(line)) or bool(_REMARK.match(line.filled[0]))


def _may_be_footer(lines: Sequence[Line], pattern: Pattern, known: set[str]) -> bool:
    """Of the last of the lines."""
    *earlier, line = lines
    label, sorts = _label(line), set(map(sort_of, line.filled))
    if WORD not in sorts or label in known or any(label == _label(e) and pattern.fits(e) for e in earlier):
        return False
    if _REMARK.match(line.filled[0]):
        return True
    if pattern.sorts and (is_total(label) or _is_statistic(line)):
        return line.after_gap or not _is_described_like(line, earlier, pattern)
    is_ragged = len(line.cells) != pattern.width
    is_apart = any(each.after_gap for each in lines[1:][-_LONGEST_PARAGRAPH:])
    if not pattern.sorts:
        return is_apart and not pattern.is_full(line)
    if pattern.tally(line)[0]:
        return (is_apart or is_ragged) and 0 in pattern.sorts and sort_of(line.cell(0)) == WORD
    has_missing_marks = "" in sorts
    return is_ragged or (not has_missing_marks and (line.after_gap or not pattern.is_full(line)))


def _is_described_like(line: Line, rows: Sequence[Line], pattern: Pattern) -> bool:
    """True if it has a date, or a level of these rows: the firm Total has a country, and a total has none."""
    words = [position for position in pattern.used if position not in pattern.sorts]
    has_level = any(
        sort_of(line.cell(position)) == WORD and line.cell(position) == row.cell(position)
        for row in rows
        if not is_total(_label(row)) and not _is_statistic(row)
        for position in words
    )
    return has_level or (is_total(_label(line)) and DATE in map(sort_of, line.filled))


def _may_be_row(footer: Sequence[Line], pattern: Pattern) -> bool:
    """Of the first of the lines. A last row may belong to Max, or have a name and no values yet."""
    line = footer[0]
    if _is_announced(line) or pattern.tally(line)[1] or _STATISTIC.fullmatch(_label(line)):
        return False
    if _is_statistic(line):
        return sum(map(_is_statistic, footer)) == 1
    paragraph = takewhile(lambda each: not _is_announced(each) and not _is_statistic(each), footer)
    return all(_is_bare_label(each, pattern) for each in paragraph)


def _is_bare_label(line: Line, pattern: Pattern) -> bool:
    is_brief = all(len(cell.split()) <= _LONGEST_LABEL for cell in line.filled)
    return is_brief and len(line.cells) == pattern.width and not pattern.tally(line)[1]


def ends_with_sums(columns: Sequence[Column]) -> bool:
    """True if the last row holds the sums of the others, and besides them at most a label of its own."""
    columns = [
        column for column in columns if not np.isnan(column.values[-1]) or column.missing < len(column.values)
    ]
    labels = [c for c in columns if c.kind != "number" and not np.isnan(c.values[-1])]
    if len(labels) > 1 or any(c.kind == "date" or c.values[-1] in c.values[:-1] for c in labels):
        return False
    summed = [c.values for c in columns if c.kind == "number" and not np.isnan(c.values[-1])]
    fewest = _FEWEST_SUMMED if len(summed) < len(columns) else _FEWEST_SUMMED_UNLABELLED
    signs = int(any(np.isnan(column.values[-1]) for column in columns))
    for values in summed:
        others, last = values[:-1], values[-1]
        with np.errstate(over="ignore", invalid="ignore"):
            if not abs(others.sum(where=~np.isnan(others)) - last) <= 1e-9 * abs(last):
                return False
        signs += bool(last and np.count_nonzero(np.nan_to_num(others)) >= fewest)
    return signs >= 2
