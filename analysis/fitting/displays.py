"""What the window and the report show of a fit. Each of these is run on a worker."""

import contextlib
import heapq
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats
from analysis.data.table import Column, Table
from analysis.errors import InputError
from analysis.fitting import diagnostics
from analysis.fitting.aliasing import aliasing_notes
from analysis.fitting.covariance import Covariance
from analysis.fitting.curves import Section, Sums, natural_variable, section_along, sums_on
from analysis.fitting.diagnostics import Diagnostic
from analysis.fitting.fit import SECONDS_PER_PRODUCT, Fit, estimate_seconds, fit_model
from analysis.fitting.inference import selection_remark
from analysis.fitting.new_rows import typed_row, typical_text, variables_of
from analysis.fitting.options import EFFECTS, OBSERVED, FitOptions
from analysis.fitting.prediction import predict
from analysis.fitting.sheets import (
    anova_sheet,
    coefficient_sheet,
    prediction_sentence,
    prediction_sheet,
    prediction_warning,
    row_sheet,
    solver_sheet,
    summary,
)
from analysis.fitting.solvers import compare_solvers
from analysis.model.design import Design, Model
from analysis.model.evaluation import evaluate
from analysis.sheet import Sheet
from analysis.step import Step
from analysis.work import Work

MOST_EFFECTS = 15
_RANKING_ROWS = 50_000  # enough to put the effects in order
_MOST_EFFECT_CELLS = 3e7  # each variable's section keeps a copy of the model's columns


@dataclass(frozen=True, eq=False)
class Picture:
    fit: Fit
    variables: tuple[str, ...]  # that could be on the horizontal axis
    along: str  # the one that is, OBSERVED or EFFECTS
    section: Section | None
    sums: Sums  # to find the fitted values at each step
    summary: str  # of `leading`
    kept: Fit | None  # the same model without the verdict's outliers
    leading: Fit  # `fit` or `kept`: the one whose bands are drawn
    effects: tuple[Section, ...] = ()  # the strongest first
    offers_effects: bool = False
    deviations: Floats | None = None  # each row's standard deviation, where the user has given them


@dataclass(frozen=True, eq=False)
class Tables:
    fit: Fit
    summary: str
    caveat: str
    coefficients: Sheet
    anova: Sheet


class Predicted(NamedTuple):
    sheet: Sheet | None
    message: str
    warning: str = ""


def picture(
    fit: Fit,
    fitting_kept: Step[Fit] | None,
    without: bool,
    others: tuple[Model, ...],
    wanted: str | None,
    seed: int,
    weight_kind: str,
    work: Work,
) -> Picture:
    """`wanted` is a variable, OBSERVED, EFFECTS, or None for whichever suits the models.

    The points are always all the rows; `without` says whether the curves leave the outliers out.
    """
    design = fit.design
    variables = {each.name: each for each in variables_of(design, fit.model, *others)}
    if not variables:  # a constant is a level line along anything
        offered = variables_of(design, design.full_model) or [
            Column("row", "number", design.rows.astype(float))
        ]
        variables = {each.name: each for each in offered}
        wanted = wanted if wanted in variables or wanted == OBSERVED else offered[0].name
    natural = natural_variable(list(variables.values()), fit)
    cells = design.n * len(fit.coefficients) * len(variables)
    offers_effects = not (natural or others) and cells <= _MOST_EFFECT_CELLS
    if wanted not in (*variables, OBSERVED, *[EFFECTS] * offers_effects):
        several = EFFECTS if offers_effects else OBSERVED
        wanted = natural.name if natural else next(iter(variables)) if others else several
    kept = None
    if fitting_kept:
        with contextlib.suppress(InputError):  # a solver may need the outliers; its fit with them stands
            kept = fitting_kept.run(work)
    leading, sums = kept if kept and without else fit, sums_on(fit)
    rest = [
        fit_model(leading.design, model, fit.options, seed, work) for model in others if wanted != OBSERVED
    ]

    def section_of(variable: Column) -> Section:
        work.check()
        section = section_along(variable, [*dict.fromkeys([fit, leading]), *rest], sums)
        if leading is not fit:  # it takes its points from its first fit
            section = replace(section, curves=(replace(section.curves[1], fit=fit), *section.curves[2:]))
        return replace(section, ready=(leading.coefficients, section.points(leading.coefficients)))

    effects = map(section_of, variables.values()) if wanted == EFFECTS else ()
    strongest = heapq.nlargest(MOST_EFFECTS, effects, lambda each: _strength(each, leading.coefficients))
    deviations = None
    if design.weighting and weight_kind == "sd" and not fit.outcome.transforms:
        deviations = evaluate(design.weighting.node, design.table, design.rows - 1)
    return Picture(
        fit,
        tuple(variables),
        wanted or OBSERVED,
        section_of(variables[wanted]) if wanted in variables else None,
        sums,
        summary(leading),
        kept,
        leading,
        tuple(strongest),
        offers_effects,
        deviations,
    )


