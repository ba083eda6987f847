"""What each row does to a least-squares fit: leverage, Cook's distance and the HC3 covariance."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats
from analysis.fitting.least_squares import LeastSquares

_ALONE = 1e-10  # 1 − leverage below this: the row has a coefficient to itself


@dataclass(frozen=True, eq=False)
class Influence:
    """One value for each of the design's rows; NaN where the leverage is 1 or the fit is exact."""

    leverage: Floats
    standardised: Floats  # √w·e/(s·√(1 − h))
    cooks_distance: Floats


def influence_of(fit: LeastSquares) -> Influence:
    leverage = _leverage(_basis(fit))
    free = np.where(leverage < 1, 1 - leverage, np.nan)
    standardised = fit.given_the_others(fit.residuals) / ((fit.residual_sd or np.nan) * np.sqrt(free))
    return Influence(leverage, standardised, standardised**2 * leverage / (free * (fit.rank or np.nan)))


def hc3_root(fit: LeastSquares) -> tuple[Floats, Floats]:
    """A root of MacKinnon and White's covariance, and the leverages.

    A row of leverage 1 has no residual to go by, so it is given the common variance.
    """
    basis = _basis(fit)
    leverage = _leverage(basis)
    deleted = np.full(len(leverage), fit.residual_sd)
    np.divide(fit.solution.weighted_residuals, 1 - leverage, out=deleted, where=leverage < 1)
    basis *= deleted[:, None]
    return np.linalg.qr(basis, mode="r") @ fit.solution.root, leverage


def _basis(fit: LeastSquares) -> Floats:
    """With independent errors, orthonormal columns that span the weighted ones."""
    return fit.given_the_others(fit.X @ fit.solution.root.T)


def _leverage(basis: Floats) -> Floats:
    leverage = np.einsum("ij,ij->i", basis, basis)
    return np.where(leverage > 1 - _ALONE, 1.0, leverage)
