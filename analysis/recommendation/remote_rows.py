"""Rows whose predictors lie far from the rest. A group of them can capture even an LTS fit."""

import numpy as np
from scipy.special import chdtri

from analysis.arrays import Floats

_SAMPLE = 1_000
_ROWS_PER_COLUMN = 5  # with fewer, a covariance from part of the rows makes all the others remote
_ROUNDS = 4
_CORE_SHARE = 0.6
_TAIL = 5e-3
_RIDGE = 1e-9


def remoteness(X: Floats) -> Floats:
    """Squared distance from the most compact rows, scaled so that few normal rows are beyond 1.

    X is (columns, n). Indicators and constants play no part.
    """
    n = X.shape[1]
    sample = X[:, :: n // _SAMPLE + 1]
    low, middle, high = np.quantile(sample, [0.25, 0.5, 0.75], axis=1)
    measured = (low < middle) & (middle < high)
    count = int(measured.sum())
    if not count or sample.shape[1] < _ROWS_PER_COLUMN * len(X):
        return np.zeros(n)
    # The nearer quartile, since a group on one side drags the other one out.
    centre, unit = middle[measured, None], np.minimum(high - middle, middle - low)[measured, None]
    sample = (sample[measured] - centre) / unit
    distances = np.abs(sample).max(axis=0)
    for _ in range(_ROUNDS):
        core = sample[:, distances <= np.quantile(distances, _CORE_SHARE)]
        distances = _distances(sample, core)
    limit = np.median(distances) * chdtri(count, _TAIL) / chdtri(count, 0.5)
    return np.asarray(_distances((X[measured] - centre) / unit, core) / (limit or np.inf))


def _distances(points: Floats, core: Floats) -> Floats:
    """Squared, from the mean of the core and in its covariance."""
    mean = core.mean(axis=1, keepdims=True)
    _, lengths, axes = np.linalg.svd((core - mean).T, full_matrices=False)
    whitened = (axes / (lengths[:, None] + _RIDGE)) @ (points - mean)
    return np.asarray(np.einsum("ji,ji->i", whitened, whitened))
