"""A formula with its rows, ready for the solver.

A *parameter* belongs to the formula. A *coefficient* is a number to be found: one for a parameter that the
groups share, and one for each group otherwise. A *point* gives a value to every coefficient.
"""

import functools
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.curves.formula import Formula
from analysis.data.table import Table
from analysis.kernels.curves.descent import Target, descend
from analysis.kernels.curves.tape import (
    INPUT,
    MULTIPLY,
    NEGATIVE,
    PARAMETER,
    STEPS,
    Tape,
    differentiate,
    workspace,
)
from analysis.model.evaluation import evaluate_numbers
from analysis.model.serial import Serial
from analysis.work import Work

_GOLDEN = (np.sqrt(5) - 1) / 2


class Effort(NamedTuple):
    rounds: int
    tolerance: float  # the share of the sum of squares that a further step may still promise


SCREEN = Effort(0, 0.0)
QUICK = Effort(40, 1e-7)
CLOSE = Effort(200, 1e-11)
FULL = Effort(2_000, 1e-24)


class Minimum(NamedTuple):
    point: Floats
    sse: float  # weighted; infinite where the formula is undefined
    converged: bool


@dataclass(frozen=True, eq=False)
class Problem:
    formula: Formula
    inputs: Floats  # (inputs, n)
    y: Floats  # (n,)
    weights: Floats  # (n,) a row of weight zero takes no part
    groups: Ints  # (n,) from 0
    places: Ints  # (groups, parameters) each one's coefficient
    lower: Floats  # (coefficients,)
    upper: Floats
    serial: Serial | None = None  # how the errors follow one another
    rows: Ints | None = None  # (n,) the table's row numbers, which only that needs

    @cached_property
    def owners(self) -> Ints:
        """The parameter of each coefficient."""
        owners = np.empty(len(self.lower), dtype=np.int64)
        owners[self.places] = np.arange(self.places.shape[1])
        return owners

    @property
    def varying(self) -> Mask:
        """For each parameter, whether it differs between the groups."""
        return np.asarray(self.places[0] != self.places[-1])

    @cached_property
    def free(self) -> Mask:
        return self.lower < self.upper

    @cached_property
    def linear(self) -> Mask:
        linear = np.array([name in self.formula.linear for name in self.formula.names])
        return np.asarray(linear[self.owners] & self.free)

    def grouped(self, groups: Ints, count: int, varying: Mask) -> "Problem":
        widths = np.where(varying, count, 1)
        places = np.cumsum(widths) - widths + np.arange(count)[:, None] * varying
        lower, upper = (np.repeat(bounds[self.places[0]], widths) for bounds in (self.lower, self.upper))
        return replace(self, groups=groups, places=places, lower=lower, upper=upper)

    def point_from(self, by_group: Floats) -> Floats:
        """From (groups, parameters), or one value for each parameter. A shared one takes the middle value."""
        point = np.empty(len(self.lower))
        values = np.broadcast_to(by_group, self.places.shape)
        point[self.places] = np.where(self.varying, values, np.sort(values, axis=0)[len(values) // 2])
        return point

    def on_rows(self, rows: Ints) -> "Problem":
        inputs = self.inputs.take(rows, axis=1)
        y, weights, groups = self.y[rows], self.weights[rows], self.groups[rows]
        numbers = None if self.rows is None else self.rows[rows]
        return replace(self, inputs=inputs, y=y, weights=weights, groups=groups, rows=numbers)

    def weighted(self, weights: Floats) -> "Problem":
        return replace(self, weights=weights)

    def whitened(self, values: Floats) -> Floats:
        """As independent rows of equal variance, along the last axis. One of weight zero becomes zero."""
        values = np.where(self.weights > 0, values, 0.0)
        if not self.serial or self.rows is None:
            return np.asarray(values * np.sqrt(self.weights))
        new = self.serial.innovations(self.rows, self.weights)
        return np.asarray(new.of(values) * np.sqrt(new.weights))

    def holding(self, index: int, value: float) -> "Problem":
        lower, upper = self.lower.copy(), self.upper.copy()
        lower[index] = upper[index] = value
        return replace(self, lower=lower, upper=upper)

    def sample(self, most: int) -> "Problem":
        """Rows that count, in an order that does not depend on the table's."""
        order = np.lexsort((self.y, *self.inputs[::-1]))
        return self.on_rows(scattered(order[self.weights[order] > 0], most))

    def at(
        self, point: Floats, inputs: Floats | None = None, groups: Ints | None = None
    ) -> tuple[Floats, Floats]:
        """The curve (n,) and its derivatives (n, coefficients), on its own rows or on others."""
        inputs, groups = (self.inputs, self.groups) if inputs is None or groups is None else (inputs, groups)
        tape = Tape(_steps(self.formula), inputs, groups, self.places)
        values, slopes = np.empty(len(groups)), np.zeros((len(point), len(groups)))
        differentiate(tape, point, np.arange(len(point)), values, slopes, workspace(tape))
        return values, slopes.T

    def descend(self, starts: Floats, effort: Effort, work: Work) -> tuple[Floats, Floats, Mask]:
        """From each of the starts (k, coefficients): the points reached, their SSE, and which converged."""
        tape, target = self._for_kernel
        points = np.ascontiguousarray(np.minimum(np.maximum(starts, self.lower), self.upper))
        sums, converged = descend(tape, target, points, *effort, work.stop)
        # Bounds spoil the exact solution, so a linear coefficient that breaks one is searched like the rest.
        if len(broken := np.flatnonzero(((points < self.lower) | (points > self.upper)).any(axis=1))):
            exact = self.linear & np.isinf(self.lower) & np.isinf(self.upper)
            target = target._replace(
                linear=np.flatnonzero(exact), searched=np.flatnonzero(self.free & ~exact)
            )
            inside = np.clip(points[broken], self.lower, self.upper)
            sums[broken], converged[broken] = descend(tape, target, inside, *effort, work.stop)
            points[broken] = inside
        work.check()
        return points, sums, converged

    def best(self, starts: Floats, effort: Effort, work: Work) -> Minimum:
        points, sums, converged = self.descend(np.atleast_2d(starts), effort, work)
        index = int(np.argmin(sums))
        return Minimum(points[index], float(sums[index]), bool(converged[index]))

    @cached_property
    def _for_kernel(self) -> tuple[Tape, Target]:
        rows = self if self.weights.all() else self.on_rows(np.flatnonzero(self.weights))
        roots, carried = np.sqrt(rows.weights), np.zeros(0)
        if self.serial and rows.rows is not None:
            order = np.argsort(self.serial.timeline.times[rows.rows - 1])
            new = self.serial.innovations(rows.rows[order], rows.weights[order])
            rows, roots, carried = rows.on_rows(order), new.roots, new.carried
        linear, searched = np.flatnonzero(self.linear), np.flatnonzero(self.free & ~self.linear)
        return (
            Tape(_steps(self.formula), rows.inputs, rows.groups, self.places),
            Target(rows.y, roots, carried, linear, searched, self.lower, self.upper),
        )


def problem_of(formula: Formula, inputs: Floats, y: Floats, weights: Floats | None) -> Problem:
    """With all rows in one group."""
    return Problem(
        formula,
        inputs,
        np.require(y, np.float64, ["C", "W"]),
        np.ones(len(y)) if weights is None else np.require(weights, np.float64, ["C", "W"]),
        np.zeros(len(y), dtype=np.int64),
        np.arange(len(formula.parameters))[None],
        np.array([parameter.lower for parameter in formula.parameters]),
        np.array([parameter.upper for parameter in formula.parameters]),
    )


def inputs_of(formula: Formula, table: Table) -> Floats:
    inputs = np.empty((len(formula.inputs), table.row_count))
    for line, node in zip(inputs, formula.inputs, strict=True):
        is_plain = node.kind == "number"  # the commonest input, and the quickest this way
        line[:] = float(node.text) if is_plain else evaluate_numbers(node, table, "What a parameter acts on")
    return inputs


def scattered(rows: Ints, most: int) -> Ints:
    """One from each stretch of the rows. Even steps could fall in time with a periodic curve."""
    if len(rows) <= most:
        return rows
    stretches = np.arange(most)
    return np.asarray(rows[((stretches + stretches**2 * _GOLDEN % 1) * (len(rows) / most)).astype(np.int64)])


@functools.lru_cache(maxsize=256)
def _steps(formula: Formula) -> Ints:
    position = {node: index for index, node in enumerate((*formula.inputs, *formula.operations))}
    steps = [(INPUT, index, index) for index in range(len(formula.inputs))]
    for node in formula.operations:
        if node.kind == "parameter":
            steps.append((PARAMETER, formula.position(node.text), formula.position(node.text)))
            continue
        first, last = node.arguments[0], node.arguments[-1]
        if node.text == "^" and last.kind == "number" and float(last.text) == 2:
            steps.append((MULTIPLY, position[first], position[first]))
        else:
            code = NEGATIVE if node.text == "-" and first is last else STEPS.index(node.text)
            steps.append((code, position[first], position[last]))
    return np.array(steps, dtype=np.int64)
