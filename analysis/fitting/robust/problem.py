"""A regression as the robust kernels take it: independent columns, each of typical size about 1."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.errors import InputError
from analysis.fitting.robust.starts import default_coverage
from analysis.kernels.householder import SPARSE
from analysis.kernels.weighted_fit import fill_residuals, weighted_factor, weighted_step
from analysis.work import Work

_SAMPLE = 1_000
_BLOCK = 2_048  # rows whose products stay in the cache


@dataclass(frozen=True, eq=False)
class RobustProblem:
    data: Floats  # (p + 1, n) the independent columns, then y, each divided by its unit
    units: Floats  # (p + 1,) powers of two
    independent: Ints  # (p,) positions among the given columns, the sparse ones first
    width: int  # how many columns were given

    @property
    def n(self) -> int:
        return int(self.data.shape[1])

    @property
    def p(self) -> int:
        return len(self.independent)

    @property
    def half(self) -> int:
        """The coverage h with the highest breakdown point."""
        return default_coverage(self.n, self.p)

    @property
    def y_unit(self) -> float:
        return float(self.units[-1])

    def on_rows(self, rows: Ints) -> "RobustProblem":
        return RobustProblem(self.data.take(rows, axis=1), self.units, self.independent, self.width)

    def given_coefficients(self, fits: Floats) -> Floats:
        """From (..., p) to coefficients of the given columns, (..., width), zero for a dependent one."""
        coefficients = np.zeros((*fits.shape[:-1], self.width))
        coefficients[..., self.independent] = fits * (self.y_unit / self.units[:-1])
        return coefficients

    def residuals(self, fit: Floats) -> Floats:
        residuals = np.empty(self.n)
        fill_residuals(self.data, fit, residuals)
        return residuals

    def refit(self, fit: Floats, weights: Floats, work: Work) -> Floats:
        """The weighted least squares fit, reached from `fit`: the nearer that is, the less rounding."""
        step = np.empty(self.p)
        weighted_step(self.data, self.residuals(fit), weights, step, work.stop)
        work.check()
        return fit + step

    def least_squares(self, weights: Floats, work: Work) -> Floats:
        return self.refit(self.refit(np.zeros(self.p), weights, work), weights, work)

    def factor(self, weights: Floats, work: Work) -> Floats:
        """R with RᵀR = XᵀWX."""
        R = weighted_factor(self.data, self.data[-1], weights, work.stop)
        work.check()
        return R[:-1, :-1]

    def inverse_root(self, weights: Floats, work: Work) -> Floats:
        """A with AᵀA = (XᵀWX)⁻¹, so that ‖Ax‖² is a leverage. It has a zero row for each rank lost."""
        R = self.factor(weights, work)
        open_columns = np.flatnonzero(np.diag(R) == 0)
        R[open_columns, open_columns] = 1.0
        root = np.linalg.inv(R).T
        root[open_columns] = 0.0
        return np.asarray(root, dtype=np.float64)

    def leverages(self, root: Floats) -> Floats:
        blocks = (root @ self.data[:-1, first : first + _BLOCK] for first in range(0, self.n, _BLOCK))
        return np.concatenate([np.einsum("ji,ji->i", block, block) for block in blocks])


def problem_from(columns: Sequence[Floats], y: Floats, work: Work) -> RobustProblem:
    """Gross errors have no say in the units or the rank. Of dependent columns, the earliest are kept."""
    data = np.array([*columns, y])
    sample = np.sort(np.abs(data[:, :: len(y) // _SAMPLE + 1]), axis=1)
    nonzero = np.count_nonzero(sample, axis=1)
    units = np.ldexp(1.0, np.frexp(sample[np.arange(len(data)), -1 - nonzero // 2])[1])
    data /= units[:, None]
    everything = RobustProblem(data, units, np.arange(len(columns)), len(columns))
    levelling = 1 / (1 + np.einsum("ji,ji->i", data[:-1], data[:-1]))
    independent = np.flatnonzero(np.diag(everything.factor(levelling, work)))[: len(y)]
    if not len(independent):
        raise InputError("Every term of the model is zero in all rows. Add another term, or the constant.")
    # Indicators stay sparse in a factorisation only if they come before the full columns.
    independent = independent[np.argsort(SPARSE * nonzero[independent] > sample.shape[1], kind="stable")]
    if np.array_equal(independent, everything.independent):
        return everything
    kept = np.append(independent, len(columns))
    return RobustProblem(data[kept], units[kept], independent, len(columns))


def reach(residuals: Floats, coverage: int) -> float:
    """How far from the fit the nearest `coverage` rows go."""
    distances = np.abs(residuals)
    distances.partition(coverage - 1)
    return float(distances[coverage - 1])
