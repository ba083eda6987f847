"""The tables of an outlier test and of a recommendation."""

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.fitting.equation import digits_needed
from analysis.fitting.least_squares import LeastSquares
from analysis.forward.outliers import OutlierTest
from analysis.forward.recommendation import AS_GOOD, Recommendation
from analysis.forward.verdict import change_between
from analysis.sheet import Field, Sheet
from analysis.wording import number

CHOSEN_TERMS_CAVEAT = "The terms were chosen on the same rows, so standard errors and p-values are too small."


def outlier_sheet(test: OutlierTest) -> Sheet:
    design, fit = test.design, test.fit
    positions = np.searchsorted(design.rows, test.outliers)
    X = design.X[np.ix_(positions, design.columns_of(test.model))]
    fitted = X @ fit.coefficients
    residuals = design.y[positions] - fitted
    noise = 1.0 if design.weights is None else 1 / design.weights[positions]
    errors = (fit.residual_sd or np.nan) * np.sqrt(noise + np.sum((X @ fit.solution.root.T) ** 2, axis=1))
    return Sheet(
        "Outliers",
        [
            Field("Row", test.outliers),
            Field("Residual", residuals, "Observed less predicted.", 4),
            Field("t", residuals / errors, "The residual over the standard error of the prediction.", 3),
            Field("Observed", design.y[positions], "The response."),
            Field("Predicted", fitted, "By the fit to the rows that are kept."),
        ],
    )


def comparison_sheet(recommendation: Recommendation) -> Sheet:
    """Both fits side by side. A cell is empty where a model lacks the term."""
    design, fits = recommendation.design, _both_fits(recommendation)
    columns = np.union1d(*(design.columns_of(fit.model) for fit in fits.values()))
    fields = [Field("Term", [design.column_names[column] for column in columns])]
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
    """The best models on the kept rows, in the order of `recommendation.ranking`."""
    ranking = recommendation.ranking
    meaning = f"How much worse than the recommended model. Below {AS_GOOD:g}, it is about as good."
    design, models = ranking.design, list(map(ranking.model, range(len(ranking))))
    changes = ["recommended", *(change_between(design, models[0], model) for model in models[1:])]
    return Sheet(
        "Best models",
        [
            Field(f"Δ{ranking.criterion_name}", np.round(ranking.differences, 2), meaning, 2),
            Field("Change", changes, "How the model differs from the recommended one."),
            Field("Terms", list(map(design.label, models))),
        ],
    )


def _both_fits(recommendation: Recommendation) -> dict[str, LeastSquares]:
    return {"Recommended": recommendation.fit, "All rows": recommendation.all_rows_fit}


def _spread(fit: LeastSquares, values: Floats, columns: Ints) -> Floats:
    spread = np.full(len(columns), np.nan)
    spread[np.searchsorted(columns, fit.design.columns_of(fit.model))] = values
    return spread
