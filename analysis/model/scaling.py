"""The design on a common scale, so that no result depends on a column's units or origin."""

import itertools
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.arrays import Floats, Ints, Mask

_CENTRE_SAMPLE = 2_000
_BLOCK = 50_000  # numbers that are measured together, which the processor's cache can hold


@dataclass(frozen=True, eq=False)
class Scaled:
    """X = √w·(X_user − x_centre)/x_scale, and y likewise. Ordinary least squares here is the weighted fit.

    Centres are zero without a constant. Each centre is a middle value of its column, so gross errors
    cannot swamp the other rows and whole numbers stay exact. Scales are powers of two, which round nothing.
    """

    unscaled: Floats  # (n, columns), column-major
    roots: Floats | None  # of the weights
    y: Floats  # (n,)
    x_centre: Floats  # (columns,)
    x_scale: Floats  # (columns,)
    varies: Mask  # (columns,) the others are all zero here
    y_centre: float
    y_scale: float
    intercept: bool

    @cached_property
    def X(self) -> Floats:
        """Column-major, with the largest size in each column from 1/2 to 1. `lines` spares this copy."""
        return self.lines(slice(None)).T

    def lines(self, columns: Ints | list[int] | slice, rows: slice = slice(None)) -> Floats:
        """A part of X, as (columns, rows)."""
        lines = self.unscaled.T[columns, rows] - self.x_centre[columns, None]
        if self.roots is not None:
            lines *= self.roots[rows]
        lines *= (self.varies[columns] / self.x_scale[columns])[:, None]
        return lines

    def coefficients(self, columns: Ints, scaled: Floats) -> Floats:
        """Coefficients of these columns, shaped (..., p), in the user's units."""
        coefficients = scaled * (self.y_scale / self.x_scale[columns])
        if self.intercept:
            coefficients[..., 0] += self.y_centre - coefficients @ self.x_centre[columns]
        return coefficients


def scale_design(X: Floats, y: Floats, weights: Floats | None, intercept: bool) -> Scaled:
    roots = None if weights is None else np.sqrt(weights)
    centres, sizes = np.zeros((2, X.shape[1]))
    edges = sorted({0, *range(intercept, X.shape[1], _BLOCK // len(y) + 1), X.shape[1]})
    for part in itertools.starmap(slice, itertools.pairwise(edges)):
        centres[part], sizes[part] = _measured(X.T[part], roots, intercept and part.start > 0)
    (y_centre,), (y_size,) = _measured(y[None], roots, intercept)
    y_scale = float(_power_above(y_size))
    scaled_y = (y - y_centre) * (1.0 if roots is None else roots) * (bool(y_size) / y_scale)
    return Scaled(
        X, roots, scaled_y, centres, _power_above(sizes), sizes > 0, float(y_centre), y_scale, intercept
    )


def _measured(lines: Floats, roots: Floats | None, centred: bool) -> tuple[Floats, Floats]:
    """The centre of each, and its largest weighted distance from that."""
    sample = np.sort(lines[:, :: lines.shape[1] // _CENTRE_SAMPLE + 1])
    centres = sample[:, sample.shape[1] // 2] if centred else np.zeros(len(lines))
    sizes = np.maximum(lines.max(axis=1) - centres, centres - lines.min(axis=1))
    # Constant but for rounding, which must not be blown up into a predictor.
    varies = sizes > 4 * np.spacing(np.abs(centres))
    if roots is not None:
        sizes = np.abs((lines - centres[:, None]) * roots).max(axis=1)
    return centres, sizes * varies


def _power_above(sizes: Floats) -> Floats:
    return np.asarray(np.ldexp(1.0, np.frexp(sizes)[1]))
