"""An outlier test as its plots need it, at a size that does not grow with the table."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.model.design import Design, Model
from analysis.outliers.evidence import Evidence
from analysis.outliers.outlier_test import OutlierTest, find_outliers
from analysis.work import Work

_LEVELS = (0.01, 0.5, 0.99, 0.9999)
_EVEN_STEPS = 200
_LAST_STEPS = 100
_EVEN_ROWS = 1_000
_FARTHEST_ROWS = 200


@dataclass(frozen=True, eq=False)
class SearchTrace:
    """The fit along the search, at all the steps or at some hundreds of them."""

    evidence: Evidence
    m: Ints  # (steps,) up to n
    envelopes: dict[float, Floats]  # by level, for m[:-1]
    scale: float  # of the residuals, in the units of `design.scaled.y`
    drawn: Ints  # positions of the rows whose residuals are drawn, the farthest first
    residuals: Floats  # (drawn, steps)
    names: list[str]  # (p,)
    coefficients: Floats  # (p, steps) in the user's units
    drifts: Floats  # (p, steps) the same less the fit to the kept rows, in its standard errors

    def residuals_of(self, positions: Ints) -> Floats:
        return _residuals(self.evidence, positions, self.m) / self.scale


def follow_test(
    design: Design, model: Model, seed: int, work: Work
) -> tuple[OutlierTest, SearchTrace | None]:
    """There is no trace if the rows are too few for the test."""
    test = find_outliers(design, model, seed, work)
    return test, _trace(test, test.evidence) if test.evidence else None


def _trace(test: OutlierTest, evidence: Evidence) -> SearchTrace:
    design, found, fit = evidence.design, evidence.search, test.fit
    m = _thinned(found.m, _EVEN_STEPS, _LAST_STEPS)
    envelopes = {level: evidence.envelope(level, m[:-1]) for level in _LEVELS}
    scale = fit.residual_sd / design.scaled.y_scale or float(np.sqrt(found.variance[-1])) or 1.0
    at_start = _residuals(evidence, np.arange(design.n), m[:1])[:, 0]
    drawn = _thinned(np.argsort(np.abs(at_start)), _EVEN_ROWS, _FARTHEST_ROWS)[::-1]
    coefficients = design.scaled.coefficients(evidence.columns, found.coefficients[m - found.m[0]])
    places = np.searchsorted(design.columns_of(test.model), evidence.columns)
    errors = fit.standard_errors[places]
    drifts = (coefficients - fit.coefficients[places]) / np.where(errors > 0, errors, np.nan)
    names = [design.column_names[column] for column in evidence.columns]
    residuals = _residuals(evidence, drawn, m) / scale
    return SearchTrace(evidence, m, envelopes, scale, drawn, residuals, names, coefficients.T, drifts.T)


def _residuals(evidence: Evidence, positions: Ints, m: Ints) -> Floats:
    scaled, found = evidence.design.scaled, evidence.search
    fitted = scaled.X[np.ix_(positions, evidence.columns)] @ found.coefficients[m - found.m[0]].T
    return np.asarray(scaled.y[positions, None] - fitted)


def _thinned(values: Ints, even: int, last: int) -> Ints:
    """Evenly spaced values, and all the last ones."""
    earlier = values[:-last]
    return np.concatenate([earlier[:: len(earlier) // even + 1], values[-last:]])
