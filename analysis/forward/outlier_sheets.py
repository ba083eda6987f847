"""The tables of an outlier test and of a recommendation."""

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.fitting.equation import digits_needed
from analysis.fitting.least_squares import LeastSquares
from analysis.forward.outliers import Evidence, OutlierTest
from analysis.forward.recommendation import AS_GOOD, Recommendation
from analysis.sheet import Field, Sheet

CHOSEN_TERMS_CAVEAT = "The terms were chosen on the same rows, so standard errors and p-values are too small."
_ENVELOPES = (0.01, 0.5, 0.99, 0.9999)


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
            Field("Observed", design.y[positions], "The response."),
            Field("Predicted", fitted, "By the fit to the rows that are kept."),
            Field("Residual", residuals, "Observed less predicted.", 4),
            Field("t", residuals / errors, "The residual over the standard error of the prediction.", 3),
        ],
    )


def deletion_sheet(evidence: Evidence) -> Sheet:
    m = evidence.m
    meaning = "The smallest deletion residual among the rows outside the subset, allowing for rounding."
    envelopes = [
        Field(f"{100 * level:g}%", evidence.envelope(level, m), "Clean data stay below this so often.", 4)
        for level in _ENVELOPES
    ]
    fields = [Field("m", m, "The size of the subset."), Field("Residual", evidence.curve, meaning, 4)]
    return Sheet("Minimum deletion residual", fields + envelopes)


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
            Field("Std. error", _spread(fit, fit.standard_errors, columns), "The standard error.", 3),
        ]
    return Sheet("Both fits", fields)


def comparison_summary_sheet(recommendation: Recommendation) -> Sheet:
    named = _both_fits(recommendation)
    fits = named.values()
    r_squared = "R²" if all(fit.centred for fit in fits) else "Uncentred R²"
    return Sheet(
        "Both fits in brief",
        [
            Field("Fit", list(named)),
            Field("Rows", [fit.design.rows_used for fit in fits]),
            Field("Residual SD", [fit.residual_sd for fit in fits], "The typical size of an error.", 4),
            Field(r_squared, [round(fit.r_squared, 12) for fit in fits], "The share explained.", 3),
            Field("Terms", [fit.design.label(fit.model) for fit in fits]),
        ],
    )


def runner_up_sheet(recommendation: Recommendation) -> Sheet:
    """The best models on the kept rows, in the order of `recommendation.ranking`."""
    ranking = recommendation.ranking
    meaning = f"How much worse than the recommended model. Below {AS_GOOD:g}, it is about as good."
    labels = [ranking.design.label(ranking.model(place)) for place in range(len(ranking))]
    differences = np.round(ranking.differences, 2)
    return Sheet(
        "Best models", [Field(f"Δ{ranking.criterion_name}", differences, meaning, 2), Field("Terms", labels)]
    )


def _both_fits(recommendation: Recommendation) -> dict[str, LeastSquares]:
    return {"Recommended": recommendation.fit, "All rows": recommendation.all_rows_fit}


def _spread(fit: LeastSquares, values: Floats, columns: Ints) -> Floats:
    spread = np.full(len(columns), np.nan)
    spread[np.searchsorted(columns, fit.design.columns_of(fit.model))] = values
    return spread
