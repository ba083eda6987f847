"""Least squares for one model, by the accurate default solver."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.fitting import criteria
from analysis.fitting.accurate import Problem, Solution, solve_accurately
from analysis.fitting.rounding_errors import low_parts_of
from analysis.model.design import Design, Model
from analysis.model.expression import parse
from analysis.model.serial import Serial
from analysis.work import Work

_LARGE, _WELL_APART = 100_000, 1e-6
_BLOCK = 2_000_000  # numbers
_ROUNDING = 1e-15  # of the largest response
_SPANNED = 1e-10  # of a constant column's length


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """In the user's units, with one entry for each of the model's p columns or the design's n rows."""

    design: Design
    model: Model
    solution: Solution
    residuals: Floats  # observed less fitted, not weighted; all zero for an exact fit
    total: float  # the weighted sum of squares of the response, about its mean if `centred`
    log_weights: float  # Σ log w, or its like for a covariance matrix

    @cached_property
    def names(self) -> list[str]:
        return [self.design.column_names[j] for j in self.design.columns_of(self.model)]

    @property
    def coefficients(self) -> Floats:
        """Zero for an aliased column."""
        return self.solution.coefficients

    @property
    def aliased(self) -> tuple[int, ...]:
        """Positions among the p columns of those that are combinations of earlier ones."""
        return tuple(np.flatnonzero(~self.solution.independent).tolist())

    @property
    def rank(self) -> int:
        return len(self.solution.root)

    @property
    def residual_df(self) -> int:
        return self.design.n - self.rank

    @cached_property
    def centred(self) -> bool:
        return has_constant(self.design, self.model)

    @cached_property
    def fitted(self) -> Floats:
        return self.design.y - self.residuals

    @cached_property
    def sse(self) -> float:
        return float(np.sum(self.solution.weighted_residuals**2))

    @property
    def exact(self) -> bool:
        return self.sse == 0

    @property
    def residual_sd(self) -> float:
        return float(np.sqrt(criteria.error_variance(self.sse, self.design.n, self.rank)))

    @property
    def standard_errors(self) -> Floats:
        """The classical ones; NaN for an aliased column."""
        errors = self.residual_sd * np.hypot.reduce(self.solution.root, axis=0, initial=0.0)
        return np.where(self.solution.independent, errors, np.nan)

    @property
    def X(self) -> Floats:
        return self.design.X[:, self.design.columns_of(self.model)]

    @property
    def typical_variance(self) -> float:
        """Of a middling row's error, as a multiple of s²."""
        return 1.0 if self.design.weights is None else float(np.median(1 / self.design.weights))

    def whitened(self, values: Floats) -> Floats:
        """Values shaped (n, ...), transformed so that the errors are independent with equal variance."""
        return values if self.design.weights is None else (values.T * np.sqrt(self.design.weights)).T

    def given_the_others(self, values: Floats) -> Floats:
        """What each row adds to the other rows, in units of its error. Deleting the row loses just this."""
        return self.whitened(values)

    def foretold(
        self, serial: Serial, times: Floats, residuals: Floats, fitted: Floats, X: Floats, noise: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """Other rows' fitted values, slopes and errors' SD, once the nearest `residuals` are carried over."""
        near, weights = serial.neighbours(self.design.rows, times), self.design.weights
        roots = 1.0 if weights is None else np.sqrt(weights)
        fitted = fitted + noise * near.foretold(residuals * roots)
        return fitted, X - (noise * near.foretold(self.X.T * roots)).T, noise * np.sqrt(near.left)


def least_squares(design: Design, model: Model, work: Work) -> LeastSquares:
    solution = solve_accurately(problem_of(design, model, work), work)
    residuals = solution.weighted_residuals
    if not residuals.any():  # or an exact sum would get a constant such as 1e-32
        reach = np.abs(design.X[:, design.columns_of(model)]).max(axis=0) * np.abs(solution.coefficients)
        is_real = reach > _ROUNDING * np.abs(design.y).max()
        solution = replace(solution, coefficients=np.where(is_real, solution.coefficients, 0.0))
    if design.weights is not None:
        residuals = residuals / np.sqrt(design.weights)
    total = sum_of_squares(design.y, design.weights, has_constant(design, model))
    return LeastSquares(design, model, solution, residuals, total, criteria.log_weight_sum(design.weights))


def has_constant(design: Design, model: Model) -> bool:
    """The automatic one, a column of ones, or columns that add up to one, as shares and indicators do."""
    return design.intercept or making_one(design, design.columns_of(model)) is not None


def making_one(design: Design, columns: Ints) -> Floats | None:
    """Coefficients with which these columns give 1 in every row, if there are any."""
    X = design.scaled.lines(columns).T
    one = np.ones(design.n) if design.weights is None else np.sqrt(design.weights)
    coefficients = np.linalg.lstsq(X, one)[0]
    if np.linalg.norm(X @ coefficients - one) > _SPANNED * np.linalg.norm(one):
        return None
    return np.asarray(coefficients / design.scaled.x_scale[columns])


def span_of(X: Floats) -> Floats:
    """Orthonormal columns."""
    if X.size > _LARGE:  # several times as quick, and accurate so long as the columns are far from dependent
        products = np.dot(X.T, X)
        lengths = np.sqrt(np.where(products.diagonal() > 0, products.diagonal(), 1.0))
        squares, directions = np.linalg.eigh(products / lengths / lengths[:, None])
        if squares[0] > _WELL_APART * squares[-1]:
            return np.asarray(((directions / np.sqrt(squares)).T / lengths @ X.T).T)
    basis, sizes, _ = np.linalg.svd(X, full_matrices=False)
    return np.asarray(basis[:, sizes > _SPANNED * sizes.max(initial=0.0)])


def sum_of_squares(values: Floats, weights: Floats | None, centred: bool) -> float:
    if centred:
        values = values - values[0]  # exact for a constant column, which the mean is not
        values -= np.average(values, weights=weights)
    return float(np.sum(values**2 if weights is None else weights * values**2))


def problem_of(design: Design, model: Model, work: Work) -> Problem:
    indices = design.columns_of(model)
    columns = [*(design.X[:, j] for j in indices), design.y]
    low_parts = low_parts_of(design, parse(design.response, design.table), {len(indices): design.y})
    for term in (design.terms[index] for index in model if index not in design.categories):
        work.check()
        positions = np.searchsorted(indices, term.columns).tolist()
        low_parts |= low_parts_of(design, term.node, {position: columns[position] for position in positions})
    scaled = design.scaled
    varies = np.append(scaled.varies[indices], scaled.y.any())
    centres = np.append(scaled.x_centre[indices], scaled.y_centre)
    factors = varies / np.append(scaled.x_scale[indices], scaled.y_scale)
    return Problem(columns, low_parts, design.weights, centres, factors, min(8_192, _BLOCK // len(columns)))
