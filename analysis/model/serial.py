"""Errors that follow one another in time: two rows g steps apart have the correlation ρ^g."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints

_LEAST_SHARE = 1e-6
_STEP = 1e-5


@dataclass(frozen=True, eq=False)
class Timeline:
    column: str  # empty for the order of the file
    times: Floats  # of each of the table's rows, in steps
    step: float = 1.0  # in the column's units


class Innovations(NamedTuple):
    """Each row less what the one before it foretells, divided so that a constant column stays 1.

    That leaves independent rows with the same coefficients, and weights of their own.
    """

    previous: Ints
    carried: Floats  # the factor on the previous row; 0 for the first
    weights: Floats

    def of(self, values: Floats) -> Floats:
        """Rows lie along the last axis."""
        return np.asarray((values - self.carried * values[..., self.previous]) / (1 - self.carried))

    @property
    def roots(self) -> Floats:
        """Of the precision of a row given the one before it."""
        return np.asarray(np.sqrt(self.weights) / (1 - self.carried))

    def given_the_others(self, values: Floats) -> Floats:
        """Each row less what both its neighbours foretell, in the standard deviations of that."""
        roots, later = self.roots, np.flatnonzero(self.carried)
        whitened = self.of(values) * np.sqrt(self.weights)
        sums, precisions, back = whitened * roots, roots**2, (self.carried * roots)[later]
        sums[..., self.previous[later]] -= back * whitened[..., later]
        precisions[self.previous[later]] += back**2
        return np.asarray(sums / np.sqrt(precisions))


class Neighbours(NamedTuple):
    """What the known rows on either side tell of the errors at other times, for rows of unit variance."""

    places: Ints  # (2, times) among the known rows
    factors: Floats  # (2, times)
    left: Floats  # the share of the variance that they leave

    def foretold(self, values: Floats) -> Floats:
        """Known rows lie along the last axis."""
        return np.asarray(np.sum(self.factors * values[..., self.places], axis=-2))


@dataclass(frozen=True, eq=False)
class Serial:
    timeline: Timeline
    correlation: float  # of rows one step apart

    @property
    def in_words(self) -> str:
        strength = f"autocorrelation {min(self.correlation, 0.99):.2f}"
        order = self.timeline.column or "the file"
        return f"the errors are serially dependent in the order of {order} ({strength})"

    def innovations(self, rows: Ints, weights: Floats | None) -> Innovations:
        """`rows` are the table's row numbers, in any order. One of weight zero is passed over."""
        weights = np.ones(len(rows)) if weights is None else weights
        times, kept = self.timeline.times[rows - 1], np.flatnonzero(weights)
        order = kept[np.argsort(times[kept], kind="stable")]
        later, earlier = order[1:], order[:-1]
        previous, shared, carried = np.arange(len(rows)), np.zeros(len(rows)), np.zeros(len(rows))
        previous[later], shared[later] = earlier, self.correlation ** (times[later] - times[earlier])
        carried[later] = shared[later] * np.sqrt(weights[earlier] / weights[later])
        carried[np.abs(1 - carried) < _LEAST_SHARE] = 1 - _LEAST_SHARE
        return Innovations(previous, carried, weights * (1 - carried) ** 2 / (1 - shared**2))

    def doubt_on(self, rows: Ints, weights: Floats | None, columns: Floats) -> Floats:
        """How far the products of the whitened (columns, n) move with a standard error of the correlation.

        The innovations' variance is held, since its estimate is independent of the correlation's.
        """

        def products(correlation: float) -> Floats:
            new = replace(self, correlation=correlation).innovations(rows, weights)
            whitened = new.of(columns) * np.sqrt(new.weights)
            return np.asarray(whitened @ whitened.T * (1 - correlation**2) / unshared)

        unshared, step = 1 - self.correlation**2, _STEP * self.correlation * (1 - self.correlation)
        slopes = (products(self.correlation) - products(self.correlation - step)) / step
        return np.asarray(slopes * np.sqrt(unshared / len(rows)))

    def neighbours(self, rows: Ints, times: Floats) -> Neighbours:
        """Among these rows of the table. A row is no neighbour of its own time, and NaN has none."""
        known = self.timeline.times[rows - 1]
        order = np.argsort(known, kind="stable")
        known = known[order]
        sides = np.array([np.searchsorted(known, times) - 1, np.searchsorted(known, times, "right")])
        places = np.clip(sides, 0, len(known) - 1)
        shared = np.nan_to_num(self.correlation ** np.abs(times - known[places])) * (places == sides)
        factors = shared * (1 - shared[::-1] ** 2) / (1 - np.prod(shared, axis=0) ** 2)
        return Neighbours(order[places], factors, 1 - np.sum(factors * shared, axis=0))
