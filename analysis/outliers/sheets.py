"""Rows that are set aside or flagged, as a table and as a sentence."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.model.design import Design
from analysis.model.outcome import Outcome, outcome_of
from analysis.sheet import Field, Sheet
from analysis.wording import count, rows_phrase

if TYPE_CHECKING:
    from analysis.fitting.least_squares import LeastSquares
    from analysis.outliers.outlier_test import OutlierTest


def outlier_sheet(
    design: Design, fit: LeastSquares, rows: Ints, tangent: tuple[Floats, Floats] | None = None
) -> Sheet:
    """`fit` is to the design without these rows. A curve needs its values and derivatives on all the rows."""
    positions = np.searchsorted(design.rows, rows)
    X = tangent[1][positions] if tangent else design.X[np.ix_(positions, design.columns_of(fit.model))]
    fitted = tangent[0][positions] if tangent else X @ fit.coefficients
    noise = np.ones(len(rows)) if design.weights is None else design.weights[positions] ** -0.5
    if serial := fit.design.serial:  # the row was judged by its neighbours
        fitted, X, noise = fit.foretold(
            serial, serial.timeline.times[rows - 1], fit.residuals, fitted, X, noise
        )
    errors = (fit.residual_sd or np.nan) * np.sqrt(noise**2 + np.sum((X @ fit.solution.root.T) ** 2, axis=1))
    outcome = outcome_of(fit.design, fit.model) if design.errors else Outcome(design.response)
    observed, predicted = outcome.restored(design.y[positions]), outcome.restored(fitted)
    meaning = "How many standard errors of the prediction the row is off."
    return Sheet(
        "Outliers",
        [
            Field("Row", rows),
            Field("Residual", observed - predicted, "Observed less predicted.", 4),
            Field("t", (design.y[positions] - fitted) / errors, meaning, 3),
            Field("Observed", observed, outcome.name),
            Field("Predicted", predicted, "By the fit to the rows that are kept."),
        ],
    )


def rule_summary(test: OutlierTest, most: int = 5) -> str:
    """What the forward search's own rule says of a model. It is evidence, and decides nothing."""
    if test.evidence is None:
        return "There are too few rows for the forward search's rule."
    if not len(test.outliers):
        return "The forward search's rule flags no row."
    signal = "" if test.signal is None else f" signals at m = {test.signal:,}, and"
    flagged = f"{count(len(test.outliers), 'row')}: {rows_phrase(test.outliers, most).partition(' ')[2]}"
    return f"The forward search's rule{signal} flags {flagged}."
