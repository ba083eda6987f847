"""The accurate default solver: a double-double factor of the scaled columns, then iterative refinement."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Mask
from analysis.kernels.accurate_factor import combine, cross_products, eliminate, standardise
from analysis.kernels.constants import RANK_TOLERANCE
from analysis.kernels.double_double import ADD, elementwise
from analysis.work import Work

_EPSILON = float(np.finfo(float).eps)
_SUM_ERROR = 1e-30  # of the cross products, relative
_MOST_PASSES = 8


@dataclass(frozen=True, eq=False)
class Problem:
    """Each sequence has an entry for each of p columns, and a last one for the response."""

    columns: Sequence[Floats]  # each (n,)
    low_parts: Mapping[int, Floats]  # of the columns that have one
    weights: Floats | None
    centres: Floats  # all zero unless the first column is the constant 1
    factors: Floats  # powers of two that bring the weighted, centred columns near 1; 0 for a constant one
    block_rows: int  # not set by the threads, so that the order of the sums is always the same

    def block(self, first: int) -> Floats:
        """Some rows, centred, weighted and scaled: (2, p + 1, rows)."""
        rows = slice(first, first + self.block_rows)
        block = np.zeros((2, len(self.columns), len(self.columns[0][rows])))
        np.stack([column[rows] for column in self.columns], out=block[0])
        for j, low in self.low_parts.items():
            block[1, j] = low[rows]
        weights = np.empty(0) if self.weights is None else np.array(self.weights[rows])
        standardise(block, self.centres, self.factors, weights)
        return block

    @property
    def block_starts(self) -> range:
        return range(0, len(self.columns[0]), self.block_rows)


@dataclass(frozen=True, eq=False)
class Solution:
    """In the units of the problem's columns."""

    coefficients: Floats  # (p,) zero for an aliased column
    independent: Mask  # (p,) false for a column that is a combination of earlier ones
    root: Floats  # (rank, p): root'·root is the inverse of X'WX on the independent columns
    dependencies: Floats  # (p − rank, p): X times each row is zero
    effects: Floats  # (p,) the sum of squares that each column explains beyond the earlier ones
    weighted_residuals: Floats  # (n,) all zero if the fit is exact but for rounding


def solve_accurately(problem: Problem, work: Work) -> Solution:
    p = len(problem.columns) - 1
    factor = _cross_products(problem, None, work)
    lengths = np.sqrt(np.diagonal(factor[0]))
    effects = np.zeros(p)
    independent = eliminate(factor, RANK_TOLERANCE, effects, work.stop)
    work.check()
    pivots = np.diagonal(factor[0])[:p][independent]
    combinations = _combinations(factor)

    inverse = combinations[0, :p, :p][independent] * lengths[:p] / np.sqrt(pivots)[:, None]
    contraction = _SUM_ERROR * np.sum(inverse**2)  # of the error, in each pass
    for passes in range(1, _MOST_PASSES):
        if contraction**passes < _EPSILON**1.5:
            break
        combinations[:, p] = _refined(problem, combinations[:, p].copy(), work)

    fit = combinations[:, p].copy()
    residuals = np.concatenate(
        list(work.map(lambda first: combine(problem.block(first), fit)[0], problem.block_starts))
    )
    if _is_rounding(float(np.linalg.norm(residuals)), problem, fit[0], lengths):
        residuals[:] = 0.0
    unscaled = _in_own_units(combinations, problem)
    y_factor = problem.factors[p] or 1.0
    return Solution(
        coefficients=0.0 - unscaled[p] / y_factor,
        independent=independent,
        root=unscaled[:p][independent] / np.sqrt(pivots)[:, None],
        dependencies=unscaled[:p][~independent],
        effects=effects / y_factor / y_factor,
        weighted_residuals=residuals / y_factor,
    )


def _cross_products(problem: Problem, fit: Floats | None, work: Work) -> Floats:
    """With the residuals of `fit`, if there is one, in place of the response."""

    def of_block(first: int) -> Floats:
        block = problem.block(first)
        if fit is not None:
            block[:, -1] = combine(block, fit)
        return cross_products(block, work.stop)

    parts = work.part(min(work.threads, len(problem.block_starts))).map(of_block, problem.block_starts)
    total = next(parts)
    for done, part in enumerate(parts, 2):
        total = elementwise(ADD, total.reshape(2, -1), part.reshape(2, -1)).reshape(total.shape)
        work.report(done, len(problem.block_starts))
    return total


def _combinations(factor: Floats) -> Floats:
    """Row j: the multiples of the columns that add up to the residuals of column j."""
    size = factor.shape[1]
    combinations = np.tril(factor[:, :, :size], -1)
    combinations[0] += np.eye(size)
    return combinations


def _refined(problem: Problem, fit: Floats, work: Work) -> Floats:
    factor = _cross_products(problem, fit, work)
    p = factor.shape[1] - 1
    eliminate(factor, RANK_TOLERANCE, np.zeros(p), work.stop)
    work.check()
    correction = np.zeros_like(fit)
    correction[:, :p] = factor[:, p, :p]
    return elementwise(ADD, fit, correction)


def _is_rounding(residual: float, problem: Problem, fit: Floats, lengths: Floats) -> bool:
    """Whether rounding the data to floats explains residuals of this length."""
    constant = lengths[0] / (problem.factors[0] or 1.0)
    uncentred = lengths + np.abs(problem.centres) * problem.factors * constant
    dependent = max(RANK_TOLERANCE * lengths[-1], _EPSILON * uncentred[-1])
    return bool(residual <= min(dependent, 4 * _EPSILON * np.abs(fit) @ uncentred))


def _in_own_units(combinations: Floats, problem: Problem) -> Floats:
    """As multiples of the p original columns. The constant's is a sum that cancels."""
    scaled = combinations * np.where(problem.factors == 0, 1.0, problem.factors)
    origin = np.stack([-problem.centres, np.zeros_like(problem.centres)])
    origin[0, 0] = 1.0
    unscaled = scaled[0, :, :-1].copy()
    unscaled[:, 0] = combine(np.ascontiguousarray(scaled.transpose(0, 2, 1)), origin)[0]
    return unscaled
