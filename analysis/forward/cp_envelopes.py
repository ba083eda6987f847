"""The F distribution along the search."""

import numpy as np
from scipy.special import fdtri

from analysis.arrays import Floats, Ints

_DEGREE = 14


def cp_envelope(quantile: float, m: Ints, size: int, full_size: int) -> Floats:
    """(P − p)·F⁻¹(q; P − p, m − P) + 2p − P, the quantile of Cp(m) for a correct model. NaN for m ≤ P."""
    omitted = full_size - size
    if not omitted:
        return np.where(m > full_size, float(size), np.nan)
    return omitted * f_quantiles(quantile, omitted, m - full_size) + size - omitted


def f_quantiles(quantile: float, numerator: int, denominators: Ints) -> Floats:
    """NaN where there are no degrees of freedom.

    Computing each one would take longer than a long search does. They are so smooth in 1/df that, beyond
    the first few hundred, a polynomial gives them to rounding.
    """
    smooth_from = 200 + 4 * numerator
    smooth = (denominators > smooth_from) & (denominators.max() > 2 * smooth_from)
    values = np.empty(len(denominators))
    values[~smooth] = fdtri(numerator, denominators[~smooth], quantile)
    if smooth.any():
        curve = np.polynomial.Chebyshev.interpolate(
            lambda inverse: fdtri(numerator, 1 / inverse, quantile), _DEGREE, [0, 1 / smooth_from]
        )
        values[smooth] = curve(1 / denominators[smooth])
    return values
