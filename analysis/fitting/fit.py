"""One model fitted as the options ask: by any solver, with a covariance matrix, or by a robust method."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analysis.arrays import Floats, Mask
from analysis.data.table import Table
from analysis.errors import InputError
from analysis.fitting import criteria
from analysis.fitting.aliasing import aliasing_notes, involved
from analysis.fitting.equation import equation
from analysis.fitting.influence import Influence, hc3_root, influence_of
from analysis.fitting.least_squares import LeastSquares, least_squares, sum_of_squares
from analysis.fitting.new_rows import matrix_at
from analysis.fitting.options import SOLVERS, FitOptions
from analysis.fitting.robust.options import ROBUST_NAMES
from analysis.fitting.robust.result import RobustFit
from analysis.late import late
from analysis.model.choice import Choice
from analysis.model.design import Design, Model
from analysis.model.error_law import ErrorLaw
from analysis.model.outcome import Outcome, outcome_of
from analysis.sheet import Sheet
from analysis.wording import count, rows_phrase
from analysis.work import Work

SECONDS_PER_PRODUCT = 1e-9
NOT_SERIAL = "This method does not use the serial dependence that was found in the errors."
_TRUSTED_DIGITS = 8


@dataclass(frozen=True, eq=False)
class Fit:
    """In the user's units, with one entry for each of the model's p columns or the design's n rows."""

    options: FitOptions
    ordinary: LeastSquares  # by the default solver, whatever the options ask
    robust: RobustFit | None
    coefficients: Floats
    residuals: Floats  # observed less fitted, not weighted
    sse: float  # weighted, over all rows
    covariance_root: Floats  # (k, p): root'·root is the covariance of the coefficients; NaN if there is none
    identified: Mask  # false for a coefficient that the data do not determine
    notes: tuple[str, ...]

    @property
    def design(self) -> Design:
        return self.ordinary.design

    @property
    def model(self) -> Model:
        return self.ordinary.model

    @property
    def names(self) -> list[str]:
        return self.ordinary.names

    @property
    def choice(self) -> Choice | None:
        """None unless this is the recommended model, whose tests and intervals allow for its selection."""
        choice = self.design.choice
        return choice if choice and choice.model == self.model else None

    @property
    def title(self) -> str:
        if self.options.covariance or self.design.serial:
            return "Generalised least squares"
        if self.robust:
            return ROBUST_NAMES[self.options.method]
        return "Least squares" if self.design.weights is None else "Weighted least squares"

    @property
    def rank(self) -> int:
        return self.ordinary.rank

    @property
    def residual_df(self) -> int:
        return (self.robust or self.ordinary).residual_df

    @property
    def fitted(self) -> Floats:
        return self.design.y - self.residuals

    @property
    def residual_sd(self) -> float:
        return float(np.sqrt(criteria.error_variance(self.sse, self.design.n, self.rank)))

    @property
    def scale(self) -> float:
        """The standard deviation of the error of a good row of weight 1."""
        return self.robust.scale if self.robust else self.residual_sd

    @property
    def standard_errors(self) -> Floats:
        return np.where(self.identified, np.hypot.reduce(self.covariance_root, axis=0, initial=0.0), np.nan)

    @cached_property
    def serial_doubt(self) -> Floats | None:
        """`Serial.doubt_on` the model's columns, once those are made orthonormal by the solution's root."""
        design, columns = self.design, self.ordinary.solution.root
        if not design.serial:
            return None
        return design.serial.doubt_on(design.rows, design.weights, columns @ self.ordinary.X.T)

    @cached_property
    def outcome(self) -> Outcome:
        """Outside a recommendation, a model predicts its response as typed."""
        return outcome_of(self.design, self.model) if self.design.errors else Outcome(self.design.response)

    def at(self, rows: Table) -> tuple[Floats, Floats]:
        """The fitted values of new rows, and their slopes in each coefficient. NaN where undefined."""
        X = matrix_at(self.design, self.model, rows)
        X[np.isnan(X).any(axis=1)] = np.nan
        return X @ self.coefficients, X

    def sums(self, coefficients: Floats, X: Floats, rows: Table) -> Floats:
        """The fitted values under other coefficients. `X` holds this fit's slopes on the `rows`."""
        return X @ coefficients

    def disagreement(self, rows: Table) -> Floats | float:
        """How far the curves that could have been chosen instead are from this one, at new rows."""
        return 0.0

    def equation(self, coefficients: Floats | None = None) -> str:
        return equation(self.design, self.model, self.coefficients if coefficients is None else coefficients)

    @property
    def parameters(self) -> Sheet | None:
        """A curve's table, which takes the place of the coefficients and the tests of terms."""
        return None

    @cached_property
    def influence(self) -> Influence:
        """On least squares, whatever the method."""
        return influence_of(self.ordinary)

    @property
    def standardised(self) -> Floats:
        """The residuals in standard deviations."""
        if not self.robust:
            return self.influence.standardised
        return self.ordinary.whitened(self.residuals) / (self.scale or np.nan)

    @property
    def r_squared(self) -> float:
        return float(criteria.r_squared(*self._squares))

    @property
    def r_squared_name(self) -> str:
        return "R²" if self.ordinary.centred else "uncentred R²"

    @property
    def adjusted_r_squared(self) -> float:
        return float(
            criteria.adjusted_r_squared(*self._squares, self.design.n, self.rank, self.ordinary.centred)
        )

    @property
    def _squares(self) -> tuple[float, float]:
        """Of the residuals and the response. Weights that were read from the residuals would flatter R²."""
        law = self.design.errors
        if not law or not (law.spreads or law.tails < np.inf) or self.options.covariance:
            return self.sse, self.ordinary.total
        weights = 1 / self.design.own_variances
        return float(weights @ self.residuals**2), sum_of_squares(
            self.design.y, weights, self.ordinary.centred
        )

    @property
    def aic(self) -> float:
        return float(criteria.aic(*self._likelihood))

    @property
    def bic(self) -> float:
        return float(criteria.bic(*self._likelihood))

    @property
    def _likelihood(self) -> tuple[float, int, int, float]:
        """A robust fit does not maximise the normal likelihood, so it has no AIC."""
        return np.nan if self.robust else self.sse, self.design.n, self.rank, self.ordinary.log_weights


