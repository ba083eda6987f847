"""What each part of an explanation adds to its score, in units of −2 log density.

A coefficient costs what it costs in BIC. A choice costs twice the log of the number of its alternatives,
which is what keeps noise out, and each further choice of a kind costs less than the first.
"""

import functools
import math

import numpy as np
from scipy.special import gammaln, ndtr, stdtrit

from analysis.arrays import Floats
from analysis.kernels.form.descent import Prices

MONOTONE_SHAPES = {"log": 3.0, "sqrt": 5.0, "reciprocal": 7.0}
# Besides the choice of the variables. A bend also pays for its knot.
OTHER_SHAPES = {"category": 2.0, "square": 2.0, "cube": 4.0, "bend": 5.0, "product": 1.0}
# For each row: a bend or a product must take this share off the variance, however long the table.
WORTH = 0.005

_SCALES = {1.0: 0.0, 0.0: 3.0, 0.5: 6.0, -1.0: 12.0}  # by power
_LEAST_COEFFICIENT = 3.0
_CHEAPEST_VARIABLE = -1.5
_TO_PREDICT = 2.3  # about AIC's price: a coefficient that gains more improves predictions
_FURTHER_LEVEL = 2.2
_FEW_ROWS = (25, 80)  # from the first to the second, a column's price goes from AIC's to BIC's
_FEW_VARIABLES = 16
_MOST_RELIEF = 4.0
_THIRDS = 3.0
_ANY_GROSS = 3.0
_CROWD = 60.0  # gross rows beyond a quarter are ever more likely a part of the data
_MOST_COEFFICIENTS = 2_001


def scale_price(power: float, n: int, decades: float) -> float:
    """With few rows another scale often fits better by chance, and with many by an amount that is no use.

    The logarithm comes naturally to a response that spans several `decades`.
    """
    price = _SCALES[power] * (1 + 30 / n + 0.002 * n * (1 + (power < 0)))
    return price / max(decades, 1.0) if power == 0 else price


def overshoot_price(n: int, shrinks: bool) -> float:
    """Of a spread that changes on a scale that was found. If it shrinks, the scale has gone too far."""
    return 3 + 0.04 * n * shrinks


def parameter_price(n: int) -> float:
    return max(math.log(n), _LEAST_COEFFICIENT)


def addition_price(n: int) -> float:
    """Of any power, bend or product. Few rows cannot place one, and with many it must be of some use."""
    return WORTH * n + 150 / n


def level_relief(n: int) -> float:
    """A category is one choice, so each of its coefficients but the first costs less, by this."""
    return parameter_price(n) - _FURTHER_LEVEL


def law_price(n: int) -> float:
    """Of a parameter of the errors' law, which few rows cannot settle."""
    return parameter_price(n) + 1 + 100 / n


def thirds_price(variables: int) -> float:
    """Of a spread that goes by the thirds of one of these: a cruder law than a line in the mean."""
    return choice_price(variables) + _THIRDS


def trimming_price(gross: int, rank: int, variables: int, n: int) -> float:
    """With few rows for each coefficient and each candidate, some subset of them fits well by chance."""
    share = gross / max(n - gross - rank, 1)
    return (4 * rank + min(variables, 40)) * share * (1 + 3 * share)


def choice_price(alternatives: float) -> float:
    return 2 * math.log(max(alternatives, 1))


@functools.lru_cache(maxsize=256)
def model_prices(n: int, variables: int, columns: int) -> Prices:
    """For `n` rows, with this many variables to choose from and at most this many coefficients.

    BIC admits a coefficient whose χ² exceeds log n. With few rows the error variance is uncertain, so here a
    coefficient must reach the same p-value in a t test.
    """
    sizes = np.arange(min(max(n - 2, 1), columns, _MOST_COEFFICIENTS) + 1)
    df = np.maximum(n - sizes, 1)
    t = stdtrit(df, ndtr(-math.sqrt(parameter_price(n))))
    each = _variable_prices(n, variables)
    relief = np.minimum(2 * np.log(np.arange(1, len(sizes) + 8)), _MOST_RELIEF)
    return Prices(
        np.cumsum(n * np.log1p(t**2 / df) * (sizes > 0)),
        n / df,
        np.concatenate([[0.0], np.cumsum(each), np.full(2, np.sum(each))]),
        np.append(0.0, -np.cumsum(relief)),
    )


def _variable_prices(n: int, variables: int) -> Floats:
    """Of the first, the second and so on, beyond that of their coefficients.

    Every number of variables is as likely as any other, and so is every set of that number. But a small
    table was seldom collected with idle columns, and has too few rows to prove its real effects. There the
    first variable alone keeps noise out, and the others need only improve predictions.
    """
    used, (fewest, most) = np.arange(1, variables + 1), _FEW_ROWS
    each: Floats = np.maximum(2 * np.log((variables - used + 1) / used), _CHEAPEST_VARIABLE)
    few = min(_FEW_VARIABLES, n / 2)
    narrowness = (few / max(variables, few)) ** 2  # a wide table has idle columns
    smallness = narrowness * np.clip(math.log(most / n) / math.log(most / fewest), 0, 1)
    each[1:] += smallness * np.minimum(_TO_PREDICT - parameter_price(n) - each[1:], 0)
    return each


@functools.lru_cache(maxsize=4)
def gross_prices(n: int) -> Floats:
    """By the number of gross rows: the price of saying how many they are, and which."""
    k = np.arange(n + 1)
    sets = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
    crowd = _CROWD * np.maximum(k - n / 4, 0) ** 2 / n
    return np.asarray(2 * (sets + np.log1p(k)) + _ANY_GROSS * (k > 0) + crowd)
