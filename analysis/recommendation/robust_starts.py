"""Where to look for explanations that a start from all the rows would miss."""

from collections.abc import Iterator

import numpy as np

from analysis.arrays import Floats
from analysis.fitting.robust.lts import lts_subset
from analysis.fitting.robust.starts import default_coverage
from analysis.kernels.form.errors import LEAST_DF
from analysis.recommendation.candidates import Members
from analysis.recommendation.explanation import Explanation, Law, Scorer
from analysis.recommendation.remote_rows import remoteness
from analysis.recommendation.result import CLEARLY
from analysis.recommendation.sample import Response

WIDEST_TRIMMED = 60  # coefficients
_INNER = 0.65  # of the remoteness: small enough to leave out the near edge of a remote group
_INNER_COVERAGE = 0.9
_ORDINARY = 4.15  # median residuals, which is 2.8 standard deviations
_SEED = 1  # the sample has an order of its own, so neither the user's seed nor the file's order matters


def straightened(scorer: Scorer, found: Explanation) -> Members:
    """Every variable, by its logarithm if the explanation takes that."""
    shapes, design = scorer.candidates.shapes, scorer.sample.design
    logged = {shapes[member].variable for member in found.members if shapes[member].logged}.difference(
        design.forced
    )
    logs = (place for place, shape in enumerate(shapes) if shape.kind == "log" and shape.variable in logged)
    return (*(each for each in scorer.widest if each not in logged), *logs)


def robust_weights(scorer: Scorer, response: Response, full: Members) -> Iterator[Floats]:
    """For rows that follow these terms, chosen so that a mass of bad rows cannot sway them."""
    n, precision = scorer.sample.n, scorer.sample.precision
    size = scorer.sample.design.intercept + scorer.candidates.widths[list(full)].sum()
    if n < 2 * size + LEAST_DF or size > WIDEST_TRIMMED:
        return
    X = scorer.candidates.matrix(full)
    pools, distances = [(np.arange(n), default_coverage(n, len(X)))], remoteness(X)
    inner = np.flatnonzero(distances <= _INNER)
    # A group far out in the predictors can capture even least trimmed squares.
    if np.count_nonzero(distances > 1) > 2 and len(inner) > pools[0][1]:
        pools.append((inner, int(_INNER_COVERAGE * len(inner))))
    X, z = (X * np.sqrt(precision)).T, response.rows.response * np.sqrt(precision)
    for pool, coverage in pools:
        kept = pool[lts_subset(X[pool], z[pool], coverage, _SEED, scorer.work).rows]
        # Those rows fit too well, so their neighbours in the pool are let in.
        fit = scorer.fit(response, full, Law(), precision * np.bincount(kept, minlength=n), free=False)
        sizes = np.abs(fit.state.t[pool])
        yield precision * np.bincount(pool[sizes <= _ORDINARY * np.median(sizes)], minlength=n)


def with_levels_settled(scorer: Scorer, best: Explanation) -> Explanation:
    """Where half a level's rows are gross, either half could be. Keep the one that is like other levels."""
    for member in best.members if best.gross.any() else ():
        if member >= scorer.candidates.variables or (levels := scorer.sample.levels(member)) is None:
            continue
        split = np.flatnonzero(2 * np.bincount(levels, best.gross) >= np.maximum(np.bincount(levels), 1))
        if len(split):
            others, weights = (
                tuple(each for each in best.members if each != member),
                best.state.weights.copy(),
            )
            sizes = np.abs(scorer.fit(best.response, others, Law(), weights, free=False).state.t)
            for rows in (np.flatnonzero(levels == level) for level in split):
                weights[rows[np.argsort(sizes[rows])]] = np.sort(weights[rows])[::-1]
            tried = scorer.fit(best.response, best.members, best.law, weights)
            best = tried if tried.score < best.score + CLEARLY else best
    return best
