"""Where the minimum deletion residual r(m) lies when the data are clean.

r(m) behaves like the (m+1)-th smallest of n absolute t variates, inflated because s²(m) comes from
the central m rows only (Riani, Atkinson and Cerioli, 2009).
"""

import math

import numpy as np
from scipy import special

from analysis.arrays import Floats, Ints, Mask
from analysis.fitting.robust.normal import central_variance
from analysis.fitting.robust.starts import default_coverage

_SLACK = 1e-4  # in standard deviations; far more than the rounding error of the bounds


def deletion_envelope(level: float, m: Ints, n: int, p: int) -> Floats:
    """The pointwise `level` quantile of r(m), for p < m < n."""
    beyond = special.betainccinv(n - m, m + 1, level)  # the tail itself, which stays accurate near m = n
    return np.asarray(-special.stdtrit(m - p, beyond / 2) / np.sqrt(central_variance(m / n)))


def overfit_allowance(m: Ints, n: int, p: int) -> Floats:
    """The factor by which the envelopes are raised, for a search that starts from an LTS fit.

    They assume that the fit is the true one. With many coefficients, the best-fitting half of the rows fits
    far too well, which lifts r(m) until the other rows are back. The lift at the start was fitted to
    simulations of clean data; the share of it that the rule bears without false alarms is taken off.
    """
    lift = p / (0.3 * n + 0.5 * p) - 1.2 / math.sqrt(n)
    return 1 + max(lift, 0.0) * (n - 1 - m) / (n - default_coverage(n, p))


class Standing:
    """Tells which values of r(m) are above an envelope, without working the envelope out.

    r(m) is above the `level` envelope just when P(X < n − m) > level, where X counts the rows of n
    that fall beyond r(m) by chance. The signed root of the binomial deviance brackets that probability
    (the Zubkov–Serov inequality), so it is evaluated only for the few steps that the bracket leaves open.
    """

    def __init__(self, residuals: Floats, m: Ints, n: Ints | int, p: int) -> None:
        self._inside, self._outside = m, n - m
        self._chance = 2 * special.stdtr(m - p, -residuals * np.sqrt(central_variance(m / n)))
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
