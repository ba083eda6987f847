"""Residuals of many rows at once, from `data`: a regression's columns, one to a line, the response last."""

import numpy as np

from analysis.arrays import Floats
from analysis.kernels.compiler import kernel

_RESOLUTION = 2e-12
_SAMPLE = 2_000


def typical_size(values: Floats) -> float:
    """Of those that are not zero. Gross errors do not change it."""
    sizes = np.abs(values[values != 0])
    return float(np.median(sizes[:: len(sizes) // _SAMPLE + 1])) if len(sizes) else 0.0


def resolution_of(y: Floats) -> float:
    """Residuals closer than this are equal but for rounding."""
    return _RESOLUTION * typical_size(y)


@kernel(_nrt=False, fastmath={"contract"})
def absolute_residuals(data: Floats, first: int, coefficients: Floats, out: Floats) -> None:
    """For len(out) rows from `first`. With p coefficients, line p of `data` is the response."""
    p, offset = len(coefficients), np.uint64(first)  # unsigned indices let the loops use vector instructions
    if p == 0:
        for i in range(np.uint64(len(out))):
            out[i] = abs(data[0, offset + i])
    for j in range(0, p, 5):  # five columns to a pass, the spare ones with a coefficient of zero
        j1, j2, j3, j4 = min(j + 1, p - 1), min(j + 2, p - 1), min(j + 3, p - 1), min(j + 4, p - 1)
        b0, b1, b2 = coefficients[j], coefficients[j1] * (j1 > j), coefficients[j2] * (j2 > j1)
        b3, b4 = coefficients[j3] * (j3 > j2), coefficients[j4] * (j4 > j3)
        for i in range(np.uint64(len(out))):
            row = offset + i
            rest = data[p, row] if j == 0 else out[i]
            rest = rest - b0 * data[j, row] - b1 * data[j1, row] - b2 * data[j2, row]
            rest = rest - b3 * data[j3, row] - b4 * data[j4, row]
            out[i] = abs(rest) if j + 5 >= p else rest
