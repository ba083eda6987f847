"""Which parameters differ between the groups, by the F test of the extra sum of squares."""

from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from analysis.arrays import Mask
from analysis.curves.fit import CurveFit
from analysis.curves.least_squares import grouped_minimum
from analysis.wording import listing
from analysis.work import Work

WHOLE_CURVE = "(the whole curve)"


class Difference(NamedTuple):
    parameter: str
    shared: bool  # in the fit
    df: int
    f: float
    p: float
    differs: bool  # at the fit's confidence level


def differences(fit: CurveFit, work: Work) -> list[Difference]:
    """Each free parameter shared and not, with the others as they are. A robust fit's outliers stay out."""
    setup = fit.setup
    if not setup.groups:
        return []
    problem = setup.problem
    if fit.robust:
        problem = problem.weighted(problem.weights * ~np.isin(fit.design.rows, fit.robust.outliers))
    by_group, count = fit.coefficients[problem.places], len(problem.places)
    rows, free = int(np.count_nonzero(problem.weights)), setup.pooled.free
    sums: dict[bytes, float] = {}

    def sse(varying: Mask) -> float:
        if (key := varying.tobytes()) not in sums:
            guesses = [by_group, by_group.mean(axis=0), by_group[0], by_group[-1]]
            sums[key] = grouped_minimum(problem.grouped(problem.groups, count, varying), guesses, work).sse
        return sums[key]

    def test(name: str, tested: Mask) -> Difference:
        larger, smaller = problem.varying | tested, problem.varying & ~tested
        df = int(np.count_nonzero(tested)) * (count - 1)
        residual_df = rows - int(np.count_nonzero(free)) - int(np.count_nonzero(larger)) * (count - 1)
        f = np.nan
        if residual_df > 0 and fit.scale > 0 and sse(larger) > 0:
            f = max(sse(smaller) - sse(larger), 0) / df / (sse(larger) / residual_df)
        p = float(fdtrc(df, residual_df, f))
        if fit.choice and (problem.varying & tested).any():  # BIC had to free it, so F had a hurdle to clear
            needed = residual_df / df * np.expm1(df * np.log(rows) / rows)
            p = float(np.minimum(p / fdtrc(df, residual_df, needed), 1.0)) if p else p
        return Difference(name, not (problem.varying & tested).any(), df, f, p, p < 1 - fit.options.level)

    each = [test(setup.formula.names[j], np.arange(len(free)) == j) for j in np.flatnonzero(free)]
    return each + [test(WHOLE_CURVE, free)] * (len(each) > 1)


def difference_sentence(tests: list[Difference]) -> str:
    if not tests or np.isnan([test.p for test in tests]).any():
        return ""
    single = [test for test in tests if test.parameter != WHOLE_CURVE]
    alike = listing((test.parameter for test in single if not test.differs), conjunction="or")
    if differing := listing(test.parameter for test in single if test.differs):
        return f"The groups differ in {differing}." + f" No difference shows in {alike}." * bool(alike)
    if tests[-1].differs:
        return "The groups' curves differ, but no one parameter accounts for it alone."
    return "No difference shows between the groups: one curve fits them all."
