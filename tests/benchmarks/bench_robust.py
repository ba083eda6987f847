"""LTS, MM and LMS against R, on a long table with a fifth of its rows at bad leverage points."""

from dataclasses import replace

import numpy as np

from tests.benchmarks.r_peer import r_has, run_r
from tests.benchmarks.timing import Comparison, best_time
from tests.building import columns_of, design_of
from tests.reference.robust import fit_all_terms, leverage_data, smallest_squares

PEERS = [  # method, package, call, target
    ("lts", "robustbase", "ltsReg(X, y, mcd=FALSE)", 3),
    ("mm", "robustbase", "lmrob(y ~ X)", 2),
    ("lms", "MASS", 'lqs(X, y, method="lms", nsamp=1000)', 20),
    ("lms", "MASS", 'lqs(X, y, method="lms", nsamp=1000, adjust=FALSE)', None),  # its quickest setting
]


def run():
    X, y = leverage_data(100_000, 10, 0.2, seed=None)
    design = design_of(columns_of(X, y))
    for method, package, call, target in PEERS:
        if not r_has(package):
            continue

        def ours(method=method):
            return fit_all_terms(replace(design), method, threads=None)  # a copy, so that scaling is timed

        fit = ours()
        wanted = {"raw": "result$raw.coefficients"} if method == "lts" else None
        peer = run_r(package, call, {"X": X, "y": y}, wanted)
        assert np.abs(fit.coefficients - 1).max() < 0.03
        if wanted:
            assert fit.objective <= smallest_squares(design.X, y, peer.values["raw"], 50_006).sum()
        work = f"{method.upper()}, n = 100,000, p = 10, 20% bad leverage points"
        yield Comparison(work, call.replace("X, y, ", ""), best_time(ours), peer.seconds, target)
