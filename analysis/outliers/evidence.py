"""The search on which an outlier test rests, with its curve and envelopes as the rule sees them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.forward.search import Search, response_resolution, search
from analysis.model.design import Design
from analysis.outliers.deletion_envelopes import deletion_envelope, overfit_allowance
from analysis.work import Work


@dataclass(frozen=True, eq=False)
class Evidence:
    design: Design  # the rows that were searched
    columns: Ints  # the model's independent columns
    search: Search  # from its start on
    step: float  # the recording step that is allowed for, or 0; in the units of `design.scaled.y`

    @property
    def m(self) -> Ints:
        return self.search.m[:-1]

    @cached_property
    def curve(self) -> Floats:
        """r(m). Rounding may have added half a step to a residual, and hides a variance of step²/12."""
        if not self.step:
            return np.abs(self.search.deletion_residuals)
        variance = np.maximum(self.search.variance[:-1], self.step**2 / 12)
        return np.maximum(np.abs(self.search.deletions) - self.step / 2, 0) / np.sqrt(variance)

    def allowance(self, m: Ints) -> Floats:
        return overfit_allowance(m, self.design.n, len(self.columns))

    def envelope(self, level: float, m: Ints) -> Floats:
        """As the rule applies it."""
        return deletion_envelope(level, m, self.design.n, len(self.columns)) * self.allowance(m)


def gather_evidence(
    design: Design, columns: Ints, data: Floats, step: float, start: Ints, work: Work
) -> Evidence:
    resolution = response_resolution(design)
    found = search(data, start, len(start), resolution, work, coefficients=True, deletions=True)
    # A finer step than this moves r(m) by much less than the width of its envelopes.
    return Evidence(design, columns, found, step if step**2 * design.n > found.variance[0] else 0.0)
