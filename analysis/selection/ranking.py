"""Ranking the subsets of a library, exactly."""

import math
from collections.abc import Iterator

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.errors import InputError
from analysis.fitting import criteria
from analysis.fitting.least_squares import least_squares
from analysis.model.design import Design, Model
from analysis.selection.candidates import Candidates, candidates_of
from analysis.selection.notes import notes_on
from analysis.selection.options import RankOptions
from analysis.selection.ordering import best_first, contest_by_size, overall_contest, place_within_size
from analysis.selection.plan import PRESS_EFFORT, Plan, plan_for
from analysis.selection.press import press_effort, press_of, with_twins_equal
from analysis.selection.result import Ranking
from analysis.selection.search import EFFORT_PER_SECOND, Found, TreeSearch
from analysis.work import Work

_SNAPSHOT_EFFORT = 0.25 * EFFORT_PER_SECOND
_LED = (
    "The first line is the recommended model. Its score also charges for the choice of each column and "
    "shape, which this criterion does not."
)
_LISTING_SECONDS = 5e-7  # for each model


def rank(design: Design, options: RankOptions, work: Work, leader: Model | None = None) -> Iterator[Ranking]:
    """The best models so far, now and then; the last ranking is complete. A `leader` stands first."""
    plan = plan_for(candidates_of(design, work), options)
    search = plan.new_search()
    next_snapshot = next_estimate = _SNAPSHOT_EFFORT
    total = math.inf
    while not search.finished:
        if search.effort >= next_snapshot and len((found := search.found()).sse):
            yield _ranking(plan, found, leader, work, complete=False)
            next_snapshot = search.effort + _SNAPSHOT_EFFORT + 1_000 * len(found.sse)
        if search.effort >= next_estimate:
            total = search.effort + search.effort_left(work)
            next_estimate = 1.5 * search.effort + 10 * _SNAPSHOT_EFFORT
        work.report(search.effort, max(total, 1.05 * search.effort))
        search.advance(work)
    found = search.found()
    if not len(found.sse):
        raise InputError(
            "No model is as small as the largest size allows.", "Raise it.", flags=["--max-size"]
        )
    yield _ranking(plan, found, leader, work, complete=True)


def estimate_seconds(design: Design, options: RankOptions, work: Work) -> float:
    """Good to a factor of a few. A large search is begun and sampled, so call this off the GUI thread."""
    plan = plan_for(candidates_of(design, work), options)
    slots = plan.contest.places * (int(plan.contest.group.max()) + 1)
    press = slots * float(press_effort(plan.candidates, plan.sizes.stop // 2))
    effort = press if plan.criterion == "press" else min(press, PRESS_EFFORT)
    if not plan.listing:
        search = plan.new_search()
        search.run(work, _SNAPSHOT_EFFORT / 10)
        effort += search.effort + search.effort_left(work)
    return effort / EFFORT_PER_SECOND / work.threads + slots * _LISTING_SECONDS


def best_of_size(design: Design, size: int, count: int, work: Work, seconds: float = math.inf) -> list[Model]:
    """Of the independent models with this many columns, those with the smallest SSE, best first.

    A search that needs more than `seconds` gives the best so far. They are reckoned from the effort, not
    measured, so the answer is always the same.
    """
    candidates = candidates_of(design, work)
    ranks = range(max(size - candidates.aliased_columns, 1), min(size, candidates.factor.rank) + 1)
    if not ranks:
        return []
    search = TreeSearch(candidates, contest_by_size(candidates, ranks, count), ranks)
    search.run(work, seconds * EFFORT_PER_SECOND)
    found = search.found()
    order = best_first(overall_contest(candidates, "sse", count), found.sse, found.size, found.members)
    models = (tuple(np.flatnonzero(members).tolist()) for members in found.members[order])
    return [model for model in models if len(design.columns_of(model)) == size][:count]


def _ranking(plan: Plan, found: Found, leader: Model | None, work: Work, complete: bool) -> Ranking:
    candidates, design = plan.candidates, plan.candidates.design
    contest = overall_contest(candidates, plan.criterion, 0)
    first = None
    if leader is not None:
        found, first = _including(found, leader, candidates, work)
    sse = found.sse
    led = False
    if plan.criterion == "press":
        press = _press(plan, found, np.arange(len(sse)), work if complete else work.part())
        press = with_twins_equal(press, sse, contest.rounding)
        kept = _kept(plan, best_first(contest, press, found.size, found.members), found.size)
        press, computed = press[kept], len(kept)
    else:
        kept = _kept(plan, best_first(contest, sse, found.size, found.members), found.size)
        if led := first is not None and kept[0] != first:
            kept = np.append(first, kept[kept != first])[: plan.top]
        efforts = np.cumsum(press_effort(candidates, found.size[kept]))
        computed = max(int(np.searchsorted(efforts, PRESS_EFFORT)), 1) if complete else 0
        press = np.full(len(kept), np.nan)
        if computed:
            press[:computed] = _press(plan, found, kept[:computed], work.part())
    units, factor = design.scaled.y_scale**2, candidates.factor
    variance = float(criteria.error_variance(factor.full_sse * units, design.n, factor.rank))
    members, size, sse = found.members[kept], found.size[kept], sse[kept] * units
    notes = (*plan.notes, *notes_on(plan, members[0], sse[0] == 0 and size[0] < design.n))
    if 0 < computed < len(kept):
        notes += (
            f"PRESS and predicted R² were computed for the first {computed:,} models only, to save time.",
        )
    return Ranking(
        design,
        plan.criterion,
        members,
        size,
        sse,
        press * units,
        variance,
        plan.scope,
        complete,
        notes + (_LED,) * bool(led),
        bool(led),
    )


def _including(found: Found, model: Model, candidates: Candidates, work: Work) -> tuple[Found, int]:
    """Also gives the model's place among them."""
    members = np.isin(np.arange(found.members.shape[1]), model)
    if len(places := np.flatnonzero((found.members == members).all(axis=1))):
        return found, int(places[0])
    design = candidates.design
    fit = least_squares(design, model, work)
    sse = fit.sse / design.scaled.y_scale**2
    return Found(
        np.vstack([found.members, members]), np.append(found.sse, sse), np.append(found.size, fit.rank)
    ), len(found.sse)


def _press(plan: Plan, found: Found, models: Ints, work: Work) -> Floats:
    press = press_of(plan.candidates, found.members[models], work)
    return np.where(found.sse[models] > 0, press, 0.0 * press)


def _kept(plan: Plan, order: Ints, size: Ints) -> Ints:
    return order[place_within_size(size[order]) < plan.best] if plan.best else order[: plan.top]
