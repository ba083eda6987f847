"""A library that is too wide to have a full model, and the few of its terms that stand in for one."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from analysis import limits
from analysis.model.design import Design, Model, once_per_design
from analysis.selection.ordering import penalties
from analysis.selection.space import space_of
from analysis.selection.stepwise import Stepwise
from analysis.wording import count, listing
from analysis.work import Work

FEW = 10  # candidates, or rows: so small a table is searched whole
_RIVAL = 6.0  # how far behind in EBIC a model of another size may be
_LOOKALIKES = 8


@dataclass(frozen=True)
class Screening:
    models: tuple[Model, ...]  # the best that were found of each size, the best by EBIC first
    rivals: int  # how many of them come close, with the first
    lookalikes: tuple[int, ...]  # terms, the most like one of the best model's first

    @property
    def best(self) -> Model:
        return self.models[0]


def is_wide(design: Design) -> bool:
    candidates = len(design.terms) - len(design.forced)
    has_no_error = design.X.shape[1] >= design.n >= FEW
    return candidates > limits.SEARCHED_WHOLE or (candidates > FEW and has_no_error)


def first_look(design: Design, work: Work) -> Stepwise:
    """By EBIC. No model has more coefficients than half the rows that the forced terms leave."""
    sizes = np.arange((design.n + len(design.columns_of(design.forced))) // 2 + 1)
    return Stepwise(design, penalties(design, "ebic", sizes) / design.n, work)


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
    if not is_wide(design):
        return design.full_model
    found, lower = screening_of(design, work), space_of(design).lower
    kept = {*found.best}.union(*({term, *lower[term]} for term in wanted))
    room = (design.n + len(design.columns_of(tuple(kept)))) // 3 + 2
    lookalikes = [term for term in found.lookalikes if term not in kept][:_LOOKALIKES]
    for terms in (*found.models[1 : found.rivals], *((term, *lower[term]) for term in lookalikes)):
        more = kept.union(terms)
        if len(design.columns_of(tuple(more))) <= room and len(more) <= limits.SEARCHED_WHOLE:
            kept = more
    return tuple(sorted(kept))


def screened(design: Design, work: Work) -> Design:
    """With the terms of `full_terms` alone, and a note that names them."""
    if not is_wide(design):
        return design
    terms = full_terms(design, work)
    return design.among(terms, screening_note(design, terms))


def screening_note(design: Design, terms: Model) -> str:
    return (
        f"With {count(len(design.terms), 'term')} for {count(design.n, 'row')}, a screened full model stands "
        f"in for the whole library: the best terms found and their nearest rivals, which are "
        f"{listing(design.texts(terms), limits.SEARCHED_WHOLE)}."
    )
