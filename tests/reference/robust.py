"""Slow, obvious robust fits, and data to try them on. X includes the constant."""

import itertools

import numpy as np
from scipy.optimize import brentq

from analysis.fitting.robust.methods import robust_fit
from analysis.fitting.robust.options import RobustSettings
from analysis.work import Work


def fit_all_terms(design, method, seed=0, threads=1, **settings):
    """The product's fit of the full model."""
    return robust_fit(design, design.full_model, method, RobustSettings(**settings), seed, Work(threads))


def errors_of(fit):
    """The standard errors that a robust fit's covariance gives; NaN for an aliased column."""
    errors = np.linalg.norm(fit.covariance_root, axis=0)
    errors[list(fit.aliased)] = np.nan
    return errors


def leverage_data(n, predictors, bad_share=0.0, seed=0):
    """Unit coefficients and noise. The first rows then have up to three predictors shifted by 10."""
    random = np.random.default_rng(seed)
    X = random.standard_normal((n, predictors))
    y = 1 + X.sum(axis=1) + random.standard_normal(n)
    X[: round(bad_share * n), :3] += 10
    return X, y


def weighted_fit(X, y, weights):
    roots = np.sqrt(weights)
    return np.linalg.lstsq(X * roots[:, None], y * roots)[0]


def reweighted(X, y, weigh, rounds, start=None):
    coefficients = weighted_fit(X, y, np.ones(len(y))) if start is None else start
    for _ in range(rounds):
        coefficients = weighted_fit(X, y, weigh(y - X @ coefficients))
    return coefficients


def biweights(u):
    return np.where(np.abs(u) < 1, (1 - u**2) ** 2, 0.0)


def smallest_squares(X, y, coefficients, h):
    return np.sort((y - X @ coefficients) ** 2)[:h]


def lowest_trimmed_sum(X, y, h):
    """Over every subset of h rows."""
    subsets = map(list, itertools.combinations(range(len(y)), h))
    return min(np.linalg.lstsq(X[rows], y[rows])[1][0] for rows in subsets)


def elemental_fits(X, y):
    subsets = map(list, itertools.combinations(range(len(y)), X.shape[1]))
    return [np.linalg.solve(X[rows], y[rows]) for rows in subsets]


def s_scale(residuals, level):
    def excess(scale):
        return np.sum(1 - (1 - np.minimum((residuals / (1.547645 * scale)) ** 2, 1)) ** 3) - level

    return brentq(excess, 1e-9, 1e9, xtol=1e-14)


def lowest_s_scale(X, y, level):
    """From the five best of all elemental fits."""

    def scale_of(coefficients):
        return s_scale(y - X @ coefficients, level)

    def weigh(residuals):
        return biweights(residuals / (1.547645 * s_scale(residuals, level)))

    starts = sorted(elemental_fits(X, y), key=scale_of)[:5]
    return min(scale_of(reweighted(X, y, weigh, 60, start)) for start in starts)
