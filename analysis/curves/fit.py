"""A fitted curve. Near its minimum a curve is a linear model in its derivatives, and is a `Fit` as that."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from analysis.arrays import Floats
from analysis.curves.intervals import Limits, limits_of
from analysis.curves.least_squares import least_squares_point
from analysis.curves.problem import FULL, Minimum
from analysis.curves.setup import Setup
from analysis.curves.trimmed import trimmed_point
from analysis.curves.trouble import remarks_on, trouble_notes
from analysis.data.table import Table
from analysis.errors import InputError
from analysis.fitting import criteria
from analysis.fitting.aliasing import involved
from analysis.fitting.fit import NOT_SERIAL, Fit, fit_model
from analysis.fitting.influence import hc3_root
from analysis.fitting.least_squares import sum_of_squares
from analysis.fitting.options import FitOptions
from analysis.late import late
from analysis.model.design import DesignTerm
from analysis.model.error_law import ErrorLaw
from analysis.model.expression import Node
from analysis.sheet import Sheet
from analysis.work import Work

_MOST_ROUNDS = 30
_LARGEST = 1e140  # derivative whose sum of squares is a float
_ROUNDING = 1e-9  # of the response
_SETTLED = 1e-4  # of the robust scale: how far the curve may still move


@dataclass(frozen=True, eq=False)
class CurveFit(Fit):
    """Its design has a term for each coefficient, whose column is the curve's derivative in it."""

    setup: Setup
    converged: bool
    limits: Limits

    def at(self, rows: Table) -> tuple[Floats, Floats]:
        return self.setup.at(self.coefficients, rows)

    def sums(self, coefficients: Floats, X: Floats, rows: Table) -> Floats:
        values = self.setup.at(coefficients, rows)[0].reshape(X.shape[:-1])
        return np.where(np.isnan(X).all(axis=-1), np.nan, values)

    def disagreement(self, rows: Table) -> Floats | float:
        return self.setup.disagreement(rows)

    def equation(self, coefficients: Floats | None = None) -> str:
        return "\n".join(late.curves.sheets.equations(self, coefficients))

    @cached_property
    def parameters(self) -> Sheet:
        return late.curves.sheets.parameter_sheet(self)

    @property
    def remarks(self) -> list[str]:
        """For each coefficient; empty for an ordinary estimate."""
        return remarks_on(self, self.setup, self.converged, self.limits)

    @property
    def r_squared_name(self) -> str:
        return "R²"

    @property
    def adjusted_r_squared(self) -> float:
        return float(
            criteria.adjusted_r_squared(self.sse, self.ordinary.total, self.design.n, self.rank, True)
        )


def fit_curve(setup: Setup, options: FitOptions, seed: int, work: Work) -> CurveFit:
    if setup.design.serial and options.needs_independence:
        found = fit_curve(setup.independent, options, seed, work)
        return replace(found, notes=(*found.notes, NOT_SERIAL))
    if options.covariance:
        raise InputError(
            "A curve needs independent rows.", "Leave out the covariance matrix.", flags=["--covariance"]
        )
    if options.method == "lms" and not options.reweight:
        raise InputError(
            "A curve by LMS ends with reweighting.", "Allow that, or use LTS.", flags=["--no-reweight"]
        )
    options = replace(options, solver="auto")
    plain = minimum = least_squares_point(setup, work)
    if options.robust:
        minimum = _robust_point(setup, plain.point, options, seed, work)
    near = _linearised(setup, minimum.point, options, seed, work.part())

    design, point = setup.design, minimum.point
    node = setup.formula.node
    if setup.groups:  # so that the terms name every column that the curve needs
        node = Node("operator", "*", (node, Node("column", setup.groups.column.name)))
    terms = tuple(replace(term, node=node) for term in near.design.terms)
    tangent = replace(near.design, terms=terms, y=design.y)
    residuals = design.y - setup.problem.at(point)[0]
    residuals *= not (near.ordinary.exact and np.abs(residuals).max() < _ROUNDING * np.abs(design.y).max())
    solution = replace(near.ordinary.solution, coefficients=plain.point)
    if not options.robust:
        solution = replace(solution, weighted_residuals=near.ordinary.whitened(residuals))
    total = sum_of_squares(design.independent.y, design.independent.weights, centred=True)
    ordinary = replace(near.ordinary, design=tangent, solution=solution, total=total)
    robust = near.robust and replace(near.robust, coefficients=point, residuals=residuals)
    sse = float(np.sum(ordinary.whitened(residuals) ** 2))
    identified = near.identified & ~involved(ordinary).any(axis=0) & minimum.converged
    identified &= (setup.problem.lower < point) & (point < setup.problem.upper)
    root = near.covariance_root
    if not robust:
        classical = ordinary.residual_sd * solution.root * (design.errors or ErrorLaw()).inflation ** 0.5
        root = hc3_root(ordinary)[0] if options.errors == "hc3" else classical
    root = root if minimum.converged else root * np.nan
    fit = Fit(options, ordinary, robust, point, residuals, sse, root, identified, ())
    limits = limits_of(fit, setup, minimum.converged, work)
    notes = (*trouble_notes(fit, setup, minimum.converged, limits), *(robust.notes if robust else ()))
    return CurveFit(
        **_fields(replace(fit, notes=notes)), setup=setup, converged=minimum.converged, limits=limits
    )


def fit_again(fit: CurveFit, options: FitOptions, seed: int, work: Work) -> CurveFit:
    """A least-squares fit, under the user's options."""
    return fit if options == fit.options else fit_curve(fit.setup, options, seed, work)


def estimate_seconds(setup: Setup, options: FitOptions, _: Work) -> float:
    size = len(setup.problem.lower)
    return setup.design.n * (100 + size**2) * (300 if options.robust else 60) * 1e-9


def _fields(value: Fit) -> dict[str, Any]:
    return {each.name: getattr(value, each.name) for each in fields(value)}


def _linearised(setup: Setup, point: Floats, options: FitOptions, seed: int, work: Work) -> Fit:
    """The linear fit whose coefficients are one Gauss-Newton step from the point."""
    values, slopes = setup.problem.at(point)
    slopes = np.asfortranarray(np.where(np.isfinite(slopes) & ~setup.is_held(point), slopes, 0.0))
    sizes = np.abs(slopes).max(axis=0)
    slopes[:, (sizes < 1 / _LARGEST) | (sizes > _LARGEST)] = 0.0
    terms = tuple(DesignTerm(name, Node("row", "row"), False, j, {}) for j, name in enumerate(setup.names))
    y = setup.design.y - values + slopes @ point
    design = replace(setup.design, terms=terms, intercept=False, X=slopes, y=y)
    return fit_model(design, design.full_model, options, seed, work)


def _robust_point(setup: Setup, point: Floats, options: FitOptions, seed: int, work: Work) -> Minimum:
    """The point at which the robust method, applied to the curve's tangent, stays where it is."""
    problem = setup.problem
    point = trimmed_point(problem, point, setup.starts(), seed, work)
    for _ in range(_MOST_ROUNDS):
        near = _linearised(setup, point, options, seed, work.part())
        assert near.robust
        reached = problem.weighted(problem.weights * near.robust.weights).best(point, FULL, work)
        move = near.ordinary.whitened(problem.at(reached.point)[0] - problem.at(point)[0])
        if not np.isfinite(move).all():  # the curve is undefined in a row that has lost its weight
            break
        point = reached.point
        if not np.abs(move * near.robust.weights).max() > _SETTLED * near.scale > 0:
            return reached
    return Minimum(point, np.nan, False)
