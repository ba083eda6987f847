"""Where to cut when the outliers begin right where the clean rows end.

The rule keeps every row that a clean sample could hold, so the mildest rows of a group of outliers stay in,
and they all pull one way. Here the sizes of the residuals are fitted as a mixture of clean errors and a
group of outliers, and the cut moves back to where a row more probably belongs to the group.
"""

import numpy as np
from scipy.special import expit

from analysis.arrays import Floats, Mask
from analysis.forward.search import Search

_MOST_ROUNDS = 30
_SETTLED = 0.01  # rows
_FAR = 1e6  # standard deviations; keeps the squares finite


def cut_before_overlap(data: Floats, found: Search, size: int) -> int:
    """The number of clean rows, at most `size`; the same if a gap parts the outliers from the others."""
    first = int(found.m[0])
    for _ in range(_MOST_ROUNDS):
        residuals = data[-1] - np.einsum("j,ji->i", found.coefficients[size - first], data[:-1])
        sizes = np.minimum(np.abs(residuals) / np.sqrt(found.variance[size - first]), _FAR)
        clean = max(len(sizes) - _outlier_count(sizes, ~found.path.subset(size)), first)
        if clean >= size:
            break
        size = clean
    return size


def _outlier_count(sizes: Floats, flagged: Mask) -> int:
    """By EM: a half-normal for the clean rows, and a normal that is at least as wide for the others."""
    outlying = flagged.astype(float)
    for _ in range(_MOST_ROUNDS):
        outliers = outlying.sum()
        variance = np.average(sizes**2, weights=1 - outlying)
        squares = (sizes - np.average(sizes, weights=outlying)) ** 2
        spread = max(np.average(squares, weights=outlying), variance)
        odds = outliers / (2 * (len(sizes) - outliers)) * np.sqrt(variance / spread)
        chances = expit(np.log(odds) + (sizes**2 / variance - squares / spread) / 2)
        outlying = np.maximum(chances, flagged)
        if abs(outlying.sum() - outliers) < _SETTLED:
            break
    return int(np.count_nonzero(outlying > 0.5))
