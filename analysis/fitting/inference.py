"""Tests and intervals for the coefficients, and the analysis of variance by term.

A recommended term is there because its statistic cleared a hurdle, so it is judged among those that would.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

from analysis.arrays import Floats, Ints
from analysis.fitting.fit import Fit
from analysis.fitting.least_squares import LeastSquares, making_one
from analysis.wording import listing

_HALVINGS = 60
_LEAST_DF = 3.0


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


class _Cleared(NamedTuple):
    positions: frozenset[int]  # among the model's columns
    margin: float  # by which their χ² is above the hurdle


def selection_remark(fit: Fit) -> str:
    """Whether the tests allow for the selection. Empty where there is nothing to test."""
    if not fit.model or not fit.scale > 0:
        return ""
    if fit.parameters and fit.choice:
        return (
            "The limits are widened for the search, and hold if this is the right curve. "
            "Bands and predictions also allow for its rivals."
        )
    if fit.parameters:
        return "The limits take the curve as given, and do not allow for a choice among curves."
    if fit.choice:
        allowed = "Adj. p and limits allow for the terms having been chosen on these rows; t does not."
        return allowed + _unproven(fit)
    return "If the terms were chosen on these same rows, p-values are too small and intervals too narrow."


def _unproven(fit: Fit) -> str:
    """A term may earn its place in the predictions, and yet be too weak to rule out chance."""
    tests = term_tests(fit)[: len(fit.model)]
    if not (weak := [test.name for test in tests if test.p > 1 - fit.options.level]):
        return ""
    return f" So {listing(weak)} may be in by chance."


def spent_df(fit: Fit) -> float:
    """By the search for the model, beyond its coefficients."""
    return min(fit.choice.spent_df, fit.residual_df / 2) if fit.choice else 0.0


def t_multipliers(fit: Fit, X: Floats | None = None) -> Floats:
    """An interval reaches so many standard errors to either side: of each coefficient, or of X @ them."""
    return _multipliers(fit, _degrees(fit, X))


def row_multiplier(fit: Fit, tails: float) -> Floats:
    """The same for one new row, whose own error has these degrees of freedom."""
    return _multipliers(fit, 1 / (1 / _error_df(fit) + 1 / tails))


def coefficient_tests(fit: Fit) -> CoefficientTests:
    errors = fit.standard_errors
    t = fit.coefficients / np.where(errors > 0, errors, np.nan)
    df, factor, reach = _degrees(fit), _flattery(fit), t_multipliers(fit) * errors
    lower, upper = fit.coefficients - reach, fit.coefficients + reach
    hurdles = _hurdles(fit)
    needed = np.sqrt([_needed(hurdles, np.array([j]), t[j] ** 2) for j in range(len(t))]) / factor
    sizes = np.abs(t) / factor
    p = _given(stdtr(df, -sizes), stdtr(df, -needed))
    if (chosen := needed > 0).any():
        # Only the end nearer to zero moves. The other would move inwards, even past the estimate.
        least = _least_mean(sizes, needed, df, (1 - fit.options.level) / 2) * factor * errors
        lower, upper = np.where(chosen & (t > 0), least, lower), np.where(chosen & (t < 0), -least, upper)
    return CoefficientTests(t, p, lower, upper, _vif(fit.ordinary))


def term_tests(fit: Fit) -> list[TermTest]:
    """One for each term, and a last one for all of them together."""
    ordinary, hurdles = fit.ordinary, _hurdles(fit)
    tests = [_test(fit, fit.design.terms[term].text, hurdles, _positions(fit, [term])) for term in fit.model]
    if len(predictors := _predictors(ordinary)):
        together = _test(fit, "All terms", hurdles, *_beyond_a_constant(ordinary, predictors))
        tests.append(replace(together, sequential=together.adjusted))
    return tests


def _multipliers(fit: Fit, df: Floats | float) -> Floats:
    return np.asarray(-stdtrit(df, (1 - fit.options.level) / 2) * _flattery(fit))


def _error_df(fit: Fit) -> float:
    return fit.residual_df - spent_df(fit) if fit.residual_df > 0 else np.nan


def _flattery(fit: Fit) -> float:
    """The factor by which the search has made the standard errors too small."""
    return math.sqrt(fit.residual_df / _error_df(fit))


def _degrees(fit: Fit, X: Floats | None = None) -> Floats:
    """Of freedom, of each standard error.

    That of a slow change, such as a trend, hangs on an autocorrelation that was only estimated, which leaves
    it fewer (Satterthwaite's).
    """
    df, root = _error_df(fit), fit.ordinary.solution.root
    if fit.serial_doubt is None:
        return np.full(root.shape[1] if X is None else len(X), df)
    places = root.T if X is None else X @ root.T
    with np.errstate(invalid="ignore"):
        moves = np.sum(places @ fit.serial_doubt * places, axis=1) / np.sum(places**2, axis=1)
    return np.asarray(np.maximum(1 / (1 / df + np.nan_to_num(moves) ** 2 / 2), min(df, _LEAST_DF)))


def _positions(fit: Fit, terms: Iterable[int]) -> Ints:
    """Among the model's columns, of those of these terms that are not aliased."""
    design = fit.design
    columns = [column for term in sorted(terms) for column in design.terms[term].columns]
    positions = np.searchsorted(design.columns_of(fit.model), columns)
    return positions[fit.ordinary.solution.independent[positions]]


def _hurdles(fit: Fit) -> list[_Cleared]:
    cleared = []
    for terms, height in fit.choice.hurdles if fit.choice else ():
        if len(positions := _positions(fit, terms)):
            reached = _quadratic_form(fit.coefficients[positions], fit.covariance_root[:, positions])
            cleared.append(_Cleared(frozenset(positions.tolist()), reached - height))
    return cleared


def _needed(hurdles: list[_Cleared], positions: Ints, reached: float) -> float:
    """The χ² that these columns needed. What the other columns add to a hurdle is independent of it."""
    own = set(positions.tolist())
    margins = [each.margin for each in hurdles if each.positions >= own and math.isfinite(each.margin)]
    return max(reached - max(min(margins), 0.0), 0.0) if margins and math.isfinite(reached) else 0.0


def _given(beyond: Floats | float, beyond_hurdle: Floats | float) -> Floats:
    """A p-value, from two tails. Both may underflow."""
    return np.asarray(np.minimum(beyond / np.maximum(beyond_hurdle, np.finfo(float).tiny), 1.0))


def _least_mean(sizes: Floats, needed: Floats, df: Floats, chance: float) -> Floats:
    """The μ at which μ + t exceeds each size with this chance, given that it lies outside ±`needed`."""
    low, high = np.full(len(sizes), 2 * stdtrit(df, chance) - 1), sizes
    for _ in range(_HALVINGS):
        mean = (low + high) / 2
        is_low = stdtr(df, mean - sizes) < chance * (stdtr(df, mean - needed) + stdtr(df, -mean - needed))
        low, high = np.where(is_low, mean, low), np.where(is_low, high, mean)
    return low


def _beyond_a_constant(fit: LeastSquares, predictors: Ints) -> tuple[Ints, Floats | None]:
    """Where the predictors add up to a constant, the contrasts of their coefficients that leave it free."""
    columns = fit.design.columns_of(fit.model)[predictors]
    if fit.design.intercept or (one := making_one(fit.design, columns)) is None:
        return predictors, None
    pivot = np.argmax(np.abs(one) * fit.design.scaled.x_scale[columns])
    contrasts = np.eye(len(one))
    contrasts[pivot] -= one / one[pivot]
    return predictors, np.delete(contrasts, pivot, axis=1)


def _test(
    fit: Fit, name: str, hurdles: list[_Cleared], positions: Ints, contrasts: Floats | None = None
) -> TermTest:
    def tested(values: Floats) -> Floats:
        return values[..., positions] if contrasts is None else values[..., positions] @ contrasts

    solution, df = fit.ordinary.solution, len(positions) - (contrasts is not None)
    if not df:
        return TermTest(name, 0, np.nan, np.nan, np.nan, np.nan)
    coefficients = (fit.robust or fit.ordinary).coefficients
    f = _quadratic_form(tested(coefficients), tested(fit.covariance_root)) / df
    adjusted = _quadratic_form(tested(solution.coefficients), tested(solution.root))
    sums = (np.nan, np.nan) if fit.robust else (float(solution.effects[positions].sum()), adjusted)
    left, factor = _degrees(fit)[positions].min(), _flattery(fit)
    needed = _needed(hurdles, positions, f * df) / df
    p = _given(fdtrc(df, left, f / factor**2), fdtrc(df, left, needed / factor**2))
    return TermTest(name, df, *sums, f, float(p))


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
