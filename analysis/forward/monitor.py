"""Forward Cp and AIC for every model of the chosen sizes (Atkinson and Riani, 2008)."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from analysis.arrays import Ints
from analysis.forward.cp_curves import Followed, FullModel, follow, full_model_of
from analysis.forward.cp_envelopes import cp_envelope
from analysis.forward.options import ForwardOptions
from analysis.forward.path import SearchPath
from analysis.forward.plan import SizePlan, plan_sizes
from analysis.forward.promising_models import Screen
from analysis.forward.result import Monitoring, SizeSearch
from analysis.forward.schedule import schedule_for
from analysis.forward.search import TooDependent
from analysis.forward.shortlist import Shortlist
from analysis.forward.submodels import Submodels, models_named
from analysis.model.design import Design, Model
from analysis.selection import ranking
from analysis.selection.options import MOST_KEPT, RankOptions
from analysis.selection.space import models_of_size
from analysis.wording import count
from analysis.work import Work

_BATCH_SECONDS = 0.01
_WORTH_WAITING = 10.0  # seconds that an estimate may spend on finding the library's rank
_FIRST_GUESS = 10  # models, until then


def monitor(
    design: Design, options: ForwardOptions, seed: int, work: Work, starts: Mapping[Model, Ints] | None = None
) -> Iterator[Monitoring]:
    """Snapshots are cumulative. `starts` gives every model's start instead of a robust fit."""
    ruled_out = Submodels(design, models_named(design, options.skip))
    work.enter("choosing the models")
    full = full_model_of(design, work)
    plans = plan_sizes(full, options, work.part())
    sizes = tuple(plan.schedule.size for plan in plans)
    screen = Screen(design, full.size, seed, work.part())
    notes = _library_notes(full, options, sizes)
    finished: tuple[SizeSearch, ...] = ()
    rejected: list[Model] = []
    done, total = 0.0, sum(plan.followed * plan.seconds for plan in plans)
    for plan in plans:
        models = _candidates(full, plan, screen, ruled_out, Submodels(design, rejected), notes, work)
        if not finished:
            work.enter("following the models")
        total -= (plan.followed - len(models)) * plan.seconds
        for found in _search_size(full, plan, models, options, seed, starts or {}, work):
            if found.complete:
                notes += _result_notes(found, len(models))
            work.report(done + len(found.models) * plan.seconds, total)
            yield Monitoring(design, sizes, (*finished, found), tuple(dict.fromkeys(notes)))
        finished += (found,)
        done += len(models) * plan.seconds
        rejected += [found.models[index] for index in found.rejected if options.prune]


def estimate_seconds(design: Design, options: ForwardOptions, seed: int, work: Work) -> float:
    """Good to a factor of a few, and without the gain from pruning. Call it off the GUI thread."""
    columns = design.X.shape[1]
    factoring = schedule_for(design.n, 1, ForwardOptions()).seconds(min(columns, design.n))
    if factoring > _WORTH_WAITING:
        return _FIRST_GUESS * factoring / work.threads
    full, seconds = full_model_of(design, work), 0.0
    for plan in plan_sizes(full, options, work):
        seconds += plan.followed * plan.seconds / work.threads
        if plan.screened:
            best = RankOptions(best=min(plan.followed, MOST_KEPT), max_size=plan.schedule.size)
            seconds += 2 * min(ranking.estimate_seconds(design, best, work), plan.screening)
    return seconds


def _candidates(
    full: FullModel,
    plan: SizePlan,
    screen: Screen,
    ruled_out: Submodels,
    pruned: Submodels,
    notes: list[str],
    work: Work,
) -> list[Model]:
    """The models to follow. Adds to `notes` why others are not."""
    design, size = full.design, plan.schedule.size

    def is_dependent(model: Model) -> bool:
        work.check()
        return full.is_dependent and len(full.independent(design.columns_of(model), work)) < size

    models = (
        screen.best(size, plan.followed, plan.screening)
        if plan.screened
        else list(models_of_size(design, size))
    )
    if plan.screened:
        notes.append(
            f"Size {size} has {plan.available:,} models. Only {len(models):,} were considered: those "
            "found to fit best on all rows, or on the rows near a robust fit. Raise the most models "
            "(--max-models) to follow more."
        )
    for is_skipped, reason in (
        (ruled_out.__contains__, "as asked (--skip)"),
        (pruned.__contains__, "lying within a larger model that was rejected"),
        (is_dependent, "with terms that depend on each other"),
    ):
        kept = [model for model in models if not is_skipped(model)]
        if len(kept) < len(models):
            notes.append(f"Size {size}: skipped {count(len(models) - len(kept), 'model')} {reason}.")
        models = kept
    return models


