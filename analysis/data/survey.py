"""What the cells of a whole column are: numbers, dates or words."""

from collections import Counter
from functools import cached_property, lru_cache

from analysis.data.dates import DateForm, date_form
from analysis.data.numbers import NumberForm, is_bound, number_form
from analysis.data.raw import RawColumn
from analysis.data.shapes import ZERO, is_missing, shape_of

WORD, DATE, NUMBER = "word", "date", "number"
_VALUES_PER_STRAY = 3
_VALUES_PER_RARE_STRAY = 20
_FEW_SPELLINGS = 3


@lru_cache(4096)
def _sort_of_shape(shape: str) -> str:
    if is_missing(shape) or is_bound(shape):
        return ""
    if form := number_form(shape):
        return NUMBER + form.unit
    return DATE if date_form(shape) else WORD


@lru_cache(4096)
def sort_of(cell: str) -> str:
    """WORD, DATE, or NUMBER followed by its unit; empty if the cell could stand in any column."""
    return _sort_of_shape(shape_of(cell))


def sorts_of(cells: list[str]) -> list[str]:
    """`sort_of` for each, several times as fast."""
    shapes = shape_of("\0".join(cells)).split("\0")
    return list(map(_sort_of_shape, shapes) if len(shapes) == len(cells) else map(sort_of, cells))


class Survey:
    def __init__(self, raw: RawColumn) -> None:
        self.raw = raw
        self.stored = raw.stored_count()
        self.shapes = raw.shape_counts()
        self._by_sort: dict[str, list[str]] = {}
        self._sorts: Counter[str] = Counter()
        for shape, amount in self.shapes.items():
            raw.work.check()
            if sort := _sort_of_shape(shape):
                self._by_sort.setdefault(sort, []).append(shape)
                self._sorts[sort] += amount
        with_unit = [sort for sort in self._sorts if sort.startswith(NUMBER) and sort != NUMBER]
        if with_unit and self._by_sort.get(NUMBER) == [ZERO] and not self.stored:
            sort = max(with_unit, key=self._sorts.__getitem__)
            self._by_sort[sort] += self._by_sort.pop(NUMBER)
            self._sorts[sort] += self._sorts.pop(NUMBER)
        self._sorts[NUMBER] += self.stored

    @cached_property
    def commonest(self) -> str:
        """The commonest sort of value."""
        return max((sort for sort in self._sorts if sort != WORD), key=self._sorts.__getitem__)

    @property
    def value_count(self) -> int:
        return self._sorts[self.commonest]

    @property
    def stray_count(self) -> int:
        return self._sorts.total() - self.value_count

    @property
    def holds_values(self) -> bool:
        """True if the cells that are not of the commonest sort are few enough to be strays."""
        values, strays = self.value_count, self.stray_count
        if not values:  # an empty column, unless it holds a level such as None
            return not strays and all(
                is_missing(shape) and not shape.strip().istitle() for shape in self.shapes
            )
        one_sort_of_stray = strays == self._sorts[WORD] and len(self._by_sort.get(WORD, ())) <= _FEW_SPELLINGS
        return values >= _VALUES_PER_STRAY * strays or (values > max(strays, 2) and one_sort_of_stray)

    @property
    def is_surely_values(self) -> bool:
        return self.stray_count < 2 or self.stray_count * _VALUES_PER_RARE_STRAY < self.value_count

    @property
    def unit(self) -> str:
        return self.commonest.removeprefix(NUMBER)

    @cached_property
    def number_forms(self) -> dict[str, NumberForm]:
        """Of the cells that have the column's unit."""
        return {
            shape: form for shape in self._by_sort.get(self.commonest, ()) if (form := number_form(shape))
        }

    @cached_property
    def date_forms(self) -> dict[str, DateForm]:
        return {shape: form for shape in self._by_sort.get(DATE, ()) if (form := date_form(shape))}

    @cached_property
    def marks_shown(self) -> Counter[str]:
        """For each decimal mark, the number of cells that can be read with it alone."""
        shown: Counter[str] = Counter()
        for shape, form in self.number_forms.items():
            if len(form.marks) == 1:
                shown[form.marks[0]] += self.shapes[shape]
        return shown
