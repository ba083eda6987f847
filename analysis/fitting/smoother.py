"""A smooth curve through a scatter: Cleveland's lowess, on means of neighbouring rows if they are many."""

import numpy as np

from analysis.arrays import Floats

_SPAN = 2 / 3
_ROBUST_ROUNDS = 3
_MOST_POINTS = 300
_FEWEST_POINTS = 6


def smooth(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Points along the curve, with x ascending; none if there are too few rows."""
    kept = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    kept = kept[np.argsort(x[kept], kind="stable")]
    x, y = x[kept], y[kept]
    if len(x) < _FEWEST_POINTS or x[0] == x[-1]:
        return x[:0], y[:0]
    if len(x) > _MOST_POINTS:
        edges = np.linspace(0, len(x), _MOST_POINTS + 1).astype(np.int64)
        x, y = (np.add.reduceat(each, edges[:-1]) / np.diff(edges) for each in (x, y))
    offsets = (x - x[:, None]) / (x[-1] - x[0] or 1.0)
    reach = np.sort(np.abs(offsets), axis=1)[:, [int(_SPAN * len(x)) - 1]]
    nearness = (1 - np.minimum(np.abs(offsets) / np.maximum(reach, 1e-12), 1) ** 3) ** 3
    curve = _local_lines(offsets, y, nearness, y)
    for _ in range(_ROBUST_ROUNDS):
        cutoff = 6 * np.median(np.abs(y - curve))
        if cutoff <= 1e-9 * np.abs(y).max():
            break
        trust = (1 - np.minimum(np.abs(y - curve) / cutoff, 1) ** 2) ** 2
        curve = _local_lines(offsets, y, nearness * trust, curve)
    return x, curve


def _local_lines(offsets: Floats, y: Floats, weights: Floats, otherwise: Floats) -> Floats:
    """For each row of `weights`, the height at offset zero of the weighted line."""
    totals = weights.sum(axis=1, keepdims=True)
    weights = weights / np.where(totals > 0, totals, 1.0)
    centre = np.sum(weights * offsets, axis=1)
    deviations = offsets - centre[:, None]
    spread = np.sum(weights * deviations**2, axis=1)
    slope = (weights * deviations) @ y / np.where(spread > 1e-12, spread, np.inf)
    return np.where(totals[:, 0] > 0, weights @ y - slope * centre, otherwise)
