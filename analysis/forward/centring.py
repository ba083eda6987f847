"""AIC curves lie almost on top of each other. Their distances from the median tell them apart."""

import numpy as np

from analysis.arrays import Floats


def less_median(values: Floats) -> Floats:
    """(models, steps), less each step's median over the models that have a value."""
    if not len(values):
        return values
    ordered = np.sort(values, axis=0)  # NaN last; np.nanmedian would warn of an empty step
    defined = np.count_nonzero(~np.isnan(ordered), axis=0)
    middles = np.take_along_axis(ordered, np.array([(defined - 1) // 2, defined // 2]), axis=0)
    return np.asarray(values - middles.mean(axis=0))
