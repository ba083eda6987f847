"""Added-variable t along the forward search (Atkinson and Riani, 2002).

Each term is tested on the subsets of a search that leaves it out, so its t keeps Student's distribution.
"""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.errors import InputError
from analysis.fitting.criteria import error_variance
from analysis.forward.cp_curves import full_model_of
from analysis.forward.cp_envelopes import f_quantiles
from analysis.forward.options import ForwardOptions
from analysis.forward.path import SearchPath
from analysis.forward.schedule import schedule_for
from analysis.forward.search import data_of, refit
from analysis.model.design import Design, Model
from analysis.wording import count, listing
from analysis.work import Work

LEVEL = 0.99


@dataclass(frozen=True, eq=False)
class AddedT:
    terms: Model
    m: Ints  # (steps,)
    t: Floats  # (terms, steps) NaN where the subset cannot test the term
    band: Floats  # (steps,) a term with no effect lies within ± this at 99% of steps
    paths: tuple[SearchPath, ...]  # by term
    notes: tuple[str, ...]


def added_t(
    design: Design, model: Model, seed: int, work: Work, starts: dict[int, Ints] | None = None
) -> AddedT:
    """A term of several columns gets √F, scaled so that it leaves the band when F is significant.

    `starts` replaces the robust starts of some terms' searches by given positions.
    """
    if not model:
        raise InputError("The model has no term to test. Choose one with more than the constant.")
    full = full_model_of(design, work)
    size = len(full.independent(design.columns_of(model), work))
    if design.n <= size:
        raise InputError(f"Too few rows: testing {count(size, 'coefficient')} takes more than {design.n:,}.")
    schedule = schedule_for(design.n, size, ForwardOptions())
    m = schedule.m
    critical = f_quantiles(LEVEL, 1, m - size)
    shared, threads_each = schedule.sharing(len(model), work)

    def test(term: int) -> tuple[Floats, SearchPath]:
        others = full.independent(design.columns_of(tuple(each for each in model if each != term)), work)
        columns = full.independent(np.append(others, design.terms[term].columns), work)
        start, part = (starts or {}).get(term), work.part(threads_each)
        without = schedule.search(data_of(design.scaled, others), seed, full.resolution, part, start)
        if len(columns) == len(others):
            return np.full(len(m), np.nan), without.path
        both = refit(data_of(design.scaled, columns), without, full.resolution, work)
        added = (both.rank - len(others)).astype(np.int64)
        variance = error_variance(np.where((added > 0) & (both.rss > 0), both.rss, np.nan), m, both.rank)
        if len(columns) == len(others) + 1:
            return both.last_slope * np.sqrt(both.last_squares / variance), without.path
        f = np.maximum(without.rss - both.rss, 0) / variance / added
        for width in np.unique(added[added > 0]).tolist():  # a subset may lack some levels
            steps = added == width
            f[steps] /= f_quantiles(LEVEL, width, m[steps] - len(others) - width)
        return np.sqrt(f * critical), without.path

    t, paths = np.empty((len(model), len(m))), list[SearchPath]()
    for index, (values, path) in enumerate(shared.map(test, model)):
        t[index] = values
        paths.append(path)
        work.report(index + 1, len(model))
    return AddedT(model, m, t, np.sqrt(critical), tuple(paths), _notes(design, model, t))


def estimate_seconds(design: Design, model: Model, work: Work) -> float:
    size = min(len(design.columns_of(model)), design.n)
    return len(model) * schedule_for(design.n, size, ForwardOptions()).seconds(size) / work.threads


def _notes(design: Design, model: Model, t: Floats) -> tuple[str, ...]:
    notes = []
    if wide := [term for term in model if len(design.terms[term].columns) > 1]:
        notes.append(
            f"The columns of {listing(design.texts(wide))} are tested together: the curve has no sign, "
            "and is above the band where the F test is significant at 1%."
        )
    if empty := [term for term, values in zip(model, t, strict=True) if np.isnan(values).all()]:
        notes.append(
            f"There is no test of {listing(design.texts(empty))}: a term needs something that the others "
            "lack, and the model some error to measure."
        )
    return tuple(notes)
