"""How many models the library makes, and how long ranking them will take."""

from collections.abc import Iterator

from analysis.errors import InputError
from analysis.model.design import Design
from analysis.selection.options import RankOptions
from analysis.selection.space import count_by_size, space_of
from analysis.wording import count, duration
from analysis.work import Work

_WRITTEN_OUT = 10**12


def tally(design: Design, options: RankOptions, work: Work) -> Iterator[str]:
    """The count comes first, since the estimate has to wait for the numerical code to load."""
    counts = count_by_size(space_of(design), options.max_size)
    total = sum(counts.by_size)
    models = count(total, "model") if total < _WRITTEN_OUT else f"{total:.1e} models".replace("e+", " × 10^")
    models = models if counts.exact else f"At least {models}"
    yield models
    from analysis.selection.ranking import estimate_seconds

    try:
        seconds = estimate_seconds(design, options, work)
    except InputError:  # the ranking says why it cannot run
        return
    yield f"{models}, ranked in {'under a second' if seconds < 1 else f'about {duration(seconds)}'}"
