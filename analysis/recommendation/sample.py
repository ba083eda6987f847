"""The rows on which explanations are compared: in an order of their own, each once, and not too many."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from analysis.arrays import Floats, Ints, Mask
from analysis.fitting.robust.recording import lattice_step
from analysis.kernels.form.errors import Rows
from analysis.model.design import Design
from analysis.recommendation.prices import gross_prices, scale_price

_TIED_SHARE = 0.25  # of the rows
_LEAST_STEPS = 100  # in the range; values that never repeat on a coarser lattice are exact
_SCORE_STEPS = 4.5
_WIDEST_RANGE = 1e30  # beyond that, the slopes of a logarithm or a reciprocal overflow
_ATOM = 1 / 3  # of the rows
_FALSE_ROWS = 0.02  # normal errors, in a whole table, that may lie as far out as a gross row
_NEAREST_GROSS = 3.3  # standard deviations
_PRECISION = 1e-7  # of the response's spread: smaller errors count as none


@dataclass(frozen=True, eq=False)
class Sample:
    design: Design
    positions: Ints  # in the design

    @property
    def n(self) -> int:
        return len(self.positions)

    @cached_property
    def y(self) -> Floats:
        return self.design.y[self.positions]

    @cached_property
    def X(self) -> Floats:
        """(columns, n), in the user's units."""
        return np.ascontiguousarray(self.design.X.T.take(self.positions, axis=1))

    @cached_property
    def precision(self) -> Floats:
        """The user's weights, with a geometric mean of 1."""
        if self.design.weights is None:
            return np.ones(self.n)
        logs = np.log(self.design.weights[self.positions])
        return np.asarray(np.exp(logs - logs.mean()))

    @cached_property
    def step(self) -> float:
        return recording_step(self.y)

    @cached_property
    def widths(self) -> Floats:
        """How much of the axis each recorded value stands for.

        Without this, a value that many rows share, such as zero, would have an infinite density.
        """
        values, counts = np.unique(self.y, return_counts=True)
        distances = np.abs(self.y - values[counts.argmax()])
        if counts.max() < _ATOM * self.n or not distances.any():
            return np.full(self.n, self.step)
        return np.where(
            distances > 0, self.step, max(2 * float(np.median(distances[distances > 0])), self.step)
        )

    @cached_property
    def scored(self) -> Mask:
        """The rows that hold a score such as 1 to 5: far from normal, yet none of its values is an error."""
        near = np.abs(self.y - np.quantile(self.y, 0.5, method="lower")) < (_SCORE_STEPS + 1) * self.step
        return np.asarray(near & (near.mean() > 0.5 and np.ptp(self.y[near]) < _SCORE_STEPS * self.step))

    def levels(self, term: int) -> Ints | None:
        """Each row's level, from 0, if the term is a category or a column of two values."""
        return levels_of_term(self.design, term, self.positions)

    def thirds(self, term: int) -> Ints | None:
        """Each row's third of the values, from 0, if the term is a column of numbers. Ties stay together."""
        if (own := self.design.terms[term]).node.kind != "column":
            return None
        x = self.design.X[self.positions, own.first_column]
        _, places, counts = np.unique(x, return_inverse=True, return_counts=True)
        thirds = (3 * (np.cumsum(counts) - counts / 2) / self.n).astype(np.int64)
        return np.asarray(np.unique(thirds, return_inverse=True)[1][places])

    def allows(self, power: float) -> bool:
        least, most = self.design.y.min(), self.y.max()
        if power == 1 or not most > least >= 0:
            return power == 1
        return bool(power > 0 or least > most / _WIDEST_RANGE)


@dataclass(frozen=True, eq=False)
class Response:
    """The response on one scale, centred and of unit spread."""

    power: float
    rows: Rows
    jacobian: Floats  # by row: makes a deviance that of the response in its own units
    price: float
    centre: float
    unit: float


def response_of(sample: Sample, power: float) -> Response:
    y = sample.y
    if power == 1:
        z, slopes = y, np.ones(sample.n)
    else:
        z = np.log(y) if power == 0 else y**power
        # The root is infinitely steep at zero, so the zeros are taken to reach as far as that many others do.
        above = np.where(y > 0, y, np.quantile(y[y > 0], min(np.mean(y == 0), 0.5)) / 4)
        slopes = (abs(power) or 1.0) * above ** (power - 1)
    middle = float(np.median(z))
    distances = np.abs(z - middle)
    centre = middle * sample.design.intercept
    unit = float(np.median(distances[distances > 0])) if distances.any() else abs(middle) or 1.0
    slopes = slopes / unit
    rounding = (sample.widths * slopes) ** 2 / 12 + (_PRECISION * (1 + abs(middle - centre) / unit)) ** 2
    # A gross value is as likely to be anywhere in the range of y as anywhere in that of z.
    gross = (1 / ((np.ptp(y) or unit) * slopes) + unit / (np.ptp(z) or unit)) / 2
    nearest = max(-float(ndtri(_FALSE_ROWS / 2 / sample.n)), _NEAREST_GROSS)
    rows = Rows(
        (z - centre) / unit,
        rounding,
        sample.precision,
        np.where(sample.scored, np.inf, -2 * np.log(gross)),
        gross_prices(sample.n),
        nearest,
    )
    return Response(
        power,
        rows,
        -2 * np.log(slopes),
        scale_price(power, sample.n, float(np.ptp(z)) / np.log(10)),
        centre,
        unit,
    )


def levels_of_term(design: Design, index: int, positions: Ints | slice = slice(None)) -> Ints | None:
    if (node := design.terms[index].node).kind != "column":
        return None
    column = design.table.column(node.text)
    values = column.values[design.rows[positions] - 1]
    if column.has_levels:
        codes = values.astype(np.int64)
        return np.asarray((np.cumsum(np.bincount(codes) > 0) - 1)[codes])
    highest = values == values.max()
    return highest.astype(np.int64) if np.all(highest | (values == values.min())) else None


def recording_step(y: Floats) -> float:
    """The least distance between two values that are both repeated, if repeats are common.

    Otherwise it is the last digit, so that rounded shares which miss their total by it are no outliers.
    """
    values, counts = np.unique(y, return_counts=True)
    if len(y) - len(values) < _TIED_SHARE * len(y) or len(values) < 2:
        step = lattice_step(y)
        return step if _LEAST_STEPS * step < values[-1] - values[0] else 0.0
    repeated = values[counts > 1]
    gaps = np.diff(repeated if len(repeated) > 2 else values)
    real = gaps > 1e-9 * gaps.max()
    return float(gaps[real].min())


def thinned(positions: Ints, most: int) -> Ints:
    """Evenly spaced, and so spread over the response's range as all the rows are."""
    if len(positions) <= most:
        return positions
    return positions[((np.arange(most) + 0.5) * (len(positions) / most)).astype(np.int64)]
