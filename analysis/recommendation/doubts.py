"""What the data cannot tell, in the verdict's words."""

from collections.abc import Iterator

import numpy as np

from analysis.arrays import Ints
from analysis.model.design import Design, Model
from analysis.recommendation.sample import levels_of_term
from analysis.wording import count, listing, rows_phrase

_FEW_ROWS = 10
_SMALL_LEVEL = 2  # rows
_NAMED = 3
_NAMES = 10  # small levels


def refusal_of(design: Design, distinct: int) -> str:
    """Why no model can be recommended, or empty."""
    y, name = design.y, design.response
    others = y[y != y[0]]
    if not len(others) and distinct > 1:
        return f"{name} never varies, so there is nothing to explain: choose another response."
    if distinct < min(design.X.shape[1] + 2, _FEW_ROWS):
        rows = count(distinct, "row" if distinct == design.n else "distinct row")
        return f"With only {rows}, there are too few rows to choose a model: add rows, or use fewer terms."
    if not np.ptp(others):
        return f"{name} has only two values, which needs a logistic model, and ForwardFit fits none."
    return ""


def doubts_on(design: Design, model: Model, outliers: Ints) -> Iterator[str]:
    """In a level of one or two rows, an error and an effect look the same."""
    lone, split = [], []
    for index, term in enumerate(design.terms):
        small = list(_small_levels(design, index))
        if index not in model and len(small) > _NAMES:  # a column of names, which have no effect of their own
            continue
        for level, rows in small:
            where = f"{term.text} = {level}"
            if np.isin(rows, outliers).any():
                split.append((where, rows))
            elif index in model:
                lone.append((where, rows))
    for where, rows in split[:_NAMED]:
        if len(rows) == 1:
            yield f"Only {rows_phrase(rows)} has {where}, so an error there cannot be told from an effect."
        else:
            yield (
                f"Only {rows_phrase(rows)} have {where}, so the data cannot say which of them is wrong, "
                "or what effect that level has."
            )
    if lone:
        rows, levels = (
            np.concatenate([rows for _, rows in lone]),
            listing((where for where, _ in lone), _NAMED),
        )
        subject = f"The effect of {levels} rests" if len(lone) == 1 else f"The effects of {levels} rest"
        yield f"{subject} on {rows_phrase(rows, _NAMED)} alone, which cannot be tested."


def _small_levels(design: Design, index: int) -> Iterator[tuple[str, Ints]]:
    """Of a category, or of a column with two values."""
    if (levels := levels_of_term(design, index)) is not None:
        column = design.table.column(design.terms[index].node.text)
        for level in np.flatnonzero(np.isin(np.bincount(levels), range(1, _SMALL_LEVEL + 1))):
            rows = np.unique(design.rows[levels == level])
            yield column.cell_text(rows[0] - 1), rows
