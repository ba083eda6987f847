"""The design: the numbers that every analysis starts from, on the rows that every model shares."""

import functools
import itertools
import math
import weakref
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.data.table import Table
from analysis.model.category import Category, category_in
from analysis.model.choice import Choice
from analysis.model.error_law import ErrorLaw
from analysis.model.evaluation import ALL_ROWS, Coding, evaluate, spread
from analysis.model.expression import Node, columns_in, walk
from analysis.model.scaling import Scaled, scale_design
from analysis.model.serial import Serial
from analysis.work import Work

Model = tuple[int, ...]  # indices into `Design.terms`, ascending; the automatic constant is implied
ModelTexts = tuple[str, ...]  # a model by its terms, so that it outlives changes to the library
CONSTANT_NAME = "(constant)"
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class DesignTerm:
    text: str  # as typed
    node: Node
    forced: bool
    first_column: int
    codings: Mapping[str, Coding]  # by category; empty for a term of one number

    @cached_property
    def columns(self) -> range:
        width = math.prod(len(coding.indicated) for coding in self.codings.values())
        return range(self.first_column, self.first_column + width)

    @property
    def column_levels(self) -> list[tuple[str, ...]]:
        """For each of the term's columns, the level that it indicates in each category."""
        return list(itertools.product(*(coding.indicated for coding in self.codings.values())))

    @property
    def column_names(self) -> list[str]:
        return [f"{self.text}[{', '.join(levels)}]" if levels else self.text for levels in self.column_levels]

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """The table's columns that the term uses, and "row" if it uses the row number."""
        return columns_in(self.node) + ("row",) * any(node.kind == "row" for node in walk(self.node))


class Weighting(NamedTuple):
    """The user's weights, for rows that are not in the table."""

    node: Node
    power: float  # of its value that gives a row's relative variance
    typical: float  # that of the median row


