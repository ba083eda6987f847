"""What a method hands back, in the units of its `RobustProblem`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats


class Stage(NamedTuple):
    label: str
    fit: Floats
    weights: Callable[[], Floats]  # on demand, since a long table cannot keep them for every stage


@dataclass(frozen=True, eq=False)
class Estimate:
    """The covariance of the last stage's fit is spread²·(XᵀWX)⁻¹, with W = `information`."""

    stages: tuple[Stage, ...]
    scale: float
    spread: float  # NaN if the method has no standard errors
    information: Floats  # (n,)
    objective: float = np.nan
    notes: tuple[str, ...] = ()

    @property
    def fit(self) -> Floats:
        return self.stages[-1].fit
