"""The model as a Python function. Users' text appears only through `repr`."""

import keyword
from functools import cached_property
from typing import ClassVar

from analysis.data.clock import SECONDS_IN
from analysis.data.numbers import MARKS
from analysis.export.file_columns import spellings
from analysis.export.notation import COMPARISON, SUM, Code, Written
from analysis.model.functions import FUNCTIONS

_TAKEN = {"np", "data", "row", "fitted", "known", "float", "re"}
_LOGIC = {"and": "np.logical_and", "or": "np.logical_or", "not": "np.logical_not"}
_READERS = {
    "_level": '''
def _level(cell, levels):
    """A reader may have made 7 of 007 and True of TRUE, or left spaces around a word."""
    return None if cell is None else levels.get(str(cell).strip())''',
    "_number": r'''
def _number(cell, mark):
    """40% is 0.4, and ($1,200) is -1200. A cell that is already a number stays as it is."""
    if not isinstance(cell, str):
        return np.nan if cell is None else float(cell)
    text = cell.replace('\u2212', '-')
    found = re.fullmatch(r"([^\d<>]*?)([.,]?\d(?:[.,'\u2019\s]?\d)*)([eE][-+]?\d+)?(\D*\d?\)?)", text.strip())
    if not found:
        return np.nan
    before, digits, exponent, after = found.groups('')
    value = float(re.sub(rf'[^\d.{mark}]', '', digits).replace(',', '.') + exponent)
    sign = -1 if re.search('[-(]', before) or after.startswith('-') else 1
    return sign * value / {'%': 100, '\u2030': 1000}.get(after.strip(' \xa0\u202f)'), 1)''',
    "_time": '''
def _time(cell, unit):
    """13:30 is 13.5. The unit is given in seconds, and a plain number has it already."""
    if isinstance(cell, np.timedelta64) or hasattr(cell, 'total_seconds'):
        return np.timedelta64(cell) / np.timedelta64(unit, 's')
    text = str(cell).strip().lower()
    if ':' not in text:
        return float(text) if text not in ('', 'none', '<na>') else np.nan
    parts = [float(part) for part in text.rstrip('apm. ').split(':')]
    if 'm' in text:
        parts[0] = parts[0] % 12 + 12 * ('p' in text)
    seconds = sum(part * size for part, size in zip(parts, (3600, 60, 1)))
    return seconds / (unit if len(parts) == 3 else 3600)''',
    "_days": r'''
def _days(cell, order):
    """Since 1970. From a date, 2024-01-31, 20240131, 31/01/24 in this order, or a spreadsheet's 45322."""
    text = str(cell).strip()
    if text in ('', 'nan', 'NaT', 'None', '<NA>'):
        return np.nan
    if re.fullmatch(r'\d{5}(\.\d*)?', text):
        return float(text) - 25569
    text = re.sub(r'^(\d{4})(\d\d)(\d\d)(\.0)?$', r'\1-\2-\3', text)
    if found := re.fullmatch(r'(\d+)[-/. ]+(\d+)[-/. ]+(\d+)\.?(.*)', text):
        part = dict(zip('ymd' if len(found[1]) == 4 else order, map(int, found.groups()[:3])))
        year = part['y'] if part['y'] > 99 else 1969 + (part['y'] - 69) % 100
        text = f"{year}-{part['m']:02}-{part['d']:02}{found[4]}"
    return (np.datetime64(text) - np.datetime64('1970-01-01')) / np.timedelta64(1, 'D')''',
}


class Python(Code):
    symbols: ClassVar[dict[str, str]] = {"^": " ** "}
    functions: ClassVar[dict[str, str]] = {name: f"np.{f.compute.__name__}" for name, f in FUNCTIONS.items()}
    names: ClassVar[dict[str, str]] = {"row": "row", "pi": "np.pi", "e": "np.e"}

    def document(self) -> str:
        equation = self.equation
        uses_row = any(node.kind == "row" for node in equation.nodes)
        takes = "`data` maps each column's name to its values" + "; `row` counts from 1" * uses_row
        first, *others = self.summands()
        body = [
            f'"""{takes}."""',
            f"# Predicts {self.predicted!r}.",
            *["row = np.asarray(row, dtype=float)"] * uses_row,
            *(f"{self._locals[name]} = {self._reading(name)}" for name in equation.inputs),
            *(f"{self._locals[name]} = {self.write(n).text}" for name, n in equation.definitions.items()),
            f"fitted = {first}",
            *(f"fitted {summand[0]}={summand[1:]}" for summand in others),
            *self._returning(),
        ]
        used = {reader[0] for reader in map(self._reader, equation.inputs) if reader}
        imports = "import re\n\n" * (not used.isdisjoint({"_days", "_number"})) + "import numpy as np"
        function = "\n    ".join([f"\ndef predict(data{', row' * uses_row}):", *body])
        return "\n\n".join([imports, function, *(_READERS[name] for name in sorted(used))])

    def number(self, value: float) -> Written:
        return Written(repr(value)) if value >= 0 else Written(repr(value), SUM)

    def string(self, text: str) -> Written:
        return Written(repr(text))

    def column(self, name: str) -> Written:
        return Written(self._locals[name])

    def unary(self, operator: str, argument: Written) -> Written:
        if operator in _LOGIC:
            return _as_number(self.call(_LOGIC[operator], [argument]))
        return super().unary(operator, argument)

    def binary(self, operator: str, left: Written, right: Written) -> Written:
        if operator in _LOGIC:
            return _as_number(self.call(_LOGIC[operator], [left, right]))
        written = super().binary(operator, left, right)
        return _as_number(written) if written.binding == COMPARISON else written

    @cached_property
    def _locals(self) -> dict[str, str]:
        """A column keeps its name if Python allows. Only the made-up names begin with an underscore."""
        names = [*self.equation.inputs, *self.equation.definitions]
        return {name: name if _is_free(name) else f"_x{place}" for place, name in enumerate(names, 1)}

    def _reader(self, name: str) -> tuple[str, object] | None:
        """The function that reads the column's cells, and its second argument."""
        column = self.equation.columns[name]
        if column.has_levels:
            return "_level", {text: level for level, texts in spellings(column).items() for text in texts}
        if column.kind == "date":
            return "_days", column.written if column.written in ("dmy", "mdy") else "ymd"
        if column.written in MARKS:
            return "_number", MARKS[column.written]
        return ("_time", SECONDS_IN[column.written]) if column.written in SECONDS_IN else None

    def _reading(self, name: str) -> str:
        if not (reader := self._reader(name)):
            return f"np.asarray(data[{name!r}], dtype=float)"
        return f"np.array([{reader[0]}(_cell, {reader[1]!r}) for _cell in np.atleast_1d(data[{name!r}])])"

    def _returning(self) -> list[str]:
        """An unknown level would pass for the reference."""
        equation, result = self.equation, self.transformed_back(Written("fitted")).text
        checks = [
            f"np.isin({self._locals[name]}, [{', '.join(self.value_of(name, each).text for each in levels)}])"
            for name, levels in equation.known_levels.items()
        ]
        checks += [f"np.isfinite({self._locals[name]})" for name in equation.compared]
        if not checks:
            return [f"return {result}"]
        return [f"known = {' & '.join(checks)}", f"return np.where(known, {result}, np.nan)"]


def _is_free(name: str) -> bool:
    usable = name.isascii() and name.isidentifier() and name[0].isalpha()
    return usable and not keyword.iskeyword(name) and name not in _TAKEN


def _as_number(truth: Written) -> Written:
    """numpy adds two truth values as "or"."""
    return Written(f"np.where({truth.text}, 1.0, 0.0)")
