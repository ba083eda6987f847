"""From a table and a request to a curve's problem: the one place where a curve's input is checked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis import limits
from analysis.arrays import Floats, Ints, Mask
from analysis.curves.contest import Contender
from analysis.curves.formula import Formula, read_formula
from analysis.curves.named import find_curve
from analysis.curves.options import CurveOptions
from analysis.curves.placing import Placed
from analysis.curves.problem import Problem, inputs_of, problem_of
from analysis.curves.roles import Axis
from analysis.curves.starts import draw_starts
from analysis.curves.writing import is_level
from analysis.data.table import Column, Table
from analysis.errors import InputError
from analysis.model.building import build_design
from analysis.model.design import Design
from analysis.model.editing import columns_used
from analysis.model.error_law import ErrorLaw
from analysis.model.evaluation import evaluate_numbers
from analysis.model.expression import columns_in, operand, parse, quote, with_row_as_column
from analysis.model.spec import ModelSpec, Term, with_defaults
from analysis.wording import count, rows_phrase
from analysis.work import Work

_DRAWS = 500


@dataclass(frozen=True, eq=False)
class Groups:
    column: Column
    values: Floats  # the column's value in each group, ascending
    labels: tuple[str, ...]

    def codes(self, values: Floats) -> Ints:
        """−1 for a value that is in no group."""
        places = np.minimum(np.searchsorted(self.values, values), len(self.values) - 1)
        return np.where(self.values[places] == values, places, -1)

    @property
    def conditions(self) -> list[str]:
        """For each group, an expression that is 1 in its rows."""
        name = quote(self.column.name)
        if self.column.kind == "number":
            return [f"({name} == {value!r})" for value in self.values.tolist()]
        return [is_level(name, label) for label in self.labels]


@dataclass(frozen=True, eq=False)
class Setup:
    spec: ModelSpec
    design: Design  # for its rows, response, weights and notes
    pooled: Problem  # with all rows in one group
    problem: Problem  # as asked for
    placed: Placed | None  # of a named curve
    x: str | None  # likewise
    groups: Groups | None
    known: Floats | None = None  # a point at the minimum or near it, which then needs no search
    peers: tuple[tuple[Contender, float], ...] = ()  # of a recommended curve, itself first, with their odds

    @property
    def formula(self) -> Formula:
        return self.problem.formula

    @property
    def title(self) -> str:
        return self.placed.curve.title if self.placed else "Your formula"

    @property
    def labels(self) -> tuple[str, ...]:
        return self.groups.labels if self.groups else ("",)

    @property
    def names(self) -> list[str]:
        """Of the coefficients."""
        return [
            f"{name}[{label}]" if varies else name
            for name, varies in zip(self.formula.names, self.problem.varying, strict=True)
            for label in (self.labels if varies else ("",))
        ]

    @property
    def bounds(self) -> Floats:
        """(2, coefficients) the user's own, without those that keep a named curve from running away."""
        return np.array([(each.lower, each.upper) for each in self.formula.parameters])[self.problem.owners].T

    def without(self, rows: Sequence[int]) -> "Setup":
        """`rows` are the table's row numbers. The parameters keep their meanings."""
        kept = np.flatnonzero(~np.isin(self.design.rows, rows))
        pooled, problem = self.pooled.on_rows(kept), self.problem.on_rows(kept)
        return replace(self, design=self.design.keeping(kept), pooled=pooled, problem=problem)

    @property
    def independent(self) -> "Setup":
        """With no regard to any serial dependence."""
        pooled, problem = (replace(each, serial=None) for each in (self.pooled, self.problem))
        return replace(self, design=replace(self.design, errors=ErrorLaw()), pooled=pooled, problem=problem)

    def is_held(self, point: Floats) -> Mask:
        """Fixed, or on a bound of the user's."""
        return np.asarray((point == self.bounds).any(axis=0))

    def starts(self) -> Floats:
        """(k, parameters) a named curve's own, or else some drawn from the formula."""
        if self.placed:
            return self.placed.starts(self.formula.names)
        return draw_starts(self.pooled.sample(_DRAWS), _DRAWS, np.random.default_rng(0))

    def at(self, point: Floats, table: Table) -> tuple[Floats, Floats]:
        """The curve and its derivatives on a table that is coded as the data are; NaN where undefined."""
        formula = replace(self.formula, node=with_row_as_column(self.formula.node, "row"))
        inputs = inputs_of(formula if table.find("row") else self.formula, table)
        codes = self._codes(table)
        values, slopes = self.problem.at(point, inputs, np.maximum(codes, 0))
        slopes[:, self.is_held(point)] = 0.0
        undefined = (codes < 0) | np.isnan(inputs).any(axis=0) | ~np.isfinite(values)
        values[undefined], slopes[undefined] = np.nan, np.nan
        return values, np.where(np.isinf(slopes), np.nan, slopes)

    def disagreement(self, table: Table) -> Floats | float:
        """The root mean square distance of its peers from it, by their odds."""
        if not (self.peers and self.x):
            return 0.0
        x = evaluate_numbers(with_row_as_column(parse(self.x, self.design.table), "row"), table, "x")
        contenders, odds = zip(*self.peers, strict=True)
        heights = np.array(
            [each.on(x, x, x, np.maximum(self._codes(table), 0)).fitted for each in contenders]
        )
        with np.errstate(all="ignore"):
            squares = np.nan_to_num((heights - heights[0]) ** 2, posinf=0.0)
        return np.asarray(np.sqrt(np.average(squares, axis=0, weights=odds)))

    def _codes(self, table: Table) -> Ints:
        if not self.groups:
            return np.zeros(table.row_count, dtype=np.int64)
        return self.groups.codes(table.column(self.groups.column.name).values)


