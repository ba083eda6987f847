"""Rows removed greedily, each the one that most favours a rival model, with the weights held."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.fitting.least_squares import span_of
from analysis.model.design import Design, Model
from analysis.recommendation.result import Recommendation
from analysis.work import Work

_BEYOND = 4  # further rows, for when the refit disagrees
_ALONE = 1e-8
_LEAST_SSE = 1e-24


class Shrinking:
    """Least squares, as its rows are removed one by one."""

    def __init__(self, X: Floats, y: Floats) -> None:
        """Of independent rows with equal variance, and columns of like size."""
        self._basis = span_of(X)
        self._residuals, self._inverse = y - self._basis @ (self._basis.T @ y), np.eye(self._basis.shape[1])
        self._unshared = 1 - np.einsum("ij,ij->i", self._basis, self._basis)
        self._sse = float(self._residuals @ self._residuals)

    @staticmethod
    def of(design: Design, model: Model) -> "Shrinking":
        return Shrinking(design.scaled.X[:, design.columns_of(model)], design.scaled.y)

    @property
    def log_sse(self) -> float:
        return math.log(max(self._sse, _LEAST_SSE))

    def log_sse_without_each(self) -> Floats:
        falls = self._residuals**2 / np.maximum(self._unshared, _ALONE)
        return np.asarray(np.log(np.maximum(self._sse - falls, _LEAST_SSE)))

    def remove(self, row: int) -> None:
        if (unshared := self._unshared[row]) > _ALONE:
            direction, error = self._inverse @ self._basis[row], self._residuals[row]
            shared = self._basis @ direction
            self._sse -= error**2 / unshared
            self._residuals += shared * (error / unshared)
            self._unshared -= shared**2 / unshared
            self._inverse += np.outer(direction, direction) / unshared


Duel = tuple[
    Shrinking, dict[Shrinking, float]
]  # a rival, and those it must beat with its extra price over each


class Claim(NamedTuple):
    """Something in the recommendation that rows could take out."""

    name: str
    strength: float
    duels: Iterator[Duel]
    is_out: Callable[[Recommendation], bool]


def path_of(duel: Duel, numbers: Ints, most: int, work: Work) -> tuple[int, Ints] | None:
    """How many rows must go for the rival to win, and their `numbers` with some more, in order."""
    other, held = duel
    removed: list[int] = []
    needed, before = 0, math.inf
    while held and len(removed) < (min(2 * needed + _BEYOND, most) if needed else most):
        work.check()
        left, own = len(numbers) - len(removed) - 1, other.log_sse_without_each()
        leads = np.max(
            [left * (own - fit.log_sse_without_each()) + extra for fit, extra in held.items()], axis=0
        )
        leads[removed] = math.inf
        removed.append(row := int(np.argmin(leads)))
        lead = leads[row]
        if not needed and lead < 0:
            needed = len(removed)
        elif not needed and lead > 3 * (before - lead) * (most - len(removed) + 1):
            return None  # out of reach, even at three times this pace
        before = lead
        for fit in (other, *held):
            fit.remove(row)
    rows = numbers[removed]
    return (len(set(rows[:needed])), np.array(list(dict.fromkeys(rows.tolist())))) if needed else None
