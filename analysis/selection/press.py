"""PRESS, the one statistic that needs the rows again."""

import itertools

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.kernels.subsets.press import add_press
from analysis.selection.candidates import Candidates
from analysis.work import Work

_BLOCK_ROWS = 1_024
_BATCH = 16_384
_TWIN_TOLERANCE = 1e-6


def press_effort(candidates: Candidates, sizes: Ints | int) -> Floats:
    """Roughly, in the units of the search's effort, for each model of these sizes."""
    return np.asarray((candidates.design.n + 100.0) * (sizes + 10.0) / 4)


def press_of(candidates: Candidates, members: Mask, work: Work) -> Floats:
    """In the units of `design.scaled`. NaN for a model in which a row has leverage 1."""
    design, entries = candidates.design, candidates.library.entries
    forced = len(candidates.forced_columns)
    has_column = members[:, np.repeat(entries["term"][:-1], np.diff(entries["start"]))]
    # With the commonest columns first and the models sorted, neighbours share most of their work.
    commonest = np.argsort(-has_column.sum(axis=0), kind="stable")
    has_column = np.hstack([np.ones((len(members), forced), dtype=bool), has_column[:, commonest]])
    columns = candidates.forced_columns + [candidates.free_columns[j] for j in commonest]
    sequence = np.lexsort(np.packbits(has_column, axis=1).T[::-1])
    has_column = np.ascontiguousarray(has_column[sequence])
    inner = candidates.factor.R.T[[*columns, -1]]
    depth = int(has_column.sum(axis=1).max()) + 1

    def of_piece(piece: tuple[int, int]) -> Floats:
        rows, batch = slice(piece[0], piece[0] + _BLOCK_ROWS), has_column[piece[1] : piece[1] + _BATCH]
        values = np.vstack([design.scaled.X[rows, columns].T, design.scaled.y[rows]])
        vectors = np.ascontiguousarray(np.hstack([inner, values]))
        basis, residuals, leverages = np.empty((3, depth, vectors.shape[1]))
        path, part = np.empty(depth, dtype=np.int64), np.zeros(len(batch))
        add_press(vectors, inner.shape[1], batch, basis, residuals, leverages, path, part, work.stop)
        return part

    pieces = list(itertools.product(range(0, design.n, _BLOCK_ROWS), range(0, len(members), _BATCH)))
    parts = work.part(min(work.threads, len(pieces))).map(of_piece, pieces)
    press = np.zeros(len(members))
    for done, ((_, first), part) in enumerate(zip(pieces, parts, strict=True), 1):
        press[sequence[first : first + _BATCH]] += part
        work.report(done, len(pieces))
    return press


def with_twins_equal(press: Floats, sse: Floats, rounding: float) -> Floats:
    """Models that span one space must tie, but a leverage near 1 magnifies the rounding in their PRESS.

    They are neighbours by PRESS that also agree in SSE.
    """
    order = np.argsort(press)
    close = np.diff(press[order]) <= _TWIN_TOLERANCE * press[order][1:]
    starts = np.append(True, ~(close & (np.abs(np.diff(np.sqrt(sse[order]))) <= rounding)))
    equal = np.empty_like(press)
    equal[order] = press[order][starts][np.cumsum(starts) - 1]
    return equal
