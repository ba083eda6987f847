"""What a model had to do to be chosen, as its tests and intervals need it."""

from dataclasses import dataclass
from typing import NamedTuple


class Hurdle(NamedTuple):
    """These terms would have been dropped together if their Wald χ² had been below `height`."""

    terms: frozenset[int]
    height: float


@dataclass(frozen=True, eq=False)
class Choice:
    model: tuple[int, ...]
    hurdles: tuple[Hurdle, ...]
    spent_df: float  # what the search has fitted, beyond the model's coefficients
