"""All named curves with no starts: against SciPy started at their typical values, and over the rows."""

import warnings

import numpy as np
from scipy.optimize import least_squares

from analysis.curves.contest import fit_named_curves
from analysis.curves.named import CURVES, find_curve
from analysis.work import Work
from tests.analysis.curves.laws import noisy
from tests.benchmarks.timing import Comparison, best_time


def _ours(x, y):
    return [each.determined for each in fit_named_curves(x, y, None, Work(1))]


def _by_scipy(problems, y):
    """With our compiled values and derivatives, so that only the solvers differ."""
    for curve, problem in zip(CURVES, problems, strict=True):
        least_squares(
            lambda point, problem=problem: problem.at(point)[0] - y,
            [curve.meanings[name].typical for name in problem.formula.names],
            lambda point, problem=problem: np.nan_to_num(problem.at(point)[1]),
        )


def run():
    x, y, _ = noisy(find_curve("hill"))
    problems = [each.problem for each in fit_named_curves(x, y, None, Work(1))]
    with warnings.catch_warnings(action="ignore"):
        theirs = best_time(lambda: _by_scipy(problems, y))
    ours = best_time(lambda: _ours(x, y))
    yield Comparison("All named curves, n = 40", "SciPy least_squares, from one start each", ours, theirs, 1)
    for rows in (400, 4_000, 40_000):
        x, y, _ = noisy(find_curve("hill"), rows=rows)
        before, ours = ours, best_time(lambda x=x, y=y: _ours(x, y))
        yield Comparison(
            f"All named curves, n = {rows:,}", "Ten times a tenth of the rows", ours, 10 * before, 1
        )
