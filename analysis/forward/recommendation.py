"""The recommended model: the best one on the rows that the full model's outlier test keeps."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analysis.arrays import Ints
from analysis.fitting.least_squares import LeastSquares, least_squares
from analysis.forward.outliers import finding
from analysis.forward.outliers.finding import OutlierTest, find_outliers
from analysis.forward.transformation import better_response
from analysis.forward.verdict import Verdict, verdict_on
from analysis.model.design import Design, Model
from analysis.selection import ranking
from analysis.selection.options import CRITERIA, RankOptions
from analysis.selection.ordering import LIKELIHOOD_CRITERIA
from analysis.selection.ranking import rank
from analysis.selection.result import Ranking
from analysis.work import Work, final

AS_GOOD = 2.0  # a smaller difference in AIC or BIC is no evidence to speak of
_COMPARED = 10


@dataclass(frozen=True, eq=False)
class Recommendation:
    test: OutlierTest  # of the full model
    ranking: Ranking  # on the rows that it keeps
    all_rows_ranking: Ranking
    fit: LeastSquares  # the recommended model, on the kept rows
    all_rows_fit: LeastSquares  # the choice on all rows, on all rows
    better_response: str  # a transformation that accounts for the outliers, or empty
    notes: tuple[str, ...]

    @property
    def design(self) -> Design:
        return self.test.design

    @property
    def model(self) -> Model:
        return self.fit.model

    @property
    def all_rows_model(self) -> Model:
        return self.all_rows_fit.model

    @property
    def outliers(self) -> Ints:
        """The table's row numbers."""
        return self.test.outliers

    @property
    def responsible(self) -> Ints:
        """The rows that change the choice: none if it is the same on all rows."""
        return self.outliers[: 0 if self.model == self.all_rows_model else None]

    @cached_property
    def runners_up(self) -> tuple[Model, ...]:
        """The models that the data cannot tell from the recommended one, best first."""
        close = np.flatnonzero(self.ranking.differences < AS_GOOD)
        return tuple(self.ranking.model(place) for place in close.tolist() if place)

    @cached_property
    def verdict(self) -> Verdict:
        return verdict_on(self)


def recommend(design: Design, options: RankOptions, seed: int, work: Work) -> Recommendation:
    test = find_outliers(design, design.full_model, seed, work.part())
    response = better_response(test, seed, work.part())
    kept, used = test.fit.design, _comparing(options)
    on_kept = final(rank(kept, used, work if kept is design else work.part()))
    fit = least_squares(kept, on_kept.best, work)
    on_all_rows, all_rows_fit = on_kept, fit
    if kept is not design:
        # The default criterion depends on the number of rows, and only the rows may differ.
        on_all_rows = final(rank(design, replace(used, criterion=on_kept.criterion), work))
        all_rows_fit = least_squares(design, on_all_rows.best, work)
    notes = (*test.notes, *on_kept.notes)
    if options.criterion and options.criterion != used.criterion:
        asked = CRITERIA[options.criterion]
        notes += (f"The recommendation goes by {on_kept.criterion_name}: {asked} has no scale of evidence.",)
    return Recommendation(test, on_kept, on_all_rows, fit, all_rows_fit, response, notes)


def estimate_seconds(design: Design, options: RankOptions, work: Work) -> float:
    searching = finding.estimate_seconds(design, design.full_model)
    return searching + 2 * ranking.estimate_seconds(design, _comparing(options), work)


def _comparing(options: RankOptions) -> RankOptions:
    criterion = options.criterion if options.criterion in LIKELIHOOD_CRITERIA else None
    return RankOptions(criterion, top=_COMPARED, max_size=options.max_size)
