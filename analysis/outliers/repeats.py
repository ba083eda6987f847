"""Rows that are identical in the terms, the response and the weight."""

import math

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats, Mask

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_FEW_REPEATS = 0.1  # of the rows
_BEYOND_CHANCE = 1.5


def with_twins(data: Floats, flagged: Mask) -> Mask:
    """The flagged rows, and any row identical to one of them."""
    suspects = np.flatnonzero(np.isin(data[-1], data[-1, flagged]))
    keys = _keys(data[:, suspects])
    widened = flagged.copy()
    widened[suspects] = np.isin(keys, keys[flagged[suspects]])
    return widened


def first_of_copies(data: Floats, step: float, scale: float) -> Mask | None:
    """One row of each identical group, if many rows are copies and not observations that agree by chance.

    Two responses with the same terms and errors of sd `scale`, recorded to `step`, are equal with a chance
    of about step/(2√π·scale).
    """
    n = data.shape[1]
    if len(np.unique(data[-1])) >= (1 - _FEW_REPEATS) * n:
        return None
    _, firsts, copies = np.unique(_keys(data), return_index=True, return_counts=True)
    alike = np.unique(_keys(data[:-1]), return_counts=True)[1]
    by_chance = alike @ (alike - 1) * step / (2 * math.sqrt(math.pi))
    if len(firsts) >= (1 - _FEW_REPEATS) * n or copies @ (copies - 1) * scale <= _BEYOND_CHANCE * by_chance:
        return None
    return np.bincount(firsts, minlength=n) > 0


def _keys(data: Floats) -> NDArray[np.uint64]:
    """A 64-bit hash of each row, since sorting whole rows is slow."""
    keys = np.zeros(data.shape[1], dtype=np.uint64)
    for column in data:
        keys ^= (column + 0.0).view(np.uint64)  # the sum turns −0 into 0
        for _ in range(2):
            keys = (keys ^ (keys >> np.uint64(32))) * _MIXER
    return keys
