"""The tables of a fit."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from analysis.arrays import Floats
from analysis.data.table import Column
from analysis.fitting.equation import digits_needed
from analysis.fitting.fit import Fit
from analysis.fitting.inference import coefficient_tests, term_tests
from analysis.fitting.new_rows import table_of, variable, variables_of
from analysis.fitting.options import SOLVERS
from analysis.fitting.prediction import Predictions
from analysis.model.design import Design
from analysis.sheet import Field, Sheet
from analysis.wording import count, number, rows_phrase

if TYPE_CHECKING:
    from analysis.fitting.solvers import Answer

_P_VALUE = "The chance of a statistic this large if the true effect is zero."
_END = "end of the confidence interval."


def summary(fit: Fit) -> str:
    """The fit's main figures in one line."""
    parts = [f"{fit.title} on {count(fit.design.n, 'row')}"]
    if fit.robust:
        far = fit.robust.outliers
        figures = {
            "robust scale": number(fit.scale),
            "far from the fit:": rows_phrase(far) if len(far) else "no row",
        }
    else:
        figures = {
            "residual SD": number(fit.residual_sd),
            fit.r_squared_name: number(fit.r_squared),
            "adjusted R²": "" if fit.choice else number(fit.adjusted_r_squared),  # blind to the search
            "AIC": number(fit.aic, 5),
            "BIC": number(fit.bic, 5),
        }
    return ", ".join(parts + [f"{name} {text}" for name, text in figures.items() if text]) + "."


def coefficient_sheet(fit: Fit) -> Sheet:
    if fit.parameters:
        return fit.parameters
    tests, digits = coefficient_tests(fit), _digits(fit)
    is_hc3 = fit.options.errors == "hc3" and not fit.robust
    fields = [
        Field("Term", fit.names),
        Field("Coefficient", fit.coefficients, "The change in the response per unit of the term.", digits),
        Field("HC3 error" if is_hc3 else "Std. error", fit.standard_errors, "The standard error.", 4),
        Field(ordinary_heading(fit, "t"), tests.t, "The coefficient over its standard error.", 3),
        adjusted_field(fit, p_field(tests.p)),
        adjusted_field(fit, Field(f"Lower {percent(fit)}", tests.lower, f"The lower {_END}", digits - 1)),
        adjusted_field(fit, Field(f"Upper {percent(fit)}", tests.upper, f"The upper {_END}", digits - 1)),
        Field("VIF", tests.vif, "How many times the other terms inflate the coefficient's variance.", 3),
    ]
    if fit.robust:
        meaning = "The coefficient when every row counts fully."
        fields.append(Field("Least squares", fit.ordinary.coefficients, meaning, digits))
    if not fit.identified.all():
        meaning = "The data cannot tell this column from others."
        fields.append(Field("Aliased", ~fit.identified, meaning))
    return Sheet("Coefficients", fields)


def step_sheet(fit: Fit, m: int, coefficients: Floats) -> Sheet:
    """The coefficients at one step of the forward search, beside the fit's own."""
    digits, errors = _digits(fit), fit.standard_errors
    shift = (coefficients - fit.coefficients) / np.where(errors > 0, errors, np.nan)
    fields = [
        Field("Term", fit.names),
        Field(f"At m = {m}", coefficients, "Least squares on the rows in the subset.", digits),
        Field("All rows", fit.coefficients, f"{fit.title} on all rows.", digits),
        Field("Shift", shift, "The difference, in standard errors of the fit on all rows.", 3),
    ]
    return Sheet(f"Coefficients at step {m}", fields)