def set_up(table: Table, spec: ModelSpec, options: CurveOptions, work: Work) -> Setup:
    if options.group is None and options.shared:
        raise InputError(
            "Only groups can share a parameter.", "Name their column.", flags=["--share", "--group"]
        )
    column = table.column(options.group) if options.group else None
    curve = None if options.name is None else find_curve(options.name)
    x = (options.x or _only_other_number(table, spec, column)) if curve else None
    node = parse(x, table) if x else read_formula(options.formula or "", table).node
    needed = [*([x] if x else columns_in(node)), *([column.name] if column else [])]
    asked, spec = spec.response, _explaining(spec, needed, table)
    design = build_design(table, spec, work)
    if spec.response != asked:
        note = f"“{asked}” is part of the curve, so the response is “{spec.response}”."
        design = replace(design, notes=(note, *design.notes))
    return set_up_on(design, spec, replace(options, x=x))


def set_up_on(design: Design, spec: ModelSpec, options: CurveOptions) -> Setup:
    """With this design's rows, response and weights. A named curve needs its x."""
    table, x, placed = design.table, options.x, None
    column = table.column(options.group) if options.group else None
    if options.name is not None and x:
        curve = find_curve(options.name)
        values = evaluate_numbers(parse(x, table), table, "x")[design.rows - 1]
        placed = Placed(curve, Axis(np.unique(values)))
        if objection := placed.objection or "needs at least three distinct values" * (
            len(placed.axis.values) < 3
        ):
            raise InputError(f"The curve “{curve.title}” {objection} of “{x}”.")
    text = (
        placed.curve.text(operand(x, table), placed.t(operand(x, table))) if placed and x else options.formula
    )
    formula = read_formula(text or "", table).hinted(options.hints)

    inputs = inputs_of(formula, table)
    design = _keeping(
        design, ~np.isnan(inputs.sum(axis=0))[design.rows - 1], "the formula is undefined there"
    )
    pooled = problem_of(formula, inputs.take(design.rows - 1, axis=1), design.y, design.weights)
    pooled = replace(placed.bounded(pooled) if placed else pooled, serial=design.serial, rows=design.rows)
    groups, problem = None, pooled
    if column:
        groups = _groups(column, design)
        varying = pooled.free.copy()
        varying[[formula.position(name) for name in options.shared]] = False
        problem = pooled.grouped(groups.codes(column.values[design.rows - 1]), len(groups.values), varying)
    free = int(np.count_nonzero(problem.free))
    if not free:
        raise InputError("Every parameter is fixed, so there is nothing to fit. Free one.")
    if design.n < free:
        raise InputError(
            f"Too few rows: {count(design.n, 'row')} cannot determine {count(free, 'parameter')}. "
            "Choose a simpler curve, or fix or share some parameters."
        )
    limits.refuse_above(limits.CURVE_COEFFICIENTS, free, "parameters in all groups together", "Share some.")
    limits.refuse_above(limits.DESIGN_CELLS, design.n * free, "rows times parameters", "Use fewer.")
    return Setup(spec, design, pooled, problem, placed, x, groups)


def _only_other_number(table: Table, spec: ModelSpec, group: Column | None) -> str:
    taken = columns_used(spec.response, table)
    numbers = [each for each in table.columns if each.kind == "number" and each is not group]
    others = [each.name for each in numbers if each.name not in taken]
    others = [name for name in others if name not in columns_used(spec.weights, table)] or others
    if len(others) != 1:
        raise InputError("Choose what the curve runs along.", flags=["--x"])
    return others[0]


def _explaining(spec: ModelSpec, needed: list[str], table: Table) -> ModelSpec:
    """With these as its terms. A response that was only a guess may be one of them, and is guessed anew."""

    def is_circular(response: str) -> bool:
        return any(columns_used(response, table) & columns_used(text, table) for text in needed)

    spec = replace(spec, terms=tuple(map(Term, needed)), intercept=True)
    unsettled = (
        replace(spec, response=""),
        replace(spec, response="", weights=None),
    )  # as with weights 1/y^2
    for response in (spec.response, *(with_defaults(each, table).response for each in unsettled)):
        if not is_circular(response):
            return replace(spec, response=response)
    raise circular_response(spec.response)


def circular_response(response: str) -> InputError:
    return InputError(
        f"The response “{response}” cannot also be part of the curve.",
        "Choose another.",
        flags=["--response"],
    )


def _keeping(design: Design, kept: Mask, reason: str) -> Design:
    if kept.all():
        return design
    note = f"Dropped {rows_phrase(design.rows[~kept])}: {reason}."
    if not kept.any():
        raise InputError(f"Too few rows: none is left to fit. {note}")
    return replace(design.keeping(kept), notes=(*design.notes, note))


def _groups(column: Column, design: Design) -> Groups:
    values, firsts = np.unique(column.values[design.rows - 1], return_index=True)
    if len(values) < 2:
        raise InputError(f"“{column.name}” has one value in the rows to fit, so it makes no groups.")
    limits.refuse_above(limits.CURVE_COEFFICIENTS, len(values), f"groups in “{column.name}”", "Use fewer.")
    return Groups(column, values, tuple(column.cell_text(row - 1) for row in design.rows[firsts]))
