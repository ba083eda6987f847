"""From a table and a request to a design: the one place where a model's input is checked."""

import numpy as np

from analysis import limits
from analysis.arrays import Floats, Ints, Mask
from analysis.data.table import Table
from analysis.errors import InputError
from analysis.model.cautions import default_role_notes, moved_reference_notes, reference_level_notes
from analysis.model.design import Design, DesignTerm, Weighting
from analysis.model.evaluation import (
    Coding,
    categories_in,
    evaluate,
    evaluate_numbers,
    levels_of,
    spread,
)
from analysis.model.expression import Node, fold, parse
from analysis.model.spec import ModelSpec, Term
from analysis.wording import count, rows_phrase
from analysis.work import Work

_LARGEST = 1e150  # its square is still a float
_MOST_CAUSES = 3


def build_design(table: Table, spec: ModelSpec, work: Work) -> Design:
    if not spec.response:
        raise InputError("There is no response. Choose the column of numbers to explain.")
    library = _library(spec)
    nodes = [parse(term.text, table) for term in library]
    intercept = spec.intercept and not any(map(is_constant, nodes))
    if not library and not intercept:
        raise InputError("The model is empty. Add a term, or the constant.")
    _refuse_huge(table.row_count, len(library))

    shared = _SharedRows(table, spec.excluded_rows)
    y = shared.require(evaluate_numbers(parse(spec.response, table), table, "The response"), spec.response)
    weights = _weights(table, spec, shared)
    values = []
    for term, node in zip(library, nodes, strict=True):
        work.check()
        categories_in(node, table)
        values.append(shared.require(evaluate(node, table), term.text))
    indices = shared.indices()
    if weights is not None and spec.weight_kind == "frequency":
        indices, weights = _repeated(indices, weights[indices]), None

    terms = _lay_out(library, nodes, table, indices, intercept)
    width = terms[-1].columns.stop if terms else 1
    _refuse_huge(len(indices), width)
    X = np.zeros((len(indices), width), order="F")
    X[:, : int(intercept)] = 1.0
    every_row = len(indices) == table.row_count and shared.kept.all()
    rows = slice(None) if every_row else indices
    for laid in terms:
        work.check()
        own = values.pop(0)[rows]
        _refuse_tiny(own, laid.text)
        spread(own, laid.codings, table, rows, X[:, laid.columns.start : laid.columns.stop])
    _refuse_tiny(y[rows], spec.response)

    always_constant = intercept or any(term.forced and is_constant(term.node) for term in terms)
    notes = [*shared.notes, *default_role_notes(table, spec), *reference_level_notes(terms, always_constant)]
    notes += moved_reference_notes(terms, table)
    if spec.intercept and not intercept:
        notes.append("The library holds a constant of its own, so no second one was added.")
    weights = None if weights is None else weights[indices]
    return Design(
        table,
        spec.response,
        terms,
        intercept,
        spec.hierarchy,
        X,
        y[indices],
        weights,
        indices + 1,
        tuple(notes),
        _weighting(table, spec, weights),
        passed_over=sum(term.found and term.state == "off" for term in spec.terms),
    )


def is_constant(node: Node) -> bool:
    """True of `1` and `x^0`, which are the same in every row of any table."""

    def combine(each: Node, constant: list[bool]) -> bool:
        if each.kind == "operator" and each.text == "^":
            exponent = each.arguments[1]
            if exponent.kind == "number" and float(exponent.text) == 0:
                return True
        return each.kind not in ("column", "row") and all(constant)

    return fold(node, combine)


class _SharedRows:
    """The rows on which everything is defined, with a note for each cause of loss."""

    def __init__(self, table: Table, excluded: tuple[int, ...]) -> None:
        if excluded and max(excluded) > table.row_count:
            raise InputError(f"Row {max(excluded)} cannot be excluded: the last row is {table.row_count}.")
        self.kept = np.ones(table.row_count, dtype=bool)
        self.kept[np.array(excluded, dtype=np.int64) - 1] = False
        self._wanted = self.kept.copy()
        self.notes = [f"Excluded {rows_phrase(excluded)}."] if excluded else []

    def among_wanted(self, flagged: Mask) -> Ints:
        return np.flatnonzero(flagged & self._wanted) + 1

    def drop(self, lost: Mask, reason: str) -> None:
        if len(rows := self.among_wanted(lost)):
            self.notes.append(f"Dropped {rows_phrase(rows)}: {reason}.")
            self.kept[rows - 1] = False

    def require(self, values: Floats, text: str) -> Floats:
        if np.abs(values).max(initial=0) <= _LARGEST:  # false for NaN too
            return values
        self.drop(np.isnan(values), f"“{text}” is missing or undefined there")
        if len(huge := self.among_wanted(np.abs(values) > _LARGEST)):
            raise InputError(
                f"“{text}” is beyond {_LARGEST:g} in {rows_phrase(huge)}, too large to square.",
                "Rescale it, or exclude those rows.",
                column=text,
                rows=huge,
            )
        return values

    def indices(self) -> Ints:
        indices = np.flatnonzero(self.kept)
        if not len(indices):
            first, others = self.notes[:_MOST_CAUSES], self.notes[_MOST_CAUSES:]
            more = [f"Rows were dropped for {count(len(others), 'more cause')}."] * bool(others)
            raise InputError(" ".join(["Too few rows: none is left to fit.", *first, *more]))
        return indices


