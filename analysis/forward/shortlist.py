"""The shortlist and the rejected models, kept up to date as trajectories arrive."""

import math

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.forward.cp_envelopes import cp_envelope
from analysis.forward.options import ForwardOptions
from analysis.forward.schedule import Schedule


class Shortlist:
    """Models are numbered in the order in which they are added, and the earlier wins a tie."""

    def __init__(self, schedule: Schedule, full_size: int, options: ForwardOptions) -> None:
        steps, asked = schedule.n + 1 - schedule.first_step, options.final_steps
        self.final_steps, self.threshold = steps, math.inf
        if asked != "all":
            self.final_steps = min(max(int(asked * schedule.n + 0.5 if asked < 1 else asked), 1), steps)
        if asked != "all" and schedule.size < full_size:
            at_end = np.array([schedule.n])
            self.threshold = float(cp_envelope(options.reject_level, at_end, schedule.size, full_size)[0])
        self._keep = None if asked == "all" else options.keep
        self._leading_cp = np.empty((self.final_steps, 0), dtype=np.float32)
        self._leaders = np.empty((self.final_steps, 0), dtype=np.int64)
        self._last_cp = np.empty(0, dtype=np.float32)
        self.rejected: Ints = np.empty(0, dtype=np.int64)

    def add(self, cp: Floats) -> None:
        """The (models, steps) trajectories of further models."""
        numbers = len(self._last_cp) + np.arange(len(cp))
        final = cp[:, -self.final_steps :]
        self.rejected = np.append(self.rejected, numbers[np.fmin.reduce(final, axis=1) > self.threshold])
        rounded = final.T.astype(np.float32)  # so that values which are equal on paper tie
        self._last_cp = np.append(self._last_cp, rounded[-1])
        if self._keep:
            values = np.hstack([self._leading_cp, rounded])
            models = np.hstack([self._leaders, np.broadcast_to(numbers, rounded.shape)])
            best = np.argsort(values, axis=1, kind="stable")[:, : self._keep]
            self._leading_cp = np.take_along_axis(values, best, axis=1)
            self._leaders = np.take_along_axis(models, best, axis=1)

    @property
    def listed(self) -> Ints:
        """The smallest Cp on all rows first."""
        if self._keep:
            models = np.flatnonzero(np.bincount(self._leaders[~np.isnan(self._leading_cp)]))
        else:
            models = np.arange(len(self._last_cp))
        return models[np.argsort(self._last_cp[models], kind="stable")]
