"""Starting values for any formula, drawn from the sizes of the columns that its parameters meet.

Each part of the tree is asked to take some value, and hands the request down: `exp` wants an argument near 1,
a sum wants parts of like size or parts that cancel, and a product divides the request by the factor that is
already known. A parameter takes the value that reaches it. So the draws follow any change of units.
"""

import numpy as np

from analysis.arrays import Floats
from analysis.curves.problem import Problem
from analysis.model.expression import Node
from analysis.model.functions import FUNCTIONS, OPERATORS

_ROWS = 8  # that one draw looks at
_PERIODIC = ("sin", "cos", "tan")


def draw_starts(problem: Problem, count: int, random: np.random.Generator) -> Floats:
    """(count, parameters), for a problem of one group. A draw may be undefined."""
    draws = _Draws(problem, count, random)
    with np.errstate(all="ignore"):
        # A parameter that is used twice should take its size from the use that has one to give.
        for draws.guessing in (False, True):
            draws.settle(problem.formula.node, draws.pick(problem.y[draws.rows]))
    return np.column_stack([draws.known[name][:, 0] for name in problem.formula.names])


class _Draws:
    """Values are shaped (draws, rows), and requests (draws, 1). NaN stands for no request."""

    def __init__(self, problem: Problem, count: int, random: np.random.Generator) -> None:
        formula = problem.formula
        self.rows = random.integers(len(problem.y), size=(count, _ROWS))
        self.guessing = False
        self._random = random
        self._shape = (count, 1)
        self._anything = np.full(self._shape, np.nan)
        self._bounds = {name: (problem.lower[j], problem.upper[j]) for j, name in enumerate(formula.names)}
        self.known = {name: np.ones(self._shape) for name in formula.linear}
        self.known |= {
            each.name: np.full(self._shape, each.lower) for each in formula.parameters if each.fixed
        }
        self._linear = formula.linear
        self._inputs = dict(zip(formula.inputs, problem.inputs, strict=True))
        self._distinct = max((len(np.unique(line)) for line in problem.inputs), default=1)
        self._varies = {node: bool(np.ptp(line)) for node, line in self._inputs.items()}
        self._uses: dict[Node, set[str]] = {node: set() for node in formula.inputs}
        for node in formula.operations:
            self._varies[node] = any(self._varies[part] for part in node.arguments)
            own = {node.text} if node.kind == "parameter" else set()
            self._uses[node] = own.union(*(self._uses[part] for part in node.arguments))

    def settle(self, node: Node, wanted: Floats, by_spread: bool = False) -> Floats:
        """Give values to the node's parameters, and return its own.

        `by_spread` says that the request is for how much the node varies over the rows, not for its size.
        """
        if node in self._inputs:
            return np.asarray(self._inputs[node][self.rows])
        if self.guessing and not self._varies[node]:
            wanted = np.where(np.isnan(wanted), self._signed(1e-3, 1e3), wanted)
        if node.kind == "parameter":
            if node.text not in self.known and not np.isnan(wanted).all():
                self.known[node.text] = self._within_bounds(node.text, wanted)
            return self.known.get(node.text, self._anything)
        if not self._is_open(node):
            parts = [self.settle(part, self._anything) for part in node.arguments]
        elif len(node.arguments) == 1:
            parts = [self._argument(node, wanted, by_spread)]
        elif node.text == "^":
            parts = self._power(node, wanted)
        else:
            parts = self._pair(node, wanted, by_spread)
        compute = FUNCTIONS[node.text].compute if node.kind == "call" else OPERATORS[node.text, len(parts)]
        return np.asarray(compute(*parts), dtype=np.float64)

    def pick(self, values: Floats) -> Floats:
        return np.take_along_axis(values, self._random.integers(values.shape[1], size=self._shape), axis=1)

    def _argument(self, node: Node, wanted: Floats, by_spread: bool) -> Floats:
        part, varies = node.arguments[0], self._varies[node]
        if node.text in _PERIODIC and varies:  # from part of a cycle to two rows a cycle
            return self.settle(part, self._sized(1, 2 * self._distinct), by_spread=True)
        if node.text in (*_PERIODIC, "asin", "acos"):
            reach = np.pi if node.text in _PERIODIC else 1.0
            return self.settle(part, self._random.uniform(-reach, reach, self._shape))
        if node.text in ("exp", "atan", "tanh"):
            return self.settle(part, self._exponent(varies, wanted))
        if node.text.startswith("log"):
            return self.settle(part, self._either(self._sized(0.01, 100), np.exp(wanted)))
        return self.settle(part, {"-": -wanted, "sqrt": wanted**2}.get(node.text, wanted), by_spread)

    def _exponent(self, varies: bool, wanted: Floats) -> Floats:
        natural = self._signed(0.1, 20, positive=0.5)
        return natural if varies else np.log(np.abs(wanted))

    def _power(self, node: Node, wanted: Floats) -> list[Floats]:
        base, exponent = node.arguments
        if not self._is_open(base) and not self._varies[base]:
            known = self.settle(base, self._anything)
            asked = self._exponent(self._varies[exponent], wanted) / np.log(self.pick(known))
            return [known, self.settle(exponent, asked)]
        power = self.settle(exponent, self._signed(0.2, 5))
        size = np.abs(wanted) if not self._varies[exponent] else np.exp(self._exponent(True, wanted))
        if self._is_open(base) and self._varies[base] and self.guessing:
            size = np.where(np.isnan(size), self._sized(0.01, 100), size)
        return [self.settle(base, size ** (1 / self.pick(power))), power]

    def _pair(self, node: Node, wanted: Floats, by_spread: bool) -> list[Floats]:
        """The side that is known, or else the one with data in it, goes first and sets the other's size."""
        first, second = sorted(node.arguments, key=lambda part: (self._is_open(part), not self._varies[part]))
        in_order = first is node.arguments[0]
        is_scaled = bool(self._uses[node] & self._linear)
        if node.text in ("*", "/"):
            known = self.settle(first, self._anything)
            size = self.pick(known)
            if self._varies[first] and (node.text == "*" or in_order):
                size = self._either(size, _spread(known), 1.0 if by_spread else 0.3)
            asked = wanted / size if node.text == "*" else size / wanted if in_order else wanted * size
            other = self.settle(second, self._anything if is_scaled else asked, by_spread)
        else:
            share = wanted * self._random.uniform(0, 1.5, self._shape)
            known = self.settle(first, share if node.text == "+" or in_order else -share, by_spread)
            asked = share if is_scaled else self._beside(node, known, wanted, in_order, self._varies[second])
            other = self.settle(second, asked, by_spread)
        return [known, other] if in_order else [other, known]

    def _beside(self, node: Node, known: Floats, wanted: Floats, in_order: bool, varies: bool) -> Floats:
        """What to ask of the other side of a sum, a difference or a comparison."""
        sign = -1 if node.text == "+" else 1  # the other side cancels this one when it is sign times this
        one = self.pick(known)
        alike = one * self._signed(0.01, 100)
        if not varies:
            near = sign * (one + _spread(known) * self._signed(0.01, 2, positive=0.5))
            alike = self._either(alike, np.where(_spread(known) > 0, near, np.nan), 0.6)
        if node.text not in ("+", "-"):
            return alike
        return self._either(alike, sign * one + (wanted if node.text == "+" or not in_order else -wanted))

    def _is_open(self, node: Node) -> bool:
        return not self._uses[node] <= self.known.keys()

    def _within_bounds(self, name: str, values: Floats) -> Floats:
        lower, upper = self._bounds[name]
        anywhere = lower + (upper - lower) * self._random.random(self._shape)
        for other in (-values, anywhere, lower + np.abs(values), upper - np.abs(values)):
            values = np.where((lower <= values) & (values <= upper) | ~np.isfinite(other), values, other)
        return values

    def _sized(self, least: float, most: float) -> Floats:
        return np.exp(self._random.uniform(np.log(least), np.log(most), self._shape))

    def _signed(self, least: float, most: float, positive: float = 0.7) -> Floats:
        return self._sized(least, most) * np.where(self._random.random(self._shape) < positive, 1, -1)

    def _either(self, usual: Floats, other: Floats, chance: float = 0.5) -> Floats:
        return np.where((self._random.random(self._shape) < chance) & np.isfinite(other), other, usual)


def _spread(values: Floats) -> Floats:
    return np.asarray(np.ptp(values, axis=1, keepdims=True))
