"""What a reader must know about a ranking."""

from collections.abc import Iterator

import numpy as np

from analysis.arrays import Mask
from analysis.fitting.least_squares import has_constant
from analysis.selection.plan import Plan
from analysis.wording import count


def notes_on(plan: Plan, best: Mask, best_is_exact: bool) -> Iterator[str]:
    candidates = plan.candidates
    design, factor = candidates.design, candidates.factor
    if best_is_exact:
        yield (
            f"The best model ({design.label(tuple(np.flatnonzero(best)))}) fits exactly. The smallest exact "
            "model comes first; Cp, AIC and BIC are undefined for it."
        )
    elif plan.criterion == "sse":
        yield "SSE never rises when a term is added, so it favours the largest model."
    elif plan.criterion == "aicc" and design.n <= plan.sizes.start + 2:
        yield f"AICc is undefined with {count(design.n, 'row')}, so the models stand in order of SSE."
    if design.n <= factor.rank and candidates.variance > 0:
        yield "Models with nearly as many coefficients as rows fit well by chance."
    elif design.n <= factor.rank:
        yield (
            f"With only {count(design.n, 'row')}, the full model leaves no degrees of freedom, so Cp is "
            "undefined. Models with nearly as many coefficients as rows fit well by chance: cap the size."
        )
    elif factor.rank < design.X.shape[1]:
        yield (
            f"The library's {design.X.shape[1]} columns have rank {factor.rank}. Every term stays available; "
            "models whose terms are dependent were skipped."
        )
    if not design.intercept:
        if has_constant(design, design.full_model):
            yield "R² is taken about the mean for every model, so it can be negative without a constant."
        else:
            yield "R² is uncentred, since no model has a constant."
