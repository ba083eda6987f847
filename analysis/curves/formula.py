"""A formula with parameters: what is said of each in its braces, and which of them enter linearly."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from analysis import limits
from analysis.data.table import Table
from analysis.errors import InputError
from analysis.model.expression import Node, fold, parameter_name, parse, tokens, walk
from analysis.wording import listing

_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_HINTS = "{k=0.5} gives a start, {k:=0.5} a fixed value, and {k>0} or {0<k<1} bounds"


@dataclass(frozen=True)
class Parameter:
    name: str
    start: float | None = None
    lower: float = -math.inf
    upper: float = math.inf  # equal to `lower` if the parameter is fixed

    @property
    def fixed(self) -> bool:
        return self.lower == self.upper


@dataclass(frozen=True, eq=False)
class Formula:
    text: str
    node: Node
    parameters: tuple[Parameter, ...]  # in the order of their first use

    @cached_property
    def names(self) -> list[str]:
        return [parameter.name for parameter in self.parameters]

    @property
    def plain(self) -> str:
        """For reading: without the braces."""
        return filled(self.text, {name: name for name in self.names})

    @cached_property
    def linear(self) -> frozenset[str]:
        """Parameters in which, taken together, the formula is a straight line. The earlier have priority."""
        found: frozenset[str] = frozenset()
        for parameter in self.parameters:
            if not parameter.fixed and _degree(self.node, found | {parameter.name}) <= 1:
                found |= {parameter.name}
        return found

    @cached_property
    def operations(self) -> tuple[Node, ...]:
        """The nodes that depend on a parameter, each after its arguments."""
        found: dict[Node, None] = {}
        for node in walk(self.node):
            if node.kind == "parameter" or any(argument in found for argument in node.arguments):
                found[node] = None
        return tuple(found)

    @cached_property
    def inputs(self) -> tuple[Node, ...]:
        """The largest parts that have no parameter. They are computed once, as any term is."""
        operations = set(self.operations)
        return tuple(part for node in self.operations for part in node.arguments if part not in operations)

    def position(self, name: str) -> int:
        if name not in self.names:
            raise InputError(f"The curve has no parameter “{name}”. It has {listing(self.names, 20)}.")
        return self.names.index(name)

    def hinted(self, hints: Iterable[str]) -> "Formula":
        """Each hint is what may stand in braces, such as `k>0`."""
        parameters = list(self.parameters)
        for hint in hints:
            braces = "{" + hint.strip().removeprefix("{").removesuffix("}") + "}"
            if not (name := parameter_name(braces)):
                raise InputError(f"Cannot read {braces}: {_HINTS}.")
            index = self.position(name)
            parameters[index] = _with_hint(parameters[index], braces)
        return replace(self, parameters=tuple(parameters))


def read_formula(text: str, table: Table) -> Formula:
    node = parse(text, table, parameters=True)
    names = dict.fromkeys(each.text for each in walk(node) if each.kind == "parameter")
    if not names:
        raise InputError(
            f"The formula “{text}” has no parameter to fit. Put each in braces, as in {{a}}*exp(-{{k}}*x)."
        )
    limits.refuse_above(limits.PARAMETERS, len(names), "parameters in a formula", "Use fewer.")
    formula = Formula(text, node, tuple(map(Parameter, names)))
    return formula.hinted(token.text for token in tokens(text) if token.kind == "parameter")


def filled(text: str, values: Mapping[str, str]) -> str:
    """The text with these in place of its parameters. A value is a signed number, or is in brackets."""
    found = list(tokens(text))
    for index, token in reversed(list(enumerate(found))):
        if token.kind != "parameter":
            continue
        value, start = values[parameter_name(token.text) or ""], token.start
        if value.startswith("-"):
            before = found[index - 1] if index else None
            is_base = index + 1 < len(found) and found[index + 1].text == "^"
            if is_base or (before and before.text in ("*", "/", "^")):
                value = f"({value})"
            elif before and before.kind == "symbol" and before.text in "+-":  # two signs become one
                leads = index < 2 or (found[index - 2].kind == "symbol" and found[index - 2].text != ")")
                sign = "-" if before.text == "+" else "" if leads else "+"
                value, start = sign + text[before.end : start] + value[1:], before.start
        text = text[:start] + value + text[token.end :]
    return text


def _with_hint(parameter: Parameter, braces: str) -> Parameter:
    name = re.escape(parameter.name)
    clause = re.compile(rf"(?:({_NUMBER})<=?)?{name}(?:(:=|=|<|>)=?({_NUMBER}))?")
    for part in re.sub(r"\s", "", braces[1:-1]).replace("−", "-").split(","):
        match = clause.fullmatch(part)
        if not match or not all(math.isfinite(float(match[group] or 0)) for group in (1, 3)):
            raise InputError(f"Cannot read {braces}: {_HINTS}.")
        if match[1]:
            parameter = replace(parameter, lower=max(parameter.lower, float(match[1])))
        if match[2] in (">", ":="):
            parameter = replace(parameter, lower=max(parameter.lower, float(match[3])))
        if match[2] in ("<", ":="):
            parameter = replace(parameter, upper=min(parameter.upper, float(match[3])))
        if match[2] == "=":
            parameter = replace(parameter, start=float(match[3]))
    if parameter.lower > parameter.upper:
        raise InputError(f"No value of “{parameter.name}” meets all that is asked of it in {braces}.")
    if not (
        parameter.start is None or parameter.fixed or parameter.lower <= parameter.start <= parameter.upper
    ):
        raise InputError(f"The start of “{parameter.name}” is outside its bounds.")
    return parameter


def _degree(root: Node, names: frozenset[str]) -> int:
    """As a polynomial in these parameters; 2 or more also stands for no polynomial."""

    def combine(node: Node, degrees: list[int]) -> int:
        if node.kind == "parameter":
            return node.text in names
        if node.kind == "operator" and node.text in ("+", "-"):
            return max(degrees)
        if node.kind == "operator" and (node.text == "*" or (node.text == "/" and not degrees[1])):
            return sum(degrees)
        return 2 * any(degrees)

    return fold(root, combine)
