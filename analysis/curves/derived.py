"""Values that follow from a named curve's parameters, such as a half-life, with their intervals."""

from typing import NamedTuple

import numpy as np

from analysis.curves.fit import CurveFit
from analysis.curves.formula import read_formula
from analysis.curves.problem import inputs_of, problem_of
from analysis.curves.trouble import FIXED, UNDETERMINED
from analysis.data.table import Column, Table
from analysis.fitting.inference import t_multipliers

_ONE_ROW = Table((Column("", "number", np.zeros(1)),))


class DerivedValue(NamedTuple):
    name: str
    group: str  # empty if it is the same in all
    value: float = np.nan
    standard_error: float = np.nan
    lower: float = np.nan
    upper: float = np.nan
    remark: str = ""


def derived_values(fit: CurveFit) -> list[DerivedValue]:
    """A function of one free parameter takes its limits from that one's. Any other uses the delta method."""
    setup, remarks, found = fit.setup, fit.remarks, []
    for name, text, positive in setup.placed.curve.derived if setup.placed else ():
        formula = read_formula(text, _ONE_ROW)
        function = problem_of(formula, inputs_of(formula, _ONE_ROW), np.zeros(1), None)
        used = [setup.formula.position(each) for each in formula.names]
        labels = setup.labels if setup.problem.varying[used].any() else ("",)
        for label, places in zip(labels, setup.problem.places[:, used], strict=False):
            if any(remarks[j] not in ("", FIXED) for j in places):
                found.append(DerivedValue(name, label, remark=UNDETERMINED))
                continue
            point, free = fit.coefficients[places], setup.problem.free[places]
            (value,), (slopes,) = function.at(point)
            gradient = slopes[free] @ np.eye(len(fit.coefficients))[places[free]]
            error = float(np.linalg.norm(fit.covariance_root[:, places[free]] @ slopes[free]))
            reach = t_multipliers(fit, gradient[None]) * error * np.array([-1, 1])
            with np.errstate(over="ignore"):
                ends = value * np.exp(reach / value) if positive and value > 0 else value + reach
            if np.count_nonzero(free) == 1:
                limits = (np.where(free, each[places], point) for each in fit.limits[:2])
                ends = np.array([function.at(each)[0][0] for each in limits])
                # Unless the value lies between them, a pole does: the rate's interval holds zero.
                ends = np.sort(ends) if min(ends) <= value <= max(ends) else np.full(2, np.nan)
            found.append(DerivedValue(name, label, float(value), error, float(ends[0]), float(ends[1])))
    return found
