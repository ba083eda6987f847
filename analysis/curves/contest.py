"""Every named curve that suits one column, fitted quickly, so that the recommendation can weigh them."""

import functools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.curves.formula import Formula, filled, read_formula
from analysis.curves.named import CURVES, NamedCurve, along
from analysis.curves.placing import Placed
from analysis.curves.problem import QUICK, SCREEN, Minimum, Problem, inputs_of, problem_of, scattered
from analysis.curves.roles import Axis
from analysis.curves.writing import parameter_texts
from analysis.data.table import Column, Table
from analysis.model.serial import Serial
from analysis.work import Work

_SAMPLE = 160  # rows on which starts are tried
_DESCENTS = 2
_BEHIND = 30  # a curve so far behind the best on the sample, in −2 log likelihood, is not refined further
_SHARING_TRIED = 4  # curves for which each parameter is asked whether the groups differ in it
_MOST_COEFFICIENTS = 60
_EXACT = 1e-9  # of the response; rounding is no evidence that a coefficient is known
_REACH = 2  # standard errors


class Terms(NamedTuple):
    constant: bool
    texts: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Contender:
    """One named curve, fitted."""

    placed: Placed
    problem: Problem
    minimum: Minimum

    @property
    def curve(self) -> NamedCurve:
        return self.placed.curve

    @property
    def size(self) -> int:
        """The number of coefficients."""
        return len(self.minimum.point)

    @property
    def sse(self) -> float:
        return self.minimum.sse

    @property
    def fitted(self) -> Floats:
        """(n,) It may be undefined in a row of weight zero."""
        return self._tangent[0]

    @property
    def jacobian(self) -> Floats:
        """(n, size) It stands in for a design matrix, as in leverages."""
        return self._tangent[1]

    @property
    def directions(self) -> Floats:
        """(size, n) the derivatives, free of the parameters' units."""
        sizes = np.abs(self.jacobian).max(axis=0)
        with np.errstate(all="ignore"):
            return np.asarray((self.jacobian / np.where(sizes > 0, sizes, 1.0)).T)

    @property
    def varying(self) -> tuple[str, ...]:
        """The parameters that differ between the groups."""
        return tuple(np.compress(self.problem.varying, self.problem.formula.names).tolist())

    @cached_property
    def alternatives(self) -> float:
        """About how many separate places or periods it was free to choose from; 1 for most curves."""
        roles = (each.role for each in self.curve.meanings.values() if each.role and each.role.is_searched)
        return math.prod(max(len(role.starts(self.placed.axis)) / 2, 1) for role in roles)

    @cached_property
    def determined(self) -> bool:
        """It converged inside its bounds, and its shape and plateau have errors below their own sizes."""
        problem, point = self.problem, self.minimum.point
        used = problem.weights > 0
        df = np.count_nonzero(used) - self.size
        if (
            df < 1
            or not self.minimum.converged
            or ((point <= problem.lower) | (point >= problem.upper)).any()
        ):
            return False
        y = problem.y[used]
        columns = problem.whitened(self.jacobian.T).T
        with np.errstate(all="ignore"):
            lengths = np.linalg.norm(columns, axis=0)
            if not np.isfinite(columns := columns / lengths).all():
                return False
            _, singular, directions = np.linalg.svd(columns, full_matrices=False)
            noise = max(math.sqrt(self.sse / df), _EXACT * np.abs(y).max())
            errors = noise * np.linalg.norm(directions.T / singular, axis=1) / lengths
        return bool((_REACH * errors < self.placed.yardsticks(problem, point, float(np.ptp(y)))).all())

    def refit(self, weights: Floats, work: Work) -> "Contender":
        """From where it is, under other weights."""
        return self._descended(self.problem.weighted(weights), self.minimum.point, work)

    def under(self, serial: Serial | None, rows: Ints | None) -> "Contender":
        """Not refitted. `rows` are the table's row numbers."""
        return replace(self, problem=replace(self.problem, serial=serial, rows=rows))

    def with_best_sharing(self, work: Work) -> "Contender":
        """Share or free one parameter at a time between the groups, while that lowers BIC."""
        best, groups, (count, parameters) = self, self.problem.groups, self.problem.places.shape
        cost = math.log(max(int(np.count_nonzero(self.problem.weights)), 1))
        while count > 1:
            held, changes = best, best.problem.varying ^ np.eye(parameters, dtype=bool)
            rivals = [held, *(_regrouped(held, groups, count, varying, work) for varying in changes)]
            best = min(rivals, key=lambda each: each.cost(cost))
            if best.varying == held.varying:
                break
        return best

    def on(self, x: Floats, y: Floats, weights: Floats, groups: Ints | None) -> "Contender":
        """The same curve, not refitted, on other rows, which are taken as independent."""
        inputs = inputs_of(self.problem.formula, _table(x))
        groups = np.zeros(len(x), dtype=np.int64) if groups is None else groups
        problem = replace(self.problem, inputs=inputs, y=y, weights=weights, groups=groups)
        return replace(self, problem=replace(problem, serial=None, rows=None))

    def terms(self, x: str, group: str = "", conditions: Sequence[str] = (), digits: int = 4) -> Terms:
        """Ordinary terms that span the curve, with the nonlinear parameters as numbers.

        `x` and `group` are operands, and `conditions` has an expression that is 1 in each group.
        """
        names, by_group = self.problem.formula.names, self.minimum.point[self.problem.places]
        # A place on an axis of years needs more digits than its distance from the other years.
        further = max(math.ceil(math.log10(np.abs(self.placed.axis.values).max() / self.placed.axis.span)), 0)
        values = parameter_texts(names, by_group, conditions, digits + further)
        texts = []
        for factor, shape in self.curve.parts.items():
            text = filled(along(shape, x, self.placed.t(x)), values)
            texts += [text] * bool(shape)
            if any(f"{{{name}}}" in factor for name in self.varying):
                texts.append(f"{group}*{text}".replace("*1/", "/") if shape else group)
        return Terms("" in self.curve.parts.values(), tuple(texts))

    @cached_property
    def _tangent(self) -> tuple[Floats, Floats]:
        return self.problem.at(self.minimum.point)

    def _descended(self, problem: Problem, starts: Floats, work: Work) -> "Contender":
        minimum = problem.best(starts, QUICK, work)
        ordered = self.placed.in_order(problem, minimum.point)
        if not np.array_equal(ordered, minimum.point):
            minimum = problem.best(ordered, QUICK, work)
        return Contender(self.placed, problem, minimum)

    def cost(self, coefficient_cost: float) -> float:
        rows = np.count_nonzero(self.problem.weights)
        return float(rows * math.log(max(self.sse, 1e-300)) + coefficient_cost * self.size)


