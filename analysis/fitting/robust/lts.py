"""Least trimmed squares: the fit with the smallest sum of its h smallest squared residuals."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.fitting.robust.problem import RobustProblem, problem_from
from analysis.fitting.robust.search import Criterion, Descent, Effort
from analysis.kernels.concentration import trim
from analysis.kernels.search.elemental import elemental_fits
from analysis.work import Work


@dataclass(frozen=True, eq=False)
class TrimmedFit:
    rows: Ints  # (h,) ascending positions; X has the same rank on them as on all rows
    coefficients: Floats  # zero for a column that depends on earlier ones
    objective: float


def lts_subset(X: Floats, y: Floats, coverage: int, seed: int, work: Work) -> TrimmedFit:
    """A converged LTS fit, as a start for other methods. X and y are centred, as in `Design.scaled`."""
    problem = problem_from(list(X.T), y, work)
    effort = Effort.for_start(problem)
    fit = Descent(problem, Criterion(True, coverage), seed, work.part()).run(effort).fits[0]
    weights, objective = nearest_rows(problem.residuals(fit), coverage)
    rows = _with_full_rank(problem, fit, weights, work)
    return TrimmedFit(rows, problem.given_coefficients(fit), objective * problem.y_unit**2)


def nearest_rows(residuals: Floats, coverage: int) -> tuple[Floats, float]:
    """Weight 1 for the `coverage` rows nearest the fit, and their sum of squares."""
    weights = np.empty(len(residuals))
    return weights, trim(residuals, coverage, weights)


def _with_full_rank(problem: RobustProblem, fit: Floats, weights: Floats, work: Work) -> Ints:
    """When more than h rows lie on the fit, the first h of them may miss a rare level."""
    rows = np.flatnonzero(weights)
    if np.diag(problem.factor(weights, work)).all():
        return rows
    order = np.argsort(np.abs(problem.residuals(fit)), kind="stable")
    size, spanning = len(rows), order[:0]
    while len(spanning) < problem.p and size < problem.n:
        size += size // 8 + 1
        subsets, fits = elemental_fits(problem.on_rows(order[:size]).data, 0, 0, 1, work.stop)
        spanning = order[subsets[0]] if np.isfinite(fits).all() else spanning
    return np.sort(np.append(spanning, order[~np.isin(order, spanning)])[: len(rows)])
