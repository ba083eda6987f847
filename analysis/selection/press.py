"""PRESS, the one statistic that needs the rows again."""

import itertools
from collections.abc import Callable

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.kernels.subsets.press import add_press
from analysis.selection.candidates import Candidates
from analysis.selection.factor import absorbed, triangle
from analysis.work import Work

_BLOCK_ROWS = 1_024
_BATCH = 16_384
_TWIN_TOLERANCE = 1e-6


def press_effort(candidates: Candidates, sizes: Ints | int) -> Floats:
    """Roughly, in the units of the search's effort, for each model of these sizes."""
    return np.asarray(
        (candidates.design.n + 100.0)
        * (sizes + 10.0)
        / 4
        * (1 + np.minimum(sizes, len(candidates.forced)) / 100)
    )


def press_of(candidates: Candidates, members: Mask, work: Work) -> Floats:
    """In the units of `design.scaled`. NaN for a model in which a row has leverage 1."""
    design, entries = candidates.design, candidates.library.entries
    forced = len(candidates.forced_columns)
    owners = np.repeat(entries["term"][:-1], np.diff(entries["start"]))
    # With the widest and commonest terms first and the models sorted, neighbours share most of their work.
    order = np.argsort(-(members.sum(axis=0) * design.widths)[owners], kind="stable")
    has_column = np.hstack([np.ones((len(members), forced), dtype=bool), members[:, owners[order]]])
    columns = np.array(
        candidates.forced_columns + [candidates.free_columns[j] for j in order], dtype=np.int64
    )
    scaled = design.scaled
    press, plain = np.empty(len(members)), np.ones(len(members), dtype=bool)
    if split := absorbed(design, columns):
        plain[:] = ~has_column[:, split.apart].all(axis=1)
        inner, others = triangle(split.within, work.part()).T, has_column[~plain][:, ~split.apart]
        press[~plain] = _press(others, inner, lambda j, rows: split.within[j, rows], split.leverages, work)
    press[plain] = _press(
        has_column[plain],
        candidates.factor.R.T[[*columns, -1]],
        lambda j, rows: np.vstack([scaled.lines(columns[j[:-1]], rows), scaled.y[rows]]),
        np.zeros(design.n),
        work,
    )
    return press


def _press(
    has_column: Mask, inner: Floats, lines_of: Callable[[Ints, slice], Floats], given: Floats, work: Work
) -> Floats:
    """`inner` has a line of the factor for each column and the response. The `given` leverages are added."""
    if not len(has_column):
        return np.empty(0)
    lines = np.append(np.flatnonzero(has_column.any(axis=0)), -1)
    has_column = has_column[:, lines[:-1]]
    sequence = np.lexsort([np.arange(len(has_column)), *np.packbits(has_column, axis=1).T[::-1]])
    has_column = np.ascontiguousarray(has_column[sequence])
    inner = inner[lines]
    depth = int(has_column.sum(axis=1).max()) + 1

    def of_piece(piece: tuple[int, int]) -> Floats:
        rows, batch = slice(piece[0], piece[0] + _BLOCK_ROWS), has_column[piece[1] : piece[1] + _BATCH]
        vectors = np.ascontiguousarray(np.hstack([inner, lines_of(lines, rows)]))
        basis, residuals, leverages = np.empty((3, depth, vectors.shape[1]))
        path, part = np.empty(depth, dtype=np.int64), np.zeros(len(batch))
        leverages[0] = np.append(np.zeros(inner.shape[1]), given[rows])
        add_press(vectors, inner.shape[1], batch, basis, residuals, leverages, path, part, work.stop)
        return part

    pieces = list(itertools.product(range(0, len(given), _BLOCK_ROWS), range(0, len(sequence), _BATCH)))
    parts = work.part(min(work.threads, len(pieces))).map(of_piece, pieces)
    press = np.zeros(len(sequence))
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
