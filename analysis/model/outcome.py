"""From a recommended model's sum of terms to a prediction: the guard, and the way back to the own units.

Both are expressions, so that every export can carry them.
"""

import itertools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from analysis.arrays import Floats
from analysis.data.table import Column, Table
from analysis.model.design import Design, Model
from analysis.model.evaluation import evaluate
from analysis.model.expression import Node, columns_in, number_node, parse, substituted, walk
from analysis.model.functions import CATEGORY

SUM_OF_TERMS = Node("column", "")  # no column has this name
_INPUT_MARGIN = 0.15  # of a column's range
_SUM_MARGIN = 0.2  # of the response's, on the scale of the fit
_OWN_SCALE_MARGIN = 2.0
_FARTHEST = 1.5  # times the largest response


@dataclass(frozen=True, eq=False)
class Outcome:
    name: str  # of what is predicted
    restoring: Node = SUM_OF_TERMS  # that, from the sum of the terms
    held: Mapping[str, Node] = field(
        default_factory=dict
    )  # by column: the value that the terms are given in its place
    limits: tuple[float, float] = (-math.inf, math.inf)  # of the sum

    @property
    def node(self) -> Node:
        """The prediction, from the sum of the terms."""
        guarded = _between(SUM_OF_TERMS, *self.limits) if math.isfinite(self.limits[0]) else SUM_OF_TERMS
        return substituted(self.restoring, {SUM_OF_TERMS.text: guarded})

    def holding(self, rows: Table) -> Table:
        held = self.held
        columns = (
            replace(c, values=evaluate(held[c.name], rows)) if c.name in held else c for c in rows.columns
        )
        return Table(tuple(columns))

    @property
    def transforms(self) -> bool:
        return self.restoring is not SUM_OF_TERMS

    def predicted(self, sums: Floats) -> Floats:
        return self.restored(self.limited(sums))

    def interval(self, low: Floats, high: Floats) -> tuple[Floats, Floats]:
        """Restored, and in order. Where a reciprocal passes through zero, there is no upper limit."""
        a, b = self.restored(low), self.restored(high)
        lower, upper = np.minimum(a, b), np.maximum(a, b)
        middle = self.restored((low + high) / 2)
        broken = (middle > upper) & (lower < 0)
        return np.where(broken, upper, lower), np.where(broken, np.inf, upper)

    def limited(self, sums: Floats) -> Floats:
        return np.clip(sums, *self.limits)

    def restored(self, values: Floats) -> Floats:
        """Values of any shape, from the scale of the fit."""
        if not self.transforms:
            return values
        table = Table((Column(SUM_OF_TERMS.text, "number", values.ravel()),))
        return np.array(evaluate(self.restoring, table)).reshape(values.shape)


def outcome_of(design: Design, model: Model) -> Outcome:
    """A straight line, and a model that the user typed, have no guard."""
    inner, restoring = parse(design.response, design.table), SUM_OF_TERMS
    while step := _undone(inner, restoring):
        inner, restoring = step
    outcome = Outcome(inner.text, restoring) if inner.kind == "column" else Outcome(design.response)
    if inner.kind != "column" and design.response in design.found:  # a power of what the user typed
        typed = design.response.removeprefix("1/").removeprefix("log").removeprefix("sqrt")
        step = _undone(parse(design.response, design.table), SUM_OF_TERMS)
        restoring = step[1] if step else SUM_OF_TERMS
        outcome = Outcome(typed[1:-1] if typed.startswith("(") else typed, restoring)
    found = [design.terms[index].node for index in model if design.terms[index].text in design.found]
    if not found and design.response not in design.found:
        return outcome
    # On the response's own scale, a column that enters as a straight line goes on as one.
    guarded = [design.terms[index].node for index in model] if outcome.transforms else found
    names = dict.fromkeys(name for node in guarded for name in columns_in(node))
    columns = (design.table.column(name) for name in names)
    held = {c.name: _held(c.name, c.values[design.rows - 1], found) for c in columns if not c.has_levels}
    low, high = _widened(design.y, _SUM_MARGIN if outcome.transforms else _OWN_SCALE_MARGIN)
    if restoring.text == "exp":
        high = min(high, design.y.max() + math.log(_FARTHEST))
    elif design.y.min() >= 0:  # the reciprocal of a sum near zero is anything
        low = max(low, design.y.min() / _FARTHEST * (restoring.text == "/"))
    return replace(outcome, held=held, limits=(low, high))


def _operator(symbol: str, left: Node, right: Node) -> Node:
    return Node("operator", symbol, (left, right))


def _positive(node: Node) -> Node:
    return Node("call", "max", (node, number_node(0)))


_INVERSES: dict[str, Callable[[Node], Node]] = {
    "log": lambda value: Node("call", "exp", (value,)),
    "log10": lambda value: _operator("^", number_node(10), value),
    "log2": lambda value: _operator("^", number_node(2), value),
    "sqrt": lambda value: _operator("^", _positive(value), number_node(2)),
}
_OPPOSITES = {"+": "-", "-": "+", "*": "/", "/": "*"}


def _undone(response: Node, value: Node) -> tuple[Node, Node] | None:
    """If `response` = `value`: what stands inside it, and what that equals. None if it cannot be undone."""
    if response.kind == "call" and response.text in _INVERSES:
        return response.arguments[0], _INVERSES[response.text](value)
    if response.kind != "operator" or len(response.arguments) != 2:
        return None
    symbol, (left, right) = response.text, response.arguments
    if right.kind == "number" and symbol in _OPPOSITES:
        return left, _operator(_OPPOSITES[symbol], value, right)
    if right.kind == "number" and symbol == "^" and float(right.text):
        return left, _operator("^", _positive(value), number_node(1 / float(right.text)))
    if left.kind == "number" and symbol in ("+", "*"):
        return right, _operator(_OPPOSITES[symbol], value, left)
    if left.kind == "number" and symbol in ("-", "/"):
        return right, _operator(symbol, left, value)
    return None


def _held(name: str, values: Floats, found: list[Node]) -> Node:
    column = Node("column", name)
    uses = {node.text for root in found for node in walk(root) if node.arguments and name in columns_in(node)}
    if CATEGORY in uses:
        return _nearest(column, np.unique(values))
    if uses & {"log", "/"} and values.min() > 0:
        return _between(column, *np.exp(_widened(np.log(values), _INPUT_MARGIN)))
    low, high = _widened(values, _INPUT_MARGIN)
    return _between(column, max(low, 0.0) if "sqrt" in uses else low, high)


def _widened(values: Floats, margin: float) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    return low - margin * (high - low), high + margin * (high - low)


def _between(node: Node, low: float, high: float) -> Node:
    return Node("call", "min", (Node("call", "max", (node, number_node(low))), number_node(high)))


def _nearest(column: Node, codes: Floats) -> Node:
    """The codes are whole numbers, so the steps between them add up exactly."""
    steps = (
        _operator("*", number_node(above - below), _operator(">", column, number_node((below + above) / 2)))
        for below, above in itertools.pairwise(codes)
    )
    return reduce(lambda total, step: _operator("+", total, step), steps, number_node(codes[0]))
