"""Best subsets against R's leaps. Our time covers all from the table on: terms, QR, search and PRESS."""

import numpy as np

from analysis.model.building import build_design
from analysis.selection.options import RankOptions
from analysis.selection.ranking import rank
from analysis.work import Work, final
from tests.benchmarks.r_peer import r_has, run_r
from tests.benchmarks.timing import Comparison, best_time
from tests.building import columns_of, project_of

ROWS = 1_000


def generated(terms, random, correlation=0.5, coefficient=1.0):
    """Terms i and j have correlation^|i − j|, and a random half of them are active."""
    steps = np.abs(np.subtract.outer(range(terms), range(terms)))
    X = random.normal(size=(ROWS, terms)) @ np.linalg.cholesky(correlation**steps).T
    active = random.permutation(terms)[: terms // 2]
    return X, coefficient * X[:, active].sum(axis=1) + random.normal(size=ROWS)


def ours(X, y, options):
    project = project_of(columns_of(X, y))

    def search():
        return final(rank(build_design(project.table, project.model, Work()), options, Work()))

    return search(), best_time(search, repeats=7)


def against_leaps(work, X, y, target=None):
    ranking, seconds = ours(X, y, RankOptions(best=10))
    call = f"regsubsets(X, y, nbest = 10, nvmax = {X.shape[1]}, really.big = TRUE)"
    peer = run_r(
        "leaps", call, {"X": X, "y": y}, {"sse": "summary(result)$rss", "has": "summary(result)$which"}
    )
    order = np.lexsort([ranking.sse, ranking.size])[1:]  # leaps leaves out the constant alone
    np.testing.assert_allclose(ranking.sse[order], peer.values["sse"], rtol=1e-8)
    np.testing.assert_array_equal(ranking.members[order], peer.values["has"].reshape(-1, len(order)).T[:, 1:])
    return Comparison(work, "leaps::regsubsets", seconds, peer.seconds, target)


def run():
    random = np.random.default_rng()
    X, y = generated(35, random)
    _, by_size = ours(X, y, RankOptions(best=10))
    _, overall = ours(*generated(60, random), RankOptions("bic", top=10))
    yield Comparison("10 best overall by BIC, 60 terms", "our 35-term search", overall, by_size, 1)
    if r_has("leaps"):
        yield against_leaps("10 best subsets of each size, n = 1,000, 35 terms", X, y, 300)
        yield against_leaps("The same, noise only", *generated(35, random, coefficient=0.0))
        yield against_leaps("The same, correlation 0.95", *generated(35, random, correlation=0.95))
