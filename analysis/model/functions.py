"""The allow-list: all that an expression can compute."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np


class Function(NamedTuple):
    compute: Callable[..., Any]
    arity: int = 1


CONSTANTS = {"pi": np.pi, "e": np.e}

FUNCTIONS = {
    "log": Function(np.log),
    "log10": Function(np.log10),
    "log2": Function(np.log2),
    "exp": Function(np.exp),
    "sqrt": Function(np.sqrt),
    "abs": Function(np.abs),
    "sign": Function(np.sign),
    "floor": Function(np.floor),
    "sin": Function(np.sin),
    "cos": Function(np.cos),
    "tan": Function(np.tan),
    "asin": Function(np.arcsin),
    "acos": Function(np.arccos),
    "atan": Function(np.arctan),
    "tanh": Function(np.tanh),
    "min": Function(np.minimum, 2),
    "max": Function(np.maximum, 2),
}
CATEGORY = "category"  # written as a function, it has a column of numbers stand as a category

OPERATORS: dict[tuple[str, int], Callable[..., Any]] = {
    ("-", 1): np.negative,
    ("not", 1): np.logical_not,
    ("+", 2): np.add,
    ("-", 2): np.subtract,
    ("*", 2): np.multiply,
    ("/", 2): np.divide,
    ("^", 2): np.power,
    ("==", 2): np.equal,
    ("!=", 2): np.not_equal,
    ("<", 2): np.less,
    ("<=", 2): np.less_equal,
    (">", 2): np.greater,
    (">=", 2): np.greater_equal,
    ("and", 2): np.logical_and,
    ("or", 2): np.logical_or,
}
