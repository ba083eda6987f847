"""One QR of the design. After it, the number of rows plays no part in the search."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.fitting.criteria import error_variance
from analysis.kernels.constants import RANK_TOLERANCE
from analysis.kernels.householder import fold_rows
from analysis.model.category import Category
from analysis.model.design import Design, once_per_design
from analysis.work import Work

_BLOCK_ROWS = 512
_PART_CELLS = 400_000  # fixed, so that rounding does not depend on the threads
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
        return triangle(self.R.T[[*columns, -1]], work)


@dataclass(frozen=True, eq=False)
class Absorbed:
    """Some scaled columns and the response, split by the widest category among them."""

    apart: Mask  # by column: it indicates a level
    within: Floats  # (other columns + 1, n): what the levels leave of them
    between: Floats  # (columns + 1, levels): the rest, as one row for each level
    leverages: Floats  # (n,) in a fit of the levels alone


def absorbed(design: Design, columns: Ints) -> Absorbed | None:
    if not (category := next(iter(design.categories.values()), None)):
        return None
    scaled, first = design.scaled, category.columns.start
    apart = np.isin(columns, category.columns) & (scaled.x_centre[columns] == 0)
    levels = np.zeros(len(category.columns) + 1, dtype=np.int64)
    levels[columns[apart] - first + 1] = np.arange(apart.sum()) + 1
    category = Category(range(apart.sum()), levels[category.levels])
    roots = np.where(category.levels > 0, 1.0 if scaled.roots is None else scaled.roots, 0.0)
    within, sizes = np.vstack([scaled.lines(columns[~apart]), scaled.y]), category.sums(roots**2)
    between = np.zeros((len(columns) + 1, len(sizes) - 1))
    between[:-1][apart] = np.diag(np.sqrt(sizes[1:]) / scaled.x_scale[columns[apart]])
    for _ in range(2):  # the second takes off the rounding in long sums
        between[np.append(~apart, True)] += category.take_off(within, roots)[:, 1:]
    return Absorbed(apart, within, between, roots**2 / np.where(sizes > 0, sizes, 1.0)[category.levels])


@once_per_design
def factor_of(design: Design, work: Work) -> Factor:
    scaled, width = design.scaled, design.X.shape[1]
    if split := absorbed(design, np.arange(width)):
        within = np.zeros((width + 1, len(split.within)))
        within[np.append(~split.apart, True)] = triangle(split.within, work).T
        return _examined(design, triangle(np.hstack([split.between, within]), work))

    def lines_of(rows: slice) -> Floats:
        return np.vstack([scaled.lines(slice(None), rows), scaled.y[rows]])

    return _examined(design, _triangle_by_parts(lines_of, width + 1, design.n, work))


def triangle(lines: Floats, work: Work) -> Floats:
    """The triangular factor of (columns, rows)."""
    return _triangle_by_parts(lambda rows: lines[:, rows], len(lines), lines.shape[1], work)


def _triangle_by_parts(lines_of: Callable[[slice], Floats], width: int, n: int, work: Work) -> Floats:
    length = max(_PART_CELLS // width, 16 * width)

    def of_part(first: int) -> Floats:
        R = np.zeros((width, width))
        _fold(R, lines_of(slice(first, first + length)), work)
        return R

    firsts = range(0, n, length)
    parts = work.part(min(work.threads, len(firsts))).map(of_part, firsts)
    total = next(parts)
    for done, part in enumerate(parts, 2):
        _fold(total, part.T, work)
        work.report(done, len(firsts))
    return total


def _fold(R: Floats, lines: Floats, work: Work) -> None:
    for start in range(0, lines.shape[1], _BLOCK_ROWS):
        block = np.array(lines[:, start : start + _BLOCK_ROWS], order="C")
        size = block.shape[1]
        fold_rows(R, block, size, np.zeros(len(R)), np.empty(size, np.uint32), work.stop)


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
