"""The search, as the window asks for it. The analysis is imported on the worker."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from analysis.model.design import Design
from analysis.selection.options import MOST_LISTED, RankOptions
from analysis.selection.space import count_by_size, space_of
from analysis.work import Work

if TYPE_CHECKING:
    from analysis.selection.result import Ranking

_QUICK_CELLS = 1e9  # models times the square of the columns: about a second of listing


def rank_models(design: Design, options: RankOptions, work: Work) -> Iterator[Ranking]:
    from analysis.selection.ranking import rank

    yield from rank(design, all_if_quick(design, options), work)


def estimate(design: Design, options: RankOptions, work: Work) -> float:
    from analysis.selection.ranking import estimate_seconds

    return estimate_seconds(design, all_if_quick(design, options), work)


def all_if_quick(design: Design, options: RankOptions) -> RankOptions:
    if options.best or options.top:
        return options
    counts = count_by_size(space_of(design), options.max_size)
    most = min(MOST_LISTED, _QUICK_CELLS / design.X.shape[1] ** 2)
    return replace(options, all=True) if counts.exact and sum(counts.by_size) <= most else options
