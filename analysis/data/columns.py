"""Choosing each column's kind, and reading it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from analysis.arrays import Floats
from analysis.data.date_column import DateReadings, may_be_serial_dates, numbers_as_dates
from analysis.data.levels import read_levels
from analysis.data.names import identifies, names_date, names_identifier, names_postcode
from analysis.data.notes import Notes, quoted
from analysis.data.number_column import (
    NumberContext,
    clock_unit,
    decimal_mark,
    mark_if_dressed,
    note_number_format,
    read_number_column,
)
from analysis.data.numbers import is_bound
from analysis.data.options import ReadOptions
from analysis.data.shapes import USUAL_MARKERS, is_missing
from analysis.data.survey import DATE, Survey
from analysis.data.table import Column, Written

_FEW_LEVELS = 12
EXACT_DIGITS = 15
_PADDED = re.compile(r"\s*0[0-9]")


class ColumnReader:
    """Reads columns one by one, each in the light of the others."""

    def __init__(
        self, surveys: Sequence[Survey], separator: str | None, options: ReadOptions, notes: Notes
    ) -> None:
        self._surveys, self._options, self._notes = surveys, options, notes
        self._numbers = NumberContext.of(surveys, options.decimal, separator)
        dated = {s: DateReadings(s) for s in surveys if s.holds_values and s.commonest == DATE}
        self._dates = {survey: readings for survey, readings in dated.items() if readings.are_dates}
        self._orders = {readings.shown for readings in self._dates.values() if readings.shown}

    def columns(self, headings: Sequence[str]) -> Iterator[Column]:
        """`headings` are the names as the file has them."""
        for position, (survey, heading) in enumerate(zip(self._surveys, headings, strict=True)):
            column = self._as_dates(survey) or self._as_numbers(survey, heading) or self._as_levels(survey)
            is_row_names = position == 0 and not heading and column.kind == "number"
            yield (
                replace(column, identifier=True)
                if is_row_names or identifies(column, heading, headings)
                else column
            )

    def _as_dates(self, survey: Survey) -> Column | None:
        if not (readings := self._dates.pop(survey, None)):
            return None
        order = readings.order(self._options.date_order, self._orders)
        readings.note(order, self._notes)
        self._note_lost_cells(survey, readings.values(order), "a date")
        return Column(survey.raw.name, "date", readings.values(order), written=cast(Written, order))

    def _as_numbers(self, survey: Survey, heading: str) -> Column | None:
        name = survey.raw.name
        if not survey.holds_values or survey.commonest == DATE or holds_codes(survey, heading):
            return None
        if self._options.keep_na and not survey.value_count and "NA" in survey.shapes:
            return None
        mark = decimal_mark(survey, self._numbers)
        values = read_number_column(survey, mark)
        if _has_word_among_few_levels(survey, values):
            return None
        note_number_format(survey, mark, self._numbers, self._notes)
        self._note_lost_cells(survey, values, "a number" + f" in {survey.unit}" * bool(survey.unit))
        if self._options.missing:
            values[np.isin(values, self._options.missing_numbers)] = np.nan
        if not survey.value_count:
            self._notes.about_column(name, "There are no values in {}.")
        if names_date(heading) and (dates := numbers_as_dates(values)):
            self._notes.about_column(name, f"Read the numbers in {{}} as {dates[1]}.")
            return Column(name, "date", dates[0], written="digits" if np.nanmin(values) >= 1e7 else "")
        if may_be_serial_dates(values):
            self._notes.about_column(
                name, "Read {} as numbers, but they may be a spreadsheet's serial dates."
            )
        return Column(name, "number", values, written=clock_unit(survey) or mark_if_dressed(survey, mark))

    def _as_levels(self, survey: Survey) -> Column:
        name = survey.raw.name
        if names_postcode(name) and survey.value_count:
            self._notes.about_column(name, "Read {} as postcodes, not as numbers.")
        elif survey.stray_count and 4 * survey.value_count >= survey.stray_count:
            values = "dates" if survey.commonest == DATE else "numbers"
            self._notes.about_column(
                name,
                f"Read {{}} as words: too many cells are not {values} of one sort. "
                "If a word there means that the value is missing, say so (--missing WORD).",
            )
        return read_levels(survey.raw, self._options, self._notes)

    def _note_lost_cells(self, survey: Survey, values: Floats, wanted: str) -> None:
        raw, lost = survey.raw, np.isnan(values)
        if not lost.any():
            return
        marked, bounds = raw.having(is_missing), raw.having(is_bound)
        self._notes.about_cells(raw, lost & ~marked & ~bounds, f"is not {wanted}")
        self._notes.about_cells(raw, bounds, "gives only a bound")
        unusual = marked & ~raw.having(lambda shape: shape.strip() in USUAL_MARKERS)
        if unusual.any():
            marker = quoted(raw.text(int(np.argmax(unusual))))
            self._notes.about_column(raw.name, f"In {{}}, read marks such as {marker} as missing.")


def holds_codes(survey: Survey, heading: str) -> bool:
    """True of postcodes, and of identifiers that would lose something as numbers, such as 007."""
    if not survey.value_count or not (names_postcode(heading) or names_identifier(heading)):
        return False
    if names_postcode(heading) or survey.stray_count or survey.unit:
        return True
    if any(len(form.digits) > EXACT_DIGITS and form.is_whole for form in survey.number_forms.values()):
        return True
    pieces = survey.raw.each_piece()
    return any(any(map(_PADDED.match, piece.words.texts())) for piece in pieces if piece.words)


def _has_word_among_few_levels(survey: Survey, values: Floats) -> bool:
    """In doses 1, 2, 3 and "control", the word is a level like the others."""
    if survey.is_surely_values:
        return False
    return len(np.unique(values[~np.isnan(values)])) <= min(_FEW_LEVELS, survey.value_count / 2)
