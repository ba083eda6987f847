"""The model as a Python function. Users' text appears only through `repr`."""

import keyword
from functools import cached_property
from typing import ClassVar

from analysis.export.notation import COMPARISON, SUM, Code, Written
from analysis.model.expression import BINDING
from analysis.model.functions import FUNCTIONS

_TAKEN = {"np", "data", "row", "fitted", "known", "float", "object"}
_LOGIC = {"and": "np.logical_and", "or": "np.logical_or", "not": "np.logical_not"}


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
            f"# The response is {equation.design.response!r}.",
            *["row = np.asarray(row, dtype=float)"] * uses_row,
            *(f"{self._locals[name]} = {self._reading(name)}" for name in equation.inputs),
            *(f"{self._locals[name]} = {self.write(n).text}" for name, n in equation.definitions.items()),
            f"fitted = {first}",
            *(f"fitted {summand[0]}={summand[1:]}" for summand in others),
            *self._returning(),
        ]
        head = f"import numpy as np\n\n\ndef predict(data{', row' * uses_row}):"
        return "\n    ".join([head, *body])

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

    def _reading(self, name: str) -> str:
        kind = self.equation.kinds[name]
        if kind == "date":
            dates = f"np.asarray(data[{name!r}], dtype='datetime64[s]')"
            return f"({dates} - np.datetime64('1970-01-01')) / np.timedelta64(1, 'D')"
        return f"np.asarray(data[{name!r}], dtype={'float' if kind == 'number' else 'object'})"

    def _returning(self) -> list[str]:
        """A comparison would turn a missing value or an unknown level into a plausible 0."""
        equation = self.equation
        compares = any(n.kind == "operator" and BINDING.get(n.text, 0) <= COMPARISON for n in equation.nodes)
        checks = [
            f"np.isin({self._locals[name]}, [{', '.join(self.value_of(name, each).text for each in levels)}])"
            for name, levels in equation.known_levels.items()
        ]
        numbers = [name for name in equation.inputs if compares and name not in equation.known_levels]
        checks += [f"np.isfinite({self._locals[name]})" for name in numbers]
        if not checks:
            return ["return fitted"]
        return [f"known = {' & '.join(checks)}", "return np.where(known, fitted, np.nan)"]


def _is_free(name: str) -> bool:
    usable = name.isascii() and name.isidentifier() and name[0].isalpha()
    return usable and not keyword.iskeyword(name) and name not in _TAKEN


def _as_number(truth: Written) -> Written:
    """numpy adds two truth values as "or"."""
    return Written(f"np.where({truth.text}, 1.0, 0.0)")
