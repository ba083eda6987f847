"""Fit one model under one law of errors, and tell its gross rows, by reweighted least squares.

Each row is judged by the density that the other rows predict for it, so no row can vouch for itself.
"""

import math
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints, Mask, StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.form.descent import weighted_dot

BY_MEAN = -1
LEAST_DF = 6  # with fewer, no row can be tested
WIDEST_RATIO = 30.0  # of two rows' spreads
_DEPENDENT = 1e-18
_LEVEL = 1e-6  # fitted values, in units of the response's spread, that differ by less are all one
_LONELY = 100.0  # caps the variance of a prediction, as a multiple of the row's own
_UNSETTLED_ROUNDS = 2  # a spread must have a chance to explain a row before it is set aside
_MOST_ROUNDS = 40
_SETTLED = 0.02


class Rows(NamedTuple):
    response: Floats
    rounding: Floats  # the variance that recording the response has hidden
    precision: Floats  # the user's weights
    gross_deviance: Floats  # −2 log density of the response if it is unrelated to the model
    gross_prices: Floats  # by the number of gross rows
    nearest_gross: float  # in standard deviations


class State(NamedTuple):
    """`weights` and `gross` hold the start, and all are filled in."""

    weights: Floats  # zero for a gross row
    gross: Mask
    fitted: Floats
    spread: Floats  # relative
    t: Floats  # each row's residual from the other rows' fit, in its own standard deviations


class Columns(NamedTuple):
    """A model's. A category of many levels is held apart, since its means are all that it needs."""

    X: Floats  # (columns, rows)
    levels: Ints  # by row, or empty; 0 is the reference level, which has no column
    indicators: int


@kernel
def _take_off_means(values: Floats, levels: Ints, weights: Floats, inverse_sizes: Floats) -> None:
    sums = np.zeros(len(inverse_sizes))
    for i in range(len(levels)):
        sums[levels[i]] += weights[i] * values[i]
    for i in range(len(levels)):
        values[i] -= sums[levels[i]] * inverse_sizes[levels[i]]


@kernel
def _regress(
    columns: Columns, response: Floats, weights: Floats, Q: Floats, errors: Floats, reach: Floats
) -> int:
    """Gram–Schmidt. Sets the residuals and x'(X'WX)⁻¹x of every row, and gives the rank."""
    rank, n = 0, len(response)
    for i in range(n):
        errors[i], reach[i] = response[i], 0.0
    X, levels, inverse_sizes, absorbed = columns.X, columns.levels, np.zeros(columns.indicators + 1), 0
    for i in range(len(levels)):
        inverse_sizes[levels[i]] += weights[i] * (levels[i] > 0)
    for level in range(len(inverse_sizes)):
        if inverse_sizes[level]:
            inverse_sizes[level], absorbed = 1 / inverse_sizes[level], absorbed + 1
    for i in range(len(levels)):
        reach[i] = inverse_sizes[levels[i]]
    _take_off_means(errors, levels, weights, inverse_sizes)
    for j in range(len(X)):
        q = Q[rank]
        for i in range(n):
            q[i] = X[j, i]
        length = weighted_dot(q, q, weights)
        _take_off_means(q, levels, weights, inverse_sizes)
        for k in range(rank):
            earlier = Q[k]
            shared = weighted_dot(earlier, q, weights)
            for i in range(n):
                q[i] -= shared * earlier[i]
        left = weighted_dot(q, q, weights)
        if left > _DEPENDENT * length:
            unit, effect = 1 / math.sqrt(left), weighted_dot(q, errors, weights) / left
            for i in range(n):
                errors[i] -= effect * q[i]
                q[i] *= unit
                reach[i] += q[i] * q[i]
            rank += 1
    return rank + absorbed


@kernel
def _spread_by_group(groups: Ints, count: int, misfits: Floats, counted: Floats, spread: Floats) -> None:
    sums, sizes = np.zeros(count), np.zeros(count)
    for i in range(len(groups)):
        sums[groups[i]] += counted[i] * misfits[i] * spread[i] ** 2
        sizes[groups[i]] += counted[i]
    widest = 0.0
    for group in range(count):
        sums[group] = math.sqrt(sums[group] / max(sizes[group], 1.0))
        widest = max(widest, sums[group])
    for i in range(len(groups)):
        spread[i] = max(sums[groups[i]] / widest, 1 / WIDEST_RATIO)


@kernel
def _spread_by_mean(fitted: Floats, ratio: float, misfits: Floats, counted: Floats, spread: Floats) -> float:
    """A line from 1 at the lowest fitted value to `ratio` at the highest. One scoring step in log(ratio)."""
    low, high = math.inf, -math.inf
    for i in range(len(fitted)):
        if counted[i]:
            low, high = min(low, fitted[i]), max(high, fitted[i])
    if not high - low > _LEVEL:
        return ratio
    size = mean = mean_misfit = square = cross = 0.0
    for i in range(len(fitted)):
        spread[i] = place = min(max((fitted[i] - low) / (high - low), 0.0), 1.0)
        slope = counted[i] * ratio * place / (1 + (ratio - 1) * place)
        size, mean, mean_misfit = size + counted[i], mean + slope, mean_misfit + counted[i] * misfits[i]
        square, cross = square + slope**2, cross + slope * misfits[i]
    step = (cross * size / mean_misfit - mean) / (2 * (square - mean**2 / size))
    ratio = min(max(ratio * math.exp(min(max(step, -1.5), 1.5)), 1 / WIDEST_RATIO), WIDEST_RATIO)
    for i in range(len(fitted)):
        spread[i] = 1 + (ratio - 1) * spread[i]
    return ratio


