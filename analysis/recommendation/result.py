"""What `recommend` finds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.arrays import Ints
from analysis.fitting.least_squares import LeastSquares
from analysis.model.design import Design, Model
from analysis.outliers.outlier_test import OutlierTest
from analysis.selection.result import Ranking

AS_GOOD = 2.0  # a smaller difference in AIC or BIC is no evidence to speak of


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
