"""Taking a fit downhill on the LTS objective or the S scale, by reweighted least squares.

`data` is as in `weighted_fit`. With `trimming`, `level` is the number of rows kept; otherwise it is the
sum of ρ that defines the scale.
"""

import numpy as np

from analysis.arrays import Floats, StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.order import kth_smallest
from analysis.kernels.weighted_fit import VECTORISED, fill_residuals, weighted_step

S_TUNING = 1.547645  # of the biweight: a breakdown point of one half
_SETTLED = 1e-16  # the share of Σwe² below which a step is rounding
_PLAIN_STEPS = 3  # before steps begin to be stretched


@kernel(fastmath=VECTORISED)
def trim(residuals: Floats, coverage: int, weights: Floats) -> float:
    """Give weight 1 to the `coverage` nearest rows, the earlier winning a tie. Returns their Σe²."""
    n = len(residuals)
    for i in range(n):
        weights[i] = residuals[i] * residuals[i]
    cut = kth_smallest(weights, coverage - 1)
    total, kept = 0.0, 0
    for i in range(n):
        square = residuals[i] * residuals[i]
        weights[i] = 1.0 if square <= cut else 0.0
        total += square if square <= cut else 0.0
        kept += square <= cut
    while kept > coverage:
        n -= 1
        if residuals[n] * residuals[n] == cut:
            weights[n] = 0.0
            total -= cut
            kept -= 1
    return total


@kernel(fastmath=VECTORISED)
def biweight_scale(residuals: Floats, level: float, guess: float, weights: Floats) -> float:
    """The largest s with Σρ(e/s) = level, and the biweights at it. A `guess` of zero is none.

    Σρ is concave in t = 1/(cs)², so Newton's method climbs to the root from any t below it.
    """
    n = len(residuals)
    nonzero = 0
    for i in range(n):
        weights[i] = residuals[i] * residuals[i]
        nonzero += weights[i] > 0
    if nonzero < level:
        for i in range(n):
            weights[i] = 1.0 if weights[i] == 0 else 0.0
        return 0.0
    t = 1 / (S_TUNING * guess) ** 2 if guess > 0 else 0.2 / kth_smallest(weights, n - int(np.ceil(level)))
    for _ in range(200):
        total, slope = 0.0, 0.0
        for i in range(n):
            u = t * residuals[i] * residuals[i]
            u = u if u < 1 else 1.0
            weights[i] = (1 - u) * (1 - u)
            total += 1 - weights[i] * (1 - u)
            slope += 3 * u * weights[i]
        change = max((level - total) / slope, -0.75) if slope > 0 else -0.75
        t *= 1 + change
        if abs(change) < 1e-9:
            break
    return float(1 / (S_TUNING * np.sqrt(t)))


@kernel(fastmath=VECTORISED)
def _can_be_squared(residuals: Floats) -> bool:
    total = 0.0
    for i in range(len(residuals)):
        total += residuals[i] * residuals[i]
    return total < np.inf


@kernel
def descend(
    data: Floats, fits: Floats, trimming: bool, level: float, most_steps: int, stop: StopFlag
) -> Floats:
    """Improve each row of `fits` in place, until it settles or has had `most_steps`. Returns the objectives.

    A plain step never raises the objective. Where many are needed they point the same way, so each is
    stretched further than the last for as long as that pays (Salakhutdinov and Roweis's over-relaxation).
    """
    p, n = fits.shape[1], data.shape[1]
    objectives = np.empty(len(fits))
    residuals, weights = np.empty(n), np.empty(n)
    step, trial = np.zeros(p), np.empty(p)
    for index in range(len(fits)):
        fit = fits[index]
        best, stretch, steps = np.inf, 0.0, 0
        while not stop[0]:
            for j in range(p):
                trial[j] = fit[j] + stretch * step[j] if stretch else fit[j]
            fill_residuals(data, trial, residuals)
            if not _can_be_squared(residuals):  # the start was singular, or nearly
                objective = np.inf
            elif trimming:
                objective = trim(residuals, int(level), weights)
            else:
                objective = biweight_scale(residuals, level, best if steps > 1 else 0.0, weights)
            if not objective < best:
                if stretch <= 1:
                    break
                stretch = 1.0
                continue
            best = objective
            for j in range(p):
                fit[j] = trial[j]
            if steps == most_steps or weighted_step(data, residuals, weights, step, stop) < _SETTLED:
                break
            steps += 1
            stretch = 1.0 if steps <= _PLAIN_STEPS else 1.6 * stretch
        objectives[index] = best
    return objectives
