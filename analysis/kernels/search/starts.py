"""The elemental fit with the least median, or the least trimmed sum, of squared residuals."""

import numpy as np

from analysis.arrays import Floats, Ints, StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.constants import ZERO
from analysis.kernels.order import kth_smallest
from analysis.kernels.search.elemental import FittingRoom, fit_subsets
from analysis.kernels.search.residuals import absolute_residuals
from analysis.kernels.search.updating import clear, include, rank_of

_Criterion = tuple[int, bool, float]  # h, trimmed, resolution
Winners = tuple[Ints, Floats, Floats]
GROUP = 64  # fits tried on each block of rows while it is in the cache
_BLOCK = 128
_FEW_COLUMNS = 6


@kernel(_nrt=False)
def best_fits(
    batch: Floats,
    drawn: Ints,
    mend: bool,
    seed: int,
    first: int,
    criterion: _Criterion,
    winners: Winners,
    room: tuple[Ints, Floats, Floats, Floats],
    fitting: FittingRoom,
    stop: StopFlag,
) -> None:
    subsets, fits, tallies, factor = room
    for model in range(len(batch)):
        for index in range(len(drawn)):
            for j in range(drawn.shape[1]):
                subsets[index, j] = drawn[index, j]
        fit_subsets(batch[model], subsets, mend, seed, first, fits, fitting, stop)
        index, objective = _best_fit(
            batch[model], subsets, fits, criterion, fitting[3], tallies, factor, stop
        )
        winners[2][model] = objective
        for j in range(drawn.shape[1]):
            winners[0][model, j], winners[1][model, j] = subsets[index, j], fits[index, j]


@kernel(inline="always")
def _best_fit(
    data: Floats,
    subsets: Ints,
    fits: Floats,
    criterion: _Criterion,
    errors: Floats,
    tallies: Floats,
    factor: Floats,
    stop: StopFlag,
) -> tuple[int, float]:
    """Only a fit whose tally stays within the allowance can beat the best, so few need a selection.

    For LMS the tally counts residuals no smaller than the best. For LTS it is Σ min(e², t²), which for
    any t is at most (n − h)·t² above the trimmed sum.
    """
    n, (h, trimmed, resolution) = data.shape[1], criterion
    winner, best, cap, allowance = -1, np.inf, np.inf, np.inf
    first = ZERO
    while first < len(fits) and not stop[0] and best > 0:
        members = min(GROUP, first // 2 + 1, len(fits) - first)  # few while the best is easily beaten
        for member in range(members):
            tallies[member] = fits[first + member, 0] * 0.0  # NaN for a singular subset
        for row in range(0, n, _BLOCK):
            block = errors[: min(_BLOCK, n - row)]
            for member in range(members):
                if tallies[member] <= allowance and fits.shape[1] <= _FEW_COLUMNS:
                    tallies[member] += _tally_directly(
                        data, row, len(block), fits[first + member], cap, trimmed
                    )
                elif tallies[member] <= allowance:
                    absolute_residuals(data, row, fits[first + member], block)
                    tallies[member] += _tally(block, cap, trimmed)
        passing = allowance
        for index in range(first, first + members):
            if not tallies[index - first] <= passing:
                continue
            absolute_residuals(data, ZERO, fits[index], errors)
            if _tally(errors, cap, trimmed) > allowance:
                continue
            edge = kth_smallest(errors, h - 1)
            objective = np.sqrt(_tally(errors[:h], edge, trimmed) / h) if trimmed else edge
            objective = _rounded(objective) if objective > resolution else 0.0
            if objective < best and _has_full_rank(data, subsets[index], factor):
                winner, best, cap = index, objective, edge if trimmed else objective
                allowance = h * best**2 + (n - h) * cap**2 if trimmed else n - h
        first += members
    return winner, best


@kernel(_nrt=False, fastmath={"reassoc", "contract"})
def _tally(errors: Floats, cap: float, trimmed: bool) -> float:
    total = 0.0
    for i in range(len(errors)):
        total += _mark(errors[i], cap, trimmed)
    return total


@kernel(_nrt=False, fastmath={"reassoc", "contract"})
def _tally_directly(data: Floats, first: int, count: int, b: Floats, cap: float, trimmed: bool) -> float:
    """With few columns, storing the residuals would cost more than computing them."""
    p = len(b)
    j1, j2, j3, j4, j5 = min(1, p), min(2, p), min(3, p), min(4, p), min(5, p)
    b1, b2, b3 = b[1] if p > 1 else 0.0, b[2] if p > 2 else 0.0, b[3] if p > 3 else 0.0
    b0, b4, b5 = b[0], b[4] if p > 4 else 0.0, b[5] if p > 5 else 0.0
    total = 0.0
    for row in range(np.uint64(first), np.uint64(first + count)):
        fitted = b0 * data[0, row] + b1 * data[j1, row] + b2 * data[j2, row]
        fitted += b3 * data[j3, row] + b4 * data[j4, row] + b5 * data[j5, row]
        total += _mark(abs(data[p, row] - fitted), cap, trimmed)
    return total


@kernel(_nrt=False)
def _mark(error: float, cap: float, trimmed: bool) -> float:
    if trimmed:
        return error * error if error < cap else cap * cap
    return 0.0 if error < cap else 1.0


@kernel(_nrt=False)
def _rounded(value: float) -> float:
    """To 28 bits, so that objectives which are equal on paper tie."""
    spread = value * (2.0**25 + 1)
    return spread - (spread - value)


@kernel(_nrt=False)
def _has_full_rank(data: Floats, rows: Ints, factor: Floats) -> bool:
    """By the test that the forward search will apply."""
    clear(factor)
    for row in rows:
        include(factor, data, row, 1.0)
    return rank_of(factor) == len(rows)
