"""The table of the rows that an outlier test flags."""

import numpy as np

from analysis.outliers.outlier_test import OutlierTest
from analysis.sheet import Field, Sheet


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
