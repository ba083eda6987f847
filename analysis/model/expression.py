"""Parsing an expression into a tree. Nothing that a user types is ever run as code."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

from analysis import limits
from analysis.data.table import Table
from analysis.errors import InputError
from analysis.model.functions import CATEGORY, CONSTANTS, FUNCTIONS

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Node:
    """`text` is the number as typed, the string, the column's own name, the operator or the function.

    An operator has one argument (`-`, `not`) or two. A constant is `pi` or `e`. A parameter, which only a
    curve's formula may have, is named without its braces.
    """

    kind: Literal["number", "string", "column", "row", "constant", "parameter", "operator", "call"]
    text: str
    arguments: tuple["Node", ...] = ()


class Token(NamedTuple):
    kind: str
    text: str  # without quotes, and with one spelling for each operator
    start: int
    end: int


BINDING = {"or": 1, "and": 2, "==": 4, "!=": 4, "<": 4, "<=": 4, ">": 4, ">=": 4}
BINDING |= {"+": 5, "-": 5, "*": 6, "/": 6, "^": 8}
PREFIX_BINDING = {"not": 3, "-": 7, "+": 7}  # so -x^2 is -(x^2)

_SPELLINGS = {"**": "^", ".^": "^", ".*": "*", "./": "/", "×": "*", "÷": "/", "−": "-"}
_SPELLINGS |= {"=": "==", "~=": "!=", "&": "and", "|": "or"}
_LETTER = r"(?:[A-Za-z_]|[^\x00-\x7f\s−×÷“”])"
_NAME = rf"{_LETTER}(?:\.?(?:{_LETTER}|[0-9]))*"
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<symbol>\*\*|\.[\^*/]|[<>=!~]=|[-+*/^(),<>=&|−×÷]|(?:and|or|not)(?![\w.]))"
    rf"|(?P<name>{_NAME})"
    r"|(?P<parameter>\{[^{}]*\})"
    r"|(?P<quoted>`(?:[^`]|``)*`)"
    r"""|(?P<string>"(?:[^"]|"")*"|'(?:[^']|'')*')"""
    r"|(?P<stray>\S)"
)
_PARAMETER_NAME = re.compile(rf"\{{(?:[^<>]*[0-9.]\s*<=?)?\s*({_NAME})\s*(?:[=:<>,].*)?\}}")


def tokens(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        kind, word = match.lastgroup or "", match.group()
        if kind in ("quoted", "string"):
            word = word[1:-1].replace(word[0] * 2, word[0])
        yield Token(kind, _SPELLINGS.get(word, word) if kind == "symbol" else word, *match.span())


def quote(name: str) -> str:
    """A column's name as it must be written inside an expression."""
    match = _TOKEN.fullmatch(name)
    return name if match and match.lastgroup == "name" else "`" + name.replace("`", "``") + "`"


def with_names_quoted(text: str, table: Table) -> str:
    """With backticks round each column's name that needs them. What is in quotes or braces stays."""
    names = sorted((name for name in table.names if quote(name) != name and name in text), key=len)
    wanted = "|".join(re.escape(name) for name in reversed(names) if not _is_number(name)) or "(?!)"
    pattern = rf"""`[^`]*`|"[^"]*"|\{{[^{{}}]*\}}|(?<![\w.])({wanted})(?![\w.])"""
    return re.sub(pattern, lambda match: quote(match[1]) if match[1] else match[0], text)


def _is_number(name: str) -> bool:
    return bool((match := _TOKEN.fullmatch(name)) and match.lastgroup == "number")


def operand(text: str, table: Table) -> str:
    """An expression, or a bare column name, written so that it can stand inside a larger expression."""
    node = parse(text, table)
    if node.kind == "column":
        return quote(node.text)
    return f"({text})" if node.kind == "operator" else text


def parse(text: str, table: Table, *, parameters: bool = False) -> Node:
    """A text that is a column's whole name means that column, whatever characters it has."""
    if column := table.find(text):
        return Node("column", column.name)
    limits.refuse_above(limits.EXPRESSION_LENGTH, len(text), "characters in an expression", "Shorten it.")
    if not text.strip():
        raise InputError("An expression is empty. Type a column's name, or something like log(x).")
    return _Parser(text, table, parameters).whole()


def walk(node: Node) -> list[Node]:
    """Every node, left to right, arguments before the node that uses them."""
    order, waiting = [], [node]
    while waiting:
        order.append(waiting.pop())
        waiting.extend(order[-1].arguments)
    return order[::-1]


def fold(node: Node, combine: Callable[[Node, list[Result]], Result]) -> Result:
    """Compute a value for each node from its arguments' values. No recursion: a long sum is a deep tree."""
    stack: list[Result] = []
    for each in walk(node):
        first = len(stack) - len(each.arguments)
        stack[first:] = [combine(each, stack[first:])]
    return stack[0]


def columns_in(node: Node) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.text for each in walk(node) if each.kind == "column"))


def parameter_name(braces: str) -> str | None:
    """The name in `{k}`, `{k=0.5}` or `{0<k<1}`. What stands around it is read by `analysis.curves`."""
    match = _PARAMETER_NAME.fullmatch(braces)
    return match[1] if match else None


def with_row_as_column(node: Node, name: str) -> Node:
    """So that the row number can be given any value, in a column of this name."""

    def combine(each: Node, arguments: list[Node]) -> Node:
        return Node("column", name) if each.kind == "row" else Node(each.kind, each.text, tuple(arguments))

    return fold(node, combine)


