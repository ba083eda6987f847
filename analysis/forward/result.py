"""What `monitor` finds: a trajectory for each model, grouped by size."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.forward.path import RowsByStep, SearchPath
from analysis.model.design import Design, Model


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Rows are the table's row numbers. A row with a frequency weight is listed once for each copy."""

    design: Design
    model: Model
    m: Ints  # (steps,)
    cp: Floats  # (steps,) NaN where undefined
    aic: Floats
    path: SearchPath
    coefficients: Floats | None = None  # (steps, p) in the user's units; only from `follow_model`

    @property
    def start(self) -> Ints:
        return self.design.rows[self.path.start]

    def entered(self, m: int) -> Ints:
        """At the step that makes the subset of m rows."""
        return self.design.rows[self.path.entered(m)]

    def left(self, m: int) -> Ints:
        return self.design.rows[self.path.left(m)]

    def entered_between(self, first: int, last: int) -> Ints:
        """The distinct rows that enter at any of these steps."""
        rows = self.design.rows[self.path.entered(first, last)]  # ascending, and np.unique would hold the GIL
        return rows[np.diff(rows, prepend=0) > 0]

    def subset(self, m: int) -> Mask:
        """Over the design's rows."""
        return self.path.subset(m)

    def moves(self) -> tuple[RowsByStep, RowsByStep]:
        """`entered` and `left` at every monitored step."""
        return self.path.moves(int(self.m[0]), self.design.rows)


@dataclass(frozen=True, eq=False)
class SizeSearch:
    """The models of one size that have been followed so far."""

    design: Design
    size: int
    full_size: int  # the rank of the full model
    m: Ints  # (steps,)
    envelopes: dict[float, Floats]  # by quantile, ascending
    models: list[Model]
    paths: list[SearchPath]
    cp: Floats  # (models, steps) NaN where undefined
    aic: Floats
    shortlist: Ints  # indices into `models`, the smallest Cp on all rows first
    rejected: Ints
    threshold: float  # for rejection
    final_steps: int
    skipped: int  # models of this size that are not followed, for the reasons in the notes
    planned: int  # models that will have been followed in the end
    complete: bool

    def trajectory(self, index: int) -> Trajectory:
        model, path = self.models[index], self.paths[index]
        return Trajectory(self.design, model, self.m, self.cp[index], self.aic[index], path)


@dataclass(frozen=True, eq=False)
class Monitoring:
    design: Design
    sizes: tuple[int, ...]  # all that will be searched, the largest first
    searches: tuple[SizeSearch, ...]  # of those begun so far
    notes: tuple[str, ...]


def less_median(values: Floats) -> Floats:
    """(models, steps), less each step's median over the models that have a value.

    AIC curves lie almost on top of each other. Their distances from the median tell them apart.
    """
    if not len(values):
        return values
    ordered = np.sort(values, axis=0)  # NaN last; np.nanmedian would warn of an empty step
    defined = np.count_nonzero(~np.isnan(ordered), axis=0)
    middles = np.take_along_axis(ordered, np.array([(defined - 1) // 2, defined // 2]), axis=0)
    return np.asarray(values - middles.mean(axis=0))
