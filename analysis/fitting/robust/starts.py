"""The start of a robust search: the best of many elemental fits, tried on all threads."""

import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.kernels.search.elemental import (
    draw_subsets,
    fitting_room,
    list_subsets,
)
from analysis.kernels.search.starts import GROUP, Winners, best_fits
from analysis.kernels.search.updating import SPARE_LINES
from analysis.work import Work

_RANGE = 4_096  # subsets held at once
_WORTH_SHARING = 5_000_000  # cells of data times subsets


@dataclass(frozen=True, eq=False)
class Start:
    rows: Ints  # (p,) positions in the data
    coefficients: Floats  # (p,)
    objective: float  # the h-th smallest |e|, or the root mean of the h smallest e²; to 8 digits


def default_coverage(n: int, p: int) -> int:
    return (n + p + 1) // 2


def subset_count(n: int, p: int, subsamples: int) -> int:
    """All subsets are tried if 0 are asked for, or more than there are."""
    return min(math.comb(n, p), subsamples) if subsamples else math.comb(n, p)


def robust_start(
    data: Floats, h: int, trimmed: bool, subsamples: int, seed: int, resolution: float, work: Work
) -> Start | None:
    """LMS, or LTS if `trimmed`. The earlier subset wins a tie. None if every subset is singular.

    `data` and `resolution` are as in `kernels.search.residuals`.
    """
    rows, coefficients, objectives = robust_starts(data[None], h, trimmed, subsamples, seed, resolution, work)
    return Start(rows[0], coefficients[0], float(objectives[0])) if objectives[0] < np.inf else None


def robust_starts(
    batch: Floats, h: int, trimmed: bool, subsamples: int, seed: int, resolution: float, work: Work
) -> Winners:
    """`robust_start` for each `data` of a batch: rows, coefficients and objectives (infinite for none)."""
    models, p, n = len(batch), batch.shape[1] - 1, batch.shape[2]
    total = subset_count(n, p, subsamples)
    sampled = total < math.comb(n, p)
    shares = work.threads if total * batch.size > _WORTH_SHARING else 1
    length = min(-(-total // shares), _RANGE)

    def best_of(numbered: tuple[int, Ints]) -> Winners:
        first, subsets = numbered
        winners = np.empty((models, p), dtype=np.int64), np.empty((models, p)), np.full(models, np.inf)
        room = (
            np.empty_like(subsets),
            np.empty(subsets.shape),
            np.empty(GROUP),
            np.empty((p + 1 + SPARE_LINES, p + 1)),
        )
        criterion = h, trimmed, resolution
        best_fits(
            batch,
            subsets,
            sampled,
            seed,
            first,
            criterion,
            winners,
            room,
            fitting_room(n, subsets),
            work.stop,
        )
        work.report(first + len(subsets), total)
        return winners

    ranges = _drawn(n, p, seed, total, length) if sampled else _listed(n, p, length)
    return functools.reduce(_better, (work.map if length < total else map)(best_of, ranges))


def _better(earlier: Winners, later: Winners) -> Winners:
    beaten = later[2] < earlier[2]
    for held, rival in zip(earlier, later, strict=True):
        held[beaten] = rival[beaten]
    return earlier


def _drawn(n: int, p: int, seed: int, total: int, length: int) -> Iterator[tuple[int, Ints]]:
    for first in range(0, total, length):
        subsets = np.empty((min(length, total - first), p), dtype=np.int64)
        draw_subsets(n, seed, first, subsets)
        yield first, subsets


def _listed(n: int, p: int, length: int) -> Iterator[tuple[int, Ints]]:
    total, following = math.comb(n, p), np.arange(p)
    for first in range(0, total, length):
        subsets = np.empty((min(length + 1, total - first), p), dtype=np.int64)
        subsets[0] = following
        list_subsets(n, subsets)
        following = subsets[-1]
        yield first, subsets[:length]
