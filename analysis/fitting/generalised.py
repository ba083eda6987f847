"""Generalised least squares: errors whose covariance is known up to a factor."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import cho_solve, lapack, solve_triangular

from analysis.arrays import Floats
from analysis.errors import InputError
from analysis.fitting.accurate import Problem, solve_accurately
from analysis.fitting.covariance import Covariance, matrix_on_rows
from analysis.fitting.least_squares import LeastSquares, has_constant, least_squares, problem_of
from analysis.model.design import Design, Model
from analysis.model.serial import Innovations, Serial
from analysis.work import Work

_SINGULAR = 1e-7  # of a row's standard deviation: the square root of what rounding leaves of its variance


@dataclass(frozen=True, eq=False)
class GeneralisedLeastSquares(LeastSquares):
    cholesky: Floats  # (n, n) lower triangular; L·L' is the covariance

    @property
    def typical_variance(self) -> float:
        return float(np.median(np.sum(self.cholesky**2, axis=1)))

    def whitened(self, values: Floats) -> Floats:
        return _whitened(self.cholesky, values)

    def given_the_others(self, values: Floats) -> Floats:
        precision = cho_solve((self.cholesky, True), np.eye(self.design.n))
        return np.asarray((precision / np.sqrt(np.diagonal(precision))[:, None]) @ values)


@dataclass(frozen=True, eq=False)
class SerialLeastSquares(LeastSquares):
    innovations: Innovations

    def whitened(self, values: Floats) -> Floats:
        return np.asarray((self.innovations.of(values.T) * np.sqrt(self.innovations.weights)).T)

    def given_the_others(self, values: Floats) -> Floats:
        return self.innovations.given_the_others(values.T).T


@dataclass(frozen=True, eq=False, kw_only=True)
class _WhitenedProblem(Problem):
    cholesky: Floats

    def block(self, first: int) -> Floats:
        block = super().block(first)
        block[0], block[1] = _whitened(self.cholesky, block[0].T).T, 0.0
        return block


def generalised_least_squares(
    design: Design, model: Model, covariance: Covariance, work: Work
) -> GeneralisedLeastSquares:
    if design.weights is not None or design.n != design.rows_used:
        raise InputError("A covariance matrix already weights the rows. Use either it or the weights.")
    cholesky = _cholesky(covariance, design)
    in_one_block = replace(problem_of(design, model, work), block_rows=design.n)
    solution = solve_accurately(_WhitenedProblem(**vars(in_one_block), cholesky=cholesky), work)
    residuals = cholesky @ solution.weighted_residuals
    total = _total(design.y, cholesky, has_constant(design, model))
    log_weights = -2 * float(np.log(np.diagonal(cholesky)).sum())
    return GeneralisedLeastSquares(design, model, solution, residuals, total, log_weights, cholesky)


def serial_least_squares(design: Design, model: Model, serial: Serial, work: Work) -> SerialLeastSquares:
    new, fit = serial.innovations(design.rows, design.weights), least_squares(design.independent, model, work)
    residuals = (design.y - design.X[:, design.columns_of(model)] @ fit.coefficients) * (not fit.exact)
    log_weights = 2 * float(np.log(np.abs(new.roots)).sum())
    return SerialLeastSquares(design, model, fit.solution, residuals, fit.total, log_weights, new)


def _cholesky(covariance: Covariance, design: Design) -> Floats:
    matrix = matrix_on_rows(covariance, design)
    cholesky, failed_at = lapack.dpotrf(matrix, lower=True)
    tiny = np.flatnonzero(np.diagonal(cholesky) <= _SINGULAR * np.sqrt(np.diagonal(matrix)))
    if failed_at or len(tiny):
        row = design.rows[failed_at - 1 if failed_at else tiny[0]]
        raise InputError(
            f"The covariance matrix “{covariance.name}” is not positive definite: "
            f"the rows before row {row} leave it no variance of its own."
        )
    return np.asarray(cholesky)


def _whitened(cholesky: Floats, values: Floats) -> Floats:
    return np.asarray(solve_triangular(cholesky, values, lower=True))


def _total(y: Floats, cholesky: Floats, centred: bool) -> float:
    if not centred:
        return float(np.sum(_whitened(cholesky, y) ** 2))
    y, constant = _whitened(cholesky, y - y[0]), _whitened(cholesky, np.ones(len(y)))
    return float(np.sum((y - constant * (constant @ y) / (constant @ constant)) ** 2))
