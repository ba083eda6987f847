"""The forward search along a curve: rows enter as the curve fits them, and its rivals are refitted alike."""

from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats, Ints, Mask
from analysis.curves.along import along_its_column
from analysis.curves.contest import fit_named_curves
from analysis.curves.fit import CurveFit
from analysis.curves.named import CURVES, Meaning, NamedCurve
from analysis.curves.problem import QUICK, Problem
from analysis.curves.trimmed import squared_residuals, trimmed_point
from analysis.fitting import criteria
from analysis.model.evaluation import evaluate
from analysis.model.expression import parse
from analysis.work import Work

STRAIGHT_LINE = NamedCurve(
    "line",
    "Straight line",
    {"{a}": "", "{b}": "x"},
    {"a": Meaning("the constant", 1), "b": Meaning("the slope", 1)},
)
_MOST_STEPS = 100
_RIVALS = 3  # of the best on all rows, and as many of the best without the farthest eighth


class Rival(NamedTuple):
    title: str
    problem: Problem  # on the same rows, response and weights as the curve that leads the search
    point: Floats


@dataclass(frozen=True, eq=False)
class CurveSearch:
    rows: Ints  # (n,) the table's row numbers
    m: Ints  # (steps,) the subset sizes, ending at n
    points: Floats  # (steps, coefficients) least squares of the leading curve on each subset
    titles: tuple[str, ...]  # the leading curve's, then the rivals'
    aic: Floats  # (curves, steps)
    entered: Ints  # (n,) the size at which each row last joins the subset
    packed: NDArray[np.uint8]  # (steps, n/8) the subsets, as bits

    def index(self, m: int) -> int:
        return min(int(np.searchsorted(self.m, m)), len(self.m) - 1)

    def subset(self, index: int) -> Mask:
        return np.unpackbits(self.packed[index], count=len(self.rows)).astype(bool)

    def entering(self, first: int, last: int) -> Ints:
        return np.unique(
            self.rows[(first <= self.entered) & (self.entered <= last) & (self.entered > self.m[0])]
        )


def follow_curve(fit: CurveFit, seed: int, work: Work) -> CurveSearch:
    """With the named curves that come nearest as its rivals, if it runs along one column."""
    setup = fit.setup
    start = trimmed_point(setup.problem, fit.coefficients, setup.starts(), seed, work)
    leader = Rival(setup.title, setup.problem, start)
    return search_along(leader, _rivals(fit, start, work), fit.design.rows, work)


def search_along(leader: Rival, rivals: list[Rival], rows: Ints, work: Work) -> CurveSearch:
    """The leader's point should be a robust one: the first subset is the rows nearest it."""
    curves, n = [leader, *rivals], len(rows)
    sizes = [int(np.count_nonzero(each.problem.free)) for each in curves]
    steps = _steps(n, sizes[0])
    points, aic = [each.point for each in curves], np.empty((len(curves), len(steps)))
    path, packed, entered, before = [], [], np.zeros(n, dtype=np.int64), np.zeros(n, dtype=bool)
    for index, m in enumerate(steps.tolist()):
        inside = _nearest(leader.problem, points[0], m)
        weights = leader.problem.weights * inside
        for k, each in enumerate(curves):
            points[k], sse, _ = each.problem.weighted(weights).best(
                np.array([points[k], each.point]), QUICK, work
            )
            sse = sse if m > sizes[k] and np.isfinite(sse) else np.nan
            aic[k, index] = criteria.aic(sse, m, sizes[k], criteria.log_weight_sum(weights[inside]))
        entered[inside & ~before], before = m, inside
        path.append(points[0])
        packed.append(np.packbits(inside))
        work.report(index + 1, len(steps))
    return CurveSearch(
        rows, steps, np.array(path), tuple(each.title for each in curves), aic, entered, np.array(packed)
    )


def estimate_seconds(fit: CurveFit, _: Work) -> float:
    return fit.design.n * (100 + len(fit.coefficients) ** 2) * 1e-6


def _steps(n: int, size: int) -> Ints:
    """From about half of the rows. In a long table they crowd towards the end, where the outliers enter."""
    first = min((n + size + 1) // 2, n)
    if n - first < _MOST_STEPS:
        return np.arange(first, n + 1)
    return np.unique(n + 1 - np.geomspace(1, n - first + 1, _MOST_STEPS).round().astype(np.int64))


def _nearest(problem: Problem, point: Floats, m: int) -> Mask:
    inside = np.zeros(len(problem.y), dtype=bool)
    inside[np.argpartition(squared_residuals(problem, point), m - 1)[:m]] = True
    return inside


def _rivals(fit: CurveFit, start: Floats, work: Work) -> list[Rival]:
    setup, problem = fit.setup, fit.setup.problem
    if not (along := along_its_column(fit)):
        return []
    table, n = fit.design.table, fit.design.n
    x = evaluate(parse(setup.x, table), table, fit.design.rows - 1) if setup.x else along.column.values
    others = [each for each in (*CURVES, STRAIGHT_LINE) if not setup.placed or each is not setup.placed.curve]
    groups = problem.groups if setup.groups else None
    found: dict[str, Rival] = {}
    for inside in (_nearest(problem, start, n - n // 8), np.ones(n, dtype=bool)):
        fits = fit_named_curves(x, problem.y, problem.weights * inside, work, groups=groups, curves=others)
        fits.sort(key=lambda each: inside.sum() * np.log(max(each.sse, 1e-300)) + 2 * each.size)
        for each in islice(filter(lambda each: each.determined, fits), _RIVALS):
            own = each.under(problem.serial, fit.design.rows).problem
            found.setdefault(each.curve.name, Rival(each.curve.title, own, each.minimum.point))
    return list(found.values())
