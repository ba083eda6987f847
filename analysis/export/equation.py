"""A fitted model as a sum of plain expressions, ready to be written in any notation."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from analysis.arrays import Floats
from analysis.data.table import Column
from analysis.export.file_columns import file_columns
from analysis.model.design import Design, DesignTerm, Model
from analysis.model.expression import BINDING, Node, columns_in, fold, parse, walk
from analysis.model.preparation import ComputedColumn, TimeTrend, trend_origin
from analysis.project.project import Project

Summand = tuple[float, Node | None]  # a coefficient, and what it multiplies unless it is the constant


@dataclass(frozen=True, eq=False)
class Equation:
    project: Project
    design: Design
    model: Model
    coefficients: Floats  # one for each of the model's columns; zero or NaN where it is aliased

    @cached_property
    def response(self) -> Node:
        return parse(self.design.response, self.design.table)

    @property
    def terms(self) -> list[DesignTerm]:
        return [self.design.terms[index] for index in self.model]

    @cached_property
    def summands(self) -> list[Summand]:
        factors: list[Node | None] = [None] * self.design.intercept
        factors += [node for term in self.terms for node in columns_of(term)]
        pairs = zip(self.coefficients.tolist(), factors, strict=True)
        return [(value, node) for value, node in pairs if abs(value) > 0] or [(0.0, None)]

    @cached_property
    def known_levels(self) -> dict[str, tuple[str, ...]]:
        """By category. The model says nothing about any other level."""
        known = {name: coding.levels for term in self.terms for name, coding in term.codings.items()}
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
        roots = [*(term.node for term in self.terms), *self.definitions.values()]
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


def columns_of(term: DesignTerm) -> list[Node]:
    """One expression for each of the term's columns: a category becomes a comparison with one level."""
    return [_indicating(term.node, dict(zip(term.codings, each, strict=True))) for each in term.column_levels]


def is_level(column: str, level: str) -> Node:
    return Node("operator", "==", (Node("column", column), Node("string", level)))


def _indicating(root: Node, levels: Mapping[str, str]) -> Node:
    def combine(node: Node, arguments: list[Node]) -> Node:
        if node.kind == "column" and node.text in levels:
            return is_level(node.text, levels[node.text])
        if any(argument.kind == "string" for argument in node.arguments):
            return node
        return Node(node.kind, node.text, tuple(arguments))

    return fold(root, combine)
