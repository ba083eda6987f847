"""Every result of a project, and what each is computed from. The commands, window and report all ask here.

A method in -ing describes a `Step`, and `get` gives its result. Nothing here depends on who is asking.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, cast

from analysis.curves.options import CurveOptions
from analysis.data.table import Table
from analysis.fitting.options import FitOptions
from analysis.late import late
from analysis.model.building import build_design
from analysis.model.design import Design, Model, ModelTexts
from analysis.model.preparation import prepare
from analysis.model.spec import ModelSpec
from analysis.project.project import Project
from analysis.recommendation.result import SCORE, FoundCurve, Recommendation
from analysis.selection.options import RankOptions
from analysis.step import Pending, Result, Results, Step
from analysis.work import Work

if TYPE_CHECKING:
    from analysis.curves.calibration import Inverted
    from analysis.curves.fit import CurveFit
    from analysis.curves.forward import CurveSearch
    from analysis.curves.groups import Difference
    from analysis.curves.setup import Setup
    from analysis.fitting.displays import Picture
    from analysis.fitting.fit import Fit
    from analysis.forward.added_t import AddedT
    from analysis.forward.fan import Fan
    from analysis.forward.result import Monitoring, Trajectory
    from analysis.forward.sizes import SizeSummary
    from analysis.forward.stability import Stability
    from analysis.outliers.outlier_test import OutlierTest
    from analysis.outliers.search_trace import SearchTrace
    from analysis.selection.result import Ranking
    from analysis.sheet import Sheet
    from analysis.validation.picture import Bundle
    from analysis.validation.procedure import Procedure
    from analysis.validation.result import Checks, Resampling

MOST_COMPARED = 8  # selected models in one picture


@dataclass(frozen=True, eq=False)
class Study:
    project: Project
    results: Results  # may be shared with the studies of other projects and choices
    selected: tuple[ModelTexts, ...] = ()  # the user's own choice of models
    without_outliers: bool = True  # in the fit and the ranking
    as_given: bool = False  # the project's own terms, rows and weights, with no regard to the recommendation
    screened: bool = False  # a full model is needed even if the library is wide
    bounded: bool = False  # the recommendation keeps its bound, even if the project asks for a proof

    def get(self, step: Step[Result]) -> Result:
        return self.results.get(step)

    # The data

    def preparing(self) -> Step[Table]:
        return Step("Preparing the table", prepare, (self.project.table, self.project.edits))

    @property
    def table(self) -> Table:
        return self.get(self.preparing())

    def building(self) -> Step[Design]:
        """The design as the project gives it."""
        return Step("Computing the terms", build_design, (self.table, self.project.model))

    def screening(self) -> Step[Design]:
        """The same, but of a wide library only the terms that stand in for its full model."""
        return Step("Screening the terms", late.selection.screening.screened, (self.get(self.building()),))

    @property
    def design(self) -> Design:
        """What every other result is computed on: the recommendation's scale, library and weights."""
        found = self._answer
        return found.design if found else self.get(self.screening() if self.screened else self.building())

    @property
    def library(self) -> ModelSpec:
        """The project's model with what has been found so far, as the user's own."""
        found = self.recommendation if self.project.model.form == "auto" else None
        return replace(found.spec if found else self.project.model, form="given")

    # The answer

    def recommending(self) -> Step[Recommendation]:
        """Its snapshots before the last are only a `Form`."""
        # How many models the ranking lists has no bearing on the choice.
        exact = self.project.ranking.exact and not self.bounded
        options = replace(self.project.ranking, best=None, top=None, all=False, exact=exact)
        inputs, function = (self.table, self.project.model, options), late.recommendation.recommend.recommend
        return cast("Step[Recommendation]", Step("Searching for the model", function, inputs))

    def proving(self) -> Step[Recommendation]:
        return replace(replace(self, bounded=False).recommending(), title="Looking for a better model")

    @property
    def recommendation(self) -> Recommendation | None:
        """None if there is none, or none yet."""
        with contextlib.suppress(Pending):
            return self._answer
        return None

    @property
    def _answer(self) -> Recommendation | None:
        found = None if self.as_given else self.results.attempt(self.recommending())
        return found if isinstance(found, Recommendation) else None

    def ranking(self) -> Step[Ranking]:
        """On the answer's rows, and led by it where its score is not the ranking's criterion."""
        design, options, found = self.design, self.project.ranking, self.recommendation
        left_out: tuple[int, ...] = ()
        leader = None
        if self.bounded and found and not found.proven:  # the answer's own proof goes first
            options = replace(options, exact=False)
        if found and self.without_outliers:
            left_out = tuple(found.outliers.tolist())
        if found and found.criterion == SCORE and not options.criterion and not found.refusal:
            leader = found.model if self.without_outliers else found.all_rows_model
        seconds = partial(late.selection.ranking.estimate_seconds, design, options)
        return Step("Ranking models", _rank, (design, left_out, options, leader), seconds)

    # How sure it is

    @property
    def procedure(self) -> Procedure:
        table, spec, options = self.recommending().inputs
        found = self.get(self.recommending())
        return late.validation.procedure.Procedure(table, spec, options, found, self.project.seed)

    def checking(self) -> Step[Checks]:
        procedure = self.procedure
        return Step("Checking the answer", late.validation.checks.check, (procedure,), procedure.seconds)

    def resampling(self, resamples: int | None = None) -> Step[Resampling]:
        """By default as many as the effort allows."""
        inputs, module = (self.procedure, resamples), late.validation.resampling
        return Step("Resampling", module.resample, inputs, partial(module.estimate_seconds, *inputs))

    def picturing_resamples(self, so_far: Resampling, along: str | None = None) -> Step[Bundle | None]:
        inputs = (self.get(self.recommending()), so_far.drawn, along)
        return Step("Drawing the resamples", late.validation.picture.bundle, inputs)

    # The model on show

    @property
    def selected_models(self) -> list[Model]:
        """Those that the present library can make."""
        return [model for model in map(self.design.model_of, self.selected) if model is not None]

    @property
    def chosen_model(self) -> Model | None:
        """The user's choice, or else the recommendation's, or else the ranking's."""
        if selected := self.selected_models:
            return selected[0]
        if recommendation := self.recommendation:
            return recommendation.model
        ranking = self.results.attempt(self.ranking())
        return None if ranking is None else ranking.best

    @property
    def model(self) -> Model:
        return self.design.full_model if (chosen := self.chosen_model) is None else chosen

    # Its fit

    @property
    def avoidable_outliers(self) -> tuple[int, ...]:
        """Empty under a robust method, which weighs the rows by itself."""
        found = None if self.project.fit.robust else self.recommendation
        return tuple(found.outliers.tolist()) if found else ()

    @property
    def left_out(self) -> tuple[int, ...]:
        return self.avoidable_outliers if self.without_outliers else ()

    @property
    def on_all_rows(self) -> Study:
        return replace(self, without_outliers=False)

    def outliers_in(self, fit: Fit) -> tuple[int, ...] | None:
        """Those that the recommendation sets aside, whatever the fit. None if no test was made."""
        found = self.recommendation
        return tuple(found.outliers.tolist()) if found else None

    def fitting(self, model: Model | None = None) -> Step[Fit]:
        """The recommended curve's own fit, if the model is that curve's terms."""
        model, found = self.model if model is None else model, self.recommendation
        if found and found.curve and model == found.model:
            return cast("Step[Fit]", self._fitting_found(found.curve))
        return self._fitting_terms(model)

    def _fitting_terms(self, model: Model) -> Step[Fit]:
        design, options, found = self.design, self.project.fit, self.recommendation
        if found and not found.curve:  # the recommendation has made two fits already
            made = found.fit if len(self.left_out) == len(found.outliers) else found.all_rows_fit
            if (made.model, made.options) == (model, options):
                return Step("Fitting the model", _as_made, (made,))
        inputs = (design, self.left_out, model, options, self.project.seed)
        seconds = partial(late.fitting.fit.estimate_seconds, design, model, options)
        return Step("Fitting the model", _fit, inputs, seconds)

    def picturing(self, along: str | None = None) -> Step[Picture]:
        """The fit over all the rows, with and without the outliers, and the other selected models."""
        others = tuple(self.selected_models[1:MOST_COMPARED])
        fitting = Study._fitting_terms if others else type(self).fitting  # compared models share one design
        fit = self.get(fitting(self.on_all_rows, self.model))
        kept = fitting(replace(self, without_outliers=True), self.model) if self.avoidable_outliers else None
        inputs = (
            fit,
            kept,
            bool(self.left_out),
            others,
            along,
            self.project.seed,
            self.project.model.weight_kind,
        )
        seconds = partial(late.fitting.displays.picture_seconds, fit, others)
        return Step("Drawing the fit", late.fitting.displays.picture, inputs, seconds)

    def comparing_solvers(self) -> Step[tuple[Sheet, str]]:
        design, model, module = self.design, self.model, late.fitting.displays
        inputs = (design, model, self.project.fit.covariance)
        seconds = partial(module.solver_seconds, design, model)
        return Step("Comparing the solvers", module.solver_table, inputs, seconds)

    # The user's curve, or else the recommended one

    @property
    def found_curve(self) -> FoundCurve | None:
        """The recommended curve, if it is the model on show."""
        found = self.recommendation
        return found.curve if found and self.model == found.model else None

    @property
    def curve(self) -> CurveOptions:
        """What the steps below are of. It is not `chosen` if there is no curve."""
        own, found = self.project.curve, self._curve_by_default
        return replace(found.options, readings=own.readings) if found else own

    @property
    def shows_curve(self) -> bool:
        """In place of a linear model. The user's own curve does so until a model is selected."""
        if self.project.curve.chosen:
            return not self.selected_models
        return self.found_curve is not None and len(self.selected_models) < 2

    @property
    def shown(self) -> Study:
        """The one whose `fitting` is of the curve or the model on show."""
        return CurveStudy(**vars(self)) if self.project.curve.chosen and self.shows_curve else self

    @property
    def _curve_by_default(self) -> FoundCurve | None:
        found = None if self.project.curve.chosen else self.recommendation
        return found.curve if found else None

    def _fitting_found(self, curve: FoundCurve) -> Step[CurveFit]:
        inputs = (curve.fit if self.left_out else curve.all_rows_fit, self.project.fit, self.project.seed)
        seconds = partial(late.curves.fit.estimate_seconds, inputs[0].setup, self.project.fit)
        return Step("Fitting the curve", late.curves.fit.fit_again, inputs, seconds)

    def setting_up_curve(self) -> Step[Setup]:
        if found := self._curve_by_default:
            return Step("Reading the curve", _setup_of, (found.fit if self.left_out else found.all_rows_fit,))
        inputs = (self.table, replace(self.project.model, terms=()), replace(self.project.curve, readings=()))
        return Step("Reading the curve", late.curves.setup.set_up, inputs)

    def fitting_curve(self) -> Step[CurveFit]:
        if found := self._curve_by_default:
            return self._fitting_found(found)
        setup, options, module = self.get(self.setting_up_curve()), self.project.fit, late.curves.fit
        seconds = partial(module.estimate_seconds, setup, options)
        return Step("Fitting the curve", module.fit_curve, (setup, options, self.project.seed), seconds)

    def following_curve(self) -> Step[CurveSearch]:
        fit, module = self.get(self.on_all_rows.fitting_curve()), late.curves.forward
        seconds = partial(module.estimate_seconds, fit)
        return Step("Following the curve", module.follow_curve, (fit, self.project.seed), seconds)

    def comparing_groups(self) -> Step[list[Difference]]:
        return Step("Comparing the groups", late.curves.groups.differences, (self.get(self.fitting_curve()),))

    def calibrating(self) -> Step[list[Inverted]]:
        inputs = (self.get(self.shown.fitting()), self.project.curve.readings)
        return Step("Reading x back", late.curves.calibration.invert, inputs)

    # The forward searches

    @property
    def search_size(self) -> int | None:
        """The chosen model's, but short of the full model, whose Cp never moves. None if sizes are given."""
        if self.project.forward.sizes or (model := self.chosen_model) is None:
            return None
        return min(len(self.design.columns_of(model)), self.design.X.shape[1] - 1)

    def monitoring(self, size: int | None) -> Step[Monitoring]:
        """With no size here or in the options, that of the best model on all rows."""
        inputs, module = (
            (self.design.independent, self.project.forward, size, self.project.seed),
            late.forward.sizes,
        )
        return Step("Forward search", module.monitor_near, inputs, partial(module.seconds_near, *inputs))

    def repeating(self, size: int | None) -> Step[Stability]:
        """`monitoring` under ten seeds."""
        inputs, module = self.monitoring(size).inputs, late.forward.stability
        return Step(
            "Repeating the search", module.stability, inputs, partial(module.estimate_seconds, *inputs)
        )

    def sweeping(self) -> Step[list[SizeSummary]]:
        inputs, module = (
            (self.design.independent, self.project.forward, self.project.seed),
            late.forward.sizes,
        )
        return Step("Searching every size", module.sweep, inputs, partial(module.estimate_seconds, *inputs))

    def following(self) -> Step[Trajectory]:
        inputs, module = (self.design.independent, self.model, self.project.forward), late.forward.cp_curves
        seconds = partial(module.estimate_seconds, *inputs)
        return Step(
            "Following the selected model", module.follow_model, (*inputs, self.project.seed), seconds
        )

    def testing_rows(self, model: Model) -> Step[OutlierTest]:
        design, module = self.design.independent, late.outliers.outlier_test
        inputs = (design, model, self.project.seed)
        return Step(
            "Testing for outliers",
            module.find_outliers,
            inputs,
            lambda _: module.estimate_seconds(design, model),
        )

    def tracing(self, model: Model) -> Step[tuple[OutlierTest, SearchTrace | None]]:
        """`testing_rows`, with what its plots need."""
        test = self.testing_rows(model)
        return Step(test.title, late.outliers.search_trace.follow_test, test.inputs, test.seconds)

    def testing_terms(self, model: Model) -> Step[AddedT]:
        inputs, module = (self.design.independent, model), late.forward.added_t
        seconds = partial(module.estimate_seconds, *inputs)
        return Step("Testing each term", module.added_t, (*inputs, self.project.seed), seconds)

    def testing_powers(self, model: Model) -> Step[Fan]:
        inputs, module = (self.design, model), late.forward.fan
        seconds = partial(module.estimate_seconds, *inputs)
        return Step("Testing powers of the response", module.fan, (*inputs, self.project.seed), seconds)


class CurveStudy(Study):
    """For whatever shows or exports any fit: here that fit is the curve's."""

    @property
    def avoidable_outliers(self) -> tuple[int, ...]:
        return super().avoidable_outliers if self._curve_by_default else ()

    def fitting(self, model: Model | None = None) -> Step[Fit]:
        return cast("Step[Fit]", self.fitting_curve())

    def outliers_in(self, fit: Fit) -> tuple[int, ...] | None:
        if self._curve_by_default:
            return super().outliers_in(fit)
        return tuple(fit.robust.outliers.tolist()) if fit.robust else None


def _as_made(fit: Fit, _: Work) -> Fit:
    return fit


def _setup_of(fit: CurveFit, _: Work) -> Setup:
    return fit.setup


def _rank(
    design: Design, left_out: tuple[int, ...], options: RankOptions, leader: Model | None, work: Work
) -> Iterator[Ranking]:
    return late.selection.ranking.rank(design.without(left_out).independent, options, work, leader)


def _fit(
    design: Design, left_out: tuple[int, ...], model: Model, options: FitOptions, seed: int, work: Work
) -> Fit:
    return late.fitting.fit.fit_model(design.without(left_out), model, options, seed, work)
