"""Arithmetic with 32 digits: a number is the unevaluated sum of a high and a low float (Dekker, 1971).

An array of such numbers has a first axis of length two, for the high and the low parts.
"""

from typing import Any

import numpy as np
from numba import float64
from numba.extending import intrinsic

from analysis.arrays import Floats
from analysis.kernels.compiler import kernel

Pair = tuple[float, float]
ADD, MULTIPLY, DIVIDE = range(3)


@intrinsic  # type: ignore[untyped-decorator]
def _fma(_context: Any, _a: Any, _b: Any, _c: Any) -> Any:
    """a·b + c, rounded once."""
    return float64(float64, float64, float64), lambda _, builder, __, arguments: builder.fma(*arguments)


@kernel
def add(a: float, a_low: float, b: float, b_low: float) -> Pair:
    total = a + b
    part = total - a
    error = ((a - (total - part)) + (b - part)) + (a_low + b_low)
    high = total + error
    return high, error - (high - total)


@kernel
def multiply(a: float, a_low: float, b: float, b_low: float) -> Pair:
    product = a * b
    return product, _fma(a, b_low, _fma(a_low, b, _fma(a, b, -product)))


@kernel
def divide(a: float, a_low: float, b: float, b_low: float) -> Pair:
    quotient = a / b
    return quotient, (_fma(-quotient, b, a) + a_low - quotient * b_low) / b


@kernel
def square_root(a: float) -> Pair:
    root = np.sqrt(a)
    return root, _fma(-root, root, a) / (2 * root)


@kernel
def elementwise(operation: int, a: Floats, b: Floats) -> Floats:
    """ADD, MULTIPLY or DIVIDE two arrays shaped (2, n)."""
    result = np.empty_like(a)
    for i in range(a.shape[1]):
        if operation == ADD:
            high, low = add(a[0, i], a[1, i], b[0, i], b[1, i])
        elif operation == MULTIPLY:
            high, low = multiply(a[0, i], a[1, i], b[0, i], b[1, i])
        else:
            high, low = divide(a[0, i], a[1, i], b[0, i], b[1, i])
        result[0, i], result[1, i] = add(high, 0.0, low, 0.0)
    return result


@kernel
def decimal_remainders(values: Floats, power_of_ten: float, remainders: Floats) -> bool:
    """What each float lacks of the multiple of 1/power_of_ten that rounds to it. False if one has none."""
    for i in range(len(values)):
        digits = np.rint(values[i] * power_of_ten)
        if digits / power_of_ten != values[i]:
            return False
        remainders[i] = _fma(-values[i], power_of_ten, digits) / power_of_ten
    return True
