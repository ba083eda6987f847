"""What a design's floats lack of their true values: the digits lost in reading, in powers and in products.

An ill-conditioned fit magnifies these errors. A polynomial of degree ten loses half its digits to them.
"""

import math

import numpy as np

from analysis.arrays import Floats
from analysis.kernels.double_double import ADD, DIVIDE, MULTIPLY, decimal_remainders, elementwise
from analysis.model.design import Design
from analysis.model.evaluation import evaluate
from analysis.model.expression import Node, fold

_DECIMAL_DIGITS = 15  # two decimals this short never round to the same float
_EXACT_POWERS_OF_TEN = 22
_HIGHEST_POWER = 64
_ROUNDING = 1e-9  # a larger difference is not a low part


def low_parts_of(design: Design, node: Node, columns: dict[int, Floats]) -> dict[int, Floats]:
    """The expression's true value less each of its columns, where that is known and not zero.

    A column that indicates a level is exactly zero outside that level.
    """
    if not node.arguments:
        found = {position: _decimal_remainders(values) for position, values in columns.items()}
        return {position: low for position, low in found.items() if low is not None}
    parts = {}
    with np.errstate(all="ignore"):
        if (pairs := _evaluate_pairs(design, node)) is None:
            return {}
        for position, values in columns.items():
            low = (pairs[0] - values) + pairs[1]
            low[~(np.abs(low) <= _ROUNDING * np.abs(values))] = 0.0
            if low.any():
                parts[position] = low
    return parts


def _decimal_remainders(values: Floats) -> Floats | None:
    """A column made entirely of short decimals means those decimals, not their nearest floats."""
    largest = max(values.max(), -values.min())
    if not 0 < largest < 10.0**_DECIMAL_DIGITS:
        return None
    places = min(_DECIMAL_DIGITS - 1 - math.floor(math.log10(largest)), _EXACT_POWERS_OF_TEN)
    remainders = np.empty(len(values))
    found = decimal_remainders(np.require(values, requirements=["C", "W"]), float(10**places), remainders)
    return remainders if found and remainders.any() else None


def _evaluate_pairs(design: Design, node: Node) -> Floats | None:
    """In double-double, shaped (2, n). Functions such as log are left at the accuracy of floats."""
    rows = design.rows - 1

    def plain(each: Node) -> Floats:
        values = evaluate(each, design.table, rows)
        low = None if each.arguments else _decimal_remainders(values)
        return np.stack([values, np.zeros(design.n) if low is None else low])

    def combine(each: Node, found: list[Floats | None]) -> Floats | None:
        if not each.arguments or each.text not in ("+", "-", "*", "/", "^", "abs", "min", "max"):
            return None
        if any(argument.kind == "string" for argument in each.arguments):
            return None
        a, *others = (
            plain(n) if pair is None else pair for n, pair in zip(each.arguments, found, strict=True)
        )
        if not others:
            return -a if each.text == "-" else a * np.sign(a[0])
        return _binary(each.text, a, others[0])

    return fold(node, combine)


def _binary(operator: str, a: Floats, b: Floats) -> Floats | None:
    match operator:
        case "+":
            return elementwise(ADD, a, b)
        case "-":
            return elementwise(ADD, a, -b)
        case "*":
            return elementwise(MULTIPLY, a, b)
        case "/":
            return elementwise(DIVIDE, a, b)
        case "min" | "max":
            return np.where((a[0] < b[0]) == (operator == "min"), a, b)
    exponent = b[0, 0]
    if exponent % 1 != 0 or abs(exponent) > _HIGHEST_POWER or (b[0] != exponent).any():
        return None
    return _power(a, int(exponent))


def _power(base: Floats, exponent: int) -> Floats:
    one = np.zeros_like(base)
    one[0] = 1.0
    result = base if exponent else one
    for bit in f"{abs(exponent):b}"[1:]:
        result = elementwise(MULTIPLY, result, result)
        if bit == "1":
            result = elementwise(MULTIPLY, result, base)
    return elementwise(DIVIDE, one, result) if exponent < 0 else result
