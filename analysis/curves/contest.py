"""Every named curve that suits one column, fitted quickly, so that the recommendation can weigh them."""

import functools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.curves.formula import Formula, filled, read_formula
from analysis.curves.named import CURVES, NamedCurve, along
from analysis.curves.placing import Placed
from analysis.curves.problem import QUICK, SCREEN, Minimum, Problem, inputs_of, problem_of, scattered
from analysis.curves.roles import Axis
from analysis.curves.writing import is_level, parameter_texts
from analysis.data.table import Column, Table
from analysis.work import Work

Scale = Literal["y", "log", "sqrt"]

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
    """One named curve, fitted. `problem.y`, `fitted` and `sse` are on the scale of the fit."""

    placed: Placed
    scale: Scale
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
        """(n,) It may be NaN in a row of weight zero, as where a negative curve has no logarithm."""
        return self._tangent[0]

    @property
    def jacobian(self) -> Floats:
        """(n, size) It stands in for a design matrix, as in leverages."""
        return self._tangent[1]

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
        y = y if self.scale == "y" else np.exp(y) if self.scale == "log" else y * y
        columns = self.jacobian[used] * np.sqrt(problem.weights[used])[:, None]
        with np.errstate(all="ignore"):
            lengths = np.linalg.norm(columns, axis=0)
            if not np.isfinite(columns := columns / lengths).all():
                return False
            _, singular, directions = np.linalg.svd(columns, full_matrices=False)
            noise = max(math.sqrt(self.sse / df), _EXACT * np.abs(problem.y[used]).max())
            errors = noise * np.linalg.norm(directions.T / singular, axis=1) / lengths
        return bool((_REACH * errors < self.placed.yardsticks(problem, point, float(np.ptp(y)))).all())

    def refit(self, weights: Floats, work: Work) -> "Contender":
        """From where it is, under other weights."""
        return self._descended(self.problem.weighted(weights), self.minimum.point, work)

    def formula(self, x: str) -> str:
        """With its parameters in braces, for y itself. `x` is an operand (see `expression.operand`)."""
        return self.curve.text(x, self.placed.t(x))

    def terms(self, x: str, group: str = "", levels: Sequence[str] = (), digits: int = 4) -> Terms:
        """Ordinary terms that span the curve, with the nonlinear parameters as numbers.

        `x` and `group` are operands, and `levels` names the groups' codes. On another scale than y, the
        linear parameters are numbers too, and the one term is the logarithm or the root of the whole curve.
        """
        names, by_group = self.problem.formula.names, self.minimum.point[self.problem.places]
        # A place on an axis of years needs more digits than its distance from the other years.
        further = max(math.ceil(math.log10(np.abs(self.placed.axis.values).max() / self.placed.axis.span)), 0)
        values = parameter_texts(
            names, by_group, [is_level(group, level) for level in levels], digits + further
        )
        if self.scale != "y":
            return Terms(False, (f"{self.scale}({filled(self.formula(x), values)})",))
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
        if self.scale == "y" and not np.array_equal(ordered, minimum.point):
            minimum = problem.best(ordered, QUICK, work)
        return Contender(self.placed, self.scale, problem, minimum)

    def _cost(self, coefficient_cost: float) -> float:
        rows = np.count_nonzero(self.problem.weights)
        return float(rows * math.log(max(self.sse, 1e-300)) + coefficient_cost * self.size)


def fit_named_curves(
    x: Floats,
    y: Floats,
    weights: Floats | None,
    work: Work,
    *,
    groups: Ints | None = None,
    scale: Scale = "y",
    curves: Iterable[NamedCurve] = CURVES,
) -> list[Contender]:
    """Those that suit x and leave a distinct value of it to spare, in the order of the table.

    `y` is in its own units, and must have the logarithm or root that `scale` asks for. `weights` apply on
    that scale, and may be zero. `groups` are codes from 0, all in use. Which parameters differ between
    the groups is settled by BIC for the leading curves; in the rest, the linear ones differ.
    """
    weights = np.ones(len(y)) if weights is None else weights
    order = np.lexsort((y, x))
    order = order[weights[order] > 0]
    count = 1 if groups is None else int(groups.max()) + 1
    rows = scattered(order, max(_SAMPLE, 12 * count))
    axis, table = Axis(np.unique(x[order])), Table((Column("x", "number", x),))
    scaled = y if scale == "y" else np.log(y) if scale == "log" else np.sqrt(y)
    # The starts are tried on y itself, where the linear parameters stay linear, under equivalent weights.
    plain_weights = weights
    if scale != "y":
        plain_weights = weights / (y**2 if scale == "log" else np.maximum(y, 1e-3 * y.mean()))

    wholes, found = [], []
    for placed in (Placed(curve, axis) for curve in curves):
        if len(axis.values) <= len(placed.curve.meanings) or placed.objection:
            continue
        formula = _formula(placed.curve, placed.t("x"), "y")
        whole = placed.bounded(problem_of(formula, inputs_of(formula, table), y, plain_weights))
        sample = whole.on_rows(rows)
        points, sums, _ = sample.descend(placed.starts(formula.names), SCREEN, work)
        best = np.argsort(sums, kind="stable")[:_DESCENTS]
        first = Contender(placed, "y", sample, Minimum(points[best[0]], sums[best[0]], False))
        contender = first._descended(sample, points[best], work)
        if groups is not None and count > 1:
            contender = _regrouped(contender, groups[rows], count, sample.linear, work)
        if scale != "y":
            formula = _formula(placed.curve, placed.t("x"), scale)
            whole = replace(whole, formula=formula, y=scaled, weights=weights)
            sample = replace(contender.problem, formula=formula, y=scaled[rows], weights=weights[rows])
            contender = replace(contender, scale=scale)._descended(sample, contender.minimum.point, work)
        if math.isfinite(contender.sse):
            wholes.append(whole)
            found.append(contender)

    cost = math.log(max(len(order), 1))
    if count > 1:
        for index in np.argsort([each._cost(cost) for each in found], kind="stable")[:_SHARING_TRIED]:
            found[index] = _with_best_sharing(found[index], cost, work)
    lowest = min((each._cost(cost) for each in found), default=0.0)
    for index, (whole, each) in enumerate(zip(wholes, found, strict=True)):
        whole = whole if groups is None else whole.grouped(groups, count, each.problem.varying)
        if len(rows) == len(order):
            found[index] = replace(each, problem=whole)
        elif each._cost(cost) < lowest + _BEHIND:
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


def _with_best_sharing(contender: Contender, coefficient_cost: float, work: Work) -> Contender:
    """Share or free one parameter at a time, while that lowers the cost."""
    groups, (count, parameters) = contender.problem.groups, contender.problem.places.shape
    while True:
        changes = contender.problem.varying ^ np.eye(parameters, dtype=bool)
        rivals = [contender, *(_regrouped(contender, groups, count, varying, work) for varying in changes)]
        best = min(rivals, key=lambda each: each._cost(coefficient_cost))
        if best.varying == contender.varying:
            return best
        contender = best


@functools.lru_cache(maxsize=256)
def _formula(curve: NamedCurve, t: str, scale: Scale) -> Formula:
    formula = read_formula(curve.text("x", t), Table((Column("x", "number", np.zeros(1)),)))
    return formula if scale == "y" else formula.within(scale)
