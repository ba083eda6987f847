"""The design on a common scale, so that no result depends on a column's units or origin."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints

_CENTRE_SAMPLE = 2_000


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
    for j in range(X.shape[1]):
        centres[j], scales[j] = _scale_into(scaled_X[:, j], X[:, j], root_weights, intercept and j > 0)
    y_centre, y_scale = _scale_into(scaled_y, y, root_weights, intercept)
    return Scaled(scaled_X, scaled_y, centres, scales, y_centre, y_scale, intercept)


def _scale_into(
    out: Floats, values: Floats, root_weights: Floats | None, centred: bool
) -> tuple[float, float]:
    sample = np.sort(values[:: len(values) // _CENTRE_SAMPLE + 1])
    centre = float(sample[len(sample) // 2]) if centred else 0.0
    np.subtract(values, centre, out=out)
    if max(out.max(), -out.min()) <= 4 * np.spacing(abs(centre)):
        out[:] = 0.0  # constant but for rounding, which must not be blown up into a predictor
    if root_weights is not None:
        out *= root_weights
    scale = float(np.ldexp(1.0, np.frexp(max(out.max(), -out.min()))[1]))
    out /= scale
    return centre, scale
