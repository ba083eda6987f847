"""A formula as a list of steps. One pass forward gives its value, and one pass back all its derivatives."""

import math
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.kernels.compiler import kernel

# A step's code is its position here. An operator or a function is spelt as in an expression.
STEPS = ["input", "parameter", "+", "-", "*", "/", "^", "negative", "exp", "log", "sin", "cos", "tan", "asin"]
STEPS += ["acos", "atan", "tanh", "sqrt", "abs", "log10", "log2", "min", "max", "sign", "floor"]
STEPS += ["<", "<=", ">", ">=", "==", "!=", "and", "or", "not"]
(INPUT, PARAMETER, ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, NEGATIVE, EXP, LOG, SIN, COS, TAN, ASIN) = range(
    14
)
(ACOS, ATAN, TANH, SQRT, ABS, LOG10, LOG2, MIN, MAX, SIGN, FLOOR) = range(14, 25)
(LESS, AT_MOST, GREATER, AT_LEAST, EQUAL, UNEQUAL, AND, OR, NOT) = range(25, 34)

_BLOCK = 128  # rows whose steps all stay in the cache


class Tape(NamedTuple):
    steps: Ints  # (steps, 3) a code and two earlier steps; for an input or a parameter, its number twice
    inputs: Floats  # (inputs, n) the parts of the formula that have no parameter
    groups: Ints  # (n,)
    places: Ints  # (groups, parameters) where each group's parameters are among the coefficients


@kernel
def workspace(tape: Tape) -> Floats:
    """For each step and row: its value, its slopes in its two arguments, and the formula's slope in it."""
    return np.empty((4, len(tape.steps), _BLOCK))


@kernel
def differentiate(
    tape: Tape, coefficients: Floats, lines: Ints, values: Floats, slopes: Floats, space: Floats
) -> None:
    """Fill in the formula's values, and add its derivative in coefficient j to `slopes[lines[j]]`.

    A negative line means that the derivative is not wanted.
    """
    steps, inputs, groups, places = tape
    last = len(steps) - 1
    for first in range(0, len(values), _BLOCK):
        size = min(_BLOCK, len(values) - first)
        for s in range(last + 1):
            code, a, b = steps[s, 0], steps[s, 1], steps[s, 2]
            if code == INPUT:
                for i in range(size):
                    space[0, s, i] = inputs[a, first + i]
            elif code == PARAMETER:
                for i in range(size):
                    space[0, s, i] = coefficients[places[groups[first + i], a]]
            else:
                for i in range(size):
                    space[0, s, i], space[1, s, i], space[2, s, i] = _step(
                        code, space[0, a, i], space[0, b, i]
                    )
            for i in range(size):
                space[3, s, i] = s == last
        for i in range(size):
            values[first + i] = space[0, last, i]
        for s in range(last, -1, -1):
            code, a, b = steps[s, 0], steps[s, 1], steps[s, 2]
            if code == PARAMETER:
                for i in range(size):
                    line = lines[places[groups[first + i], a]]
                    if line >= 0:
                        slopes[line, first + i] += space[3, s, i]
            elif code != INPUT:
                for i in range(size):
                    space[3, a, i] += _chained(space[3, s, i], space[1, s, i])
                    space[3, b, i] += _chained(space[3, s, i], space[2, s, i])


@kernel(inline="always")
def _chained(outer: float, inner: float) -> float:
    """Zero times infinity is zero here: a curve that has levelled off, as at dose 0, has no slope."""
    return outer * inner if outer != 0 and inner != 0 else 0.0


@kernel(inline="always")
def _step(code: int, a: float, b: float) -> tuple[float, float, float]:
    """The value, and its slopes in a and in b."""
    if code == MULTIPLY:
        return a * b, b, a
    if code == ADD:
        return a + b, 1.0, 1.0
    if code == SUBTRACT:
        return a - b, 1.0, -1.0
    if code == DIVIDE:
        return a / b, 1 / b, -(a / b) / b
    if code == NEGATIVE:
        return -a, -1.0, 0.0
    return _function(code, a, b)


@kernel
def _function(code: int, a: float, b: float) -> tuple[float, float, float]:
    if code == EXP:
        value = math.exp(a)
        return value, value, 0.0
    if code == POWER:
        value = a**b
        return value, b * (value / a if a != 0 else a ** (b - 1)), _chained(value, math.log(a))
    if code == LOG:
        return math.log(a), 1 / a, 0.0
    if code == SIN:
        return math.sin(a), math.cos(a), 0.0
    if code == COS:
        return math.cos(a), -math.sin(a), 0.0
    if code == TAN:
        return math.tan(a), 1 / math.cos(a) ** 2, 0.0
    if code == ASIN:
        return math.asin(a), 1 / math.sqrt(1 - a * a), 0.0
    if code == ACOS:
        return math.acos(a), -1 / math.sqrt(1 - a * a), 0.0
    if code == ATAN:
        return math.atan(a), 1 / (1 + a * a), 0.0
    if code == TANH:
        return math.tanh(a), 1 / math.cosh(a) ** 2, 0.0
    if code == SQRT:
        return math.sqrt(a), 0.5 / math.sqrt(a), 0.0
    if code == ABS:
        return abs(a), np.sign(a), 0.0
    if code == LOG10:
        return math.log10(a), 1 / (a * math.log(10)), 0.0
    if code == LOG2:
        return math.log2(a), 1 / (a * math.log(2)), 0.0
    if math.isnan(a) or math.isnan(b):
        return math.nan, 0.0, 0.0
    if code in (MIN, MAX):
        return (a, 1.0, 0.0) if (a <= b) == (code == MIN) else (b, 0.0, 1.0)
    if code in (SIGN, FLOOR):
        return np.sign(a) if code == SIGN else np.floor(a), 0.0, 0.0
    truths = (a < b, a <= b, a > b, a >= b, a == b, a != b, a != 0 and b != 0, a != 0 or b != 0, a == 0)
    return 1.0 * truths[code - LESS], 0.0, 0.0
