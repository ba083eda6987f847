"""The forward search's outlier rule against one plain NumPy forward search."""

import numpy as np

from analysis.outliers.outlier_test import find_outliers
from analysis.work import Work
from tests.benchmarks.bench_forward import generated, plain_long_seconds
from tests.benchmarks.timing import Comparison, best_time


def run_outliers(design):
    design, work = design.keeping(np.ones(design.n, dtype=bool)), Work()  # nothing cached
    return find_outliers(design, design.full_model, 1, work)


def run():
    rng = np.random.default_rng()
    design = generated(rng, 10_000, 4)
    assert 950 < len(run_outliers(design).outliers) < 1_050
    ours = best_time(lambda: run_outliers(design), 7)
    yield Comparison(
        "Outliers, n = 10,000, p = 5, start and rule included",
        "plain NumPy",
        ours,
        plain_long_seconds(rng),
        30,
    )
