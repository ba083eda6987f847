"""A ranking as tables."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.selection.options import CRITERIA
from analysis.sheet import Field, Sheet

if TYPE_CHECKING:  # the window lays out these columns before the kernels are loaded
    from analysis.selection.result import Ranking


class Statistic(NamedTuple):
    heading: str
    meaning: str
    digits: int = 5
    larger_is_better: bool = False


STATISTICS = {
    "size": Statistic("Size", "The number of coefficients, counting the constant."),
    "sse": Statistic("SSE", "The weighted residual sum of squares."),
    "cp": Statistic("Cp", "Mallows' Cp: near the size, or below it, for a model that lacks nothing.", 4),
    "aic": Statistic("AIC", "Akaike's criterion. Smaller is better."),
    "aicc": Statistic("AICc", "AIC corrected for few rows. Smaller is better."),
    "bic": Statistic("BIC", "The Bayesian criterion, which favours smaller models. Smaller is better."),
    "adj-r2": Statistic("Adj. R²", "R² adjusted for the size of the model.", 4, True),
    "pred-r2": Statistic("Pred. R²", "R² for each row predicted from all the others.", 4, True),
    "press": Statistic("PRESS", "The sum of squared errors of each row predicted from all the others."),
    "difference": Statistic("Δ", "How much worse than the best model, by the criterion in use.", 3),
    "weight": Statistic(
        "Weight", "Akaike weight: the model's share of the evidence among those listed.", 3, True
    ),
}


def values_of(ranking: Ranking, name: str, places: slice | Ints = slice(None)) -> Floats | Ints:
    """The column of one of the STATISTICS."""
    if name == "size":
        return ranking.size[places]
    if name == "difference":
        return ranking.differences[places]
    return ranking.weights[places] if name == "weight" else ranking.statistic(name, places)


def term_texts(ranking: Ranking, places: slice | Ints = slice(None)) -> Iterator[tuple[str, ...]]:
    """Each model's terms, as typed."""
    texts, members = ranking.design.texts(ranking.design.full_model), ranking.members[places]
    flags, width = members.tobytes(), len(texts)
    return (tuple(itertools.compress(texts, flags[i * width : (i + 1) * width])) for i in range(len(members)))


def summary(ranking: Ranking) -> str:
    """As "Ranked by BIC: the best 10 of each size"."""
    state = "Ranked" if ranking.complete else "Incomplete; ranked so far"
    return f"{state} by {ranking.criterion_name}: {ranking.scope}"


def ranking_sheet(ranking: Ranking, places: slice | Ints = slice(None)) -> Sheet:
    """Of all models, or of those at these places."""
    labels = [", ".join(texts) or ranking.design.label(()) for texts in term_texts(ranking, places)]
    headings = {
        "difference": f"Δ {ranking.criterion_name}",
        "weight": f"{CRITERIA[ranking.weight_criterion]} weight",
    }
    fields = [Field("Rank", np.arange(1, len(ranking) + 1)[places], "The place by the criterion in use.")]
    for name, (heading, meaning, digits, _) in STATISTICS.items():
        fields.append(Field(headings.get(name, heading), values_of(ranking, name, places), meaning, digits))
    return Sheet(summary(ranking), [*fields, Field("Terms", labels)])


def term_weight_sheet(ranking: Ranking) -> Sheet:
    design = ranking.design
    meaning = "The summed Akaike weight of the listed models that hold the term."
    return Sheet(
        f"Each term's summed {CRITERIA[ranking.weight_criterion]} weight",
        [Field("Term", design.texts(design.full_model)), Field("Weight", ranking.term_weights, meaning, 3)],
    )
