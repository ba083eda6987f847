"""Criteria from the weighted residual sum of squares. Arguments broadcast; an undefined value is NaN.

`n` counts rows, `p` is the model's rank, and `log_weights` is Σ log w. AIC and its kin follow R's
convention, in which the error variance counts as a parameter.
"""

import numpy as np
from numpy.typing import ArrayLike

from analysis.arrays import Floats

_ROUNDING = 1e-14  # between two sums of the same squares, as for the constant alone


def log_weight_sum(weights: Floats | None) -> float:
    return 0.0 if weights is None else float(np.log(weights).sum())


def deviance(sse: ArrayLike, n: int, log_weights: float = 0.0) -> Floats:
    """Minus twice the normal log-likelihood. An exact fit has none."""
    return np.asarray(n * (np.log(_positive(sse)) + np.log(2 * np.pi / n) + 1) - log_weights)


def aic(sse: ArrayLike, n: int, p: ArrayLike, log_weights: float = 0.0) -> Floats:
    return np.asarray(deviance(sse, n, log_weights) + 2 * np.add(p, 1.0))


def aicc(sse: ArrayLike, n: int, p: ArrayLike, log_weights: float = 0.0) -> Floats:
    k = np.add(p, 1.0)
    return np.asarray(aic(sse, n, p, log_weights) + 2 * k * (k + 1) / _positive(n - k - 1))


def bic(sse: ArrayLike, n: int, p: ArrayLike, log_weights: float = 0.0) -> Floats:
    return np.asarray(deviance(sse, n, log_weights) + np.log(n) * np.add(p, 1.0))


def ebic(sse: ArrayLike, n: int, p: ArrayLike, choices: ArrayLike, log_weights: float = 0.0) -> Floats:
    """BIC plus twice `choices`, the log of the number of models of this size.

    The penalty is raised for few rows by the factor that turns AIC's into AICc's.
    """
    k = np.add(p, 1.0)
    penalty = (k * np.log(n) + np.multiply(choices, 2.0)) * n / _positive(n - k - 1)
    return np.asarray(deviance(sse, n, log_weights) + penalty)


def error_variance(sse: ArrayLike, n: ArrayLike, p: ArrayLike) -> Floats:
    """s² = SSE/(n − p)."""
    return np.asarray(np.divide(sse, _positive(np.subtract(n, p))))


def cp(sse: ArrayLike, n: ArrayLike, p: ArrayLike, full_variance: ArrayLike) -> Floats:
    """Mallows' Cp, given s² of the full model."""
    return np.asarray(np.divide(sse, _positive(full_variance)) - np.asarray(n) + np.multiply(p, 2.0))


def r_squared(sse: ArrayLike, total: ArrayLike) -> Floats:
    """`total` is the sum of squares about the mean, or about zero for a model without a constant.

    With PRESS in place of SSE this is the predicted R².
    """
    share = 1 - np.divide(sse, _positive(total))
    return np.where(np.abs(share) < _ROUNDING, 0.0, share)


def adjusted_r_squared(sse: ArrayLike, total: ArrayLike, n: int, p: ArrayLike, centred: ArrayLike) -> Floats:
    """`centred` says whether `total` is taken about the mean, which costs it a degree of freedom."""
    return r_squared(error_variance(sse, n, p), error_variance(total, n, centred))


def _positive(values: ArrayLike) -> Floats:
    return np.where(np.greater(values, 0), values, np.nan).astype(np.float64, copy=False)
