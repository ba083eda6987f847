"""What the checks of a recommendation find."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.model.design import ModelTexts

if TYPE_CHECKING:
    from analysis.fitting.fit import Fit

RESAMPLES = 200
_HANDFUL, _ROWS_FOR_EACH = 5, 15
_CLEAR_GAIN = 1.645  # standard errors


class Miss(NamedTuple):
    mae: float
    rmse: float

    @staticmethod
    def of(errors: Floats) -> Miss:
        return Miss(float(np.mean(np.abs(errors))), float(np.hypot.reduce(errors) / np.sqrt(len(errors))))


@dataclass(frozen=True, eq=False)
class HeldOut:
    """One entry for each row that was predicted by an analysis that had not seen it."""

    name: str  # of what is predicted
    rows: Ints  # numbers in their own table
    observed: Floats
    predicted: Floats
    covered: Mask  # by the 95% prediction interval
    least_squares: Floats  # on all the terms; NaN throughout if they are too many
    mean: Floats
    outlying: Mask  # by the recommendation on all rows
    unpredicted: int  # further rows, as with a level that the other rows lack
    folds: int = 0  # none for a file of new rows
    in_blocks: bool = False  # of consecutive rows, since neighbours in time tell of one another
    sampled: int = 0  # the rows that stood for a very long table

    @property
    def misses(self) -> tuple[Miss, Miss, Miss]:
        """Of the procedure, of least squares and of the mean."""
        own, plain, mean = (
            Miss.of(self.observed - each) for each in (self.predicted, self.least_squares, self.mean)
        )
        return own, plain, mean

    @property
    def coverage(self) -> float:
        return float(self.covered.mean())

    @property
    def typical_miss(self) -> float:
        """The outliers aside."""
        return Miss.of((self.observed - self.predicted)[~self.outlying]).mae

    @property
    def has_skill(self) -> bool:
        """It beats the mean alone by more than chance would."""
        gains = (np.abs(self.observed - self.mean) - np.abs(self.observed - self.predicted))[~self.outlying]
        return bool(gains.mean() > _CLEAR_GAIN * gains.std() / np.sqrt(len(gains)))


class Support(NamedTuple):
    term: str
    rows: tuple[int, ...] | None  # None if no set was found; empty if none was looked for


@dataclass(frozen=True, eq=False)
class Checks:
    rows_used: int
    supports: tuple[Support, ...]  # in the model's order
    most_dropped: int  # rows that the search for support may take out
    held_out: HeldOut | None = None  # None until it is known, or if no row could be predicted

    @property
    def unsearched(self) -> int:
        """Strong terms that the search had no time for."""
        return sum(rows == () for _, rows in self.supports)

    @property
    def fragile(self) -> list[tuple[str, tuple[int, ...]]]:
        """The terms that rest on a handful of rows, the weakest first."""
        handful = min(_HANDFUL, max(self.rows_used // _ROWS_FOR_EACH, 1))
        found = [(term, rows) for term, rows in self.supports if rows and len(rows) <= handful]
        return sorted(found, key=lambda each: len(each[1]))


@dataclass(frozen=True, eq=False)
class Draw:
    """What was chosen on one resample."""

    label: str
    columns: frozenset[str]
    terms: ModelTexts = ()
    # Only of the first few, which are drawn:
    rows: Ints | None = None  # the table's, with their repeats
    fit: Fit | None = None  # where the whole recommendation was made again


@dataclass(frozen=True, eq=False)
class Resampling:
    recommended: Draw
    columns: tuple[str, ...]  # that could be chosen
    draws: tuple[Draw, ...]
    is_whole: bool  # the scale and the outliers were found again too

    @property
    def drawn(self) -> tuple[Draw, ...]:
        return tuple(draw for draw in self.draws if draw.fit or draw.rows is not None)

    @property
    def inclusion(self) -> dict[str, float]:
        counts = Counter(name for draw in self.draws for name in draw.columns)
        return {name: counts[name] / len(self.draws) for name in self.columns}

    @property
    def models(self) -> dict[str, float]:
        """The share of each, the commonest first. The recommended one is there even if it never came up."""
        counts = Counter({self.recommended.label: 0})
        counts.update(draw.label for draw in self.draws)
        return {label: times / len(self.draws) for label, times in counts.most_common()}