def anova_sheet(fit: Fit) -> Sheet:
    ordinary = fit.ordinary
    tests = [] if fit.parameters else term_tests(fit)
    lines = [(t.name, t.df, t.sequential, t.adjusted, t.f, t.p) for t in tests]
    lines.append(("Residual", fit.residual_df, ordinary.sse, ordinary.sse, np.nan, np.nan))
    if not fit.robust:
        centred = ordinary.centred or bool(fit.parameters)
        name = "Total" if centred else "Total (uncentred)"
        lines.append((name, fit.design.n - centred, ordinary.total, np.nan, np.nan, np.nan))
    names, df, sequential, adjusted, f, p = zip(*lines, strict=True)
    mean_squares = np.divide(adjusted, np.where(np.greater(df, 0), df, np.nan))
    sums = [
        Field("Sequential SS", sequential, "What the term explains beyond the terms above it."),
        Field("Adjusted SS", adjusted, "What the term explains beyond all the other terms."),
        Field("Mean square", mean_squares, "The adjusted sum of squares per degree of freedom."),
    ]
    fields = [
        Field("Source", names),
        Field("DF", df, "Degrees of freedom."),
        *([] if fit.robust else sums),
        Field(
            ordinary_heading(fit, "F"),
            f,
            "Tests the term's coefficients together, with the other terms kept.",
            4,
        ),
        adjusted_field(fit, p_field(p)),
    ]
    return Sheet("Analysis of variance", fields)


def row_sheet(fit: Fit, outliers: ArrayLike | None = None) -> Sheet:
    """Each row used, once. `outliers` are the verdict's."""
    design, influence = fit.design, fit.influence
    rows, once, repeats = np.unique(design.rows, return_index=True, return_counts=True)
    fields = [
        Field("Row", rows, "Its number in the table."),
        Field("Observed", design.y[once], design.response),
        Field("Fitted", fit.fitted[once]),
        Field("Residual", fit.residuals[once], "Observed less fitted."),
        Field("Standardised", fit.standardised[once], "The residual in standard deviations.", 3),
        Field("Leverage", influence.leverage[once], "How unusual the row's predictors are, from 0 to 1.", 3),
        Field("Cook's distance", influence.cooks_distance[once], "How far the row moves least squares.", 3),
        Field("Weight", repeats if design.weights is None else design.weights[once], "As given.", 4),
    ]
    if fit.robust:
        fields.append(Field("Robust weight", fit.robust.weights[once], "How much the row counts, 0 to 1.", 3))
        fields.append(
            Field("Far", np.isin(rows, fit.robust.outliers), "Too far from this fit for normal errors.")
        )
    if outliers is not None:
        fields.append(Field("Outlier", np.isin(rows, outliers)))
    return Sheet("Rows", fields)


def results_by_row(fit: Fit, design: Design, outliers: ArrayLike | None) -> Sheet:
    """In the response's own units, for all the rows of a design, of which the fit may have left some out."""
    rows, once = np.unique(design.rows, return_index=True)
    inputs = [variable(design, each.name) for each in variables_of(fit.design, fit.model)]
    fitted = fit.outcome.predicted(fit.at(table_of(inputs, design.n))[0])[once]
    observed = fit.outcome.restored(design.y[once])
    used, _, _, _, *diagnostics = row_sheet(fit).fields
    fields = [
        Field("Row", rows),
        Field("Observed", observed),
        Field("Fitted", fitted),
        Field("Residual", observed - fitted),
    ]
    for field in diagnostics:
        values = np.full(len(rows), np.nan)
        values[np.searchsorted(rows, used.values)] = field.values
        fields.append(replace(field, values=values))
    return Sheet("Rows", fields + ([] if outliers is None else [Field("Outlier", np.isin(rows, outliers))]))


def solver_sheet(fit: Fit, answers: Sequence["Answer"]) -> Sheet:
    """A line for each solver."""
    coefficients = np.array([answer.coefficients for answer in answers])
    fields = [
        Field("Solver", [SOLVERS[answer.solver] for answer in answers]),
        Field(
            "Rank", [answer.rank for answer in answers], "As the solver sees it; empty if it does not look."
        ),
        Field(
            "Condition",
            [answer.condition for answer in answers],
            "The condition number of the matrix that the solver works on. The default scales the columns, "
            "the normal equations square the number, and LSQR estimates it.",
            3,
        ),
        Field("Norm", np.hypot.reduce(coefficients, axis=1), "The length of the vector of coefficients."),
        Field("SSE", [answer.sse for answer in answers], "The residual sum of squares."),
        Field(
            "Digits", [a.digits for a in answers], "That the worst coefficient shares with the default's.", 3
        ),
        *(
            Field(name, coefficients[:, j], f"The coefficient of {name}.", 8)
            for j, name in enumerate(fit.names)
        ),
        Field("Remark", [answer.remark for answer in answers]),
    ]
    return Sheet("Solvers", fields)


