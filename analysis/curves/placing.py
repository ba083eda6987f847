"""A named curve on a given axis: whether it suits, where to start, and how far its parameters may go."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analysis.arrays import Floats
from analysis.curves.named import NamedCurve
from analysis.curves.problem import Problem
from analysis.curves.roles import Axis

_FAR_FROM_ZERO = 2  # spans


@dataclass(frozen=True, eq=False)
class Placed:
    curve: NamedCurve
    axis: Axis

    @property
    def objection(self) -> str:
        """Why the curve cannot be fitted on this axis; empty if it can."""
        least, domain = self.axis.values[0], self.curve.domain
        if (domain == "positive" and least <= 0) or (domain == "nonnegative" and least < 0):
            return f"needs values {'above zero' if domain == 'positive' else 'of zero or more'}"
        return ""

    @cached_property
    def origin(self) -> float:
        """Where `t` is zero. Counted from year 0, a decay's starting value would overflow."""
        first = float(self.axis.values[0])
        return first if abs(first) > _FAR_FROM_ZERO * self.axis.span else 0.0

    def t(self, x: str) -> str:
        return f"({x} {'-' if self.origin > 0 else '+'} {abs(self.origin):.15g})" if self.origin else x

    def bounded(self, problem: Problem, slack: float = 1.0) -> Problem:
        """A bound of the user's own replaces the automatic one. `slack` widens those of positive sizes."""
        lower, upper = problem.lower.copy(), problem.upper.copy()
        for j, owner in enumerate(problem.owners):
            if role := self.curve.meanings[problem.formula.names[owner]].role:
                least, most = role.bounds(self.axis)
                if least > 0 and not role.is_place:
                    least, most = least / slack, most * slack
                lower[j] = least if np.isinf(lower[j]) and least < upper[j] else lower[j]
                upper[j] = most if np.isinf(upper[j]) and most > lower[j] else upper[j]
        return replace(problem, lower=lower, upper=upper)

    def starts(self, names: list[str]) -> Floats:
        """(k, parameters) every combination of the roles' starts."""
        grid = np.zeros((1, len(names)))
        for j, name in enumerate(names):
            if role := self.curve.meanings[name].role:
                values = role.starts(self.axis)
                grid = np.repeat(grid, len(values), axis=0)
                grid.reshape(-1, len(values), len(names))[:, :, j] = values
        if self.curve.descending:
            first, second = map(names.index, self.curve.descending)
            grid = grid[grid[:, first] > grid[:, second]]
        return grid

    def in_order(self, problem: Problem, point: Floats) -> Floats:
        """With parameters that could swap put in their order. The linear ones must then be solved again."""
        if self.curve.descending:
            places = problem.places[:, list(map(problem.formula.position, self.curve.descending))]
            if problem.varying[problem.owners[places[0]]].sum() != 1 and problem.free[places].all():
                point = point.copy()
                point[places] = np.sort(point[places], axis=1)[:, ::-1]
        return point

    def yardsticks(self, problem: Problem, point: Floats, y_span: float) -> Floats:
        """An error of this size makes a coefficient meaningless. Most linear ones may well be zero."""
        sizes = np.full(len(point), np.inf)
        for j, name in enumerate(problem.formula.names):
            own = problem.owners == j
            if role := self.curve.meanings[name].role:
                sizes[own] = self.axis.span / 2 if role.is_place else np.abs(point[own])
                if role.is_place and role.is_searched:  # one flank is no evidence of a peak
                    sizes[own] *= (self.axis.values[0] <= point[own]) & (point[own] <= self.axis.values[-1])
            elif name == self.curve.plateau:
                sizes[own] = y_span
        return sizes
