"""Rows that repeat a measurement: those of one group with the same x."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Means:
    x: Floats
    groups: Ints
    y: Floats
    sd: Floats  # NaN for a row that stands alone
    se: Floats


def replicate_means(x: Floats, y: Floats, groups: Ints) -> Means | None:
    """None if no row is repeated."""
    values, codes = np.unique(x, return_inverse=True)
    cells, which, counts = np.unique(groups * len(values) + codes, return_inverse=True, return_counts=True)
    if len(cells) == len(x):
        return None
    means = np.bincount(which, y) / counts
    sd = np.sqrt(np.bincount(which, (y - means[which]) ** 2) / np.where(counts > 1, counts - 1, np.nan))
    return Means(values[cells % len(values)], cells // len(values), means, sd, sd / np.sqrt(counts))