def prediction_sheet(predictions: Predictions) -> Sheet:
    estimates, fit = predictions.estimates, predictions.fit
    values, level = estimates.values, percent(fit)
    mean, one = (
        f"{level} confidence interval for {_centre(fit)}.",
        f"{level} prediction interval for one new row.",
    )
    middle = _centre(fit).removeprefix("the ").capitalize()
    fields = [
        *map(_input_field, predictions.inputs),
        Field("Predicted", values, estimates.name),
        *[Field("Expected", estimates.means, "The mean of many such rows.")] * fit.outcome.transforms,
        Field("Std. error", estimates.standard_errors, "Of the prediction.", 4),
        Field(f"{middle} from", estimates.confidence[0], f"The lower end of the {mean}"),
        Field(f"{middle} to", estimates.confidence[1], f"The upper end of the {mean}"),
        Field("New row from", estimates.prediction[0], f"The lower end of the {one}"),
        Field("New row to", estimates.prediction[1], f"The upper end of the {one}"),
        Field("Beyond", predictions.extrapolated, "The values lie outside the data."),
        Field("Remark", predictions.remarks),
    ]
    return Sheet(f"Predictions of {estimates.name}, with {level} intervals", fields)


def prediction_sentence(predictions: Predictions) -> str:
    estimates, fit = predictions.estimates, predictions.fit
    if len(estimates.values) != 1:
        rows = count(len(estimates.values), "row")
        return f"{estimates.name} for {rows}, with {percent(fit)} intervals."
    if np.isnan(value := estimates.values[0]):
        return ""
    spans = [
        f" {name} {number(low[0], 5)} to {number(high[0], 5) or 'no limit'}"
        for name, (low, high) in ((_centre(fit), estimates.confidence), ("a new row", estimates.prediction))
        if high[0] > low[0]
    ]
    intervals = f" {percent(fit)} intervals:{';'.join(spans)}." if spans else ""
    return f"{estimates.name} = {number(value, 5)}.{intervals}"


def prediction_warning(predictions: Predictions) -> str:
    """Empty if every row is predicted from within the data."""
    undefined, beyond = np.isnan(predictions.estimates.values), predictions.extrapolated
    parts = []
    for flagged, problem in ((undefined, "No prediction"), (beyond, "Extrapolation")):
        if len(rows := np.flatnonzero(flagged)):
            where = f" in new {rows_phrase(rows + 1)}" if len(flagged) > 1 else ""
            parts.append(f"{problem}{where}" + f": {predictions.remarks[rows[0]]}" * (len(rows) == 1) + ".")
    return " ".join(parts)


def ordinary_heading(fit: Fit, statistic: str) -> str:
    return f"Ordinary {statistic}" if fit.choice and fit.model else statistic


def adjusted_field(fit: Fit, field: Field) -> Field:
    """The heading goes wherever the table does, which a note below it may not."""
    if not (fit.choice and fit.model):
        return field
    meaning = f"{field.meaning} It allows for the terms having been chosen on these same rows."
    return replace(field, heading=f"Adj. {field.heading.lower()}", meaning=meaning)


def _input_field(column: Column) -> Field:
    if column.kind == "number":
        return Field(column.name, column.values)
    _, firsts, which = np.unique(column.values, return_index=True, return_inverse=True)
    return Field(column.name, np.array([column.cell_text(first) for first in firsts], dtype=object)[which])


def _centre(fit: Fit) -> str:
    """A mean on another scale is a median once it is transformed back."""
    return "the median" if fit.outcome.transforms else "the mean"


def percent(fit: Fit) -> str:
    return f"{100 * fit.options.level:.10g}%"


def _digits(fit: Fit) -> int:
    return digits_needed(fit.design, fit.model, fit.coefficients) + 1


def p_field(values: Sequence[float] | Floats) -> Field:
    return Field("p", values, _P_VALUE, digits=2, least=1e-300)  # below that, it underflows to 0