def _strength(section: Section, coefficients: Floats) -> float:
    """How much the fit varies over the rows' own values of the variable, with the others held."""
    spreads, positions = [0.0], section.axis.positions[:: len(section.axis.positions) // _RANKING_ROWS + 1]
    for heights in section.curves[0].heights(coefficients):
        if (known := np.isfinite(heights)).any():
            unit = np.abs(heights[known]).max() or 1.0  # a curve that runs away would overflow when squared
            spreads.append(
                float(unit * np.interp(positions, section.grid[known], heights[known] / unit).std())
            )
    return max(spreads)


def picture_seconds(fit: Fit, others: tuple[Model, ...], work: Work) -> float:
    return sum(estimate_seconds(fit.design, model, fit.options, work) for model in others)


def iteration_weights(fit: Fit, index: int, _: Work) -> Floats | None:
    return fit.robust.iterations[index].weights() if fit.robust else None


def diagnostic(fit: Fit, kind: str, column: str | None, _: Work) -> Diagnostic:
    match kind:
        case "normal":
            return diagnostics.normal_quantiles(fit)
        case "leverage":
            return diagnostics.residuals_by_leverage(fit)
        case "cook":
            return diagnostics.cooks_distances(fit)
    return diagnostics.residuals_against(fit, column)


def rows_table(fit: Fit, outliers: tuple[int, ...] | None, _: Work) -> Sheet:
    return row_sheet(fit, outliers)


def tables(fit: Fit, _: Work) -> Tables:
    return Tables(fit, summary(fit), selection_remark(fit), coefficient_sheet(fit), anova_sheet(fit))


def solver_table(
    design: Design, model: Model, covariance: Covariance | None, work: Work
) -> tuple[Sheet, str]:
    """From a fit of its own, so that the comparison stands even when the chosen solver fails."""
    fit = fit_model(design, model, FitOptions(covariance=covariance), 0, work.part())
    return solver_sheet(fit, compare_solvers(fit.ordinary, work)), " ".join(aliasing_notes(fit.ordinary))


def solver_seconds(design: Design, model: Model, _: Work) -> float:
    return 30 * design.n * len(design.columns_of(model)) ** 2 * SECONDS_PER_PRODUCT


def typical_values(design: Design, model: Model, _: Work) -> dict[Column, str]:
    return {each: typical_text(each) for each in variables_of(design, model)}


def predicted(fit: Fit, given: Table | dict[str, str], _: Work) -> Predicted:
    """A fault in the values is part of the result: it belongs beside them, not over them."""
    try:
        table = given if isinstance(given, Table) else typed_row(variables_of(fit.design, fit.model), given)
        predictions = predict(fit, table)
    except InputError as error:
        return Predicted(None, "", str(error))
    message = " ".join([prediction_sentence(predictions), *predictions.notes])
    if not isinstance(given, Table):  # typed values stand beside the table already
        predictions = replace(predictions, inputs=[])
    return Predicted(prediction_sheet(predictions), message, prediction_warning(predictions))
