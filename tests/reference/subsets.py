"""Ranking the slow, obvious way: fit every subset, and refit it without each row for PRESS."""

import itertools
import math

import numpy as np


def every_model(design, needs=None, max_size=None, press=False):
    """Each independent model, as a dict of its statistics. `needs` maps a term's text to its lower terms."""
    root = np.ones(design.n) if design.weights is None else np.sqrt(design.weights)
    X, y, n = design.X * root[:, None], design.y * root, design.n
    full_rank = np.linalg.matrix_rank(X, 1e-9)
    full_sse = _sse(X, y)
    models = []
    for chosen in itertools.product([False, True], repeat=len(design.terms)):
        model = tuple(itertools.compress(design.full_model, chosen))
        texts, columns = set(design.texts(model)), X[:, design.columns_of(model)]
        p = columns.shape[1]
        if not set(design.forced) <= set(model) or not 0 < p <= (max_size or p):
            continue
        if any(not set((needs or {}).get(text, ())) <= texts for text in texts):
            continue
        if np.linalg.matrix_rank(columns, 1e-9) < p:
            continue
        sse, k = _sse(columns, y), p + 1
        deviance = n * math.log(2 * math.pi * sse / n) + n - 2 * np.log(root).sum() if sse else math.nan
        centre = np.average(design.y, weights=root**2) if design.intercept else 0.0
        total = np.sum((y - centre * root) ** 2)
        models.append(
            {
                "model": model,
                "size": p,
                "sse": sse,
                "cp": sse / full_sse * (n - full_rank) - n + 2 * p if full_sse else math.nan,
                "aic": deviance + 2 * k,
                "aicc": deviance + 2 * k + 2 * k * (k + 1) / (n - k - 1) if n > k + 1 else math.nan,
                "bic": deviance + k * math.log(n),
                "ebic": deviance + _extended_penalty(design, p) if n > k + 1 else math.nan,
                "adj-r2": 1 - sse / (n - p) / total * (n - design.intercept) if n > p else math.nan,
                "press": _press(columns, y) if press else math.nan,
            }
        )
    return models


def ranked(models, criterion, n, best=None, top=None):
    def key(entry):
        value = -entry[criterion] if criterion == "adj-r2" else entry[criterion]
        if entry["sse"] == 0 and (criterion == "sse" or (entry["size"] < n and criterion != "press")):
            standing = (0, 0.0)
        elif math.isnan(value):
            standing = (3, 0.0) if entry["size"] == n or criterion == "press" else (2, _rounded(entry["sse"]))
        else:
            standing = (1, _rounded(value))
        return (*standing, entry["size"], entry["model"])

    ordered = sorted(models, key=key)
    if not best:
        return ordered[:top]
    return [e for i, e in enumerate(ordered) if sum(o["size"] == e["size"] for o in ordered[:i]) < best]


def _rounded(value):
    return float(f"{value:.8e}") if abs(value) > 1e-13 else 0.0


def _sse(X, y):
    sse = float(np.sum((y - X @ np.linalg.lstsq(X, y, rcond=1e-11)[0]) ** 2))
    return sse if sse > 1e-22 * (y @ y) else 0.0


def _extended_penalty(design, p):
    free, k = len(design.terms) - len(design.forced), p + 1
    taken = min(max(p - len(design.columns_of(design.forced)), 0), free // 2)
    return (k * math.log(design.n) + 2 * math.log(math.comb(free, taken))) * design.n / (design.n - k - 1)


def _press(X, y):
    total = 0.0
    for row in range(len(y)):
        others = np.arange(len(y)) != row
        coefficients, _, rank, _ = np.linalg.lstsq(X[others], y[others], rcond=1e-10)
        if rank < X.shape[1]:
            return math.nan
        total += (y[row] - X[row] @ coefficients) ** 2
    return total
