"""Rows that are identical in the terms, the response and the weight."""

import math

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats, Ints, Mask
from analysis.model.design import Design

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_FEW_COPIES = 0.1  # of the rows
_BEYOND_CHANCE = 10


def with_twins(data: Floats, flagged: Mask) -> Mask:
    """The flagged rows, and any row identical to one of them."""
    suspects = np.flatnonzero(np.isin(data[-1], data[-1, flagged]))
    keys = _keys(data[:, suspects])
    widened = flagged.copy()
    widened[suspects] = np.isin(keys, keys[flagged[suspects]])
    return widened


def distinct_rows(design: Design) -> tuple[Ints, Ints]:
    """Positions in ascending order of the response, and for each row of the design its place among them.

    The order depends on neither the file's order nor the units. A copy is no further evidence, so if many
    rows are copies, and not observations that agree by chance, each stands once.
    """
    mixture = np.zeros(design.n)
    for j, column in enumerate([*design.X.T, *([] if design.weights is None else [design.weights])]):
        mixture += (column - column.min()) * (math.sqrt(2 + j * math.pi) / (np.ptp(column) or 1.0))
    order = np.lexsort((mixture, design.y))
    first = np.append(True, (np.diff(design.y[order]) != 0) | (np.diff(mixture[order]) != 0))
    if first.mean() > 1 - _FEW_COPIES or not _are_copies(design.y[order], mixture[order], first):
        first[:] = True
    places = np.empty(design.n, dtype=np.int64)
    places[order] = np.cumsum(first) - 1
    return order[first], places


def _are_copies(y: Floats, terms: Floats, first: Mask) -> bool:
    """Of rows with the same terms, those with equal responses against those one step apart.

    By chance the second are about twice as many, unless the noise is finer than the step.
    """
    copies = np.diff(np.flatnonzero(np.append(first, True)))
    order = np.lexsort((y[first], terms[first]))
    y, terms, copies = y[first][order], terms[first][order], copies[order]
    gaps = np.diff(np.unique(y))
    near = (np.diff(terms) == 0) & (np.diff(y) < 1.5 * gaps.min(initial=np.inf))
    return bool(copies @ (copies - 1) > _BEYOND_CHANCE * np.sum((copies[1:] * copies[:-1])[near]))


def _keys(data: Floats) -> NDArray[np.uint64]:
    """A 64-bit hash of each row, since sorting whole rows is slow."""
    keys = np.zeros(data.shape[1], dtype=np.uint64)
    for column in data:
        keys ^= (column + 0.0).view(np.uint64)  # the sum turns −0 into 0
        for _ in range(2):
            keys = (keys ^ (keys >> np.uint64(32))) * _MIXER
    return keys
