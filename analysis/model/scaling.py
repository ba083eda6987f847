"""The design on a common scale, so that no result depends on a column's units or origin."""

import itertools
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints

_CENTRE_SAMPLE = 2_000
_BLOCK = 50_000  # numbers that are scaled together, which the processor's cache can hold


@dataclass(frozen=True, eq=False)
class Scaled:
    """X = √w·(X_user − x_centre)/x_scale, and y likewise. Ordinary least squares here is the weighted fit.

    Centres are zero without a constant. Each centre is a middle value of its column, so gross errors
    cannot swamp the other rows and whole numbers stay exact. Scales are powers of two, which round nothing.
    """

    X: Floats  # (n, columns), column-major; largest size in each column from 1/2 to 1, or all zero
    y: Floats  # (n,)
    x_centre: Floats  # (columns,)
    x_scale: Floats  # (columns,)
    y_centre: float
    y_scale: float
    intercept: bool

    def coefficients(self, columns: Ints, scaled: Floats) -> Floats:
        """Coefficients of these columns, shaped (..., p), in the user's units."""
        coefficients = scaled * (self.y_scale / self.x_scale[columns])
        if self.intercept:
            coefficients[..., 0] += self.y_centre - coefficients @ self.x_centre[columns]
        return coefficients


def scale_design(X: Floats, y: Floats, weights: Floats | None, intercept: bool) -> Scaled:
    root_weights = None if weights is None else np.sqrt(weights)
    scaled_X, scaled_y = np.empty(X.shape, order="F"), np.empty(len(y))
    centres, scales = np.zeros(X.shape[1]), np.ones(X.shape[1])
    edges = sorted({0, *range(intercept, X.shape[1], _BLOCK // len(y) + 1), X.shape[1]})
    for part in itertools.starmap(slice, itertools.pairwise(edges)):
        centred = intercept and part.start > 0
        centres[part], scales[part] = _scale_into(scaled_X.T[part], X.T[part], root_weights, centred)
    (y_centre,), (y_scale,) = _scale_into(scaled_y[None], y[None], root_weights, intercept)
    return Scaled(scaled_X, scaled_y, centres, scales, float(y_centre), float(y_scale), intercept)


def _scale_into(
    out: Floats, values: Floats, root_weights: Floats | None, centred: bool
) -> tuple[Floats, Floats]:
    """Both are (columns, n)."""
    sample = np.sort(values[:, :: values.shape[1] // _CENTRE_SAMPLE + 1])
    centres = sample[:, sample.shape[1] // 2] if centred else np.zeros(len(values))
    np.subtract(values, centres[:, None], out=out)
    sizes = (
        np.maximum(sample[:, -1] - centres, centres - sample[:, 0])
        if sample.size == out.size
        else _sizes(out)
    )
    # Constant but for rounding, which must not be blown up into a predictor.
    level = sizes <= 4 * np.spacing(np.abs(centres))
    out[level] = sizes[level] = 0.0
    if root_weights is not None:
        out *= root_weights
        sizes = _sizes(out)
    scales = np.ldexp(1.0, np.frexp(sizes)[1])
    out /= scales[:, None]
    return centres, scales


def _sizes(columns: Floats) -> Floats:
    return np.asarray(np.maximum(columns.max(axis=1), -columns.min(axis=1)))
