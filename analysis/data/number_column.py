"""Reading a column of numbers, in one format for all its cells."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from analysis.arrays import Floats
from analysis.data.ambiguity import Ambiguity
from analysis.data.notes import Notes, first_cell, quoted
from analysis.data.numbers import CLOCK_UNIT, MARKS, NumberForm
from analysis.data.shapes import ZERO
from analysis.data.survey import Survey
from analysis.data.table import Written

_CELLS_PER_SLIP = 100


@dataclass(frozen=True)
class NumberContext:
    """What decides for a column whose own cells leave the decimal mark open."""

    chosen: str | None  # by the user
    shown: frozenset[str]  # by the file's columns
    separator: str | None  # None in a workbook

    @classmethod
    def of(cls, surveys: Iterable[Survey], chosen: str | None, separator: str | None) -> "NumberContext":
        shown = (survey.marks_shown.most_common(1) for survey in surveys if survey.holds_values)
        return cls(chosen, frozenset(commonest[0][0] for commonest in shown if commonest), separator)


def decimal_mark(survey: Survey, context: NumberContext) -> str:
    shown = [mark for mark, _ in survey.marks_shown.most_common()]
    doubtful = [form for form in survey.number_forms.values() if form.is_ambiguous]
    if not doubtful and len(shown) < 2:
        return shown[0] if shown else "point"
    if context.chosen:
        return context.chosen
    if len(shown) == 2 and not _is_slip(survey.marks_shown, doubtful):
        raise _both_marks(survey)
    if shown:
        return shown[0]
    if len(context.shown) == 1:
        return next(iter(context.shown))
    if not context.shown and _is_point_by_custom(survey, doubtful, context.separator):
        return "point"
    forms = survey.number_forms
    cell = first_cell(survey.raw, survey.raw.having(lambda shape: forms.get(shape) in doubtful))
    problem = f"In {quoted(survey.raw.name)}, {cell} could have a decimal mark or a thousands mark."
    raise Ambiguity(problem, "decimal", *MARKS)


def _is_slip(shown: Counter[str], doubtful: list[NumberForm]) -> bool:
    """True if the rarer mark is a slip of the hand, and no cell's value depends on that being so."""
    (_, usual), (rarer, slips) = shown.most_common()
    few = slips * _CELLS_PER_SLIP <= usual or (slips == 1 and usual > 2)
    return few and not any(MARKS[rarer] in form.digits for form in doubtful)


def _is_point_by_custom(survey: Survey, doubtful: list[NumberForm], separator: str | None) -> bool:
    if separator == "comma":
        return True
    if separator == "semicolon" or any("," in form.digits for form in doubtful):
        return False
    # 1.250 beside 980 is how a spreadsheet groups thousands; a program would have written 980.000.
    beside_whole = survey.stored or any(form.is_whole for form in survey.number_forms.values())
    return separator == "space" or not beside_whole


def _both_marks(survey: Survey) -> Ambiguity:
    def example(mark: str) -> str:
        shapes = {shape for shape, form in survey.number_forms.items() if form.marks == (mark,)}
        return first_cell(survey.raw, survey.raw.having(shapes.__contains__))

    problem = (
        f"{quoted(survey.raw.name)} has both a decimal point ({example('point')}) and a decimal comma "
        f"({example('comma')}). Cells that have the other mark will be missing."
    )
    return Ambiguity(problem, "decimal", *MARKS)


def read_number_column(survey: Survey, mark: str) -> Floats:
    readers = {shape: form.reader(mark) for shape, form in _usable(survey, mark).items()}
    values = survey.raw.read(readers.get, with_stored=True)
    if clock_unit(survey) == "minutes":
        is_long = survey.raw.having(_has_hours_to_seconds)
        values[is_long] = np.round(3600 * values[is_long], 9) / 60
    return values


def _has_hours_to_seconds(shape: str) -> bool:
    return shape.count(":") == 2


def clock_unit(survey: Survey) -> Written:
    """55:30 is minutes if it has a fraction, or if that brings it nearer to the cells such as 1:01:10."""
    if survey.unit != CLOCK_UNIT:
        return ""
    forms = {shape: form for shape, form in survey.number_forms.items() if shape != ZERO}
    short = [form.match for form in forms.values() if not form.match["second"]]
    if not short or any(form.match["half"] for form in forms.values()):
        return "hours"
    if any(match["fraction"] for match in short):
        return "minutes"
    values = survey.raw.read({shape: form.reader("point") for shape, form in forms.items()}.get)
    is_long = survey.raw.having(_has_hours_to_seconds)
    longer, shorter = values[is_long & (values > 0)], values[~is_long & (values > 0)]
    are_minutes = len(longer) and len(shorter) and np.median(shorter) > np.sqrt(60) * np.median(longer)
    return "minutes" if are_minutes else "hours"


def mark_if_dressed(survey: Survey, mark: str) -> Written:
    """For exported code, if `float` cannot read the cells but their digits leave no doubt."""
    forms = survey.number_forms.values()
    if mark == "point" and all(form.reader(mark) == "bare" for form in forms):
        return ""
    is_doubtful = survey.stray_count or len(_usable(survey, mark)) < len(forms)
    if is_doubtful or (mark == "comma" and any("." in form.digits for form in forms)):
        return ""
    return "point" if mark == "point" else "comma"


def note_number_format(survey: Survey, mark: str, context: NumberContext, notes: Notes) -> None:
    forms, unit = _usable(survey, mark).values(), survey.unit
    note = partial(notes.about_column, survey.raw.name)
    if mark == "comma":
        note(f"Read {'{}' if 'point' in context.shown else 'the numbers'} with a decimal comma.")
    if any(form.is_grouped(mark) for form in forms):
        note("Read {} with thousands marks.")
    if clock_unit(survey) == "minutes":
        note("Read the times in {} as minutes: 12:15 is 12.25, and 1:01:30 is 61.5.")
    elif unit == CLOCK_UNIT and any(map(_has_hours_to_seconds, survey.number_forms)):
        note("Read the times in {} as hours: 13:30:00 is 13.5.")
    elif unit == CLOCK_UNIT:
        note("Read the times in {} as hours: 13:30 is 13.5. (Minutes and seconds give minutes.)")
    elif unit in ("%", "‰"):
        note(f"Read {{}} as fractions: 125{unit} is {1.25 if unit == '%' else 0.125}.")
    elif unit := unit or max((form.currency for form in forms), default=""):
        note(f"Read {{}} without the unit {quoted(unit)}.")
    if any("(" in form.match.string for form in forms):
        note("Read the numbers in brackets in {} as negative.")


def _usable(survey: Survey, mark: str) -> dict[str, NumberForm]:
    """Accountants give the currency in some rows only, but a second currency is another unit."""
    currencies: Counter[str] = Counter()
    for shape, form in survey.number_forms.items():
        currencies[form.currency] += survey.shapes[shape] * bool(form.currency)
    allowed = ("", *(currency for currency, _ in currencies.most_common(1)))
    forms = survey.number_forms.items()
    return {shape: form for shape, form in forms if mark in form.marks and form.currency in allowed}
