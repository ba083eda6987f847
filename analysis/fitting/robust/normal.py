"""What cutting off the tails does to a standard normal error."""

import math

from scipy.special import ndtri


def central_edge(share: float) -> float:
    """The a such that this share of the errors have |e| ≤ a."""
    return float(ndtri((1 + share) / 2))


def edge_pull(edge: float) -> float:
    """2aφ(a): how much of a fit's own error the rows at the edge hand on to the next fit."""
    return math.sqrt(2 / math.pi) * edge * math.exp(-edge * edge / 2) if math.isfinite(edge) else 0.0


def central_variance(share: float) -> float:
    return 1 - edge_pull(central_edge(share)) / share


def trimming_efficiency(share: float) -> float:
    """Of least squares on the share of rows that are nearest to its own fit."""
    return share * central_variance(share)
