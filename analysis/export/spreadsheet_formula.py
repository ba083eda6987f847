"""The model as a formula for row 2 of a sheet with the table's columns from A and headings in row 1."""

import re
from typing import ClassVar

from xlsxwriter.utility import xl_rowcol_to_cell

from analysis import limits
from analysis.export.equation import Equation, is_level
from analysis.export.notation import ATOM, COMPARISON, SUM, Code, Written
from analysis.model.expression import BINDING
from analysis.model.functions import FUNCTIONS

_LONGEST = 8192


class Spreadsheet(Code):
    symbols: ClassVar[dict[str, str]] = {symbol: symbol for symbol in BINDING} | {"==": "=", "!=": "<>"}
    functions: ClassVar[dict[str, str]] = {name: name.upper() for name in FUNCTIONS}
    functions |= {"log": "LN", "floor": "INT"}
    names: ClassVar[dict[str, str]] = {"row": "(ROW()-1)", "pi": "PI()", "e": "EXP(1)"}

    def __init__(self, equation: Equation) -> None:
        super().__init__(equation)
        self._computed: dict[str, Written] = {}  # spelled out, since the user's sheet has no such columns
        for name, node in equation.definitions.items():
            self._computed[name] = self.write(node)
            _short_enough(self._computed[name].text)

    def document(self) -> str:
        first, *others = self.summands()
        total = first + "".join(summand[0] + summand[2:] for summand in others)
        # A spreadsheet would take an empty cell for 0, and an unknown level for the reference.
        known = self.equation.known_levels
        numbers = [self._cell(name) for name in self.equation.inputs if name not in known]
        checks = [f"COUNT({','.join(numbers)})={len(numbers)}"] if numbers else []
        for name, levels in known.items():
            checks.append("+".join(self.write(is_level(name, level)).text for level in levels) + ">0")
        checks += [f"ISNUMBER({self._cell(name)})" for name in known if self._is_typed_number(name)]
        return _short_enough(f"=IF(AND({','.join(checks)}),{total},NA())" if checks else f"={total}")

    def string(self, text: str) -> Written:
        """A tab or a line break would end the cell when the formula is pasted."""
        quoted = super().string(text).text
        return Written(re.sub(r"[\x00-\x1f]", lambda match: f'"&CHAR({ord(match[0])})&"', quoted))

    def column(self, name: str) -> Written:
        if name in self._computed:
            return self._computed[name]
        if self.equation.kinds[name] == "date":
            return Written(f"{self._cell(name)}-DATE(1970,1,1)", SUM)
        return Written(self._cell(name))

    def call(self, function: str, arguments: list[Written]) -> Written:
        if function == "log2":
            return self.call("LOG", [*arguments, Written("2")])
        return Written(f"{self.functions.get(function, function)}({','.join(a.text for a in arguments)})")

    def unary(self, operator: str, argument: Written) -> Written:
        if operator == "not":
            return Written(f"IF({argument.text},0,1)")
        return Written("-" + self.within(argument, ATOM), SUM)  # here -x^2 would be (-x)^2

    def binary(self, operator: str, left: Written, right: Written) -> Written:
        if operator in ("and", "or"):
            return _as_number(self.call(operator.upper(), [left, right]))
        if operator == "^" and right.text == "0":  # 0^0 is an error there
            return Written("1")
        written = super().binary(operator, left, right)
        return _as_number(written) if written.binding == COMPARISON else written

    def with_value(self, operator: str, column: str, arguments: list[Written]) -> Written:
        if self.equation.kinds[column] in ("number", "date"):
            return self.binary(operator, *arguments)
        same = self.call("EXACT", arguments)  # "=" ignores case
        return _as_number(same) if operator == "==" else self.unary("not", same)

    def _cell(self, name: str) -> str:
        return str(xl_rowcol_to_cell(1, self.equation.design.table.names.index(name)))

    def _is_typed_number(self, name: str) -> bool:
        return name in self.equation.inputs and self.equation.kinds[name] in ("number", "date")


def _as_number(truth: Written) -> Written:
    """A truth value counts as greater than any number."""
    return Written(f"IF({truth.text},1,0)")


def _short_enough(formula: str) -> str:
    remedy = "Export the data with the fitted values instead."
    limits.refuse_above(_LONGEST, len(formula), "characters in the spreadsheet formula", remedy)
    return formula
