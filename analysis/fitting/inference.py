"""Tests and intervals for the coefficients, and the analysis of variance by term."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

from analysis.arrays import Floats, Ints
from analysis.fitting.fit import Fit
from analysis.fitting.least_squares import LeastSquares, making_one

SELECTION_CAVEAT = (
    "If the terms were chosen on these same rows, p-values are too small and intervals too narrow."
)


@dataclass(frozen=True, eq=False)
class CoefficientTests:
    """One value for each of the model's columns; NaN where undefined."""

    t: Floats
    p: Floats  # two-sided
    lower: Floats
    upper: Floats
    vif: Floats


@dataclass(frozen=True)
class TermTest:
    name: str
    df: int  # the term's columns that are not aliased
    sequential: float  # the sum of squares that it explains beyond the terms before it
    adjusted: float  # and beyond all the other terms
    f: float  # Wald's, from the fit's own covariance; for classical least squares the usual F
    p: float


def t_multiplier(fit: Fit, tails: float = np.inf) -> float:
    """An interval reaches this many standard errors to either side. `tails` are a single row's."""
    if fit.residual_df <= 0:
        return np.nan
    return float(-stdtrit(fit.residual_df / (1 + fit.residual_df / tails), (1 - fit.options.level) / 2))


def coefficient_tests(fit: Fit) -> CoefficientTests:
    errors = fit.standard_errors
    t = fit.coefficients / np.where(errors > 0, errors, np.nan)
    reach = t_multiplier(fit) * errors
    p = 2 * stdtr(fit.residual_df, -np.abs(t))
    return CoefficientTests(t, p, fit.coefficients - reach, fit.coefficients + reach, _vif(fit.ordinary))


def term_tests(fit: Fit) -> list[TermTest]:
    """One for each term, and a last one for all of them together."""
    ordinary, design = fit.ordinary, fit.design
    columns = design.columns_of(fit.model)
    tests = []
    for term in (design.terms[index] for index in fit.model):
        positions = np.searchsorted(columns, np.array(term.columns))
        tests.append(_test(fit, term.text, positions[ordinary.solution.independent[positions]]))
    if len(predictors := _predictors(ordinary)):
        together = _test(fit, "All terms", *_beyond_a_constant(ordinary, predictors))
        tests.append(replace(together, sequential=together.adjusted))
    return tests


def _beyond_a_constant(fit: LeastSquares, predictors: Ints) -> tuple[Ints, Floats | None]:
    """Where the predictors add up to a constant, the contrasts of their coefficients that leave it free."""
    columns = fit.design.columns_of(fit.model)[predictors]
    if fit.design.intercept or (one := making_one(fit.design, columns)) is None:
        return predictors, None
    pivot = np.argmax(np.abs(one) * fit.design.scaled.x_scale[columns])
    contrasts = np.eye(len(one))
    contrasts[pivot] -= one / one[pivot]
    return predictors, np.delete(contrasts, pivot, axis=1)


def _test(fit: Fit, name: str, positions: Ints, contrasts: Floats | None = None) -> TermTest:
    def tested(values: Floats) -> Floats:
        return values[..., positions] if contrasts is None else values[..., positions] @ contrasts

    solution, df = fit.ordinary.solution, len(positions) - (contrasts is not None)
    if not df:
        return TermTest(name, 0, np.nan, np.nan, np.nan, np.nan)
    coefficients = (fit.robust or fit.ordinary).coefficients
    f = _quadratic_form(tested(coefficients), tested(fit.covariance_root)) / df
    adjusted = _quadratic_form(tested(solution.coefficients), tested(solution.root))
    sums = (np.nan, np.nan) if fit.robust else (float(solution.effects[positions].sum()), adjusted)
    return TermTest(name, df, *sums, f, float(fdtrc(df, fit.residual_df, f)))


def _quadratic_form(coefficients: Floats, root: Floats) -> float:
    """b'·(root'·root)⁻¹·b, without squaring the condition number."""
    lengths = np.hypot.reduce(root, axis=0, initial=0.0)
    if not (lengths > 0).all() or len(root) < len(lengths):
        return np.nan
    R = np.asarray(np.linalg.qr(root / lengths, mode="r"))
    if not np.diagonal(R).all():
        return np.nan
    return float(np.sum(np.linalg.solve(R.T, coefficients / lengths) ** 2))


def _predictors(fit: LeastSquares) -> Ints:
    """Positions of the columns that are neither constant nor aliased."""
    varying = [np.ptp(fit.design.X[:, j]) > 0 for j in fit.design.columns_of(fit.model)]
    return np.flatnonzero(fit.solution.independent & varying)


def _vif(fit: LeastSquares) -> Floats:
    """The diagonal of the coefficients' inverse correlation matrix equals that of the columns'."""
    vif = np.full(len(fit.names), np.nan)
    if len(predictors := _predictors(fit)):
        root = fit.solution.root[:, predictors]
        R = np.linalg.qr(root / np.hypot.reduce(root, axis=0), mode="r")
        vif[predictors] = np.sum(np.linalg.inv(R) ** 2, axis=1)
    return vif
