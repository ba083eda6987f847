"""Columns that are combinations of others: which they are, and what can still be estimated."""

import numpy as np

from analysis.arrays import Floats, Mask
from analysis.fitting.least_squares import LeastSquares
from analysis.wording import listing

_NEGLIGIBLE = 1e-8  # of the largest part of a dependency
_MOST_NAMED = 5


def involved(fit: LeastSquares) -> Mask:
    """(aliased, p): the columns that take part in each dependency."""
    dependencies = fit.solution.dependencies
    if not len(dependencies):
        return np.zeros(dependencies.shape, dtype=bool)
    parts = np.abs(dependencies) * _sizes(fit)
    return np.asarray(parts > _NEGLIGIBLE * parts.max(axis=1, keepdims=True))


def estimable(fit: LeastSquares, X: Floats) -> Mask:
    """The rows of X that keep every dependency. Elsewhere the prediction depends on the solver."""
    dependencies = fit.solution.dependencies
    if not len(dependencies):
        return np.ones(len(X), dtype=bool)
    rounding = _NEGLIGIBLE * (np.abs(X) + _sizes(fit)) @ np.abs(dependencies.T)
    return np.asarray(~(np.abs(X @ dependencies.T) > rounding).any(axis=1))


def aliasing_notes(fit: LeastSquares) -> list[str]:
    names = fit.names
    notes = []
    for column, others in zip(fit.aliased[:_MOST_NAMED], involved(fit), strict=False):
        partners = [f"“{names[j]}”" for j in np.flatnonzero(others) if j != column]
        cause = f"is determined by {listing(partners)}" if partners else "is zero in every row"
        notes.append(f"“{names[column]}” is aliased: it {cause}.")
    if rest := fit.aliased[_MOST_NAMED:]:
        notes.append(f"Also aliased: {listing(f'“{names[j]}”' for j in rest)}.")
    return notes


def _sizes(fit: LeastSquares) -> Floats:
    sizes = np.abs(fit.X).max(axis=0)
    return np.asarray(np.where(sizes > 0, sizes, 1.0))
