"""Ranking the subsets of a library: exactly, if a bounded effort can prove it."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from analysis import limits
from analysis.arrays import Floats, Ints
from analysis.errors import InputError
from analysis.fitting.least_squares import least_squares
from analysis.model.design import Design, Model
from analysis.selection.bounded import FIRST_LOOK, BoundedSearch
from analysis.selection.candidates import STACK_CELLS, candidates_of, stack_cells
from analysis.selection.factor import factor_of
from analysis.selection.notes import notes_on
from analysis.selection.options import RankOptions
from analysis.selection.ordering import best_first, contest_by_size, overall_contest, place_within_size
from analysis.selection.plan import PRESS_EFFORT, Plan, plan_for
from analysis.selection.press import press_effort, press_of, with_twins_equal
from analysis.selection.result import Ranking
from analysis.selection.screening import (
    FEW,
    full_terms,
    is_crowded,
    is_searchable,
    is_wide,
    screening_note,
    screening_of,
)
from analysis.selection.search import EFFORT_PER_SECOND, Found, TreeSearch
from analysis.selection.space import space_of
from analysis.work import Work

BOUND = 4.0  # seconds of one core, reckoned from the effort
_SCREENED_BOUND = 0.5  # among screened terms there is nothing to prove
_PAST_THE_BEST = 5  # sizes
_UNPROVEN = (
    "These are the best models found with a bounded effort, and better ones may exist. “Keep searching” "
    "(--exact) lifts the bound."
)
_LED = "The recommended model is first: its score also charges for each choice, and Δ does not."
_LISTING_SECONDS = 5e-7  # for each model


def rank(
    design: Design,
    options: RankOptions,
    work: Work,
    leader: Model | None = None,
    seconds: float = BOUND,
    press: bool = True,
) -> Iterator[Ranking]:
    """The best models so far, now and then; the last ranking is complete. A `leader` stands first.

    Unless the options ask for a proof, the exact search gives up after the effort of so many `seconds`.
    Without `press` that statistic is left empty, unless it is the criterion.
    """
    if not _is_screened(design, options):
        yield from _rank(_plan(design, design, options, work), leader, _bound(options, seconds), press, work)
        return
    work.enter("screening the terms")
    found, full = screening_of(design, work), full_terms(design, work, leader or ())
    largest = options.max_size or len(design.columns_of(found.best)) + _PAST_THE_BEST
    kept, most = set(full), limits.SEARCHED_WHOLE + len(design.forced)
    for model in found.models:
        more = kept.union(model)
        if len(design.columns_of(model)) <= largest and len(more) <= most and not is_crowded(design, more):
            kept = more
    terms = tuple(sorted(kept))
    plan = _plan(design.among(terms), design, replace(options, max_size=largest), work)
    note = f"Only {len(terms):,} of the terms, and sizes up to {largest:,}, were searched closely."
    if held := set(np.flatnonzero(plan.candidates.forced).tolist()) - set(
        space_of(plan.candidates.design).forced
    ):
        note += f" “{plan.candidates.design.label(tuple(held))}” was kept in every model."
    inner = None if leader is None else tuple(map(terms.index, leader))
    for ranking in _rank(plan, inner, _bound(options, min(seconds, _SCREENED_BOUND)), press, work):
        members = np.zeros((len(ranking), len(design.terms)), dtype=bool)
        members[:, terms] = ranking.members
        notes = (_UNPROVEN, note, *(each for each in ranking.notes if each != _UNPROVEN))
        yield replace(ranking, design=design, members=members, proven=False, notes=notes)


def _is_screened(design: Design, options: RankOptions) -> bool:
    return not (options.exact or options.all or is_searchable(design))


def _bound(options: RankOptions, seconds: float) -> float:
    return math.inf if options.exact or options.all else seconds * EFFORT_PER_SECOND


def _plan(searched: Design, whole: Design, options: RankOptions, work: Work) -> Plan:
    is_too_large = searched is not whole and stack_cells(searched) > STACK_CELLS
    widest = int(np.argmax([len(term.columns) * (not term.forced) for term in searched.terms] or [0]))
    candidates = candidates_of(searched, work, (widest,) * is_too_large)
    if (searched is whole and whole.n > whole.X.shape[1]) or not is_wide(whole):
        return plan_for(candidates, options)
    if whole.n < FEW:  # some terms would fit any response
        return plan_for(replace(candidates, variance=math.nan), options)
    terms = full_terms(whole, work)
    variance = factor_of(whole.among(terms), work).variance(whole.n)
    plan = plan_for(replace(candidates, variance=variance), options)
    return replace(plan, notes=(*plan.notes, f"For Cp: {screening_note(whole, terms)}"))


def _rank(plan: Plan, leader: Model | None, bound: float, press: bool, work: Work) -> Iterator[Ranking]:
    work.enter("searching the subsets")
    search = BoundedSearch(
        plan.new_search(), plan.candidates, plan.sizes, plan.criterion, not plan.top, bound
    )
    next_snapshot = FIRST_LOOK
    for effort in search.rounds(work):
        if effort >= next_snapshot and len((found := search.found()).sse):
            yield _ranking(plan, found, leader, work, complete=False, proven=False, with_press=False)
            next_snapshot = effort + FIRST_LOOK + 1_000 * len(found.sse)
    found = search.found()
    if not len(found.sse):
        raise InputError(
            "No model is as small as the largest size allows.", "Raise it.", flags=["--max-size"]
        )
    work.enter("")  # or the search's estimate would stand for whatever follows
    yield _ranking(plan, found, leader, work, complete=True, proven=search.tree.finished, with_press=press)


def estimate_seconds(design: Design, options: RankOptions, work: Work, seconds: float = BOUND) -> float:
    """Good to a factor of a few. A large search is begun and sampled, so call this off the GUI thread."""
    if _is_screened(design, options):
        return 2 * _SCREENED_BOUND
    plan = _plan(design, design, options, work)
    slots = plan.contest.places * (int(plan.contest.group.max()) + 1)
    press = slots * float(press_effort(plan.candidates, plan.sizes.stop // 2))
    effort = press if plan.criterion == "press" else min(press, PRESS_EFFORT)
    if not plan.listing:
        search = plan.new_search()
        search.run(work, FIRST_LOOK / 10)
        effort += min(search.effort + search.effort_left(work), _bound(options, seconds))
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
    tree = TreeSearch(candidates, contest_by_size(candidates, ranks, count), ranks)
    search = BoundedSearch(tree, candidates, ranks, "sse", True, seconds * EFFORT_PER_SECOND)
    deque(search.rounds(work.part()), maxlen=0)
    found = search.found()
    order = best_first(overall_contest(candidates, "sse", count), found.sse, found.size, found.members)
    models = (tuple(np.flatnonzero(members).tolist()) for members in found.members[order])
    return [model for model in models if len(design.columns_of(model)) == size][:count]


def _ranking(
    plan: Plan, found: Found, leader: Model | None, work: Work, complete: bool, proven: bool, with_press: bool
) -> Ranking:
    candidates, design = plan.candidates, plan.candidates.design
    contest = overall_contest(candidates, plan.criterion, 0)
    first = None
    if leader is not None:
        if found.place_of(leader) is None:
            fit = least_squares(design, leader, work)
            found = found.including(leader, fit.sse / design.scaled.y_scale**2, fit.rank)
        first = found.place_of(leader)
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
        computed = max(int(np.searchsorted(efforts, PRESS_EFFORT)), 1) if with_press else 0
        press = np.full(len(kept), np.nan)
        if computed:
            press[:computed] = _press(plan, found, kept[:computed], work.part())
    units = design.scaled.y_scale**2
    members, size, sse = found.members[kept], found.size[kept], sse[kept] * units
    notes = (
        *[_UNPROVEN] * (complete and not proven),
        *plan.notes,
        *notes_on(plan, members[0], sse[0] == 0 and size[0] < design.n),
    )
    if 0 < computed < len(kept):
        notes += (f"PRESS was computed for the first {computed:,} models only, to save time.",)
    return Ranking(
        design,
        plan.criterion,
        members,
        size,
        sse,
        press * units,
        candidates.variance * units,
        plan.scope,
        complete,
        notes + (_LED,) * bool(led),
        bool(led),
        proven,
    )


def _press(plan: Plan, found: Found, models: Ints, work: Work) -> Floats:
    press = press_of(plan.candidates, found.members[models], work)
    return np.where(found.sse[models] > 0, press, 0.0 * press)


def _kept(plan: Plan, order: Ints, size: Ints) -> Ints:
    return order[place_within_size(size[order]) < plan.best] if plan.best else order[: plan.top]
