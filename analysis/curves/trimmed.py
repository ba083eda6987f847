"""A curve through most of the rows, whatever the rest do: a start for robust fits and the forward search."""

import math

import numpy as np

from analysis.arrays import Floats
from analysis.curves.problem import QUICK, Minimum, Problem
from analysis.curves.search import SAMPLE, quick_minimum
from analysis.work import Work

KEPT_SHARE = 0.75  # half of a dozen rows would let a flexible curve go anywhere
_SUBSETS = 24
_MOST_STEPS = 10


def trimmed_point(problem: Problem, point: Floats, starts: Floats, seed: int, work: Work) -> Floats:
    """Least trimmed squares, from `point` and from fits to random subsets. `starts` is (k, parameters)."""
    sample = problem.sample(max(SAMPLE, 10 * len(point)))
    n, random = len(sample.y), np.random.default_rng(seed)
    pool = np.vstack([point, starts[:, problem.owners]])
    found = [_concentrated(sample, point, work)]
    for size in np.linspace(min(len(point) + 2, n), coverage(sample), _SUBSETS).astype(np.int64):
        subset = sample.on_rows(random.permutation(n)[:size])
        found.append(_concentrated(sample, quick_minimum(subset, pool, QUICK, work).point, work))
    return min(found, key=lambda each: each.sse).point


def coverage(problem: Problem) -> int:
    n, p = len(problem.y), int(np.count_nonzero(problem.free))
    return min(p + math.ceil(KEPT_SHARE * (n - p)), n)


def squared_residuals(problem: Problem, point: Floats) -> Floats:
    """Weighted, and infinite where the curve is undefined."""
    with np.errstate(all="ignore"):
        return np.nan_to_num(
            problem.weights * (problem.y - problem.at(point)[0]) ** 2, nan=np.inf, posinf=np.inf
        )


def _concentrated(problem: Problem, point: Floats, work: Work) -> Minimum:
    best = Minimum(point, math.inf, False)
    for _ in range(_MOST_STEPS):
        squares = squared_residuals(problem, best.point)
        nearest = np.argsort(squares, kind="stable")[: coverage(problem)]
        refitted = problem.on_rows(nearest).best(best.point, QUICK, work)
        if (
            not refitted.sse < best.sse * (1 - 1e-6)
            or np.isinf(squared_residuals(problem, refitted.point)).any()
        ):
            break
        best = refitted
    return best
