"""How often the answer is right where the terms are too many for a proof.

python -m tests.benchmarks.wide_tables [abess] [noise] [bounds] [--runs N] [--seed N]
"""

import argparse
import itertools
import time

import numpy as np

from analysis.selection.options import RankOptions
from analysis.selection.ranking import BOUND, rank
from analysis.selection.screening import first_look
from analysis.work import Work, final
from tests.building import columns_of, design_of, recommended

SHAPES = ((100, 1_000), (200, 1_000), (1_000, 2_000))
TRUE_TERMS = (5, 10, 20)


def sparse_table(rng, n, width, terms, correlation, noise):
    """Columns i and j have correlation^|i − j|. The true ones have effects of ±0.5 to ±1.5."""
    X = rng.normal(size=(n, width))
    for j in range(1, width):
        X[:, j] = correlation * X[:, j - 1] + np.sqrt(1 - correlation**2) * X[:, j]
    true = rng.choice(width, terms, replace=False)
    effects = rng.uniform(0.5, 1.5, terms) * rng.choice([-1, 1], terms)
    return X, X[:, true] @ effects + noise * rng.normal(size=n), set(true.tolist())


def mistakes(found, true):
    """False plus missed terms. A true column that is bent or in a product makes a false term too."""
    return len(set(found.design.texts(found.model)) ^ {f"x{j + 1}" for j in true})


def share_without_terms(rng, n, width, runs, form="auto"):
    tables = (columns_of(rng.normal(size=(n, width)), rng.normal(size=n)) for _ in range(runs))
    return np.mean([not recommended(columns, form).model for columns in tables])


def best_models_by_bound(rng, width, bounds):
    """The best model at each bound until one is proven, or None if none is. The effects are weak."""
    X, y, _ = sparse_table(rng, 4 * width, width, width // 3, 0.8, noise=4)
    design, options = design_of(columns_of(X, y)), RankOptions(rng.choice(["aic", "bic", "ebic"]), top=1)
    models = []
    for seconds in bounds:
        ranking = final(rank(design, options, Work(1), seconds=seconds))
        models.append(ranking.best)
        if ranking.proven:
            return models
    return None


def _timed(function, *arguments):
    started = time.process_time()
    return function(*arguments), time.process_time() - started


def _against_abess(rng, n, width, terms, run):
    from abess import LinearRegression

    X, y, true = sparse_table(rng, n, width, terms, (0.5, 0.8)[run % 2], noise=np.sqrt(n / 100))
    peer, peer_seconds = _timed(LinearRegression().fit, X, y)
    design = design_of(columns_of(X, y))
    _, first_seconds = _timed(first_look, design, Work(1))
    found, seconds = _timed(recommended, columns_of(X, y))
    theirs = len(true ^ set(np.flatnonzero(peer.coef_).tolist()))
    return mistakes(found, true), theirs, 1e3 * first_seconds, 1e3 * peer_seconds, seconds


def _compare_with_abess(rng, runs):
    _against_abess(rng, 30, 40, 2, 0)  # loads the code
    print(
        "| Table | True terms | Mistakes | abess's | Error of the difference | First answer | abess | Whole |"
    )
    for (n, width), terms in itertools.product(SHAPES, TRUE_TERMS):
        tables = runs if n < 1_000 else runs // 2
        ours, theirs, *times = np.transpose(
            [_against_abess(rng, n, width, terms, run) for run in range(tables)]
        )
        error = np.std(ours - theirs, ddof=1) / np.sqrt(tables)
        first, peer, whole = np.median(times, axis=1)
        print(
            f"| {n:,} × {width:,} | {terms} | {ours.mean():.2f} | {theirs.mean():.2f} | {error:.2f} | "
            f"{first:.1f} ms | {peer:.1f} ms | {whole:.1f} s |",
            flush=True,
        )


def _noise(rng, runs):
    for n, width in ((20, 25), (100, 1_000)):
        share = share_without_terms(rng, n, width, runs)
        print(f"Noise of {n} × {width:,} gets no term in {share:.0%} of {runs} tables.", flush=True)


def _bounds(rng, runs):
    bounds = (0.0, BOUND, 5 * BOUND)
    known = list(filter(None, (best_models_by_bound(rng, rng.integers(40, 71), bounds) for _ in range(runs))))
    for place, name in enumerate(("The least", "The default")):
        right = sum(models[: place + 1][-1] == models[-1] for models in known)
        proven = sum(len(models) <= place + 1 for models in known)
        print(f"{name} bound finds the best model in {right} of {len(known)} tables, and proves {proven}.")


def main():
    parts = {"abess": _compare_with_abess, "noise": _noise, "bounds": _bounds}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; default: all")
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--seed", type=int)
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        parts[name](np.random.default_rng(arguments.seed), arguments.runs)


if __name__ == "__main__":
    main()