@kernel
def _choose_gross(gains: Floats, prices: Floats, most: int, gross: Mask) -> bool:
    """The rows whose gains together exceed their price by most. Says whether they have changed."""
    suspects = np.flatnonzero(gains > 0)
    ordered = np.sort(gains[suspects])
    total, best, least = 0.0, 0.0, math.inf
    for count in range(1, min(len(ordered), most) + 1):
        total += ordered[-count]
        if total - prices[count] > best:
            best, least = total - prices[count], ordered[-count]
    changed = False
    for i in range(len(gains)):
        is_gross = gains[i] >= least * (1 - 1e-9)
        changed |= is_gross != gross[i]
        gross[i] = is_gross
    return changed


@kernel
def fit_errors(
    columns: Columns,
    rows: Rows,
    groups: Ints,
    spreads: int,
    tails: float,
    free: bool,
    state: State,
    stop: StopFlag,
) -> tuple[float, int, float]:
    """Gives the deviance, the rank, and the variance of a row whose spread and precision are 1.

    `spreads` is 1, the number of `groups`, or BY_MEAN. `tails` is 1/ν of Student's t,
    so 0 is normal. Unless `free`, the gross rows stay as they are.
    """
    n, X = len(rows.response), columns.X
    weights, gross, fitted, spread, t = state
    Q, errors, reach, squares, gains = np.empty(X.shape), np.empty(n), np.empty(n), np.empty(n), np.empty(n)
    counted, misfits, variances, shares = np.empty(n), np.empty(n), np.empty(n), np.ones(n)
    for i in range(n):
        spread[i] = 1.0
    plain = spreads == 1 and not tails  # its weights are final at once
    free, first_judged = (
        free and n - len(X) - columns.indicators >= LEAST_DF,
        1 if plain else _UNSETTLED_ROUNDS,
    )
    ratio, deviance, variance, rank = 1.0, math.inf, 1.0, 0
    for turn in range(_MOST_ROUNDS):
        rank = _regress(columns, rows.response, weights, Q, errors, reach)
        kept = 0
        for i in range(n):
            fitted[i] = rows.response[i] - errors[i]
            unshared = 1 - weights[i] * reach[i]
            tested = unshared > 1e-8
            counted[i], kept = tested and not gross[i], kept + (not gross[i])
            errors[i] = errors[i] / unshared if tested else 0.0
            reach[i] = reach[i] / unshared if tested else math.inf
            squares[i] = errors[i] ** 2 + rows.rounding[i]
        df = kept - rank
        if df < 1 or stop[0]:
            return math.inf, rank, math.nan

        for step in range(3):
            if step == 1 and spreads > 1:
                _spread_by_group(groups, spreads, misfits, counted, spread)
            elif step == 1 and spreads == BY_MEAN:
                ratio = _spread_by_mean(fitted, ratio, misfits, counted, spread)
            total = size = 0.0
            for i in range(n):
                own = spread[i] ** 2 / rows.precision[i]
                # The start's weights may be on another scale than this law's.
                variances[i] = own + (min(reach[i], _LONELY * own) if turn else 0.0)
                if counted[i]:
                    total, size = total + shares[i] * squares[i] / variances[i], size + shares[i]
            variance = total / size
            for i in range(n):
                misfit = squares[i] / variances[i] / variance
                shares[i] = (1 + tails) / (1 + tails * misfit) if tails else 1.0
                misfits[i] = shares[i] * misfit

        nu = 1 / (tails + 1 / max(df - 1, 1))
        constant = math.log(math.pi * nu) + 2 * (math.lgamma(nu / 2) - math.lgamma((nu + 1) / 2))
        nearest = rows.nearest_gross * (1 + (rows.nearest_gross**2 + 1) / (4 * df))  # as a quantile of t
        before, deviance = deviance, rows.gross_prices[n - kept]
        for i in range(n):
            others = max(df - misfits[i], 1e-12) / (df - 1) if counted[i] and df > 1 else 1.0
            variances[i] *= variance * others
            t[i] = errors[i] / math.sqrt(variances[i])
            own = constant + math.log(variances[i]) + (nu + 1) * math.log1p(squares[i] / variances[i] / nu)
            gains[i] = own - rows.gross_deviance[i] if abs(t[i]) > nearest else 0.0
            deviance += rows.gross_deviance[i] if gross[i] else own
        if turn >= first_judged:
            is_open = free and turn < _MOST_ROUNDS - 2  # the last rounds fit the rows that are left
            changed = is_open and _choose_gross(gains, rows.gross_prices, (n - rank) // 2, gross)
            if not changed and (plain or abs(deviance - before) < _SETTLED):
                break
        for i in range(n):
            weights[i] = 0.0 if gross[i] else shares[i] * rows.precision[i] / spread[i] ** 2
    return deviance, rank, variance
