"""Which terms of a wide library the search for the form is given."""

import itertools
from collections.abc import Callable, Generator
from dataclasses import replace

import numpy as np

from analysis.arrays import Floats
from analysis.model.design import Design, Model
from analysis.recommendation.explanation import Law
from analysis.recommendation.form_search import FormSearch
from analysis.recommendation.prices import choice_price
from analysis.recommendation.result import Form
from analysis.selection.screening import first_look, full_terms, screening_of
from analysis.work import Work

_MOST_ROUNDS = 3
_MOST_CURVED = 3  # terms
_CLIPPED = 0.1  # of the rows at each end: a gross response can hide every term from least squares


def shortlisted(
    design: Design, search_of: Callable[[Design], FormSearch], work: Work
) -> Generator[Form, None, Model]:
    """Screening and the search take turns, since another scale or other weights can bring out more terms."""
    work.enter("screening the terms")
    screening = screening_of(design, work)
    clipped = replace(design, y=np.clip(design.y, *np.quantile(design.y, [_CLIPPED, 1 - _CLIPPED])))
    wanted = {*first_look(clipped, work).best, *_curved(design, screening.residuals)}
    if design.y.min() > 0:  # the few largest of many factors' products would hide most of them
        wanted.update(first_look(replace(design, y=np.log(design.y)), work).improve().best)
    for _ in range(_MOST_ROUNDS):
        terms = full_terms(design, work, wanted)
        search = search_of(design.among(terms))
        # The first explanation is enough to screen by, and with a large model the others are dear.
        yield from itertools.islice(search.run(), 1 if search.scorer.is_large else None)
        found, used = search.best, {terms[variable] for variable in search.variables_used()}
        if found.law == Law() and not found.gross.any() and not search.has_found_a_form:
            break
        work.enter("screening the terms again")
        kept = np.flatnonzero(~found.gross)
        kept = kept[np.argsort(search.scorer.sample.positions[kept])]
        y, rows = found.response.rows.response[kept], design.keeping(search.scorer.sample.positions[kept])
        scaled = replace(rows, y=y, weights=found.state.weights[kept])
        left = replace(scaled, y=y - found.state.fitted[kept])
        more = {*screening_of(scaled, work).best, *first_look(left, work).best, *_curved(left, left.scaled.y)}
        wanted = used | more
        if more.issubset(terms):
            break
    return full_terms(design, work, wanted)


def _curved(design: Design, residuals: Floats) -> list[int]:
    """The terms whose squares go with the residuals beyond chance. No straight line would find them."""
    numbers = [index for index, term in enumerate(design.terms) if not term.codings]
    squares = design.scaled.lines([design.terms[index].first_column for index in numbers])
    squares -= squares.mean(axis=1, keepdims=True)
    squares *= squares
    squares -= squares.mean(axis=1, keepdims=True)
    lengths = np.einsum("ji,ji->j", squares, squares) * np.mean(residuals**2)
    evidence = np.einsum("ji,i->j", squares, residuals) ** 2 / np.where(lengths > 0, lengths, np.inf)
    strongest = np.argsort(-evidence, kind="stable")[:_MOST_CURVED]
    return [numbers[place] for place in strongest if evidence[place] > choice_price(len(numbers))]
