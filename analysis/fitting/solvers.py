"""The textbook solvers, straight from SciPy on the unscaled columns, and how they part from the default."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy.linalg
from scipy.sparse.linalg import LinearOperator, lsqr

from analysis.arrays import Floats
from analysis.fitting.least_squares import LeastSquares
from analysis.fitting.options import SOLVERS
from analysis.work import Work

_EPSILON = float(np.finfo(float).eps)
_FLOAT_DIGITS = 16.0
_NEED_FULL_RANK = ("qr", "normal")
_LSQR_STEPS_PER_COLUMN = 100


@dataclass(frozen=True, eq=False)
class Answer:
    solver: str
    coefficients: Floats  # (p,) all NaN if the solver failed
    rank: int | None  # as the solver sees it; None if it does not look
    condition: float  # of the matrix that it works on; LSQR's is its own estimate
    residuals: Floats  # (n,) not weighted
    sse: float
    digits: float  # that its worst coefficient shares with the default's; NaN if many answers are right
    remark: str

    @property
    def failed(self) -> bool:
        return bool(np.isnan(self.coefficients).any())


@dataclass(frozen=True)
class _Raw:
    coefficients: Floats
    rank: int | None
    condition: float


def compare_solvers(accurate: LeastSquares, work: Work) -> tuple[Answer, ...]:
    answers = []
    for done, solver in enumerate(SOLVERS):
        work.report(done, len(SOLVERS))
        answers.append(solve_with(solver, accurate, work))
    return tuple(answers)


def solve_with(solver: str, accurate: LeastSquares, work: Work) -> Answer:
    """Solve again the problem that `accurate` has solved."""
    if solver == "auto" or not accurate.rank:
        return _default_answer(solver, accurate)
    X = accurate.X
    given = accurate.solution.independent | (solver not in _NEED_FULL_RANK)
    with (
        warnings.catch_warnings(action="ignore", category=scipy.linalg.LinAlgWarning),
        np.errstate(all="ignore"),
    ):
        try:
            raw = _SOLVE[solver](accurate.whitened(X[:, given]), accurate.whitened(accurate.design.y), work)
        except (scipy.linalg.LinAlgError, ValueError):  # singular, or overflowed
            raw = _Raw(np.array(np.nan), None, np.nan)
        coefficients = np.zeros(len(given))
        coefficients[given] = np.where(np.isfinite(raw.coefficients), raw.coefficients, np.nan)
        shift = X @ (coefficients - accurate.coefficients)
        excess = float(np.sum(accurate.whitened(shift) ** 2))
    reaches_minimum = excess <= 1e-10 * accurate.sse + 1e-26 * np.sum(accurate.whitened(accurate.fitted) ** 2)
    if np.isnan(excess):
        remark = "Fails: the matrix is singular in floats."
    elif not reaches_minimum:
        remark = "Misses the least-squares minimum."
    elif not accurate.aliased:
        remark = ""
    elif solver in _NEED_FULL_RANK:
        remark = "Needs full rank: aliased columns left out."
    else:
        remark = "A basic solution." if solver == "pivoted-qr" else "The shortest solution."
    return Answer(
        solver,
        coefficients,
        raw.rank,
        raw.condition,
        accurate.residuals if reaches_minimum else accurate.residuals - shift,
        accurate.sse if reaches_minimum else accurate.sse + excess,
        np.nan if accurate.aliased and given.all() else _shared_digits(coefficients, accurate.coefficients),
        remark,
    )


def _default_answer(solver: str, accurate: LeastSquares) -> Answer:
    X = accurate.whitened(accurate.X)
    scaled_root = accurate.solution.root * np.hypot.reduce(X, axis=0)
    condition = float(np.linalg.cond(scaled_root)) if accurate.rank else np.nan
    remark = "A basic solution, in the terms' order." if accurate.aliased else ""
    return Answer(
        solver,
        accurate.coefficients,
        accurate.rank,
        condition,
        accurate.residuals,
        accurate.sse,
        np.nan,
        remark,
    )


def _shared_digits(coefficients: Floats, reference: Floats) -> float:
    """The log relative error of the worst coefficient, as NIST measures it."""
    error = np.max(np.abs(coefficients - reference) / np.where(reference == 0, 1.0, np.abs(reference)))
    return float(np.clip(-np.log10(np.maximum(error, 10**-_FLOAT_DIGITS)), 0, _FLOAT_DIGITS))


def _qr(X: Floats, y: Floats, _: Work) -> _Raw:
    rotated, R = scipy.linalg.qr_multiply(X, y)
    return _Raw(scipy.linalg.solve_triangular(R, rotated), None, float(np.linalg.cond(R)))


def _pivoted_qr(X: Floats, y: Floats, _: Work) -> _Raw:
    rotated, R, order = scipy.linalg.qr_multiply(X, y, pivoting=True)
    pivots = np.abs(np.diagonal(R))
    rank = int(np.count_nonzero(pivots > _EPSILON * max(X.shape) * pivots[0]))
    coefficients = np.zeros(X.shape[1])
    coefficients[order[:rank]] = scipy.linalg.solve_triangular(R[:rank, :rank], rotated[:rank])
    return _Raw(coefficients, rank, float(np.linalg.cond(R[:rank, :rank])))


def _svd(X: Floats, y: Floats, _: Work) -> _Raw:
    coefficients, _, rank, singular_values = scipy.linalg.lstsq(X, y, cond=_EPSILON * max(X.shape))
    return _Raw(coefficients, int(rank), float(singular_values[0] / singular_values[rank - 1]))


def _normal_equations(X: Floats, y: Floats, _: Work) -> _Raw:
    products = X.T @ X
    return _Raw(scipy.linalg.solve(products, X.T @ y, assume_a="sym"), None, float(np.linalg.cond(products)))


def _lsqr(X: Floats, y: Floats, work: Work) -> _Raw:
    def times(vector: Floats) -> Floats:
        work.check()
        return X @ vector

    operator = LinearOperator(X.shape, matvec=times, rmatvec=X.T.dot, dtype=float)
    steps = _LSQR_STEPS_PER_COLUMN * X.shape[1]
    result = lsqr(operator, y, atol=1e-14, btol=1e-14, conlim=1 / _EPSILON, iter_lim=steps)
    return _Raw(result[0], None, float(result[6]))


_SOLVE: dict[str, Callable[[Floats, Floats, Work], _Raw]] = {
    "qr": _qr,
    "pivoted-qr": _pivoted_qr,
    "svd": _svd,
    "normal": _normal_equations,
    "lsqr": _lsqr,
}