def fit_model(design: Design, model: Model, options: FitOptions, seed: int, work: Work) -> Fit:
    _refuse_conflicts(options)
    if design.serial and options.needs_independence:
        fit = fit_model(replace(design, errors=ErrorLaw()), model, options, seed, work)
        return _noted(fit, NOT_SERIAL)
    ordinary = _ordinary(design, model, options, work.part() if options.robust else work)
    fit = Fit(
        options,
        ordinary,
        None,
        ordinary.coefficients,
        ordinary.residuals,
        ordinary.sse,
        ordinary.residual_sd
        * ordinary.solution.root
        * (design.errors.inflation**0.5 if design.errors else 1.0),
        ordinary.solution.independent,
        tuple(aliasing_notes(ordinary)),
    )
    if options.robust:
        return _made_robust(fit, seed, work)
    fit = _noted(fit, *_least_squares_notes(ordinary))
    if options.errors == "hc3":
        fit = _with_hc3(fit)
    return fit if options.solver == "auto" else _by_solver(fit, work)


def _refuse_conflicts(options: FitOptions) -> None:
    if options.covariance and options.robust:
        raise InputError("Robust methods need independent rows. Use least squares, or no covariance matrix.")
    if options.covariance and options.errors == "hc3":
        raise InputError(
            "HC3 needs independent rows. Use classical standard errors, or no covariance matrix."
        )


def estimate_seconds(design: Design, model: Model, options: FitOptions, _: Work) -> float:
    seconds = design.n * (len(model) + 1) * len(design.columns_of(model)) * SECONDS_PER_PRODUCT
    if options.robust:
        seconds += late.fitting.robust.methods.estimate_seconds(design, model, options.method, options)
    return seconds


def _ordinary(design: Design, model: Model, options: FitOptions, work: Work) -> LeastSquares:
    if design.serial:
        return late.fitting.generalised.serial_least_squares(design, model, design.serial, work)
    if not options.covariance:
        return least_squares(design, model, work)
    return late.fitting.generalised.generalised_least_squares(design, model, options.covariance, work)


def _least_squares_notes(fit: LeastSquares) -> list[str]:
    if not fit.residual_df:
        return [
            f"{count(fit.rank, 'coefficient')} from {count(fit.design.n, 'row')}: the fit passes through "
            "every row, and nothing is left to estimate the error from. Use fewer terms."
        ]
    return ["The fit is exact: every residual is zero, so there are no tests and no AIC."] * fit.exact


def _with_hc3(fit: Fit) -> Fit:
    root, leverage = hc3_root(fit.ordinary)
    if len(alone := fit.design.rows[leverage == 1]) and fit.residual_df:
        fit = _noted(fit, f"HC3 uses the common variance for {rows_phrase(alone)}, where the leverage is 1.")
    return replace(fit, covariance_root=root)


def _by_solver(fit: Fit, work: Work) -> Fit:
    answer = late.fitting.solvers.solve_with(fit.options.solver, fit.ordinary, work)
    name = SOLVERS[answer.solver]
    if answer.failed:
        raise InputError(
            f"The solver “{name}” fails here: the matrix is singular in floats. Use the default."
        )
    notes = [f"{name}: {answer.remark[0].lower()}{answer.remark[1:]}"] if answer.remark else []
    if answer.digits < _TRUSTED_DIGITS:
        notes.append(f"{name}: only {count(int(answer.digits), 'digit')} agree with the accurate default.")
    same_choice = not np.isnan(answer.digits)
    identified = fit.identified if same_choice else ~np.any(involved(fit.ordinary), axis=0)
    fit = replace(fit, coefficients=answer.coefficients, residuals=answer.residuals, sse=answer.sse)
    return _noted(replace(fit, identified=identified), *notes)


def _made_robust(fit: Fit, seed: int, work: Work) -> Fit:
    options = fit.options
    robust = late.fitting.robust.methods.robust_fit(
        fit.design, fit.model, options.method, options, seed, work
    )
    identified = np.ones(len(fit.names), dtype=bool)
    identified[list(robust.aliased)] = False
    ignored = options.solver != "auto" or options.errors != "classical"
    notes = ["The solver and the kind of standard error apply to least squares only."] * ignored
    return Fit(
        options,
        fit.ordinary,
        robust,
        robust.coefficients,
        robust.residuals,
        float(np.sum(fit.ordinary.whitened(robust.residuals) ** 2)),
        robust.covariance_root,
        identified,
        (*fit.notes, *robust.notes, *notes),
    )


def _noted(fit: Fit, *notes: str) -> Fit:
    return replace(fit, notes=(*fit.notes, *notes))
