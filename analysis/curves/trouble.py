"""What is wrong with a fitted curve, in words."""

import numpy as np

from analysis.curves.intervals import Limits
from analysis.curves.setup import Setup
from analysis.fitting.aliasing import involved
from analysis.fitting.fit import Fit
from analysis.wording import count, listing

FIXED, AT_BOUND, UNSETTLED, UNDETERMINED = "fixed", "at its bound", "not converged", "not determined"
_NO_LIMIT = {(True, False): "no lower limit", (False, True): "no upper limit", (True, True): UNDETERMINED}
_NEAR_PLATEAU = 0.7  # of the way there


def remarks_on(fit: Fit, setup: Setup, converged: bool, limits: Limits) -> list[str]:
    """For each coefficient; empty for an ordinary estimate."""
    remarks = []
    for j, value in enumerate(fit.coefficients):
        parameter = setup.formula.parameters[setup.problem.owners[j]]
        if parameter.fixed:
            remarks.append(FIXED)
        elif not converged:
            remarks.append(UNSETTLED)
        elif value in (parameter.lower, parameter.upper):
            remarks.append(AT_BOUND)
        else:
            sides = (bool(np.isinf(limits.lower[j])), bool(np.isinf(limits.upper[j])))
            remarks.append(_NO_LIMIT.get(sides, "" if fit.identified[j] else UNDETERMINED))
    return remarks


def trouble_notes(fit: Fit, setup: Setup, converged: bool, limits: Limits) -> list[str]:
    if not converged:
        return [
            "The fit did not converge, so its parameters are not estimates. Often one of them grows without "
            "limit, because the data do not show that part of the curve. Fix or bound it, "
            "or choose a simpler curve."
        ]
    remarks, names = np.array(remarks_on(fit, setup, converged, limits)), np.array(setup.names)

    def named(chosen: np.ndarray) -> str:
        return listing(f"“{name}”" for name in names[chosen])

    tangled = [each for each in involved(fit.ordinary) if np.count_nonzero(each) > 1]
    notes = [
        f"The data cannot tell {named(each)} apart: one makes up for another. Fix one." for each in tangled
    ]
    if (lost := np.isin(remarks, list(_NO_LIMIT.values())) & ~np.any(tangled, axis=0)).any():
        notes.append(
            f"The data do not determine {named(lost)}: values far from the best one fit about as well. "
            "Measure over a wider range, fix a parameter, or choose a simpler curve."
        )
    if (held := remarks == AT_BOUND).any():
        notes.append(f"Held at a bound, and so without a standard error: {named(held)}.")
    if not fit.residual_df:
        notes.append(f"{count(fit.design.n, 'row')} leave nothing to estimate the error from.")
    elif fit.ordinary.exact:
        notes.append("The fit is exact: every residual is zero, so there are no intervals and no AIC.")
    return [*notes, *_plateau_notes(fit, setup)]


def _plateau_notes(fit: Fit, setup: Setup) -> list[str]:
    if not (setup.placed and setup.placed.curve.plateau):
        return []
    problem, reached = setup.problem, dict[int, float]()
    for code, j in enumerate(problem.places[:, setup.formula.position(setup.placed.curve.plateau)].tolist()):
        gaps = np.abs(fit.fitted[problem.groups == code] - fit.coefficients[j])
        if problem.free[j] and gaps.max() > 0:
            reached[j] = max(reached.get(j, 0.0), 1 - gaps.min() / gaps.max())
    return [
        f"The plateau is never reached: the data go {share:.0%} of the way to it. So “{setup.names[j]}” "
        "rests on the formula, and not on measurements."
        for j, share in reached.items()
        if share < _NEAR_PLATEAU
    ]
