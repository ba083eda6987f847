"""One QR of the design. After it, the number of rows plays no part in the search."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.fitting.criteria import error_variance
from analysis.kernels.constants import RANK_TOLERANCE
from analysis.kernels.householder import fold_rows
from analysis.model.design import Design, once_per_design
from analysis.work import Work

_BLOCK_ROWS = 512
_PART_ROWS = 32_768  # fixed, so that rounding does not depend on the threads
_ROUNDING = 32 * float(np.finfo(float).eps)  # also covers numbers that were saved with 15 digits
_WIDEST_TIE = 1e-10  # of the response's length
_WIDEST_NOISE_TIE = 1e-7  # of the residuals' length; wider, and distinct models would tie in chains
_LARGEST_EXACT = 1e-7


@dataclass(frozen=True, eq=False)
class Factor:
    """In the units of `design.scaled`."""

    R: Floats  # of [X y]
    zero: Floats  # by column: a diagonal up to this means a dependency
    rank: int
    full_sse: float  # zero if the full model is exact
    rounding: float  # of any model's √SSE
    exact: float  # an SSE up to this is zero

    def variance(self, n: int) -> float:
        """s² of the full model."""
        return float(error_variance(self.full_sse, n, self.rank))

    def of_columns(self, columns: Ints | list[int], work: Work) -> Floats:
        """The factor of these columns, in this order, and the response."""
        return _triangle(self.R.T[[*columns, -1]], work)


@once_per_design
def factor_of(design: Design, work: Work) -> Factor:
    return _examined(design, _factorise(design, work))


def _fold(R: Floats, block: Floats, work: Work) -> None:
    size = block.shape[1]
    fold_rows(R, np.ascontiguousarray(block), size, np.zeros(len(R)), np.empty(size, np.uint32), work.stop)


def _triangle(block: Floats, work: Work) -> Floats:
    R = np.zeros((len(block), len(block)))
    _fold(R, block, work)
    work.check()
    return R


def _factorise(design: Design, work: Work) -> Floats:
    X, y = design.scaled.X, design.scaled.y

    def of_part(first: int) -> Floats:
        R = np.zeros((X.shape[1] + 1, X.shape[1] + 1))
        for start in range(first, min(first + _PART_ROWS, design.n), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            _fold(R, np.vstack([X[rows].T, y[rows]]), work)
        return R

    firsts = range(0, design.n, _PART_ROWS)
    parts = work.part(min(work.threads, len(firsts))).map(of_part, firsts)
    total = next(parts)
    for part in parts:
        _fold(total, part.T, work)
    work.check()
    return total


def _examined(design: Design, R: Floats) -> Factor:
    scaled = design.scaled
    lengths = np.linalg.norm(R, axis=0)
    y_length, x_lengths = lengths[-1], np.where(lengths[:-1] > 0, lengths[:-1], 1.0)
    coefficients, unexplained, rank, tolerances = _solve(R[:-1, :-1] / x_lengths, R[:-1, -1])
    full_sse = float(R[-1, -1] ** 2 + unexplained)

    # The data were rounded about zero, not about the centres.
    constant = lengths[0] * scaled.x_scale[0]
    y_rounding = _ROUNDING * (y_length + constant * abs(scaled.y_centre) / scaled.y_scale)
    uncentred = 1 + constant * np.abs(scaled.x_centre) / scaled.x_scale / x_lengths
    rounding = y_rounding + _ROUNDING * np.abs(coefficients) @ uncentred
    largest = _LARGEST_EXACT if design.n > rank else _WIDEST_TIE
    exact = float(max(min(rounding, largest * y_length), y_rounding / 8) ** 2)
    full_sse = full_sse if full_sse > exact and design.n > rank else 0.0
    tie = min(rounding, _WIDEST_TIE * y_length, _WIDEST_NOISE_TIE * np.sqrt(full_sse or np.inf))
    return Factor(R, tolerances * x_lengths, rank, full_sse, float(tie), exact)


def _solve(R: Floats, z: Floats) -> tuple[Floats, float, int, Floats]:
    """For columns of length 1: coefficients, what they leave of |z|², the rank, and their tolerances."""
    tolerances = np.full(len(R), RANK_TOLERANCE)
    if np.abs(R.diagonal()).min() > RANK_TOLERANCE:
        inverse = np.linalg.inv(R)
        if np.abs(inverse).max() < 1 / RANK_TOLERANCE:
            return inverse @ z, 0.0, len(R), tolerances
    left, values, right = np.linalg.svd(R)
    rank = int(np.sum(values > RANK_TOLERANCE / 2))
    effects = left.T @ z
    # A small column that is the difference of large ones inherits their rounding.
    part = np.linalg.norm(right[rank:], axis=0)
    involved = part > max(1e-8, _ROUNDING / values[max(rank - 1, 0)] if rank else 1.0)
    tolerances[involved] = np.maximum(RANK_TOLERANCE, _ROUNDING / part[involved])
    return effects[:rank] / values[:rank] @ right[:rank], float(np.sum(effects[rank:] ** 2)), rank, tolerances
