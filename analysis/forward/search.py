"""The one forward-search engine. Cp, outliers, added t and the fan plot all read from it.

`data` is a regression's columns, one to a line, the response last: see `analysis.kernels.residuals`.
"""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.errors import InputError
from analysis.forward.path import SearchPath
from analysis.kernels.search.forward_search import OUT_OF_ROOM, SINGULAR, Record, forward_search
from analysis.kernels.search.replay import replay
from analysis.kernels.search.residuals import resolution_of
from analysis.kernels.search.updating import triangle_of
from analysis.model.design import Design
from analysis.model.scaling import Scaled
from analysis.work import Work

_ROOM = 8  # for rows that leave, as a multiple of n; under 1 is usual
_STORED_ERROR = 4 * float(np.finfo(float).eps)


class TooDependent(InputError):
    def __init__(self) -> None:
        super().__init__("The terms are too nearly dependent for the forward search. Drop one of them.")


@dataclass(frozen=True, eq=False)
class Search:
    """In the units of the data."""

    path: SearchPath
    m: Ints  # (steps,) up to n
    rss: Floats  # (steps,) exactly zero where the subset is fitted exactly
    coefficients: Floats  # (steps, p), or empty
    deletions: Floats  # (steps − 1,), or empty: of the rows outside, the e/√(1 + leverage) nearest to zero

    @property
    def variance(self) -> Floats:
        """s²(m); NaN at m = p."""
        freedom = self.m - self.coefficients.shape[1]
        return self.rss / np.where(freedom > 0, freedom, np.nan)

    @property
    def deletion_residuals(self) -> Floats:
        """With their signs, for every m but n. Infinite where an exact fit runs out of rows; 0/0 is NaN."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.deletions / np.sqrt(self.variance[:-1])


@dataclass(frozen=True, eq=False)
class Searches:
    """A batch, made in one call so that short searches are not held up by Python."""

    record: Record
    m: Ints

    @property
    def rss(self) -> Floats:
        """(searches, steps)"""
        return self.record.rss[:, -len(self.m) :]

    def paths(self) -> list[SearchPath]:
        n, record = int(self.m[-1]), self.record
        lines = zip(record.entering, record.leaving, record.gone, record.gone[:, -1].tolist(), strict=True)
        return [
            SearchPath(n, into[: n + left].copy(), out[:left].copy(), gone) for into, out, gone, left in lines
        ]

    def only(self) -> Search:
        (path,), skipped = self.paths(), self.record.rss.shape[1] - len(self.m)
        coefficients, deletions = self.record.coefficients[0, skipped:], self.record.deletions[0, skipped:]
        return Search(path, self.m, self.rss[0], coefficients, deletions)


@dataclass(frozen=True, eq=False)
class Refit:
    """Another regression on the subsets of a search. Every array is (steps,), or (searches, steps)."""

    rss: Floats
    rank: Floats
    last_squares: Floats  # what the columns before it leave of the last column; zero if it depends on them
    last_slope: Floats  # its coefficient


def search(
    data: Floats,
    start: Ints,
    first: int,
    resolution: float,
    work: Work,
    *,
    coefficients: bool = False,
    deletions: bool = False,
) -> Search:
    """Search from `start`, p or more distinct rows of full rank, and record the steps from m = `first`."""
    return search_each(data[None], start[None], first, resolution, work, coefficients, deletions).only()


def search_each(
    batch: Floats,
    starts: Ints,
    first: int,
    resolution: float,
    work: Work,
    coefficients: bool,
    deletions: bool = False,
) -> Searches:
    """`search` for each `data` of a batch."""
    (models, size), p, n = starts.shape, batch.shape[1] - 1, batch.shape[2]
    steps, room, outcome = n + 1 - size, int(_ROOM * n), OUT_OF_ROOM
    while outcome == OUT_OF_ROOM:
        record = Record(
            np.empty((models, n + room), dtype=np.int32),
            np.empty((models, room), dtype=np.int32),
            np.empty((models, steps), dtype=np.int32),
            np.empty((models, steps)),
            np.empty((models, steps * coefficients, p)),
            np.empty((models, (steps - 1) * deletions)),
        )
        outcome = forward_search(batch, starts, resolution, record, work.stop)
        work.check()
        room *= 4
    if outcome == SINGULAR:
        raise TooDependent
    return Searches(record, np.arange(max(first, size), n + 1))


def refit(data: Floats, found: Search, resolution: float, work: Work) -> Refit:
    """Columns that are dependent on a subset are passed over there."""
    moves = found.path.entering[None], found.path.leaving[None], found.path.gone[None]
    out = replay(data, *moves, len(found.m), resolution, work.stop)
    work.check()
    return Refit(*out[:, 0])


def refit_each(data: Floats, found: Searches, resolution: float, work: Work) -> Refit:
    moves = found.record.entering, found.record.leaving, found.record.gone
    out = replay(data, *moves, len(found.m), resolution, work.stop)
    work.check()
    return Refit(*out)


def data_of(scaled: Scaled, columns: Ints) -> Floats:
    """Given (models, p) columns, a batch."""
    data = np.empty((*columns.shape[:-1], columns.shape[-1] + 1, len(scaled.y)))
    data[..., -1, :] = scaled.y
    for j in range(columns.shape[-1]):  # one at a time, so that long data is not copied twice
        data[..., j, :] = scaled.X.T[columns[..., j]]
    return data


def response_resolution(design: Design) -> float:
    """In the units of `design.scaled`. A far origin leaves rounding in y that centring cannot remove."""
    scaled = design.scaled
    weight = 1.0 if design.weights is None else float(np.sqrt(np.median(design.weights)))
    return resolution_of(scaled.y) + _STORED_ERROR * weight * abs(scaled.y_centre) / scaled.y_scale


def independent_columns(scaled: Scaled, columns: Ints, work: Work) -> Ints:
    """Those that do not depend, over all rows, on the ones before them."""
    independent = triangle_of(data_of(scaled, columns), work.stop).diagonal()[:-1] > 0
    work.check()
    return columns[independent]
