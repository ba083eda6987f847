"""The named curves against SciPy, and the whole recommendation against symbolic regression."""

import importlib.util
import warnings
from statistics import fmean

import numpy as np
from scipy.optimize import least_squares

from analysis.curves.contest import fit_named_curves
from analysis.curves.named import CURVES, find_curve
from analysis.work import Work
from tests.analysis.curves.laws import noisy, recommended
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


def _by_operon(x, y):
    from pyoperon.sklearn import SymbolicRegressor

    symbols = "add,sub,mul,div,exp,log,sqrt,sin,constant,variable"
    SymbolicRegressor(symbols, max_evaluations=200_000, optimizer_iterations=5, random_state=0).fit(
        x[:, None], y
    )


def _search_time(rows):
    """The mean over the laws, so that no one of them decides."""
    tables = [noisy(curve, rows=rows)[:2] for curve in CURVES[::3]]
    return fmean([best_time(lambda x=x, y=y: recommended(x=x, y=y), 2) for x, y in tables])


def run():
    x, y, _ = noisy(find_curve("hill"))
    problems = [each.problem for each in fit_named_curves(x, y, None, Work(1))]
    with warnings.catch_warnings(action="ignore"):
        theirs = best_time(lambda: _by_scipy(problems, y))
    ours = best_time(lambda: _ours(x, y))
    yield Comparison("All named curves, n = 40", "SciPy least_squares, from one start each", ours, theirs, 1)
    ours = _search_time(40)
    if importlib.util.find_spec("pyoperon"):
        tables = [noisy(curve)[:2] for curve in CURVES[::3]]
        theirs = fmean([best_time(lambda x=x, y=y: _by_operon(x, y), 1) for x, y in tables])
        yield Comparison("Recommending a curve, n = 40", "Operon, 200,000 evaluations", ours, theirs, 2)
    for rows in (400, 4_000, 40_000):
        before, ours = ours, _search_time(rows)
        yield Comparison(
            f"Recommending a curve, n = {rows:,}", "Ten times a tenth of the rows", ours, 10 * before, 1
        )
