"""What `recommend` finds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from analysis.arrays import Ints
from analysis.curves.options import CurveOptions
from analysis.model.design import Design, Model, ModelTexts
from analysis.model.error_law import ErrorLaw
from analysis.model.spec import ModelSpec

if TYPE_CHECKING:
    from analysis.curves.fit import CurveFit
    from analysis.fitting.fit import Fit
    from analysis.recommendation.explanation import Explanation, Scorer
    from analysis.recommendation.hurdles import Price

AS_GOOD = 2.0  # a smaller difference in the score, AIC or BIC is no evidence to speak of
CLEARLY = 6.0  # and a larger one is strong evidence
SCORE = "score"


class Form(NamedTuple):
    """An explanation in outline. The search reports one while it runs, and the verdict names its rival."""

    response: str
    terms: ModelTexts
    outliers: int
    curve: str = ""  # the title of a named curve; the terms are then its x, and perhaps its groups


class RunnerUp(NamedTuple):
    model: Model
    difference: float  # from the recommended model


class Rival(NamedTuple):
    title: str  # of a named curve
    difference: float  # from the recommended one
    aic: float = 0.0  # likewise, on the same rows and weights


class Grounds(NamedTuple):
    """What the terms were chosen by, so that they can be chosen again on other rows."""

    price: Price  # of a model of the recommendation's library
    scorer: Scorer
    explanation: Explanation


@dataclass(frozen=True, eq=False)
class FoundCurve:
    options: CurveOptions  # that ask for it
    fit: CurveFit  # the recommendation's own two fits
    all_rows_fit: CurveFit
    rivals: tuple[Rival, ...] = ()  # that are not clearly worse, best first
    other: Form | None = None  # the best explanation that is no named curve
    lead: float = 0.0  # over that


@dataclass(frozen=True, eq=False)
class Recommendation:
    spec: ModelSpec  # the user's, with the scale and the terms that were found
    design: Design  # of that, on all rows, under the weights of the law of errors
    outliers: Ints  # the table's row numbers
    fit: Fit  # of the recommended model, without the outliers
    all_rows_fit: Fit  # of the choice on all rows, on all rows
    criterion: str  # SCORE, or a key of CRITERIA
    best_models: tuple[RunnerUp, ...]  # the recommended one first
    proven: bool  # no subset of the library was passed over
    tested: bool  # there were rows enough to look for outliers
    refusal: str = (
        ""  # why the data cannot answer; the model then has the forced terms, or all if there is no constant
    )
    doubts: tuple[str, ...] = ()  # what they cannot tell
    apart: bool = False  # the outliers are a group far from the other rows, and had no say in the form
    rival: Form | None = None  # another scale, or other outliers, that is nearly as good
    better: Form | None = None  # than any that the given library allows
    notes: tuple[str, ...] = ()
    # If a named curve is recommended, both fits are that curve's, and each has a design of its own. `model`
    # is then the terms that span it in `design`, with its nonlinear parameters as numbers.
    curve: FoundCurve | None = None
    grounds: Grounds | None = None  # None for a curve or a refusal

    @property
    def model(self) -> Model:
        return self.best_models[0].model if self.curve else self.fit.model

    @property
    def all_rows_model(self) -> Model:
        return self.model if self.curve else self.all_rows_fit.model

    @property
    def errors(self) -> ErrorLaw:
        return self.design.errors or ErrorLaw()

    @property
    def responsible(self) -> Ints:
        """The rows that change the choice: none if it is the same on all rows."""
        return self.outliers[: 0 if self.model == self.all_rows_model else None]

    @property
    def runners_up(self) -> tuple[Model, ...]:
        """The models that the data cannot tell from the recommended one, best first."""
        return tuple(each.model for each in self.best_models[1:] if each.difference < AS_GOOD)

    @property
    def better_response(self) -> str:
        """Empty unless the given response is on the wrong scale."""
        return self.better.response if self.better and self.better.response != self.design.response else ""
