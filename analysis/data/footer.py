"""Telling totals and notes below a table from its last rows."""

import re
from collections.abc import Sequence

import numpy as np

from analysis.data.lines import Line, Pattern
from analysis.data.survey import WORD, sort_of
from analysis.data.table import Column

_TOTAL = re.compile(
    r"(grand |sub-?|column |overall )?(totals?|totale?|totaal|sum|summe|somme|suma|gesamt|insgesamt|итого"
    r"|всего|合計|合计|总计|합계)( ?\(.*\))?",
    re.IGNORECASE,
)
_STATISTIC = re.compile(r"mean|median|avg|std\.? ?(dev)?|stdev|standard deviation|mittelwert|moyenne", re.I)
_STATISTIC_OR_NAME = re.compile(r"average|min(imum)?|max(imum)?|count|sd|se|n|all|variance", re.IGNORECASE)
_REMARK = re.compile(r"(sources?|notes?|quelle)\b ?:|[*†©]|.*:$", re.IGNORECASE)
_FEWEST_SUMMED = 3


def is_total(label: str) -> bool:
    return bool(_TOTAL.fullmatch(label.strip(" .:")))


def footer_start(lines: Sequence[Line], pattern: Pattern, known: set[str]) -> int:
    """The index of the first of the last lines that are no rows. `known` are words from the first rows."""
    end = len(lines)
    while end > 0 and _may_be_footer(lines, end - 1, pattern, known):
        end -= 1
    # A last row may well belong to Max or to South Dakota, so such labels need more evidence.
    while end < len(lines) and _is_doubtful(lines[end:], pattern):
        end += 1
    return end


def _label(line: Line) -> str:
    return line.filled[0].strip(" .:")


def _may_be_footer(lines: Sequence[Line], index: int, pattern: Pattern, known: set[str]) -> bool:
    line, label = lines[index], _label(lines[index])
    if label in known or any(label == _label(other) for other in lines[:index] if pattern.fits(other)):
        return False
    if _names_statistic(label) or _STATISTIC_OR_NAME.fullmatch(label):
        return bool(pattern.sorts)
    if sort_of(line.filled[0]) != WORD and WORD not in map(sort_of, line.filled):
        return False
    apart = any(each.after_gap for each in lines[max(index - 5, 1) : index + 1])
    is_remark, is_ragged = bool(_REMARK.match(line.filled[0])), len(line.cells) != pattern.width
    if pattern.tally(line)[0] or not pattern.sorts:
        return (
            is_remark
            or ((apart or is_ragged) and 0 in pattern.sorts and sort_of(line.cell(0)) == WORD)
            or (apart and not pattern.is_full(line) and not pattern.sorts)
        )
    if any(not sort_of(cell) for cell in line.filled) and not is_ragged:  # a row whose values are all NA
        return False
    return is_remark or is_ragged or line.after_gap or not pattern.is_full(line)


def _names_statistic(label: str) -> bool:
    return is_total(label) or bool(_STATISTIC.fullmatch(label))


def _is_doubtful(footer: Sequence[Line], pattern: Pattern) -> bool:
    line = footer[0]
    if not _STATISTIC_OR_NAME.fullmatch(_label(line)) or line.after_gap:
        return False
    summaries = sum(
        bool(_STATISTIC_OR_NAME.fullmatch(_label(e)) or _STATISTIC.fullmatch(_label(e))) for e in footer
    )
    return summaries < 2 and not pattern.tally(line)[1]


def ends_with_sums(columns: Sequence[Column]) -> bool:
    """True if the last row, whatever its label, holds the sums of the others."""
    summed = [c.values for c in columns if c.kind == "number" and not np.isnan(c.values[-1])]
    has_gap = any(np.isnan(column.values[-1]) for column in columns)
    telling = 0
    for values in summed:
        with np.errstate(over="ignore", invalid="ignore"):
            if not abs(values[:-1].sum(where=~np.isnan(values[:-1])) - values[-1]) <= 1e-9 * abs(values[-1]):
                return False
        telling += bool(values[-1] and np.count_nonzero(np.nan_to_num(values[:-1])) >= _FEWEST_SUMMED)
    return telling + has_gap >= 2
