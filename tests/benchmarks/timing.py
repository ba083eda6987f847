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


def write_table(path, n, terms):
    """Correlated terms, of which four matter, and 5% shifted rows."""
    rng = np.random.default_rng()
    X = rng.normal(size=(n, terms)) + 0.5 * rng.normal(size=(n, 1))
    y = X[:, :4].sum(axis=1) + rng.normal(size=n) + 8 * (rng.random(n) < 0.05)
    header = ",".join([*(f"x{j + 1}" for j in range(terms)), "y"])
    np.savetxt(path, np.column_stack([X, y]), "%.5f", ",", header=header, comments="")
    return path
