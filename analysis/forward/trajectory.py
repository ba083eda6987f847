"""One model followed through the forward search."""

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
        return np.unique(self.design.rows[self.path.entered(first, last)])

    def subset(self, m: int) -> Mask:
        """Over the design's rows."""
        return self.path.subset(m)

    def moves(self) -> tuple[RowsByStep, RowsByStep]:
        """`entered` and `left` at every monitored step."""
        return self.path.moves(int(self.m[0]), self.design.rows)