def substituted(root: Node, columns: Mapping[str, Node]) -> Node:
    """With these expressions in the place of these columns."""

    def combine(each: Node, arguments: list[Node]) -> Node:
        if each.kind == "column":
            return columns.get(each.text, each)
        return Node(each.kind, each.text, tuple(arguments))

    return fold(root, combine)


def number_node(value: float) -> Node:
    return Node("number", repr(float(value)))


def signature(node: Node) -> tuple[tuple[str, str | float, int], ...]:
    """A hashable value that two spellings of one expression share."""
    return tuple(
        (n.kind, float(n.text) if n.kind == "number" else n.text, len(n.arguments)) for n in walk(node)
    )


class _Parser:
    """Precedence climbing."""

    def __init__(self, text: str, table: Table, parameters: bool) -> None:
        self._text = text
        self._parameters = parameters
        self._table = table
        self._ahead = [Token("end", "", len(text), len(text)), *reversed(list(tokens(text)))]

    def whole(self) -> Node:
        node = self._expression(0, 0)
        if self._ahead[-1].kind != "end":
            raise self._unexpected(self._ahead[-1], "an operator such as + or *")
        return node

    def _expression(self, binding: int, depth: int) -> Node:
        limits.refuse_above(
            limits.EXPRESSION_DEPTH, depth, "levels of nesting in an expression", "Simplify it."
        )
        left = self._primary(depth)
        compared = False
        while (token := self._ahead[-1]).kind == "symbol" and BINDING.get(token.text, 0) > binding:
            self._ahead.pop()
            compares = BINDING[token.text] == BINDING["=="]
            if compared and compares:
                raise self._error("comparisons cannot be chained; write a < x and x < b")
            compared = compares
            from_the_right = token.text == "^"
            right = self._expression(BINDING[token.text] - from_the_right, depth + from_the_right)
            left = Node("operator", token.text, (left, right))
        return left

    def _primary(self, depth: int) -> Node:
        token = self._ahead.pop()
        if token.kind == "number":
            return Node("number", token.text)
        if token.kind == "string":
            return Node("string", token.text)
        if token.kind == "quoted":
            return Node("column", self._table.column(token.text).name)
        if token.kind == "parameter":
            return self._parameter(token.text)
        if token.kind == "name":
            return self._call(token.text, depth) if self._take("(") else self._name(token.text)
        if token.text in PREFIX_BINDING:
            argument = self._expression(PREFIX_BINDING[token.text], depth + 1)
            return argument if token.text == "+" else Node("operator", token.text, (argument,))
        if token.text == "(":
            inside = self._expression(0, depth + 1)
            self._close()
            return inside
        raise self._unexpected(token, "a number, a column or a function")

    def _parameter(self, braces: str) -> Node:
        if not self._parameters:
            raise self._error(f"only a curve's formula can have a parameter such as {braces}")
        if name := parameter_name(braces):
            return Node("parameter", name)
        raise self._error(f"{braces} names no parameter. Write it like {{k}}, or {{k=0.5}} to give a start")

    def _name(self, name: str) -> Node:
        if (name == "row" or name in CONSTANTS) and not self._table.find(name):
            return Node("row" if name == "row" else "constant", name)
        if not self._table.find(name):
            self._refuse_unquoted(name)
        return Node("column", self._table.column(name).name)

    def _refuse_unquoted(self, word: str) -> None:
        for name in self._table.names:
            if name.startswith(word) and name in self._text and quote(name) not in self._text:
                raise InputError(f"In an expression, put the name “{name}” in backticks: {quote(name)}.")

    def _call(self, name: str, depth: int) -> Node:
        function = {"ln": "log"}.get(name.lower(), name.lower())
        if function == CATEGORY:
            return self._category(depth)
        if function not in FUNCTIONS:
            self._refuse_unquoted(name)
            known = ", ".join([*FUNCTIONS, CATEGORY])
            raise self._error(f"there is no function “{name}”. The functions are {known}")
        arguments = [self._expression(0, depth + 1)]
        while self._take(","):
            arguments.append(self._expression(0, depth + 1))
        self._close()
        if len(arguments) != FUNCTIONS[function].arity:
            raise self._error(
                f"{name} takes {'one value' if FUNCTIONS[function].arity == 1 else 'two values'}"
            )
        return Node("call", function, tuple(arguments))

    def _category(self, depth: int) -> Node:
        column = self._expression(0, depth + 1)
        self._close()
        if column.kind != "column":
            raise self._error("category takes the name of a column, as in category(cylinders)")
        return column if self._table.column(column.text).has_levels else Node("call", CATEGORY, (column,))

    def _take(self, symbol: str) -> bool:
        found = self._ahead[-1][:2] == ("symbol", symbol)
        if found:
            self._ahead.pop()
        return found

    def _close(self) -> None:
        if not self._take(")"):
            raise self._unexpected(self._ahead[-1], "a closing bracket")

    def _unexpected(self, token: Token, wanted: str) -> InputError:
        if token.kind == "end":
            return self._error(f"{wanted} is missing at the end")
        found = self._text[token.start : token.end]
        return self._error(f"expected {wanted} at character {token.start + 1}, but found “{found}”")

    def _error(self, problem: str) -> InputError:
        return InputError(f"Cannot read the expression “{self._text}”: {problem}.")
