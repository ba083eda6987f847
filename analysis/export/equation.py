"""A fitted model as a sum of plain expressions, ready to be written in any notation."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from analysis.arrays import Floats
from analysis.data.table import Column, Table
from analysis.export.file_columns import file_columns, level_number
from analysis.model.design import Design, DesignTerm, Model
from analysis.model.expression import BINDING, Node, columns_in, fold, number_node, parse, walk
from analysis.model.functions import CATEGORY
from analysis.model.outcome import Outcome, outcome_of
from analysis.model.preparation import ComputedColumn, TimeTrend, trend_origin
from analysis.project.project import Project

Summand = tuple[float, Node | None]  # a coefficient, and what it multiplies unless it is the constant


class Refit(NamedTuple):
    """A curve with its parameters still in it, for a program that fits it again."""

    node: Node
    starts: dict[str, float]


@dataclass(frozen=True, eq=False)
class Equation:
    project: Project
    design: Design
    model: Model
    coefficients: Floats  # one for each of the model's columns; zero or NaN where it is aliased
    curve: Refit | None = None  # the model's one term is then the whole curve

    @cached_property
    def response(self) -> Node:
        return parse(self.design.response, self.design.table)

    @property
    def terms(self) -> list[DesignTerm]:
        return [self.design.terms[index] for index in self.model]

    @cached_property
    def summands(self) -> list[Summand]:
        if self.curve:
            return [(1.0, self.terms[0].node)]
        factors: list[Node | None] = [None] * self.design.intercept
        factors += [node for term in self.terms for node in columns_of(term, self.design.table)]
        pairs = zip(self.coefficients.tolist(), factors, strict=True)
        return [(value, node) for value, node in pairs if abs(value) > 0] or [(0.0, None)]

    @cached_property
    def outcome(self) -> Outcome:
        return outcome_of(self.design, self.model)

    @cached_property
    def guarded_summands(self) -> list[Summand]:
        """With each column held near the data, if the model asks for that."""
        held = self.outcome.held

        def combine(node: Node, arguments: list[Node]) -> Node:
            if [each.kind for each in node.arguments] == ["column", "string"] and node.arguments[
                0
            ].text in held:
                code = level_number(
                    node.arguments[1].text, self.design.table.column(node.arguments[0].text).kind
                )
                arguments[1] = number_node(code)
            return (
                held.get(node.text, node)
                if node.kind == "column"
                else Node(node.kind, node.text, tuple(arguments))
            )

        return [(value, node and fold(node, combine)) for value, node in self.summands]

    @cached_property
    def known_levels(self) -> dict[str, tuple[str, ...]]:
        """By category. The model says nothing about any other level."""
        codings = (each for term in self.terms for each in term.codings.items())
        known = {name: coding.levels for name, coding in codings if name not in self.outcome.held}
        columns = map(self.design.table.column, self.inputs)
        return {column.name: column.levels for column in columns if column.has_levels} | known

    @cached_property
    def compared(self) -> list[str]:
        """The inputs whose missing values a comparison could turn into a plausible 0."""
        compares = any(n.kind == "operator" and BINDING.get(n.text, 0) <= BINDING["=="] for n in self.nodes)
        return [name for name in self.inputs if compares and name not in self.known_levels]

    @cached_property
    def definitions(self) -> dict[str, Node]:
        """The computed columns that the terms need, each after those that it needs itself."""
        return self.definitions_for(term.node for term in self.terms)

    @cached_property
    def nodes(self) -> list[Node]:
        """Every node of the terms and of their definitions."""
        roots = [*(term.node for term in self.terms), *self.definitions.values(), *self.outcome.held.values()]
        return [node for root in roots for node in walk(root)]

    @cached_property
    def inputs(self) -> list[str]:
        """The columns of the user's own table that the terms need."""
        used = {node.text for node in self.nodes if node.kind == "column"} - set(self.definitions)
        return [name for name in self.design.table.names if name in used]

    def definitions_for(self, roots: Iterable[Node]) -> dict[str, Node]:
        needed = {name for root in roots for name in columns_in(root)}
        edits = {e.column: e for e in self.project.edits if isinstance(e, ComputedColumn | TimeTrend)}
        found = {}
        for name in reversed(self.design.table.names):  # a computed column uses only those to its left
            if name in needed and name in edits:
                found[name] = self._definition(edits[name])
                needed.update(columns_in(found[name]))
        return dict(reversed(found.items()))

    @cached_property
    def columns(self) -> dict[str, Column]:
        return file_columns(self.project, self.design.table)

    def _definition(self, edit: ComputedColumn | TimeTrend) -> Node:
        if isinstance(edit, ComputedColumn):
            return parse(edit.expression, self.design.table)
        origin = Node("number", str(trend_origin(self.design.table.row_count)))
        return Node("operator", "-", (Node("row", "row"), origin))


def columns_of(term: DesignTerm, table: Table) -> list[Node]:
    """One expression for each of the term's columns: a category becomes a comparison with one level."""
    levels = (dict(zip(term.codings, each, strict=True)) for each in term.column_levels)
    return [_indicating(term.node, each, table) for each in levels]


def is_level(column: str, level: str) -> Node:
    return Node("operator", "==", (Node("column", column), Node("string", level)))


def _indicating(root: Node, levels: Mapping[str, str], table: Table) -> Node:
    def combine(node: Node, arguments: list[Node]) -> Node:
        if node.kind == "column" and node.text in levels and table.column(node.text).has_levels:
            return is_level(node.text, levels[node.text])
        if (node.kind, node.text) == ("call", CATEGORY):
            return is_level(arguments[0].text, levels[arguments[0].text])
        if any(argument.kind == "string" for argument in node.arguments):
            return node
        return Node(node.kind, node.text, tuple(arguments))

    return fold(root, combine)
