"""What every benchmark shares. Each `bench_*.py` has `run()`, which yields `Comparison`s."""

import time
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Comparison:
    work: str
    against: str
    ours: float  # seconds
    theirs: float
    target: float | None = None  # the least acceptable theirs/ours


def best_time(function, repeats=3):
    """The shortest of several runs. Call the function once beforehand if it has kernels to load."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        function()
        times.append(time.perf_counter() - started)
    return min(times)


def write_table(path, n, terms, levels=0):
    """Correlated terms, of which four matter, 5% shifted rows, and perhaps a category that matters too."""
    rng = np.random.default_rng()
    X = rng.normal(size=(n, terms)) + 0.5 * rng.normal(size=(n, 1))
    y = X[:, :4].sum(axis=1) + rng.normal(size=n) + 8 * (rng.random(n) < 0.05)
    names, formats = [f"x{j + 1}" for j in range(terms)], ["%.5f"] * terms
    if levels:
        codes = rng.permutation(n) % levels
        X, y = np.column_stack([X, codes]), y + 3 * rng.normal(size=levels)[codes]
        names, formats = [*names, "site"], [*formats, "site %d"]
    header = ",".join([*names, "y"])
    np.savetxt(path, np.column_stack([X, y]), [*formats, "%.5f"], ",", header=header, comments="")
    return path


def shape_in_words(n, terms, levels):
    return f"{n:,} × {terms + 1 + bool(levels):,}" + f" with {levels:,} levels" * bool(levels)
