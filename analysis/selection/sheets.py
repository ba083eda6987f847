"""A ranking as tables."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.model.design import Design
from analysis.selection.options import CRITERIA
from analysis.selection.result import Ranking
from analysis.sheet import Field, Sheet


class Statistic(NamedTuple):
    heading: str
    meaning: str
    digits: int = 5


STATISTICS = {
    "size": Statistic("Size", "The number of coefficients, counting the constant."),
    "sse": Statistic("SSE", "The weighted residual sum of squares."),
    "cp": Statistic("Cp", "Mallows' Cp: near the size, or below it, for a model that lacks nothing.", 4),
    "aic": Statistic("AIC", "Akaike's criterion. Smaller is better."),
    "aicc": Statistic("AICc", "AIC corrected for few rows. Smaller is better."),
    "bic": Statistic("BIC", "The Bayesian criterion, which favours smaller models. Smaller is better."),
    "ebic": Statistic("EBIC", "BIC that also pays for the number of candidate terms. Smaller is better."),
    "adj-r2": Statistic("Adj. R²", "R² adjusted for the size of the model.", 4),
    "press": Statistic(
        "PRESS", "The sum of squared leave-one-out errors. It compares models, and flatters the best."
    ),
    "difference": Statistic("Δ", "How much worse than the best model, by the criterion in use.", 3),
    "weight": Statistic("Weight", "Akaike weight: the model's share of the evidence among those listed.", 3),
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
    state = f"The recommended model; then {state.lower()}" if ranking.led else state
    design, doubt = ranking.design, " found, not proven" * (ranking.complete and not ranking.proven)
    offered = len(design.terms) + design.passed_over
    among = f", among {len(design.terms):,} of {offered:,} terms" * bool(design.passed_over)
    return f"{state} by {ranking.criterion_name}: {ranking.scope}{doubt}{among}"


class _Labels(Sequence[str]):
    """Each model's terms as one text, made only when asked for."""

    def __init__(self, design: Design, members: Mask) -> None:
        self._design, self._members = design, members

    def __len__(self) -> int:
        return len(self._members)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return _Labels(self._design, self._members[index])
        return self._design.label(tuple(self._members[index].nonzero()[0].tolist()))


def ranking_fields(ranking: Ranking, places: slice | Ints = slice(None)) -> dict[str, Field]:
    """Keyed by "rank", the names of the STATISTICS, and "terms"."""
    headings = {
        "difference": f"Δ {ranking.criterion_name}",
        "weight": f"{CRITERIA[ranking.weight_criterion]} weight",
    }
    ranks = np.arange(1, len(ranking) + 1)[places]
    fields = {"rank": Field("Rank", ranks, f"The place by {ranking.criterion_name}.")}
    for name, (heading, meaning, digits) in STATISTICS.items():
        fields[name] = Field(headings.get(name, heading), values_of(ranking, name, places), meaning, digits)
    if ranking.criterion != "press":  # the best model's would pass for its error on new rows
        del fields["press"]
    return fields | {"terms": Field("Terms", _Labels(ranking.design, ranking.members[places]))}


def ranking_sheet(ranking: Ranking, places: slice | Ints = slice(None)) -> Sheet:
    """Of all models, or of those at these places."""
    return Sheet(summary(ranking), list(ranking_fields(ranking, places).values()))


def term_weight_sheet(ranking: Ranking) -> Sheet:
    design = ranking.design
    meaning = "The summed Akaike weight of the listed models that hold the term."
    title = f"Each term's summed {CRITERIA[ranking.weight_criterion]} weight"
    return Sheet(
        "Weights are undefined beside an exact fit" if ranking.exact.any() else title,
        [Field("Term", design.texts(design.full_model)), Field("Weight", ranking.term_weights, meaning, 3)],
    )
