"""Models that need not be followed, because they lie within one that was rejected or ruled out."""

from collections.abc import Sequence

import numpy as np

from analysis.errors import InputError
from analysis.model.design import Design, Model
from analysis.model.editing import meaning_of
from analysis.model.expression import parse, signature
from analysis.selection.space import space_of


class Submodels:
    """Every model that has no term beyond those of one of the given models."""

    def __init__(self, design: Design, models: Sequence[Model]) -> None:
        holds = np.zeros((len(design.terms), len(models)), dtype=bool)
        for index, model in enumerate(models):
            holds[model, index] = True
        self._all = (1 << len(models)) - 1
        # For each term, a bit for each of the models that holds it.
        self._holders = [int.from_bytes(np.packbits(line, bitorder="little"), "little") for line in holds]

    def __contains__(self, model: Model) -> bool:
        holders = self._all
        for term in model:
            holders &= self._holders[term]
        return bool(holders)


def models_named(design: Design, texts: Sequence[str]) -> list[Model]:
    """From "TERM;TERM". The forced terms go without saying."""
    forced = space_of(design).forced
    return [(*forced, *(_term_named(design, part) for part in terms_in_skip(text))) for text in texts]


def terms_in_skip(text: str) -> list[str]:
    """A semicolon between backticks belongs to a column's name."""
    parts = [""]
    for piece in text.split(";"):
        if parts[-1].count("`") % 2:
            parts[-1] += f";{piece}"
        else:
            parts.append(piece)
    return [part.strip() for part in parts if part.strip()]


def _term_named(design: Design, text: str) -> int:
    wanted = signature(parse(text, design.table))
    for index, term in enumerate(design.terms):
        if meaning_of(term.text, design.table) == wanted:
            return index
    raise InputError(f"A skipped model has the term “{text}”, which is not in the library.", flags=["--skip"])
