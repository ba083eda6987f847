"""The library as the search sees it: forced terms projected out, and each term as wide as its rank."""

from dataclasses import dataclass

import numpy as np

from analysis import limits
from analysis.arrays import Mask
from analysis.kernels.subsets.factor import padded_zeros
from analysis.kernels.subsets.nodes import ENTRY, Library
from analysis.model.design import Design, Model
from analysis.selection.factor import Factor, factor_of
from analysis.selection.space import space_of
from analysis.work import Work

_MOST_TERMS = 500
STACK_CELLS = _MOST_TERMS**3


@dataclass(frozen=True, eq=False)
class Candidates:
    design: Design
    factor: Factor
    library: Library
    forced: Mask  # by term
    forced_columns: list[int]  # of the design: the independent ones, the constant among them
    free_columns: list[int]  # of the design, as they lie in the library's factor
    variance: float  # for Cp, in the units of `design.scaled`

    @property
    def aliased_columns(self) -> int:
        """How far a model's rank can fall below its number of columns."""
        return int(self.design.X.shape[1]) - len(self.forced_columns) - len(self.free_columns)

    @property
    def forced_sse(self) -> float:
        return float(np.sum(self.library.R[:, len(self.free_columns)] ** 2))

    def sse_and_size(self, model: Model, work: Work) -> tuple[float, int] | None:
        """As the search would give them. None if the terms are dependent."""
        own = set(self.design.columns_of(model).tolist())
        columns = self.forced_columns + [column for column in self.free_columns if column in own]
        diagonal = np.abs(self.factor.of_columns(columns, work).diagonal())
        if np.any(diagonal[:-1] <= self.factor.zero[columns]):
            return None
        sse = float(diagonal[-1] ** 2)
        return sse * (sse > self.factor.exact and len(columns) < self.design.n), len(columns)


def stack_cells(design: Design) -> int:
    widths = np.delete(design.widths, design.forced)
    return len(widths) * int(widths.sum()) ** 2


def candidates_of(design: Design, work: Work, held: Model = ()) -> Candidates:
    """The search takes the `held` terms as forced, and the criteria do not."""
    space, terms = space_of(design.forcing(held)), len(design.terms)
    limits.refuse_above(
        _MOST_TERMS, len(space.free), "candidate terms for an exact search", "Use fewer, or the usual search."
    )
    limits.refuse_above(
        STACK_CELLS,
        stack_cells(design.forcing(held)),
        "numbers to hold during the search",
        "Use fewer terms, or force the categories that have many levels.",
    )
    factor = factor_of(design, work)
    forced_columns = _independent(factor, [], design.columns_of(space.forced).tolist(), work)
    constant = forced_columns[: design.intercept]
    columns = {
        term: _independent(factor, constant, list(design.terms[term].columns), work) for term in space.free
    }
    needs, width = np.zeros((terms, terms), dtype=bool), np.zeros(terms, dtype=np.int64)
    for term in space.free:
        width[term] = len(columns[term])
        if space.lower[term]:
            needs[term, list(space.lower[term])] = True
    # A wide category is dear to carry down the tree, so it is settled at the top, with its lower terms.
    widest = np.maximum(width, (needs * width[:, None]).max(axis=0, initial=0)).tolist()
    order = sorted(space.free, key=lambda term: -widest[term])
    free_columns = [column for term in order for column in columns[term]]
    entries = np.zeros(len(order) + 1, dtype=ENTRY)
    entries["term"][:-1] = order
    entries["start"][1:] = entries["origin"][1:] = np.cumsum(width[order])
    size, side = len(forced_columns), len(free_columns) + 1
    R = padded_zeros(side, side)
    R[:, :side] = factor.of_columns(forced_columns + free_columns, work)[size:, size:]
    zero = factor.zero[free_columns]
    library = Library(R, entries, zero, needs, bool(needs.any()), size, factor.full_sse, factor.exact)
    forced = np.zeros(terms, dtype=bool)
    forced[list(space.forced)] = True
    return Candidates(
        design, factor, library, forced, forced_columns, free_columns, factor.variance(design.n)
    )


def _independent(factor: Factor, given: list[int], columns: list[int], work: Work) -> list[int]:
    """Those that add to the rank, as a level with no rows does not. One is always kept."""
    kept = [column for column in columns if factor.R[:, column].any()] if len(columns) > 1 else columns
    while len(kept) > 1:
        diagonal = factor.of_columns(given + kept, work).diagonal()[len(given) : -1]
        dependent = np.flatnonzero(np.abs(diagonal) <= factor.zero[kept])
        if not len(dependent):
            break
        del kept[dependent[0]]  # later diagonals mean nothing until this column is gone
    return kept or columns[:1]
