"""A library that is too wide to have a full model, and the few of its terms that stand in for one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from analysis import limits
from analysis.model.design import Design, Model, once_per_design
from analysis.selection.ordering import penalties
from analysis.selection.space import space_of
from analysis.selection.stepwise import LARGEST, Stepwise
from analysis.wording import count, listing
from analysis.work import Work

FEW = 10  # candidates, or rows: so small a table is searched whole
_RIVAL = 6.0  # how far behind in EBIC a model of another size may be
_LOOKALIKES = 8
_FULL = " The screen holds no more, so other terms may matter as much: compare the fit of them all."


@dataclass(frozen=True)
class Screening:
    models: tuple[Model, ...]  # the best that were found of each size, the best by EBIC first
    rivals: int  # how many of them come close, with the first
    lookalikes: tuple[int, ...]  # terms, the most like one of the best model's first

    @property
    def best(self) -> Model:
        return self.models[0]


def is_wide(design: Design, work: Work) -> bool:
    free = set(design.full_model).difference(design.forced)
    if len(free) > FEW and design.X.shape[1] >= design.n >= FEW:  # a full model would leave no error
        return True
    if is_searchable(design, free):
        return False
    # Where more terms matter than a screen holds, a longer search of them all is the lesser evil.
    could_wait = max(len(free), _crowding(design, free)) <= limits.SEARCHED_COLUMNS
    return not (could_wait and _fills_the_screen(design, screening_of(design, work).best))


def is_searchable(design: Design, terms: Iterable[int]) -> bool:
    free = set(terms).difference(design.forced)
    return len(free) <= limits.SEARCHED_WHOLE and _crowding(design, free) <= limits.SEARCHED_COLUMNS


def refuse_crowded(design: Design, terms: Iterable[int]) -> None:
    limits.refuse_above(
        limits.SEARCHED_COLUMNS,
        _crowding(design, terms),
        "coefficients in the terms that seem to matter, besides those of the largest category",
        "Turn off a category that has many levels, or fit the model as it is.",
    )


def _crowding(design: Design, terms: Iterable[int]) -> int:
    """Their columns, but for those of the widest, since one category of many levels costs little."""
    widths = design.widths[list(terms)]
    return int(widths.sum() - widths.max(initial=0))


def _fills_the_screen(design: Design, terms: Model) -> bool:
    return len(terms) - len(design.forced) > 0.9 * LARGEST


def first_look(design: Design, work: Work) -> Stepwise:
    """By EBIC. No model has more coefficients than half the rows that the forced terms leave."""
    forced = len(design.columns_of(design.forced))
    # It takes a category's columns singly, so each of them is a candidate to pay for.
    levels = design.X.shape[1] - forced - (len(design.terms) - len(design.forced))
    singly = replace(design, passed_over=design.passed_over + levels) if levels else design
    sizes = np.arange((design.n + forced) // 2 + 1)
    return Stepwise(design, penalties(singly, "ebic", sizes) / design.n, work)


@once_per_design
def screening_of(design: Design, work: Work) -> Screening:
    search = first_look(design, work).improve()
    rivals = np.count_nonzero(search.scores <= search.scores.min() + _RIVAL / design.n)
    lookalikes = tuple(dict.fromkeys(search.lookalikes().tolist()))
    return Screening(tuple(map(search.model, search.sizes)), int(rivals), lookalikes)


def full_terms(design: Design, work: Work, wanted: Iterable[int] = ()) -> Model:
    """All the terms. Of a wide library: the best model's, any `wanted`, its rivals' and their lookalikes.

    Terms that were chosen for what they explain by chance would make the error variance far too small.
    """
    if not is_wide(design, work):
        return design.full_model
    found, lower = screening_of(design, work), space_of(design).lower
    kept = {*found.best}.union(*({term, *lower[term]} for term in wanted))
    refuse_crowded(design, kept.difference(design.forced))
    room = (design.n + len(design.columns_of(tuple(kept)))) // 3 + 2
    lookalikes = [term for term in found.lookalikes if term not in kept][:_LOOKALIKES]
    for terms in (*found.models[1 : found.rivals], *((term, *lower[term]) for term in lookalikes)):
        more = kept.union(terms)
        if len(design.columns_of(tuple(more))) <= room and is_searchable(design, more):
            kept = more
    return tuple(sorted(kept))


def screened(design: Design, work: Work) -> Design:
    """With the terms of `full_terms` alone, and a note that names them."""
    if not is_wide(design, work):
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
    ) + _FULL * _fills_the_screen(design, terms)
