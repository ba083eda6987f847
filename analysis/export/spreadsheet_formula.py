"""The model as a formula for row 2 of a sheet with the table's columns from A and headings in row 1."""

import re
from typing import ClassVar

from xlsxwriter.utility import xl_rowcol_to_cell

from analysis import limits
from analysis.data.clock import SECONDS_IN
from analysis.data.table import SECONDS_PER_DAY
from analysis.export.equation import Equation, is_level
from analysis.export.file_columns import spellings
from analysis.export.notation import ATOM, COMPARISON, PRODUCT, SUM, Code, Written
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
        self._spellings = {name: spellings(equation.columns[name]) for name in equation.known_levels}
        self._computed: dict[str, Written] = {}  # spelled out, since the user's sheet has no such columns
        for name, node in equation.definitions.items():
            self._computed[name] = self.write(node)
            _short_enough(self._computed[name].text)

    def document(self) -> str:
        first, *others = self.summands()
        total = first + "".join(summand[0] + summand[2:] for summand in others)
        total = self.transformed_back(Written(total, SUM)).text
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
        cell, column = self._cell(name), self.equation.columns[name]
        if column.written in SECONDS_IN:  # a sheet holds a time as a part of a day
            return Written(f"{cell}*{SECONDS_PER_DAY // SECONDS_IN[column.written]}", PRODUCT)
        if column.written == "digits":  # 20240131 in the user's file, but a date in Data with Results
            cell = f"IF({cell}<10^7,{cell},DATE(INT({cell}/10^4),MOD(INT({cell}/100),100),MOD({cell},100)))"
        return Written(f"{cell}-DATE(1970,1,1)", SUM) if column.kind == "date" else Written(cell)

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

    def with_value(self, operator: str, column: str, text: str, arguments: list[Written]) -> Written:
        if not self.equation.columns[column].has_levels:
            return self.binary(operator, *arguments)
        cell = self.call("TRIM", [self.column(column)])
        texts = dict.fromkeys(re.sub(" +", " ", each) for each in self._spellings[column][text])
        matches = [self.call("EXACT", [cell, self.string(each)]) for each in texts]  # "=" ignores case
        same = self.call("OR", matches) if len(matches) > 1 else matches[0]
        return _as_number(same) if operator == "==" else self.unary("not", same)

    def _cell(self, name: str) -> str:
        return str(xl_rowcol_to_cell(1, self.equation.design.table.names.index(name)))

    def _is_typed_number(self, name: str) -> bool:
        return name in self.equation.inputs and not self.equation.columns[name].has_levels


def _as_number(truth: Written) -> Written:
    """A truth value counts as greater than any number."""
    return Written(f"IF({truth.text},1,0)")


def _short_enough(formula: str) -> str:
    remedy = "Export the data with the fitted values instead."
    limits.refuse_above(_LONGEST, len(formula), "characters in the spreadsheet formula", remedy)
    return formula
