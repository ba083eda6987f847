"""How many models the library makes, and how long ranking them will take."""

from collections.abc import Iterator
from typing import Any

from analysis import limits
from analysis.errors import InputError
from analysis.model.design import Design
from analysis.selection.options import RankOptions
from analysis.selection.space import count_by_size, space_of
from analysis.step import Step
from analysis.wording import count, duration
from analysis.work import Work

_WRITTEN_OUT = 10**12


def tally(design: Design, options: RankOptions, ranking: Step[Any], work: Work) -> Iterator[str]:
    """The count comes first, since the estimate has to wait for the numerical code to load."""
    yield (models := _models(design, options))
    try:
        seconds = ranking.seconds(work)
    except InputError:  # the ranking says why it cannot run
        return
    yield f"{models}, ranked in {'under a second' if seconds < 1 else f'about {duration(seconds)}'}"


def _models(design: Design, options: RankOptions) -> str:
    if len(design.terms) > limits.SEARCHED_WHOLE:
        return f"Models from {count(len(design.terms), 'term')}"
    counts = count_by_size(space_of(design), options.max_size)
    total = sum(counts.by_size)
    models = count(total, "model") if total < _WRITTEN_OUT else f"{total:.1e} models".replace("e+", " × 10^")
    return models if counts.exact else f"At least {models}"
