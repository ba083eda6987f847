"""Least squares by the textbook formulas: in mpmath with 120 digits, and in plain NumPy."""

from dataclasses import dataclass

import mpmath
import numpy as np

exact = mpmath.mp.clone()
exact.dps = 120


@dataclass
class Reference:
    coefficients: np.ndarray
    standard_errors: np.ndarray
    sse: float


def exact_fit(rows, y, weights=None):
    """`rows` and `y` hold mpmath numbers, floats or decimal text."""
    roots = [exact.sqrt(exact.mpf(w)) for w in (np.ones(len(y)) if weights is None else weights)]
    X = exact.matrix([[root * exact.mpf(x) for x in row] for root, row in zip(roots, rows, strict=True)])
    y = exact.matrix([root * exact.mpf(value) for root, value in zip(roots, y, strict=True)])
    inverse = (X.T * X) ** -1
    coefficients = inverse * (X.T * y)
    sse = exact.norm(y - X * coefficients) ** 2
    errors = [exact.sqrt(inverse[j, j] * sse / (X.rows - X.cols)) for j in range(X.cols)]
    return Reference(np.array(list(coefficients), dtype=float), np.array(errors, dtype=float), float(sse))


def plain_fit(X, y, covariance=None):
    """The coefficients, the SSE and the inverse of X'V⁻¹X."""
    precision = np.eye(len(y)) if covariance is None else np.linalg.inv(covariance)
    inverse = np.linalg.inv(X.T @ precision @ X)
    coefficients = inverse @ X.T @ precision @ y
    residuals = y - X @ coefficients
    return coefficients, residuals @ precision @ residuals, inverse


def correct_digits(values, reference):
    """NIST's log relative error, of the worst value."""
    values, reference = np.asarray(values, dtype=float), np.asarray(reference, dtype=float)
    error = np.abs(values - reference) / np.where(reference == 0, 1, np.abs(reference))
    return float(-np.log10(max(error.max(), 1e-15)))
