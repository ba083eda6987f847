"""Writing expressions with only the brackets that they need. The base class writes ForwardFit's own."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from analysis.export.equation import Equation, Summand
from analysis.export.file_columns import level_number
from analysis.model.expression import BINDING, PREFIX_BINDING, Node, fold, quote
from analysis.model.outcome import SUM_OF_TERMS

ATOM = 9
COMPARISON, SUM, PRODUCT, POWER = (BINDING[symbol] for symbol in ("==", "+", "*", "^"))


class Written(NamedTuple):
    text: str
    binding: int = ATOM  # how tightly it holds together


def shortest(value: float) -> str:
    """The fewest digits that give the same float again."""
    return repr(value).removesuffix(".0")


class Notation:
    symbols: ClassVar[dict[str, str]] = {"^": "^"}  # any other operator is itself, between spaces
    functions: ClassVar[dict[str, str]] = {}
    names: ClassVar[dict[str, str]] = {"row": "row", "pi": "pi", "e": "e"}
    brackets = "({})"

    def __init__(self, equation: Equation) -> None:
        self.equation = equation

    def document(self) -> str:
        total = f"{self.write(self.equation.response).text} = " + "\n    ".join(self.summands())
        return "\n".join([total, *(f"where {name} = {value}" for name, value in self.definitions())])

    def definitions(self) -> Iterator[tuple[str, str]]:
        roots = [self.equation.response, *(term.node for term in self.equation.terms)]
        for name, node in self.equation.definitions_for(roots).items():
            yield self.column(name).text, self.write(node).text

    def summands(self) -> Iterator[str]:
        """Each but the first begins with its sign."""
        for position, (value, node) in enumerate(self._addends):
            if self.equation.curve and node:
                yield self.write(node).text
                continue
            sign = ("- " if value < 0 else "+ ") if position else "-" * (value < 0)
            number = self.number(abs(value))
            yield sign + (self.binary("*", number, self.write(node)) if node else number).text

    @property
    def _addends(self) -> list[Summand]:
        return self.equation.summands

    def write(self, root: Node) -> Written:
        return fold(root, self._combine)

    def within(self, written: Written, binding: int) -> str:
        return written.text if written.binding >= binding else self.brackets.replace("{}", written.text)

    def number(self, value: float) -> Written:
        return Written(shortest(value), SUM if value < 0 else ATOM)

    def string(self, text: str) -> Written:
        return Written('"' + text.replace('"', '""') + '"')

    def column(self, name: str) -> Written:
        return Written(quote(name))

    def constant(self, name: str) -> Written:
        return Written(self.names[name])

    def value_of(self, column: str, text: str) -> Written:
        """A level or a date that stands beside this column."""
        return self.string(text)

    def call(self, function: str, arguments: list[Written]) -> Written:
        return Written(f"{self.functions.get(function, function)}({', '.join(a.text for a in arguments)})")

    def unary(self, operator: str, argument: Written) -> Written:
        symbol = self.symbols.get("not", "not ") if operator == "not" else "-"
        binding = PREFIX_BINDING[operator]
        return Written(symbol + self.within(argument, binding + 1), binding)

    def binary(self, operator: str, left: Written, right: Written) -> Written:
        binding = BINDING[operator]
        # Languages disagree on how powers and comparisons chain, so neither is ever left to do so.
        first = self.within(left, binding + (binding in (POWER, COMPARISON)))
        symbol = self.symbols.get(operator, f" {operator} ")
        signed = right.text.startswith("-") and binding >= SUM  # a * -b is right, but hard to read
        return Written(first + symbol + self.within(right, ATOM if signed else binding + 1), binding)

    def with_value(self, operator: str, column: str, text: str, arguments: list[Written]) -> Written:
        """A column compared with one of its levels, or combined with a date."""
        return self.binary(operator, *arguments)

    def _combine(self, node: Node, arguments: list[Written]) -> Written:
        match node.kind:
            case "number":
                return self.number(float(node.text))
            case "string":
                return Written("")  # its meaning depends on the column beside it
            case "column" | "parameter":
                return self.column(node.text)
            case "row" | "constant":
                return self.constant(node.text)
            case "call":
                return self.call(node.text, arguments)
        if len(arguments) == 1:
            return self.unary(node.text, arguments[0])
        texts = {argument.kind: argument.text for argument in node.arguments}
        if "string" not in texts:
            return self.binary(node.text, *arguments)
        position = int(node.arguments[1].kind == "string")
        arguments[position] = self.value_of(texts["column"], texts["string"])
        return self.with_value(node.text, texts["column"], texts["string"], arguments)


class Code(Notation):
    """A notation that is computed from the user's own table, with dates as days since 1970."""

    def value_of(self, column: str, text: str) -> Written:
        if (held := self.equation.columns[column]).has_levels:
            return self.string(text)
        return self.number(self._unrounded.get((column, text), level_number(text, held.kind)))

    @property
    def predicted(self) -> str:
        """What the code's result is an estimate of."""
        return self.equation.outcome.name

    @property
    def _addends(self) -> list[Summand]:
        return self.equation.guarded_summands

    def transformed_back(self, fitted: Written) -> Written:
        """From the sum of the terms to the prediction."""

        def combine(node: Node, arguments: list[Written]) -> Written:
            return fitted if node is SUM_OF_TERMS else self._combine(node, arguments)

        return fold(self.equation.outcome.node, combine)

    @cached_property
    def _unrounded(self) -> dict[tuple[str, str], float]:
        """By column and level, where numbers serve as a category."""
        columns = (self.equation.columns[name] for name in self.equation.known_levels)
        return {
            (column.name, column.cell_text(index)): float(column.values[index])
            for column in columns
            if not column.has_levels
            for index in np.unique(column.values, return_index=True)[1]
        }
