"""The whole recommendation, to be made again on some of the rows."""

from dataclasses import dataclass, replace

import numpy as np

from analysis.arrays import Ints
from analysis.data.table import Table
from analysis.errors import InputError
from analysis.model.spec import ModelSpec
from analysis.recommendation.recommend import recommend
from analysis.recommendation.result import Recommendation
from analysis.selection.options import RankOptions
from analysis.work import Work, final

_SECONDS_PER_CELL = 6e-7
_HARD_CELLS = 400_000  # what an exact search costs that runs to its bound
_THREADED_CELLS = 20_000


@dataclass(frozen=True)
class Procedure:
    table: Table
    spec: ModelSpec  # the user's
    options: RankOptions
    found: Recommendation  # on all the rows
    seed: int

    @property
    def cells(self) -> int:
        """What the effort of one recommendation goes by."""
        design = self.found.design
        is_hard = not self.found.proven and not design.passed_over
        return design.n * (len(design.column_names) + design.passed_over) + _HARD_CELLS * is_hard

    def seconds(self, _: Work) -> float:
        """Roughly, for one recommendation, and so for the checks of a large table."""
        return self.cells * _SECONDS_PER_CELL

    def require_model(self) -> None:
        if self.found.refusal:
            raise InputError(f"There is no model to check. {self.found.refusal}")

    def sharing(self, work: Work) -> Work:
        """On a small table the interpreter does the work, and more threads would only hold up the window."""
        return work.part(1) if self.cells < _THREADED_CELLS else work

    def excluding(self, rows: Ints) -> ModelSpec:
        excluded = np.union1d(rows, np.array(self.spec.excluded_rows, dtype=np.int64))
        return replace(self.spec, excluded_rows=tuple(excluded.tolist()))

    def without(self, rows: Ints, work: Work) -> Recommendation | None:
        """None if the other rows cannot answer."""
        options = replace(self.options, exact=False)
        try:
            found = final(recommend(self.table, self.excluding(rows), options, work.part(1)))
        except InputError:
            return None
        return found if isinstance(found, Recommendation) and not found.refusal else None