def _library(spec: ModelSpec) -> list[Term]:
    library = list({term.text: term for term in spec.active_terms}.values())
    limits.refuse_above(limits.TERMS, len(library), "terms in the library", "Use fewer.")
    return library


def _weights(table: Table, spec: ModelSpec, shared: _SharedRows) -> Floats | None:
    if not spec.weights:
        return None
    weights = shared.require(evaluate_numbers(parse(spec.weights, table), table, "A weight"), spec.weights)
    faults = {"negative": weights < 0}
    if spec.weight_kind == "frequency":
        faults["not a whole number, as a frequency must be,"] = weights % 1 > 0
    if spec.weight_kind == "sd":
        faults["zero, which no standard deviation can be,"] = (weights >= 0) & (weights < 1 / _LARGEST)
    for fault, flagged in faults.items():
        if len(rows := shared.among_wanted(flagged)):
            raise InputError(
                f"The weight “{spec.weights}” is {fault} in {rows_phrase(rows)}.",
                "Correct or exclude them.",
                column=spec.weights,
                rows=rows,
            )
    shared.drop(weights == 0, "the weight is zero")
    return np.where(shared.kept, weights, 1.0) ** -2.0 if spec.weight_kind == "sd" else weights


def _weighting(table: Table, spec: ModelSpec, weights: Floats | None) -> Weighting | None:
    if weights is None or not spec.weights:
        return None
    power = 2.0 if spec.weight_kind == "sd" else -1.0
    return Weighting(parse(spec.weights, table), power, float(np.median(1 / weights)))


def _repeated(indices: Ints, frequencies: Floats) -> Ints:
    remedy = "Use relative weights, which give the same coefficients."
    limits.refuse_above(
        limits.ROWS, int(frequencies.sum()), "rows once each is repeated by its frequency", remedy
    )
    return np.repeat(indices, frequencies.astype(np.int64))


def _lay_out(
    library: list[Term], nodes: list[Node], table: Table, indices: Ints, intercept: bool
) -> tuple[DesignTerm, ...]:
    terms: list[DesignTerm] = []
    # With no constant anywhere, the first plain category stands in for it and keeps all its levels.
    has_constant = intercept or any(map(is_constant, nodes))
    for term, node in zip(library, nodes, strict=True):
        codings = {name: Coding(_levels_used(table, name, indices)) for name in categories_in(node, table)}
        if codings and node.kind != "operator" and not has_constant:
            codings, has_constant = {name: Coding(c.levels, False) for name, c in codings.items()}, True
        # A lone level keeps its column, so that the term is reported as aliased instead of vanishing.
        codings = {name: c if c.indicated else Coding(c.levels, False) for name, c in codings.items()}
        first = terms[-1].columns.stop if terms else int(intercept)
        terms.append(DesignTerm(term.text, node, term.state == "forced", first, codings))
    return tuple(terms)


def _levels_used(table: Table, name: str, indices: Ints) -> tuple[str, ...]:
    levels = levels_of(table.column(name), indices)
    limits.refuse_above(limits.LEVELS, len(levels), f"levels in “{name}”", "Use it as a row label instead.")
    return levels


def _refuse_tiny(values: Floats, text: str) -> None:
    """Its squares would all be zero, which passes for an exact fit."""
    if 0 < max(values.max(), -values.min()) < 1 / _LARGEST:
        raise InputError(
            f"“{text}” is below {1 / _LARGEST:g} in every row, too small to square.",
            "Rescale it.",
            column=text,
        )


def _refuse_huge(rows: int, columns: int) -> None:
    remedy = "Use fewer terms, levels or rows."
    limits.refuse_above(limits.TERMS, columns - 1, "columns in the terms once categories are spread", remedy)
    what = f"numbers in the design ({count(rows, 'row')} by {count(columns, 'column')})"
    limits.refuse_above(limits.DESIGN_CELLS, rows * columns, what, remedy)
