"""Reading what the user types, by the rules for files."""

from collections.abc import Sequence

import numpy as np

from analysis.arrays import Floats
from analysis.data.ambiguity import Ambiguity
from analysis.data.date_column import DateReadings
from analysis.data.levels import is_missing_level, level_key, tidy
from analysis.data.notes import quoted
from analysis.data.number_column import NumberContext, decimal_mark, read_number_column
from analysis.data.numbers import CLOCK_UNIT
from analysis.data.raw import Piece, RawColumn
from analysis.data.shapes import is_missing, shape_of
from analysis.data.survey import DATE, Survey
from analysis.data.table import ColumnKind
from analysis.errors import InputError
from analysis.work import Work


def read_cell(text: str, kind: ColumnKind, levels: Sequence[str] = ()) -> float | str | None:
    """A number, days since 1970, or a level (spelled as in `levels`, if there); None if missing."""
    if kind in ("category", "text"):
        key = level_key(text)
        known = text if text in levels else next((each for each in levels if level_key(each) == key), None)
        return known or (None if is_missing_level(key) else tidy(text))
    if is_missing(shape_of(text)):
        return None
    value = _date(text) if kind == "date" else _number(text)
    if np.isnan(value):
        example = "2024-01-31" if kind == "date" else "1234.5"
        raise InputError(
            f"{quoted(text)} is not a {kind}. Type one such as {example}, or nothing if missing."
        )
    return value


def read_numbers(texts: Sequence[str]) -> Floats:
    """In one format for all; NaN where a text is no number."""
    if not texts:
        return np.empty(0)
    survey = _survey(texts)
    try:
        return read_number_column(survey, decimal_mark(survey, NumberContext(None, frozenset(), "space")))
    except Ambiguity:
        doubtful = [text for text in texts if "," in text] or texts
        raise InputError(
            f"The comma in {quoted(doubtful[0])} could be a decimal mark or a thousands mark. "
            "Use a decimal point and no thousands marks."
        ) from None


def _survey(texts: Sequence[str]) -> Survey:
    return Survey(RawColumn("", Work(1), [Piece.of(texts)]))


def _number(text: str) -> float:
    """A typed unit is refused: nothing says that it is the column's, and 5k is not 5."""
    return float(read_numbers([text])[0]) if _survey([text]).unit in ("", "%", CLOCK_UNIT) else np.nan


def _date(text: str) -> float:
    survey = _survey([text])
    if survey.commonest != DATE or not (readings := DateReadings(survey)).are_dates:
        return np.nan
    try:
        return float(readings.values(readings.order(None, ()))[0])
    except Ambiguity:
        raise InputError(f"{quoted(text)} could be several dates. Type it as in 2024-01-31.") from None
