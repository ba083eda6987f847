"""The least-squares fit of any formula, with no starting values needed."""

import numpy as np

from analysis.arrays import Floats
from analysis.curves.problem import CLOSE, FULL, QUICK, SCREEN, Effort, Minimum, Problem
from analysis.curves.starts import draw_starts
from analysis.work import Work

SAMPLE = 400  # rows on which starts are tried
_DRAWS = 600  # for each parameter that needs a start
_DESCENTS = 12  # likewise
_MOST_SEARCHED = 8  # the effort grows no further with more parameters
_ROUNDS = 3
_FINALISTS = 6
_FEW = 3
_TIE = 1e-8  # of a sum of squares


def find_minimum(problem: Problem, work: Work, starts: Floats | None = None) -> Minimum:
    """For a problem of one group. Without `starts` (k, parameters), they are drawn from the formula."""
    sample = problem.sample(SAMPLE)
    if not (problem.free & ~problem.linear).any():
        return problem.best(np.zeros(len(problem.lower)), FULL, work)
    points = _explored(sample, work) if starts is None else _descended(sample, starts, _DESCENTS, work)[0]
    points, sums, _ = sample.descend(points[:_FINALISTS], CLOSE, work)
    if len(sample.y) < np.count_nonzero(problem.weights):
        distinct = np.unique(sums.astype(np.float32), return_index=True)[1]
        points, sums, _ = problem.descend(points[distinct], CLOSE, work)
    if np.isinf(sums.min()):
        return Minimum(points[0], np.inf, False)
    point = min(points[sums <= sums.min() * (1 + _TIE)], key=lambda each: _roughness(sample, each))
    return problem.best(_plainest(sample, point, work) if starts is None else point, FULL, work)


def quick_minimum(problem: Problem, starts: Floats, effort: Effort, work: Work) -> Minimum:
    """By descending from the most promising few of the starts."""
    points, sums, _ = problem.descend(starts, SCREEN, work)
    return problem.best(points[np.argsort(sums, kind="stable")[:_FEW]], effort, work)


def prefer(favourite: Minimum, other: Minimum) -> Minimum:
    """Two minima of one depth differ only by a symmetry, such as the order of two like terms."""
    return other if other.sse < favourite.sse * (1 - _TIE) else favourite


def _explored(problem: Problem, work: Work) -> Floats:
    """Points near minima, the best first. Later rounds keep part of a good point, and draw the rest anew."""
    random = np.random.default_rng(0)
    searched = min(int(np.count_nonzero(problem.free & ~problem.linear)), _MOST_SEARCHED)
    points, sums = np.empty((0, len(problem.lower))), np.empty(0)
    for number in range(_ROUNDS):
        starts = draw_starts(problem, _DRAWS * searched, random)
        if number and searched > 1:
            elders = points[random.integers(min(len(points), _FINALISTS), size=len(starts))]
            kept = (random.random(starts.shape) < 0.5) & (random.random((len(starts), 1)) < 0.7)
            kept[:, problem.linear | ~problem.free] = True
            starts = np.where(kept & ~kept.all(axis=1, keepdims=True), elders, starts)
        reached, depths = _descended(problem, starts, _DESCENTS * searched, work)
        points, sums = np.vstack([points, reached]), np.append(sums, depths)
        order = np.argsort(sums, kind="stable")
        points, sums = points[order], sums[order]
        work.report(number + 1, _ROUNDS + 1)
    return points


def _descended(problem: Problem, starts: Floats, count: int, work: Work) -> tuple[Floats, Floats]:
    """Half of the descents begin at the best starts. The rest reach further down the list, for variety."""
    points, sums, _ = problem.descend(starts, SCREEN, work)
    defined = max(int(np.count_nonzero(np.isfinite(sums))), 1)
    further = np.geomspace(count // 2, max(defined // 2, count), count // 2).astype(np.int64)
    ranks = np.unique(np.minimum(np.append(np.arange(count // 2), further), defined - 1))
    points, sums, _ = problem.descend(points[np.argsort(sums, kind="stable")[ranks]], QUICK, work)
    order = np.argsort(sums, kind="stable")
    return points[order], sums[order]


def _roughness(problem: Problem, point: Floats) -> float:
    """How far the curve strays between the rows. It tells a period from its aliases, which fit as well."""
    between = problem.inputs[:, :-1] + 0.382 * np.diff(problem.inputs, axis=1)
    with np.errstate(all="ignore"):
        strays = problem.at(point, between, problem.groups[:-1])[0] - problem.y[:-1]
        return float(f"{np.nansum(strays**2):.3g}")


def _plainest(problem: Problem, point: Floats, work: Work) -> Floats:
    """The same curve with positive widths, and phases within half a turn, where the formula allows."""
    searched = problem.free & ~problem.linear
    point, sse, _ = problem.best(point, CLOSE, work)
    for changed in (searched, *np.diag(searched)[searched]):
        for change in (np.abs, lambda values: (values + np.pi) % (2 * np.pi) - np.pi):
            other = problem.best(np.where(changed, change(point), point), SCREEN, work)
            same = np.allclose(problem.at(other.point)[0], problem.at(point)[0], rtol=1e-6, atol=0)
            if same and other.sse <= sse * (1 + _TIE):
                point = other.point
    return point
