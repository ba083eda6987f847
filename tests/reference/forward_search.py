"""The forward search, written the slow and obvious way: two `lstsq` calls and an `argsort` at each step."""

from dataclasses import dataclass

import numpy as np


def plain_objectives(X, y, subsets, h, trimmed=False):
    """Of the exact fit to each subset: the h-th smallest e², or the sum of the h smallest."""
    objectives = np.full(len(subsets), np.inf)
    regular = np.flatnonzero(np.abs(np.linalg.det(X[subsets])) > 1e-12)
    for batch in np.array_split(regular, 1 + len(regular) * len(y) // 2_000_000):
        fits = np.linalg.solve(X[subsets[batch]], y[subsets[batch], None])[..., 0]
        squares = np.partition((y - fits @ X.T) ** 2, h - 1, axis=1)
        objectives[batch] = squares[:, :h].sum(axis=1) if trimmed else squares[:, h - 1]
    return objectives


def plain_start(X, y, rng, subsamples=1000):
    """LMS, batched."""
    n, p = X.shape
    subsets = rng.integers(n, size=(subsamples, p))
    return subsets[np.argmin(plain_objectives(X, y, subsets, (n + p + 1) // 2))]


def fit(X, y):
    coefficients, _, rank, _ = np.linalg.lstsq(X, y, rcond=1e-11)
    return coefficients, np.sum((y - X @ coefficients) ** 2), rank


@dataclass
class Step:
    rows: np.ndarray
    coefficients: np.ndarray
    rss: float
    errors: np.ndarray  # of all rows


def plain_steps(X, y, start):
    """Where the next subset would be singular, the present one is kept and the nearest row joins it."""
    n, p = X.shape
    rows = np.asarray(start)
    coefficients, rss, _ = fit(X[rows], y[rows])
    while True:
        errors = y - X @ coefficients
        yield Step(rows, coefficients, rss, errors)
        if len(rows) == n:
            return
        order = np.argsort(errors**2)
        following = order[: len(rows) + 1]
        coefficients, rss, rank = fit(X[following], y[following])
        if rank < p:
            following = np.append(rows, order[~np.isin(order, rows)][0])
            coefficients, rss, _ = fit(X[following], y[following])
        rows = following


def plain_criteria(X, y, columns, start, first):
    """Cp(m) and AIC(m) of the model with these columns of X, for m from `first`."""
    cp, aic, p = [], [], len(columns)
    for step in plain_steps(X[:, columns], y, start):
        if (m := len(step.rows)) >= first:
            _, full_rss, rank = fit(X[step.rows], y[step.rows])
            variance = full_rss / (m - rank) if m > rank and full_rss > 0 else np.nan
            cp.append(step.rss / variance - m + 2 * p)
            aic.append(m * np.log(2 * np.pi * variance) + step.rss / variance + 2 * p)
    return np.array(cp), np.array(aic)


def plain_deletion(X, step):
    """Of the rows outside, the e/√(1 + leverage) nearest to zero."""
    leverages = np.sum((X @ np.linalg.inv(np.linalg.qr(X[step.rows], mode="r"))) ** 2, axis=1)
    outside = np.delete(step.errors / np.sqrt(1 + leverages), step.rows)
    return outside[np.argmin(np.abs(outside))]


def plain_t(X, y):
    """The t statistic of the last column."""
    coefficients, rss, rank = fit(X, y)
    return coefficients[-1] / np.sqrt(rss / (len(y) - rank) * np.linalg.inv(X.T @ X)[-1, -1])


def plain_score(X, y, power, root_weights=1.0):
    """The Box–Cox score statistic. X is already weighted."""
    logs = np.log(y)
    mean = np.exp(logs.mean())
    if power == 0:
        z, w = mean * logs, mean * logs * (logs / 2 - np.log(mean))
    else:
        scale = power * mean ** (power - 1)
        z = (y**power - 1) / scale
        w = (y**power * logs - (y**power - 1) * (1 / power + np.log(mean))) / scale
    return -plain_t(np.column_stack([X, w * root_weights]), z * root_weights)
