"""From a search to the rows that are flagged: the automatic rule, and a second look at remote rows."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from analysis.arrays import Floats, Ints, Mask
from analysis.fitting.robust.lts import lts_subset
from analysis.fitting.robust.normal import central_variance
from analysis.kernels.search.updating import triangle_of
from analysis.outliers.evidence import Evidence, gather_evidence
from analysis.outliers.overlap import deletion_residuals, with_overlap
from analysis.outliers.remote_rows import remoteness
from analysis.outliers.rule import LEAST_STEPS, DeletionCurve, clean_size, find_signal
from analysis.work import Work

_LEAST_GROUP = 3  # rows
_LEAST_GROUP_SHARE = 0.02
_OUTER = 0.65  # of the remoteness: wide enough to take in the near edge of a remote group
_SECOND_COVERAGE = 0.9  # of the rows that are neither outer nor flagged
_ORDINARY = 3.0  # standard deviations
_LEVEL = 0.01  # for all the rows together
_GROUP_NOTE = (
    "Some outliers lie far from the other rows in their predictors. They hide one another along the search, "
    "and were found by predicting them from the other rows."
)


@dataclass(frozen=True, eq=False)
class Reading:
    evidence: Evidence
    flagged: Mask
    signal: int | None
    notes: tuple[str, ...] = ()


def read(evidence: Evidence, data: Floats, seed: int, work: Work) -> Reading:
    distances = remoteness(data[:-1])
    remote, outer = distances > 1, distances > _OUTER
    first = _apply_rule(evidence, data, remote, work)
    # A group of remote rows that was kept may have captured the search.
    if np.count_nonzero(remote & ~first.flagged) < max(_LEAST_GROUP, _LEAST_GROUP_SHARE * len(remote)):
        return first
    if (start := _start_without(outer, first, data, seed, work)) is None:
        return first
    again = gather_evidence(evidence.design, evidence.columns, data, evidence.step, start, work)
    second = _apply_rule(again, data, remote, work)
    best = max(first, second, key=lambda reading: np.count_nonzero(reading.flagged[remote]))
    trusted, strays = _predict_outer(again, data, outer, work)
    if np.count_nonzero(strays & ~best.flagged) < _LEAST_GROUP:
        return best
    flagged = with_overlap(data, strays | (second.flagged & ~trusted), trusted, remote, work)
    return replace(second, flagged=flagged, notes=(_GROUP_NOTE,))


def _apply_rule(evidence: Evidence, data: Floats, remote: Mask, work: Work) -> Reading:
    n, path = evidence.design.n, evidence.search.path
    curve = DeletionCurve(evidence.curve / evidence.allowance(evidence.m), n, len(evidence.columns))
    if (signal := find_signal(curve)) is None:
        return Reading(evidence, np.zeros(n, dtype=bool), None)
    size = clean_size(curve, signal)
    flagged = with_overlap(data, ~path.subset(size), path.subset(min(signal, size)), remote, work)
    return Reading(evidence, flagged, signal)


def _start_without(outer: Mask, first: Reading, data: Floats, seed: int, work: Work) -> Ints | None:
    """A start in which the outer rows have no say, if the others can make one."""
    n, h, others = len(outer), first.evidence.search.path.start_size, np.flatnonzero(~outer)
    inner = data.take(others, axis=1)
    if len(others) <= h or not triangle_of(inner, work.stop).diagonal().all():
        return None
    # A fit to half the rows is so unsteady far out that the group could capture the search again.
    size = int(_SECOND_COVERAGE * np.count_nonzero(~first.flagged[others]))
    return others[lts_subset(inner[:-1].T, inner[-1], max(min(size, n - LEAST_STEPS), h), seed, work).rows]


def _predict_outer(evidence: Evidence, data: Floats, outer: Mask, work: Work) -> tuple[Mask, Mask]:
    """The inner rows that agree with the start, and the outer rows that their fit fails to predict."""
    found, p = evidence.search, len(evidence.columns)
    start = found.path.subset(found.path.start_size)
    sd = math.sqrt(found.variance[0] / central_variance(_SECOND_COVERAGE))
    agreeing = np.abs(deletion_residuals(data, start.astype(float), work)) <= _ORDINARY * sd + evidence.step
    trusted = start | (agreeing & ~outer)
    sizes = np.abs(deletion_residuals(data, trusted.astype(float), work))
    sd = math.sqrt(max(np.mean(sizes[trusted] ** 2), evidence.step**2 / 12))
    limit = -stdtrit(np.count_nonzero(trusted) - p, _LEVEL / 2 / len(outer))
    return trusted, outer & (sizes - evidence.step / 2 > limit * sd)
