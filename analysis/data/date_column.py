"""Reading a column of dates, in one order for all its cells."""

from collections.abc import Collection
from functools import cached_property, partial

import numpy as np

from analysis.arrays import Floats
from analysis.data.ambiguity import Ambiguity
from analysis.data.dates import CENTURY_PIVOT, days_since_1970
from analysis.data.notes import Notes, first_cell, quoted
from analysis.data.options import DATE_ORDERS
from analysis.data.survey import Survey

_FIRST = {"d": "day", "m": "month", "y": "year"}
_DATES_PER_SLIP = 10
_SERIAL_OF_1970 = 25_569
_SERIAL_OF_2100 = 73_051
_RECENT_SERIALS = (40_179, 49_310)  # 2010 to 2035
_FEWEST_SERIALS = 5


class DateReadings:
    """A column read in each order that its spelling allows."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._forms = survey.date_forms.values()
        self._has_order = any(form.orders for form in self._forms)
        orders = max((form.orders for form in self._forms), key=len) or ("dmy",)
        self._values = {order: self._read(order) for order in orders}
        self._valid = {order: ~np.isnan(values) for order, values in self._values.items()}

    @property
    def are_dates(self) -> bool:
        """False of codes such as 12-34-56, which only look like dates."""
        valid = np.count_nonzero(np.logical_or.reduce(list(self._valid.values())))
        return bool(4 * valid >= 3 * self._survey.value_count)

    @cached_property
    def possible(self) -> list[str]:
        """The orders that the column's own cells leave open."""
        counts = {order: np.count_nonzero(valid) for order, valid in self._valid.items()}
        best = max(counts, key=counts.__getitem__)
        orders = [order for order in counts if order == best or not self._outweighs(best, order)]
        # Read year first, the days of 15/03/24 and 01/04/24 would lie fourteen years apart.
        if "ymd" in orders and any(self._span(order) < self._span("ymd") for order in orders):
            orders.remove("ymd")
        return orders

    @property
    def shown(self) -> str | None:
        return self.possible[0] if self._has_order and len(self.possible) == 1 else None

    def order(self, chosen: str | None, shown_by_file: Collection[str]) -> str:
        if chosen in self._values:
            return chosen
        first, *others = self.possible
        agree = [np.array_equal(self._values[first], self._values[o], equal_nan=True) for o in others]
        if all(agree):
            return first
        if all(np.array_equal(self._valid[first], self._valid[other]) for other in others):
            if len(shown_by_file) == 1 and (order := next(iter(shown_by_file))) in self.possible:
                return order
            if self.possible == ["dmy", "mdy"] and all("." in f.part("gap") for f in self._forms if f.orders):
                return first  # nobody who writes 01.02.2024 means January
        raise self._ambiguity(first, others[agree.index(False)])

    def values(self, order: str) -> Floats:
        return self._values[order]

    def note(self, order: str, notes: Notes) -> None:
        note = partial(notes.about_column, self._survey.raw.name)
        if self._has_order:
            note(f"Read the dates in {{}} as {DATE_ORDERS[order].lower()}.")
        if any(form.lacks_century for form in self._forms):
            note(f"Read the two-digit years in {{}} as {1900 + CENTURY_PIVOT} to {1999 + CENTURY_PIVOT}.")
        if any(form.part("east") for form in self._forms):
            note("Converted the times in {} to UTC.")

    def _read(self, order: str) -> Floats:
        forms = self._survey.date_forms.items()
        fitting = {s: partial(f.read, order=order) for s, f in forms if not f.orders or order in f.orders}
        return self._survey.raw.read(fitting.get)

    def _outweighs(self, order: str, other: str) -> bool:
        in_favour = np.count_nonzero(self._valid[order] & ~self._valid[other])
        against = np.count_nonzero(self._valid[other] & ~self._valid[order])
        return bool(in_favour > 0 if against == 0 else against == 1 and in_favour >= _DATES_PER_SLIP)

    def _span(self, order: str) -> float:
        return float(np.ptp(self._values[order][self._valid[order]]))

    def _ambiguity(self, order: str, other: str) -> Ambiguity:
        raw = self._survey.raw
        names = [f"the {_FIRST[each[0]]} first" for each in (order, other)]
        only = [self._valid[a] & ~self._valid[b] for a, b in ((order, other), (other, order))]
        if only[0].any() and only[1].any():
            problem = (
                f"{first_cell(raw, only[0])} has {names[0]}, but {first_cell(raw, only[1])} has {names[1]}"
            )
        else:
            differing = (self._values[order] != self._values[other]) & (
                self._valid[order] | self._valid[other]
            )
            problem = f"{first_cell(raw, differing)} could have {names[0]} or {names[1]}"
        return Ambiguity(f"In {quoted(raw.name)}, {problem}.", "date_order", *self.possible)


def may_be_serial_dates(numbers: Floats) -> bool:
    """True of several whole numbers that would all be days of recent years."""
    if (numbers[:_FEWEST_SERIALS] < _RECENT_SERIALS[0]).any():  # as nearly always, and quickly seen
        return False
    present = numbers[~np.isnan(numbers)]
    are_recent = (present >= _RECENT_SERIALS[0]) & (present <= _RECENT_SERIALS[1]) & (present % 1 == 0)
    return len(present) >= _FEWEST_SERIALS and bool(are_recent.all())


def numbers_as_dates(numbers: Floats) -> tuple[Floats, str] | None:
    """The dates, and what the numbers were, if all are a spreadsheet's day numbers or all like 20240131."""
    present = numbers[~np.isnan(numbers)]
    if not len(present):
        return None
    if present.min() >= _SERIAL_OF_1970 and present.max() < _SERIAL_OF_2100:
        return numbers - _SERIAL_OF_1970, "a spreadsheet's serial numbers for dates"
    if present.min() >= 1e7 and present.max() < 1e8 and not (present % 1).any():
        digits = np.nan_to_num(numbers)
        days = days_since_1970(digits // 10_000, digits // 100 % 100, digits % 100)
        if np.array_equal(np.isnan(days), np.isnan(numbers)):
            return days, "dates: year, month and day"
    return None