@dataclass(frozen=True, eq=False)
class Design:
    """Finite numbers in the user's units. A row with frequency weight k stands here k times."""

    table: Table
    response: str
    terms: tuple[DesignTerm, ...]
    intercept: bool  # column 0 is the automatic constant
    hierarchy: bool
    X: Floats  # (n, columns), column-major
    y: Floats  # (n,)
    weights: Floats | None  # (n,) positive inverse variances
    rows: Ints  # (n,) the table's row numbers, ascending
    notes: tuple[str, ...] = ()
    weighting: Weighting | None = None
    # These are set by the recommendation, whose law is then part of `weights`.
    errors: ErrorLaw | None = None
    found: frozenset[str] = frozenset()  # the terms, and perhaps the response, that no user has typed
    choice: Choice | None = None
    passed_over: int = 0  # candidate terms that a search has already left out of this library

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def full_model(self) -> Model:
        return tuple(range(len(self.terms)))

    @cached_property
    def forced(self) -> Model:
        return tuple(index for index, term in enumerate(self.terms) if term.forced)

    @cached_property
    def widths(self) -> Ints:
        """Of each term, in columns."""
        return np.diff([term.first_column for term in self.terms] + [self.X.shape[1]])

    @property
    def candidates(self) -> int:
        """How many terms there were to choose from."""
        return len(self.terms) - len(self.forced) + self.passed_over

    @cached_property
    def rows_dropped(self) -> Ints:
        dropped = np.ones(self.table.row_count + 1, dtype=bool)  # by row number, to spare a copy of them all
        dropped[self.rows] = False
        return np.flatnonzero(dropped)[1:]

    @property
    def rows_used(self) -> int:
        return self.table.row_count - len(self.rows_dropped)

    @cached_property
    def column_names(self) -> list[str]:
        return [CONSTANT_NAME] * self.intercept + [name for term in self.terms for name in term.column_names]

    @cached_property
    def scaled(self) -> Scaled:
        return scale_design(self.X, self.y, self.weights, self.intercept)

    @cached_property
    def categories(self) -> dict[int, Category]:
        """By term: those of many levels, the widest first."""
        widest = sorted(np.flatnonzero(self.widths > 1).tolist(), key=lambda index: -self.widths[index])
        found = ((index, category_in(self.X, self.terms[index].columns)) for index in widest)
        return {index: category for index, category in found if category}

    @property
    def serial(self) -> Serial | None:
        return self.errors.serial if self.errors else None

    @property
    def independent(self) -> "Design":
        """For whatever needs independent rows: itself, or the innovations of serially dependent ones."""
        return self._innovations or self

    @cached_property
    def _innovations(self) -> "Design | None":
        if not self.serial:
            return None
        new = self.serial.innovations(self.rows, self.weights)
        X = np.asfortranarray(new.of(self.X.T).T)
        return replace(self, X=X, y=new.of(self.y), weights=new.weights, errors=ErrorLaw())

    @property
    def own_variances(self) -> Floats:
        """(n,) As the user's weights give them, without any law of errors."""
        if not self.weighting:
            return np.ones(self.n)
        return evaluate(self.weighting.node, self.table, self.rows - 1) ** self.weighting.power

    def columns_of(self, model: Model) -> Ints:
        """The model's columns of X, the automatic constant first. Their number is the model's size."""
        spans = [range(self.intercept), *(self.terms[index].columns for index in model)]
        return np.fromiter(itertools.chain(*spans), dtype=np.int64)

    def texts(self, model: Iterable[int]) -> tuple[str, ...]:
        """A model's identity: it outlives changes to the library."""
        return tuple(self.terms[index].text for index in model)

    def model_of(self, texts: Iterable[str]) -> Model | None:
        """None if the library lacks one of the terms, or the constant that would stand alone."""
        wanted = set(texts)
        model = tuple(index for index, term in enumerate(self.terms) if term.text in wanted)
        return model if len(model) == len(wanted) and (model or self.intercept) else None

    def label(self, model: Model) -> str:
        return ", ".join(self.texts(model)) or "constant only"

    def keeping(self, kept: Mask | Ints) -> "Design":
        """The same columns on some rows: a mask, or positions in any order and multiplicity.

        The rows stay in the table's order. A rare level's column may be left all zero.
        """
        places = np.flatnonzero(kept) if kept.dtype == bool else np.sort(kept.astype(np.int64))
        weights = None if self.weights is None else self.weights[places]
        X = self.X.T.take(places, axis=1).T
        return replace(self, X=X, y=self.y[places], weights=weights, rows=self.rows[places])

    def among(self, model: Model, *notes: str) -> "Design":
        """The same rows, with these terms as the whole library."""
        terms = [self.terms[index] for index in model]
        firsts = itertools.accumulate((len(term.columns) for term in terms), initial=int(self.intercept))
        return replace(
            self,
            terms=tuple(replace(term, first_column=at) for term, at in zip(terms, firsts, strict=False)),
            X=self.X.T[self.columns_of(model)].T,
            notes=(*self.notes, *notes),
            passed_over=self.passed_over + len(self.terms) - len(terms),
        )

    def forcing(self, terms: Collection[int]) -> "Design":
        """With these terms too in every model."""
        own = (replace(term, forced=True) if t in terms else term for t, term in enumerate(self.terms))
        return replace(self, terms=tuple(own)) if terms else self

    def without(self, rows: Sequence[int]) -> "Design":
        """`rows` are the table's row numbers."""
        return self.keeping(~np.isin(self.rows, rows)) if len(rows) else self

    def weighted(self, weights: Floats | None) -> "Design":
        """The same columns, which are shared and not copied, under other inverse variances."""
        if weights is not None and not (
            weights.shape == (self.n,) and np.all((weights > 0) & (weights < np.inf))
        ):
            raise ValueError("A design needs a positive, finite weight for each row.")
        return replace(self, weights=weights)

    def matrix_for(self, model: Model, table: Table) -> Floats:
        """The model's columns on another table; NaN where a term is undefined or a level is unknown."""
        blocks = [np.ones((table.row_count, int(self.intercept)))]
        for term in (self.terms[index] for index in model):
            blocks.append(np.zeros((table.row_count, len(term.columns))))
            spread(evaluate(term.node, table), term.codings, table, ALL_ROWS, blocks[-1])
        return np.hstack(blocks)


def once_per_design(compute: Callable[[Design, Work], Result]) -> Callable[[Design, Work], Result]:
    """Keep the result for as long as the design lives. It must not refer to the design, or neither dies."""
    known: weakref.WeakKeyDictionary[Design, Result] = weakref.WeakKeyDictionary()

    @functools.wraps(compute)
    def remembered(design: Design, work: Work) -> Result:
        if design not in known:
            known[design] = compute(design, work)
        return known[design]

    return remembered
