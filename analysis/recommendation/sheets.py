"""The tables of a recommendation."""

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.fitting.equation import digits_needed
from analysis.fitting.fit import Fit
from analysis.outliers.sheets import outlier_sheet
from analysis.recommendation.result import AS_GOOD, Recommendation, Rival
from analysis.recommendation.verdict import change_between, outline
from analysis.selection.options import CRITERIA
from analysis.sheet import Field, Sheet
from analysis.wording import number


def comparison_sheet(recommendation: Recommendation) -> Sheet:
    """Both fits side by side. A cell is empty where a model lacks the term."""
    design, fits = recommendation.fit.design, _both_fits(recommendation)
    columns = np.union1d(*(design.columns_of(fit.model) for fit in fits.values()))
    fields = [
        Field(
            "Parameter" if recommendation.curve else "Term",
            [design.column_names[column] for column in columns],
        )
    ]
    for name, fit in fits.items():
        digits = digits_needed(fit.design, fit.model, fit.coefficients) + 1
        meaning = f"The coefficient in the best model on {fit.design.rows_used:,} rows."
        fields += [
            Field(name, _spread(fit, fit.coefficients, columns), meaning, digits),
            Field("SE", _spread(fit, fit.standard_errors, columns), "The standard error.", 3),
        ]
    return Sheet("Both fits", fields)


def comparison_line(recommendation: Recommendation) -> str:
    return "  ".join(
        f"{name}: n = {fit.design.rows_used:,}, residual SD {number(fit.residual_sd, 3) or 'undefined'}."
        for name, fit in _both_fits(recommendation).items()
    )


def runner_up_sheet(recommendation: Recommendation) -> Sheet:
    """Of `recommendation.best_models`, or of a curve and its rivals."""
    meaning = f"How much worse than the recommended model. Below {AS_GOOD:g}, it is about as good."
    if curve := recommendation.curve:
        other = [Rival(outline(curve.other), curve.lead)] if curve.other else []
        lines = [
            Rival(curve.fit.setup.title, 0.0),
            *sorted([*curve.rivals, *other], key=lambda each: each.difference),
        ]
        titles, behind, _ = zip(*lines, strict=True)
        return Sheet("Best models", [Field("Δ score", behind, meaning, 3), Field("Model", titles)])
    design, (models, differences) = recommendation.design, zip(*recommendation.best_models, strict=True)
    changes = ["recommended", *(change_between(design, models[0], model) for model in models[1:])]
    return Sheet(
        "Best models",
        [
            Field(f"Δ{CRITERIA.get(recommendation.criterion, ' score')}", differences, meaning, 3),
            Field("Change", changes, "How the model differs from the recommended one."),
            Field("Terms", list(map(design.label, models))),
        ],
    )


def set_aside_sheet(recommendation: Recommendation) -> Sheet:
    design, rows = recommendation.design, recommendation.outliers
    if not (curve := recommendation.curve):
        return outlier_sheet(design, recommendation.fit.ordinary, rows)
    tangent = curve.all_rows_fit.setup.problem.at(curve.fit.coefficients)
    return outlier_sheet(design, curve.fit.ordinary, rows, tangent)


def _both_fits(recommendation: Recommendation) -> dict[str, Fit]:
    return {"Recommended": recommendation.fit, "All rows": recommendation.all_rows_fit}


def _spread(fit: Fit, values: Floats, columns: Ints) -> Floats:
    spread = np.full(len(columns), np.nan)
    spread[np.searchsorted(columns, fit.design.columns_of(fit.model))] = values
    return spread
