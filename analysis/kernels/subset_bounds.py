"""What a node's factor says about its subsets, without fitting them.

R holds m columns and then the response. Column j is dependent if its diagonal is within `zero[j]`.
"""

import math

from analysis.arrays import Floats
from analysis.kernels.compiler import kernel
from analysis.kernels.subset_factor import LEAN, span

_TRUSTED = 1e-5  # of a column's length, what the others must leave unexplained for `share` to be accurate
_SLACK = 1e-9  # of the response's length; covers rounding in a trusted factor
_DEPENDENCY_FIRST = 1e100


@kernel(**LEAN)
def drop_costs(
    R: Floats, m: int, zero: Floats, inverse: Floats, cost: Floats, share: Floats, spare: Floats
) -> None:
    """`cost`: the rise in SSE from dropping each column alone. `share`: bounds that add up over any set.

    With t the signed roots of the costs and C the correlations of the coefficients, dropping a set T costs
    t'C⁻¹t on T, which is at least 2u't − u'Cu for any u. The choice u = t/(1 + a), where a sums each column's
    positive entries of sign(t)·C·sign(t) off the diagonal, leaves at least the sum over T of t²/(1 + a).
    Columns in a dependency get a huge cost, so that they are settled first.
    """
    explained = 0.0
    for j in range(m - 1, -1, -1):
        explained += R[j, m] ** 2
        row = inverse[j]
        reciprocal = 1 / (R[j, j] if abs(R[j, j]) > zero[j] else zero[j])
        for k in span(0, m):
            row[k] = 0.0
        for i in span(j + 1, m):
            multiple = -R[j, i] * reciprocal
            for k in span(i, m):
                row[k] += multiple * inverse[i, k]
        row[j] = reciprocal
    for k in span(0, m):
        spare[k] = R[k, m]
    trusted = True
    for j in range(m):
        variance = coefficient = 0.0
        for k in span(j, m):
            variance += inverse[j, k] ** 2
            coefficient += inverse[j, k] * spare[k]
        unexplained = 1 / math.sqrt(variance)
        trusted &= unexplained * 1e-12 > _TRUSTED * zero[j]
        cost[j] = (coefficient * unexplained) ** 2
        if not unexplained > 100 * zero[j]:
            cost[j] = _DEPENDENCY_FIRST * (1e-30 + _gain_alone(R, m, j))
        signed = math.copysign(unexplained, coefficient)
        for k in span(j, m):
            inverse[j, k] *= signed
        share[j] = 1.0 if trusted else 0.0
    if not trusted:
        for j in range(m):
            share[j] = 0.0
        return
    for j in range(m):
        for i in range(j):
            correlation = 0.0
            for k in span(j, m):
                correlation += inverse[i, k] * inverse[j, k]
            share[i] += max(correlation, 0.0)
            share[j] += max(correlation, 0.0)
    slack = _SLACK * math.sqrt(explained)
    for j in range(m):
        share[j] = max(math.sqrt(cost[j]) - slack, 0.0) ** 2 / share[j]


@kernel(inline="always")
def _gain_alone(R: Floats, m: int, j: int) -> float:
    product, squares = 0.0, 1e-300
    for r in range(j + 1):
        product += R[r, j] * R[r, m]
        squares += R[r, j] ** 2
    return product**2 / squares