def fit_named_curves(
    x: Floats,
    y: Floats,
    weights: Floats | None,
    work: Work,
    *,
    groups: Ints | None = None,
    curves: Iterable[NamedCurve] = CURVES,
) -> list[Contender]:
    """Those that suit x and leave a distinct value of it to spare, in the order of the table.

    `weights` may be zero. `groups` are codes from 0, all in use. Which parameters differ between the
    groups is settled by BIC for the leading curves; in the rest, all differ that the rows can bear.
    """
    weights = np.ones(len(y)) if weights is None else weights
    order = np.lexsort((y, x))
    order = order[weights[order] > 0]
    count = 1 if groups is None else int(groups.max()) + 1
    rows = scattered(order, max(_SAMPLE, 12 * count))
    axis, table = Axis(np.unique(x[order])), _table(x)

    wholes, found = [], []
    for placed in (Placed(curve, axis) for curve in curves):
        if len(axis.values) <= len(placed.curve.meanings) or placed.objection:
            continue
        formula = _formula(placed.curve, placed.t("x"))
        whole = placed.bounded(problem_of(formula, inputs_of(formula, table), y, weights))
        sample = whole.on_rows(rows)
        points, sums, _ = sample.descend(placed.starts(formula.names), SCREEN, work)
        best = np.argsort(sums, kind="stable")[:_DESCENTS]
        first = Contender(placed, sample, Minimum(points[best[0]], sums[best[0]], False))
        contender = first._descended(sample, points[best], work)
        if groups is not None and count > 1:
            contender = _regrouped(contender, groups[rows], count, sample.linear, work)
            contender = _regrouped(contender, groups[rows], count, sample.free, work)
        if math.isfinite(contender.sse):
            wholes.append(whole)
            found.append(contender)

    cost = math.log(max(len(order), 1))
    if count > 1:
        # At best, a curve fits as well when the groups differ in one parameter alone.
        hopes = [each.cost(0) + cost * len(each.curve.meanings) for each in found]
        for index in np.argsort(hopes, kind="stable")[:_SHARING_TRIED]:
            found[index] = found[index].with_best_sharing(work)
    lowest = min((each.cost(cost) for each in found), default=0.0)
    for index, (whole, each) in enumerate(zip(wholes, found, strict=True)):
        whole = whole if groups is None else whole.grouped(groups, count, each.problem.varying)
        if len(rows) == len(order):
            found[index] = replace(each, problem=whole)
        elif each.cost(cost) < lowest + _BEHIND:
            found[index] = each._descended(whole, each.minimum.point, work)
        else:
            minimum = whole.best(each.minimum.point, SCREEN, work)._replace(converged=each.minimum.converged)
            found[index] = replace(each, problem=whole, minimum=minimum)
    return [each for each in found if math.isfinite(each.sse)]


def _regrouped(contender: Contender, groups: Ints, count: int, varying: Mask, work: Work) -> Contender:
    """As it was, if that would take more coefficients than the rows can bear."""
    old = contender.problem
    problem = old.grouped(groups, count, varying)
    if len(problem.lower) > min(_MOST_COEFFICIENTS, len(groups) - 2):
        problem = old.grouped(groups, count, old.varying)
    return contender._descended(problem, problem.point_from(contender.minimum.point[old.places]), work)


@functools.lru_cache(maxsize=256)
def _formula(curve: NamedCurve, t: str) -> Formula:
    return read_formula(curve.text("x", t), _table(np.zeros(1)))


def _table(x: Floats) -> Table:
    return Table((Column("x", "number", x),))