def _search_size(
    full: FullModel,
    plan: SizePlan,
    models: list[Model],
    options: ForwardOptions,
    seed: int,
    starts: Mapping[Model, Ints],
    work: Work,
) -> Iterator[SizeSearch]:
    design, schedule = full.design, plan.schedule
    size, m = schedule.size, schedule.m
    envelopes = {
        quantile: cp_envelope(quantile, m, size, full.size) for quantile in sorted(options.quantiles)
    }
    shortlist = Shortlist(schedule, full.size, options)
    followed: list[Model] = []
    paths: list[SearchPath] = []
    cp, aic = np.empty((2, len(models), len(m)))
    batches = _batches(models, plan.seconds, work.threads)
    shared, threads_each = schedule.sharing(len(batches), work)
    constant, spans = [0] * design.intercept, [list(term.columns) for term in design.terms]

    def follow_batch(batch: list[Model]) -> list[tuple[list[Model], Followed]]:
        """In one piece, unless a model turns out to be too nearly dependent and must be left out."""
        if not batch:
            return []
        columns = np.array([constant + [j for term in model for j in spans[term]] for model in batch])
        given = np.array([starts[model] for model in batch]) if starts else None
        try:
            return [(batch, follow(full, columns, schedule, seed, work.part(threads_each), given))]
        except TooDependent:
            return [piece for model in batch for piece in follow_batch([model])] if len(batch) > 1 else []

    for batch, pieces in zip(batches, shared.map(follow_batch, batches), strict=True):
        for piece, result in pieces:
            lines = slice(len(followed), len(followed) + len(piece))
            cp[lines], aic[lines] = result.cp, result.aic
            followed, paths = followed + piece, paths + result.paths
            shortlist.add(result.cp)
        end, complete = len(followed), batch is batches[-1]
        planned = end if complete else len(models)
        yield SizeSearch(
            design=design,
            size=size,
            full_size=full.size,
            m=m,
            envelopes=envelopes,
            models=followed,
            paths=paths,
            cp=cp[:end],
            aic=aic[:end],
            shortlist=shortlist.listed,
            rejected=shortlist.rejected,
            threshold=shortlist.threshold,
            final_steps=shortlist.final_steps,
            skipped=plan.available - planned,
            planned=planned,
            complete=complete,
        )


def _batches(models: list[Model], seconds_each: float, threads: int) -> list[list[Model]]:
    """Brief enough to be seen arriving, and equally many for each thread. There is always one."""
    rounds = math.ceil(len(models) * seconds_each / _BATCH_SECONDS / threads)
    batches = max(min(rounds * threads, len(models)), 1)
    return [models[i * len(models) // batches : (i + 1) * len(models) // batches] for i in range(batches)]


def _library_notes(full: FullModel, options: ForwardOptions, sizes: tuple[int, ...]) -> list[str]:
    notes = []
    if full.is_dependent:
        notes.append(
            f"Some terms depend on others, so the full model's {full.design.X.shape[1]:,} columns count as "
            f"{full.size:,}."
        )
    if sizes[0] == full.size:
        notes.append(
            f"A model of size {full.size} is the full model, so its Cp is {full.size} at every step."
        )
    if options.first_step and options.first_step <= sizes[0]:
        notes.append("Monitoring begins once the subset has more rows than the model has coefficients.")
    return notes


def _result_notes(found: SizeSearch, attempted: int) -> list[str]:
    notes = []
    if failed := attempted - len(found.models):
        notes.append(
            f"Size {found.size}: skipped {count(failed, 'model')} too nearly dependent to start from."
        )
    exact = np.isnan(found.cp[:, -found.final_steps :][:, found.m[-found.final_steps :] > found.full_size])
    if exact.size and exact.all():
        notes.append("The full model fits every row exactly, so Cp and AIC are undefined.")
    elif exact.any():
        notes.append("Cp and AIC are undefined at the steps where the full model fits the subset exactly.")
    return notes
