"""Where the minimum deletion residual r(m) lies when the data are clean.

r(m) behaves like the (m+1)-th smallest of n absolute t variates, inflated because s²(m) comes from
the central m rows only (Riani, Atkinson and Cerioli, 2009).
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from analysis.arrays import Floats, Ints, Mask

_SLACK = 1e-4  # in standard deviations; far more than the rounding error of the bounds


def central_variance(m: ArrayLike, n: ArrayLike) -> Floats:
    """The variance of a standard normal cut down to its central fraction m/n."""
    inside = np.divide(m, n)
    return np.asarray(special.gammainc(1.5, special.erfinv(inside) ** 2) / inside)


def deletion_envelope(level: float, m: Ints, n: int, p: int) -> Floats:
    """The pointwise `level` quantile of r(m), for p < m < n."""
    beyond = special.betainccinv(n - m, m + 1, level)  # the tail itself, which stays accurate near m = n
    return np.asarray(-special.stdtrit(m - p, beyond / 2) / np.sqrt(central_variance(m, n)))


class Standing:
    """Tells which values of r(m) are above an envelope, without working the envelope out.

    r(m) is above the `level` envelope just when P(X < n − m) > level, where X counts the rows of n
    that fall beyond r(m) by chance. The signed root of the binomial deviance brackets that probability
    (the Zubkov–Serov inequality), so it is evaluated only for the few steps that the bracket leaves open.
    """

    def __init__(self, residuals: Floats, m: Ints, n: Ints | int, p: int) -> None:
        self._inside, self._outside = m, n - m
        self._chance = 2 * special.stdtr(m - p, -residuals * np.sqrt(central_variance(m, n)))
        self._least = _binomial_z(self._outside - 1, n, self._chance) - _SLACK
        self._most = _binomial_z(self._outside, n, self._chance) + _SLACK

    def above(self, level: float) -> Mask:
        z = special.ndtri(level)
        above: Mask = self._least > z
        near = np.flatnonzero(~above & (self._most > z))
        above[near] = (
            special.betaincc(self._outside[near], self._inside[near] + 1, self._chance[near]) > level
        )
        return above


def _binomial_z(count: Ints, trials: Ints | int, chance: Floats) -> Floats:
    expected = trials * chance
    deviance = special.rel_entr(count, expected) + special.rel_entr(trials - count, trials - expected)
    return np.asarray(np.sign(count - expected) * np.sqrt(2 * np.maximum(deviance, 0)))
