"""What a named curve's parameter does, which tells where to look for it on any axis."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats

GAS_CONSTANT = 8.314462618  # J/(mol·K)
_MOST_CYCLES = 60  # that are tried as starts
_FAR = 1e4  # so many times beyond the data's own scales, a parameter has run away


class Axis(NamedTuple):
    values: Floats  # the distinct values of x, ascending; at least two

    @property
    def span(self) -> float:
        return float(self.values[-1] - self.values[0])

    @property
    def gap(self) -> float:
        """Between the closest values."""
        return float(np.diff(self.values).min())

    @property
    def least_positive(self) -> float:
        return float(self.values[self.values > 0][0])

    @property
    def energies(self) -> tuple[float, float]:
        """Activation energies that change a rate e-fold: over all temperatures, and over the highest."""
        overall = float(GAS_CONSTANT / (1 / self.values[0] - 1 / self.values[-1]))
        return overall, max(overall, GAS_CONSTANT * float(self.values[-1]))

    def quantiles(self, count: int) -> Floats:
        places = (np.arange(count) + 0.5) / count * (len(self.values) - 1)
        return np.asarray(np.interp(places, np.arange(len(self.values)), self.values))


@dataclass(frozen=True)
class Role:
    starts: Callable[[Axis], Floats]
    bounds: Callable[[Axis], tuple[float, float]]  # a fit that reaches one has found no value
    is_place: bool = False  # its precision is judged against the span of x, not against its own size
    is_searched: bool = False  # noise offers it many minima, about one for every two starts


def _ladder(first: float, last: float, count: int) -> Floats:
    return np.asarray(first * (last / first) ** (np.arange(count) / (count - 1)))


def _either_sign(values: Floats) -> Floats:
    return np.concatenate([values, -values])


def _periods(x: Axis) -> Floats:
    return x.span / np.arange(0.5, min(len(x.values) / 2 - 0.5, _MOST_CYCLES), 0.25)


RATE = Role(
    lambda x: _ladder(0.2 / x.span, max(20 / x.span, 1 / (x.values[1] - x.values[0])), 7),
    lambda x: (1 / (_FAR * x.span), 30 / x.gap),
)
DAMPING = Role(lambda x: np.array([1.0, 5.0]) / x.span, RATE.bounds)
STEEPNESS = Role(lambda x: np.array([3.0, 10.0, 40.0]) / x.span, RATE.bounds)
SIGNED_STEEPNESS = Role(lambda x: _either_sign(STEEPNESS.starts(x)), lambda x: (-30 / x.gap, 30 / x.gap))
SCALE = Role(
    lambda x: _ladder(x.least_positive, 3 * x.values[-1], 8),
    lambda x: (x.least_positive / _FAR, x.values[-1] * _FAR),
)
MIDPOINT = Role(
    lambda x: x.quantiles(6),
    lambda x: (x.values[0] - 10 * x.span, x.values[-1] + 10 * x.span),
    is_place=True,
)
CENTRE = Role(
    lambda x: x.quantiles(min(len(x.values), 20)),
    lambda x: (x.values[0] - x.span, x.values[-1] + x.span),
    is_place=True,
    is_searched=True,
)
CORNER = Role(
    lambda x: x.quantiles(min(len(x.values) - 1, 20)),
    lambda x: (x.values[1], x.values[-2]),
    is_place=True,
    is_searched=True,
)
WIDTH = Role(lambda x: x.span * np.array([0.03, 0.1, 0.3]), lambda x: (x.gap / 4, x.span * 100))
PERIOD = Role(_periods, lambda x: (2 * float(np.median(np.diff(x.values))), x.span * 100), is_searched=True)
SHAPE = Role(lambda _: np.array([1.0, 3.0]), lambda _: (0.02, 50.0))
POWER = Role(lambda _: np.array([-2.0, -1.0, -0.3, 0.3, 0.7, 1.5, 3.0, 6.0]), lambda _: (-50.0, 50.0))
ENERGY = Role(
    lambda x: _either_sign(_ladder(0.3 * x.energies[0], 20 * x.energies[1], 7)),
    lambda x: (-300 * x.energies[0], 300 * x.energies[1]),
)
OFFSET = Role(
    lambda x: _ladder(0.1, 10, 5) * x.span - x.values[0],
    lambda x: (x.span / _FAR - x.values[0], x.span * _FAR),
    is_place=True,
)
