"""What every benchmark shares. Each `bench_*.py` has `run()`, which yields `Comparison`s."""

import time
from dataclasses import dataclass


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
