"""What every robust method returns."""

from collections.abc import Callable
from dataclasses import dataclass

from analysis.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Iteration:
    """One fit on the way to the answer."""

    label: str  # as in "Least squares", "S start" or "Round 2"
    coefficients: Floats  # (p,) in the user's units
    weights: Callable[[], Floats]  # computes the (n,) robustness weights that gave these coefficients


@dataclass(frozen=True, eq=False)
class RobustFit:
    """In the user's units, with one entry for each of the model's p columns or the design's n rows."""

    coefficients: Floats  # (p,) zero for an aliased column
    covariance_root: Floats  # (rank, p) rootᵀ·root is the covariance; NaN if the method has none
    raw_coefficients: Floats  # (p,) those that reach `objective`: before reweighting, or MM's S start
    residuals: Floats  # (n,) observed less fitted, not weighted
    scale: float  # of the errors of a row of weight 1; zero for an exact fit
    weights: Floats  # (n,) robustness weights from 0 to 1; the user's weights are not in them
    outliers: Ints  # the table's row numbers, ascending, each once
    objective: float  # what the search minimised (LMS, LTS, S, MM), else NaN
    iterations: tuple[Iteration, ...]  # the last one has `coefficients`
    aliased: tuple[int, ...]  # positions among the p columns
    residual_df: int  # for t tests and intervals
    notes: tuple[str, ...]
