"""What the Ranking table shows, and in which order. Runs on a worker: there may be a million rows."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.late import late
from analysis.sheet import Field
from analysis.work import Work

if TYPE_CHECKING:
    from analysis.forward.result import Monitoring
    from analysis.selection.result import Ranking

NEW = np.inf  # the move of a model that was not listed before
_MOVE = "Places gained or lost since rows were last excluded or brought back."


@dataclass(frozen=True, eq=False)
class Columns:
    """Every array is by place in the ranking."""

    ranking: Ranking
    title: str
    fields: dict[str, Field]  # the most useful first
    monitoring: Monitoring | None = None
    followed: tuple[Ints, ...] = ()  # the place of each model of each search, or −1


@dataclass(frozen=True, eq=False)
class Listing:
    ranking: Ranking
    title: str
    fields: dict[str, Field]
    order: Ints  # the place shown in each row
    rows: Ints  # the row of each place
    step: int | None  # if the order follows Cp at that step


def make_columns(ranking: Ranking, before: Ranking | None, _: Work) -> Columns:
    fields = late.selection.sheets.ranking_fields(ranking)
    fields["rank"] = replace(fields["rank"], heading="#")
    fields["difference"] = replace(fields["difference"], heading="Δ")
    fields["weight"] = replace(fields["weight"], heading="Weight")
    first = ["rank", ranking.telling_criterion, "difference", "terms", "size", "weight"]
    if before is not None:
        places = _places_in(before, ranking)
        fields["move"] = Field("Move", np.where(places < 0, NEW, places - np.arange(len(ranking))), _MOVE, 1)
        first.insert(1, "move")
    ranking.build_index()
    return Columns(
        ranking, late.selection.sheets.summary(ranking), {name: fields[name] for name in first} | fields
    )


def _places_in(before: Ranking, ranking: Ranking) -> Ints:
    """Or −1. On other rows, the search may have found other terms."""
    columns = {term.text: column for column, term in enumerate(before.design.terms)}
    former = np.array([columns.get(term.text, -1) for term in ranking.design.terms], dtype=np.int64)
    members = np.zeros((len(ranking), len(columns)), dtype=bool)
    members[:, former[former >= 0]] = ranking.members[:, former >= 0]
    return np.where(ranking.members[:, former < 0].any(axis=1), -1, before.places_of(members))


def with_searches(columns: Columns, monitoring: Monitoring, _: Work) -> Columns:
    followed = tuple(columns.ranking.places_of_models(search.models) for search in monitoring.searches)
    return replace(columns, monitoring=monitoring, followed=followed)


def make_listing(columns: Columns, step: int | None, sort_by: str, descending: bool, _: Work) -> Listing:
    """`sort_by` names a field, or none. Empty cells always come last."""
    ranking, title, fields = columns.ranking, columns.title, columns.fields
    order = np.arange(len(ranking))
    cp = None if step is None else _cp_at(columns, step)
    if cp is None or np.isnan(cp).all():
        step = None
    else:
        followed = np.flatnonzero(~np.isnan(cp))
        order = np.concatenate([followed[np.argsort(cp[followed], kind="stable")], order[np.isnan(cp)]])
        meaning = f"Cp on the {step:,} rows of the forward search's subset. Other columns are for all rows."
        fields = {
            "rank": fields["rank"],
            "step": Field("Cp(m)", cp, meaning, 4),
            "terms": fields["terms"],
        } | fields
        title = f"Ordered by Cp at step m = {step:,} of the forward search"
    if sort_by == "terms":
        order = np.lexsort([*np.packbits(~ranking.members, axis=1).T[::-1], ranking.size])
        order = order[::-1] if descending else order
    elif sort_by in fields:
        keys = np.asarray(fields[sort_by].values, dtype=float)[order]
        order = order[np.argsort(-keys if descending else keys, kind="stable")]
    rows = np.empty_like(order)
    rows[order] = np.arange(len(order))
    return Listing(ranking, title, fields, order, rows, step)


def _cp_at(columns: Columns, step: int) -> Floats:
    cp = np.full(len(columns.ranking), np.nan)
    searches = columns.monitoring.searches if columns.monitoring else ()
    for search, places in zip(searches, columns.followed, strict=True):
        for column in np.flatnonzero(search.m == step):
            cp[places[places >= 0]] = search.cp[places >= 0, column]
    return cp
