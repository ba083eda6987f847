"""What cutting off or down-weighting the tails does to standard normal errors."""

import math
from typing import TypeVar, cast

from scipy.special import erfinv, gammainc, ndtri

from analysis.arrays import Floats

Share = TypeVar("Share", float, Floats)


def central_edge(share: float) -> float:
    """The a such that this share of the errors have |e| ≤ a."""
    return float(ndtri((1 + share) / 2))


def edge_pull(edge: float) -> float:
    """2aφ(a): how much of a fit's own error the rows at the edge hand on to the next fit."""
    return math.sqrt(2 / math.pi) * edge * math.exp(-edge * edge / 2) if math.isfinite(edge) else 0.0


def central_variance(share: Share) -> Share:
    """The variance of the central share of the errors: c(m, n) at share m/n."""
    return trimming_efficiency(share) / share


def trimming_efficiency(share: Share) -> Share:
    """Of least squares on the share of rows that are nearest to its own fit."""
    return cast(Share, gammainc(1.5, erfinv(share) ** 2))


def biweight_efficiency(tuning: float) -> float:
    """(Eψ′)²/Eψ², from the moments of u = e/tuning over |u| < 1."""
    moments = [
        math.prod(range(1, 2 * k, 2)) * float(gammainc(k + 0.5, tuning**2 / 2)) / tuning ** (2 * k)
        for k in range(6)
    ]
    slope = moments[0] - 6 * moments[1] + 5 * moments[2]
    square = moments[1] - 4 * moments[2] + 6 * moments[3] - 4 * moments[4] + moments[5]
    return slope**2 / (tuning**2 * square)


def band_scale(half_width: float, n: int, p: int, share: float) -> float:
    """From the band round a fit that holds this share of the rows, with Rousseeuw's small-sample factor."""
    return half_width * (1 + 5 / (n - p)) / central_edge(share)
