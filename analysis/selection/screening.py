"""A library that is too wide to have a full model, and the few of its terms that stand in for one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import fdtrc

from analysis import limits
from analysis.arrays import Floats
from analysis.errors import InputError
from analysis.model.design import Design, Model, once_per_design
from analysis.selection.candidates import STACK_CELLS, stack_cells
from analysis.selection.ordering import penalties
from analysis.selection.space import space_of
from analysis.selection.stepwise import BEYOND, Stepwise, root_weights
from analysis.wording import count, listing
from analysis.work import Work

FEW = 10  # candidates, or rows: so small a table is searched whole
_RIVAL = 6.0  # how far behind in EBIC a model of another size may be
_LOOKALIKES = 8
_LEAST_F, _FALSE_CATEGORY = 2.0, 0.05  # to seem to matter: AIC's bar, and the chance of any idle one doing so
_MOST_TURNS = 3
_EXACT = 1e-11  # of the response's sum of squares


@dataclass(frozen=True)
class Screening:
    models: tuple[Model, ...]  # the best that were found of each size, the best by EBIC first
    rivals: int  # how many of them come close, with the first
    lookalikes: tuple[int, ...]  # terms, the most like one of the best model's first
    residuals: Floats  # of the best, weighted

    @property
    def best(self) -> Model:
        return self.models[0]


def is_wide(design: Design) -> bool:
    free = set(design.full_model).difference(design.forced)
    leaves_no_error = len(free) > FEW and design.X.shape[1] >= design.n >= FEW
    return leaves_no_error or not is_searchable(design)


def is_searchable(design: Design) -> bool:
    few = len(design.terms) - len(design.forced) <= limits.SEARCHED_WHOLE
    return few and not is_crowded(design, design.full_model) and stack_cells(design) <= STACK_CELLS


def is_crowded(design: Design, terms: Iterable[int]) -> bool:
    """The widest term counts as one column, since one category of many levels costs little."""
    widths = design.widths[list(set(terms).difference(design.forced))]
    return bool(widths.sum() - widths.max(initial=1) >= limits.SEARCHED_COLUMNS)


def refuse_crowded(design: Design, terms: Model) -> None:
    if is_crowded(design, terms):
        widest = sorted(terms, key=lambda term: -design.widths[term])[:2]
        names = listing(f"“{text}”" for text in design.texts(widest))
        raise InputError(
            f"The terms that seem to matter have more than {limits.SEARCHED_COLUMNS:,} coefficients, besides "
            "those of the largest category, and that is the limit for choosing a model. "
            + (f"Turn off one of {names}" if design.widths[widest[-1]] > FEW else "Use fewer terms")
            + ", or fit them all as they are."
        )


def first_look(design: Design, work: Work) -> Stepwise:
    """Single columns and whole categories of many levels take turns."""
    search = _singly(design, work)
    for _ in range(_MOST_TURNS * bool(design.categories)):
        if not (more := _categories_that_matter(design, search)):
            break
        design = design.forcing(more)
        search = _singly(design, work)
    return search


def _singly(design: Design, work: Work) -> Stepwise:
    """By EBIC. No model has more coefficients than half the rows that the forced terms leave."""
    forced = len(design.columns_of(design.forced))
    # Each column of a smaller category is a candidate to pay for.
    levels = int(np.sum(np.delete(design.widths, [*design.forced, *design.categories]) - 1))
    paying = replace(design, passed_over=design.passed_over + levels) if levels else design
    sizes = np.arange(min((design.n + forced) // 2, forced + limits.SEARCHED_COLUMNS + BEYOND) + 1)
    return Stepwise(design, penalties(paying, "ebic", sizes) / design.n, work, skipped=design.categories)


def _categories_that_matter(design: Design, search: Stepwise) -> list[int]:
    """Beyond the best model. Of nested ones the finer comes first, if it matters, and leaves nothing."""
    residuals, roots = search.residuals(), root_weights(design)
    df = design.n - len(design.columns_of(search.best))
    left = {term: category for term, category in design.categories.items() if term not in search.best}
    chosen, chance = list[int](), _FALSE_CATEGORY / max(len(left), 1)
    while (sse := float(residuals @ residuals)) > _EXACT and not is_crowded(design, chosen):
        margins = {}
        for term, category in left.items():
            effects = category.take_off(residuals[None].copy(), roots)[0]
            rest, size = max(sse - float(effects @ effects), _EXACT), int(design.widths[term])
            f = (sse / rest - 1) * (df - size) / size
            if f > _LEAST_F and fdtrc(size, df - size, f) < chance:
                margins[term] = df * np.log(sse / rest) - _LEAST_F * size
        if not margins:
            break
        chosen.append(term := max(margins, key=margins.__getitem__))
        left.pop(term).take_off(residuals[None], roots)
        df -= int(design.widths[term])
    return chosen


@once_per_design
def screening_of(design: Design, work: Work) -> Screening:
    search = first_look(design, work).improve()
    refuse_crowded(design, search.enough)
    rivals = np.count_nonzero(search.scores <= search.scores.min() + _RIVAL / design.n)
    lookalikes = tuple(dict.fromkeys(search.lookalikes().tolist()))
    return Screening(tuple(map(search.model, search.sizes)), int(rivals), lookalikes, search.residuals())


def full_terms(design: Design, work: Work, wanted: Iterable[int] = ()) -> Model:
    """All the terms. Of a wide library: the best model's, any `wanted`, its rivals' and their lookalikes.

    Terms that were chosen for what they explain by chance would make the error variance far too small.
    """
    if not is_wide(design):
        return design.full_model
    found, lower = screening_of(design, work), space_of(design).lower
    kept = set(found.best)
    for term in sorted(wanted):
        if not is_crowded(design, more := kept | {term, *lower[term]}):
            kept = more
    room = (design.n + len(design.columns_of(tuple(kept)))) // 3 + 2
    lookalikes = [term for term in found.lookalikes if term not in kept][:_LOOKALIKES]
    for terms in (*found.models[1 : found.rivals], *((term, *lower[term]) for term in lookalikes)):
        more = kept.union(terms)
        if len(design.columns_of(tuple(more))) <= room and not is_crowded(design, more):
            kept = more
    return tuple(sorted(kept))


def screened(design: Design, work: Work) -> Design:
    """With the terms of `full_terms` alone, and a note that names them."""
    if not is_wide(design):
        return design
    terms = full_terms(design, work)
    return design.among(terms, screening_note(design, terms))


def screening_note(design: Design, terms: Model) -> str:
    columns = design.X.shape[1] - design.intercept
    offered = count(len(design.terms), "term") + f" of {columns:,} columns" * (columns > len(design.terms))
    return (
        f"With {offered} for {count(design.n, 'row')}, a screened full model stands "
        f"in for the whole library: the best terms found and their nearest rivals, which are "
        f"{listing(design.texts(terms), limits.SEARCHED_WHOLE)}."
    )
