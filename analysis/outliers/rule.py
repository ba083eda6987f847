"""The automatic reading of the minimum deletion residual: is there a signal, and how many rows are clean?

The rule is that of Riani, Atkinson and Cerioli (2009). It needs the curve, n and p, and nothing else.
"""

import math
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.outliers.deletion_envelopes import Standing, deletion_envelope

LEAST_STEPS = 4
_LAST_STEPS = 3  # of a trial sample, where the 99% envelope applies in place of the 99.9% one
_TROUGH_REACH = 31


@dataclass(frozen=True, eq=False)
class DeletionCurve:
    residuals: Floats  # r(m) for the last steps up to m = n − 1; at least LEAST_STEPS of them
    n: int
    p: int

    @property
    def first_step(self) -> int:
        return self.n - len(self.residuals)

    @property
    def steps(self) -> Ints:
        return np.arange(self.first_step, self.n)

    def at(self, steps: Ints) -> Floats:
        return self.residuals[steps - self.first_step]

    def standing(self, steps: Ints, sample_size: Ints | int) -> Standing:
        """How these steps compare with the envelopes of a clean sample of this size."""
        return Standing(self.at(steps), steps, sample_size, self.p)


def find_signal(curve: DeletionCurve) -> int | None:
    """The first step at which the curve leaves its envelopes in a way that chance does not explain."""
    n, m = curve.n, curve.steps
    standing = curve.standing(m, n)
    two, three, four, five = (standing.above(level) for level in (0.99, 0.999, 0.9999, 0.99999))
    beyond_the_end = curve.residuals > deletion_envelope(0.99, m[-1:], n, curve.p)
    late = m >= n - math.floor(13 * math.sqrt(n / 200))
    late_run = three & ((_before(three) & _after(two)) | (_before(two) & _after(three)))
    raised = np.where(late, late_run, _thrice(four)) | five | beyond_the_end
    raised[:2], raised[-2], raised[-1] = False, three[-2] | beyond_the_end[-2], two[-1]
    certain = late | (m >= n - 2) | beyond_the_end | _thrice(five) | (np.count_nonzero(four) >= 10)
    for index in np.flatnonzero(raised):
        if certain[index] or _is_confirmed(curve, int(m[index])):
            return int(m[index])
    return None


def clean_size(curve: DeletionCurve, signal: int) -> int:
    """How many rows form a clean sample, judged by the envelopes of ever larger samples."""
    step, size = _first_misfit(curve, signal)
    later = np.arange(step + 1, size)
    troughs = later[~curve.standing(later, size).above(0.01)]
    if len(troughs) < 2:
        return int(troughs[0]) if len(troughs) else size - 1
    # A second group has entered and inflated s²: the clean rows end at the peak before the trough.
    before = np.arange(signal, troughs[0])
    return int(before[np.argmax(curve.at(before))]) if len(before) else signal


def _before(flags: Mask) -> Mask:
    return np.append(False, flags[:-1])


def _after(flags: Mask) -> Mask:
    return np.append(flags[1:], False)


def _thrice(flags: Mask) -> Mask:
    return _before(flags) & flags & _after(flags)


def _is_confirmed(curve: DeletionCurve, step: int) -> bool:
    """A trough follows the peak, or the peak would be no low value even at the end of a search."""
    following = np.arange(step + 1, min(step + _TROUGH_REACH + 1, curve.n))
    troughs = np.count_nonzero(~curve.standing(following, curve.n).above(0.01))
    return bool(troughs >= 2 or curve.standing(np.array([step]), step + 1).above(0.01)[0])


def _first_misfit(curve: DeletionCurve, signal: int) -> tuple[int, int]:
    """The first step that is too high for a clean sample, and the smallest sample size that has one."""
    body = _first_misfit_in_body(curve, signal)
    largest = body[1] if body else curve.n
    misfits = [body or (curve.n - 1, curve.n)]
    for back in range(1, _LAST_STEPS + 1):
        steps = np.arange(signal - 1, largest - back + 1)
        high = steps[curve.standing(steps, steps + back).above(0.99)]
        misfits += [(int(step), int(step) + back) for step in high[:1]]
    return min(misfits, key=lambda misfit: misfit[::-1])


def _first_misfit_in_body(curve: DeletionCurve, signal: int) -> tuple[int, int] | None:
    """The same among the steps before a sample's last three."""

    def high(steps: Ints, size: int) -> Ints:
        within = steps[steps < size - _LAST_STEPS]
        return within[curve.standing(within, size).above(0.999)]

    # The envelope at step k falls as the size grows to 2k, so up to there the size can be bisected,
    # and a step that fits one size fits all smaller ones.
    steps = np.arange(signal - 1, curve.n)
    fitting, misfitting = signal - 1, min(curve.n, 2 * (signal - 1))
    while not len(suspects := high(steps, misfitting)):
        if misfitting == curve.n:
            return None
        fitting, misfitting = misfitting, misfitting + 1
    while misfitting - fitting > 1:
        size = (fitting + misfitting) // 2
        if len(found := high(suspects, size)):
            suspects, misfitting = found, size
        else:
            fitting = size
    return int(suspects[0]), misfitting
