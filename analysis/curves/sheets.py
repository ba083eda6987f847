"""The tables and sentences of a fitted curve."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from analysis.arrays import Floats
from analysis.curves.calibration import Inverted
from analysis.curves.derived import derived_values
from analysis.curves.fit import CurveFit
from analysis.curves.formula import filled
from analysis.curves.groups import Difference
from analysis.curves.trouble import AT_BOUND, FIXED
from analysis.curves.writing import parameter_texts
from analysis.data.table import Column
from analysis.fitting.equation import digits_needed
from analysis.fitting.fit import Fit
from analysis.fitting.sheets import adjusted_field, ordinary_heading, p_field, percent
from analysis.sheet import Field, Sheet
from analysis.wording import number


def expression(fit: CurveFit, digits: int | None = None) -> str:
    """The whole curve, for all groups, with numbers in place of its parameters."""
    setup = fit.setup
    by_group, conditions = (
        fit.coefficients[setup.problem.places],
        setup.groups.conditions if setup.groups else (),
    )
    return filled(setup.formula.text, parameter_texts(setup.formula.names, by_group, conditions, digits))


def equations(fit: CurveFit, point: Floats | None = None) -> list[str]:
    """One for each group, rounded for the screen."""
    setup, lines = fit.setup, []
    by_group = (fit.coefficients if point is None else point)[setup.problem.places]
    for label, values in zip(setup.labels, by_group, strict=True):
        text = filled(
            setup.formula.text, parameter_texts(setup.formula.names, values[None], (), _digits(fit) - 1)
        )
        lines.append(f"{label}: " * bool(label) + f"{fit.design.response} = {text}")
    return lines


def parameter_sheet(fit: CurveFit) -> Sheet:
    """The parameters, and then what is derived from them. Only an ordinary estimate is shown as one."""
    setup, digits = fit.setup, _digits(fit)
    meanings = setup.placed.curve.meanings if setup.placed else {}
    lines: list[tuple[Any, ...]] = []
    for j, (name, value, remark) in enumerate(zip(setup.names, fit.coefficients, fit.remarks, strict=True)):
        if remark not in ("", FIXED, AT_BOUND):
            value, remark = np.nan, f"{remark} (stopped at {number(value)})"
        error = np.nan if remark else fit.standard_errors[j]
        meaning = meanings[setup.formula.names[setup.problem.owners[j]]].words if meanings else ""
        lines.append((name, value, error, fit.limits.lower[j], fit.limits.upper[j], remark, meaning))
    for name, group, *figures in derived_values(fit):
        lines.append((f"{name}[{group}]" if group else name, *figures, "derived from the parameters"))
    names, values, errors, lower, upper, remarks, words = zip(*lines, strict=True)
    how = "by profiling the sum of squares" if fit.limits.profiled else "from the standard error"
    fields = [
        Field("Parameter", names),
        Field("Estimate", values, digits=digits),
        Field("Std. error", errors, "The standard error.", 4),
        Field(f"Lower {percent(fit)}", lower, f"The lower confidence limit, {how}.", digits - 1),
        Field(f"Upper {percent(fit)}", upper, f"The upper confidence limit, {how}.", digits - 1),
    ]
    return Sheet("Parameters", fields + _unless_empty("Remark", remarks) + _unless_empty("Meaning", words))


def difference_sheet(fit: Fit, tests: Sequence[Difference]) -> Sheet:
    names, shared, df, f, p, differs = zip(*tests, strict=True)
    fields = [
        Field("Parameter", names),
        Field("Shared", shared, "The fit gives it one value for all groups."),
        Field("DF", df, "Degrees of freedom."),
        Field(
            ordinary_heading(fit, "F"),
            f,
            "Compares one value for all groups with one for each, the other parameters as fitted.",
            4,
        ),
        adjusted_field(fit, p_field(p)),
        Field("Differs", differs, "At the confidence level of the fit."),
    ]
    return Sheet("Differences between the groups", fields)


def calibration_sheet(fit: Fit, column: Column, answers: Sequence[Inverted]) -> Sheet:
    y, x, lower, upper, groups, remarks = zip(*answers, strict=True)
    if column.kind == "date":
        dates = (replace(column, values=np.array(each)) for each in (x, lower, upper))
        x, lower, upper = (tuple(map(each.cell_text, range(len(y)))) for each in dates)
    fields = [
        Field(f"Measured {fit.outcome.name}", y, digits=6),
        *_unless_empty("Group", groups),
        Field(column.name, x, "Where the curve takes the measured value."),
        Field(f"Lower {percent(fit)}", lower, "Allows for the error of the curve and of one measurement.", 4),
        Field(f"Upper {percent(fit)}", upper, "Allows for the error of the curve and of one measurement.", 4),
        *_unless_empty("Remark", remarks),
    ]
    return Sheet(f"{column.name} read back from {fit.outcome.name}", fields)


def _digits(fit: CurveFit) -> int:
    return digits_needed(fit.design, fit.model, fit.coefficients) + 1


def _unless_empty(heading: str, texts: Sequence[str]) -> list[Field]:
    return [Field(heading, texts)] * any(texts)
