"""The recommendation in one or two plain sentences, made of parts that each name their evidence."""

from __future__ import annotations

import enum
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from analysis.model.design import Design, Model
from analysis.wording import count, listing, rows_phrase

if TYPE_CHECKING:
    from analysis.outliers.outlier_test import OutlierTest
    from analysis.recommendation.result import Recommendation
    from analysis.selection.result import Ranking

TRANSFORM_ADVICE = "The outliers may only mean that the response needs transforming: "
CHOSEN_TERMS_CAVEAT = "The terms were chosen on the same rows, so standard errors and p-values are too small."
_NAMED_TERMS = 8
_NAMED_CHANGES = 3
_NAMED_ROWS = 5


class Topic(enum.Enum):
    MODEL = enum.auto()
    OUTLIERS = enum.auto()
    ALL_ROWS = enum.auto()
    RUNNERS_UP = enum.auto()
    TRANSFORMATION = enum.auto()


@dataclass(frozen=True)
class Part:
    text: str
    topic: Topic | None = None  # None for the words between


@dataclass(frozen=True)
class Verdict:
    parts: tuple[Part, ...]

    def __str__(self) -> str:
        return "".join(part.text for part in self.parts)


def verdict_on(recommendation: Recommendation) -> Verdict:
    parts = (*_choice(recommendation), ".", *_alternatives(recommendation))
    return Verdict(tuple(Part(part) if isinstance(part, str) else part for part in parts))


def outlier_summary(test: OutlierTest, most: int = _NAMED_ROWS) -> str:
    """One sentence on what the test found."""
    if test.evidence is None:
        return "There are too few rows to test for outliers."
    if not len(test.outliers):
        return "No row is an outlier."
    signal = "" if test.signal is None else f"Signal at m = {test.signal:,}. "
    return f"{signal}{count(len(test.outliers), 'outlier')}: {rows_phrase(test.outliers, most)}."


def _choice(recommendation: Recommendation) -> Iterator[Part | str]:
    design, test, model = recommendation.design, recommendation.test, recommendation.model
    yield "Use "
    yield Part(listing(design.texts(model), _NAMED_TERMS) or "the constant alone", Topic.MODEL)
    yield _merit(recommendation.ranking)
    if not len(test.outliers):
        yield "; "
        yield Part(_why_none(test), Topic.OUTLIERS)
        return
    several = len(test.outliers) > 1
    yield f" without {count(len(test.outliers), 'outlier') if several else 'one outlier'} ("
    yield Part(rows_phrase(test.outliers, _NAMED_ROWS), Topic.OUTLIERS)
    yield f"); with {'them' if several else 'it'}, "
    if model == recommendation.all_rows_model:
        yield Part("the choice is the same", Topic.ALL_ROWS)
    else:
        yield Part(
            f"the choice {change_between(design, model, recommendation.all_rows_model)}", Topic.ALL_ROWS
        )


def _merit(ranking: Ranking) -> str:
    if ranking.exact[0]:
        return ", which fits exactly"
    if ranking.telling_criterion != ranking.criterion:
        return f" only as a guess, since the rows are too few for {ranking.criterion_name} to compare models"
    return f", the best model by {ranking.criterion_name}"


def _why_none(test: OutlierTest) -> str:
    if test.evidence is None:
        return "there are too few rows to test for outliers"
    if test.exact and test.exact.tied:
        return "the response is heavily tied, which makes no row an outlier"
    return "no row is an outlier"


def _alternatives(recommendation: Recommendation) -> Iterator[Part | str]:
    if response := recommendation.better_response:
        yield f" {TRANSFORM_ADVICE}"
        yield Part(f"try {response}", Topic.TRANSFORMATION)
    if others := recommendation.runners_up:
        change = change_between(recommendation.design, recommendation.model, others[0])
        yield "; as it stands, " if response else " "
        if len(others) == 1:
            yield Part(f"{'a' if response else 'A'} model that {change}", Topic.RUNNERS_UP)
            yield " is about as good"
        else:
            more = " or more" * (len(others) == len(recommendation.ranking) - 1)
            yield Part(f"{len(others):,}{more} other models", Topic.RUNNERS_UP)
            yield f" are about as good (the next {change})"
    if response or others:
        yield "."


def change_between(design: Design, before: Model, after: Model) -> str:
    """As "adds a and b", "drops c" or "swaps c for a and b"."""
    added = listing(design.texts(term for term in after if term not in before), _NAMED_CHANGES)
    dropped = listing(design.texts(term for term in before if term not in after), _NAMED_CHANGES)
    if added and dropped:
        return f"swaps {dropped} for {added}"
    return f"adds {added}" if added else f"drops {dropped}"
