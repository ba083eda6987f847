"""How the errors of a recommended model are spread, as its predictions need it."""

import math
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats
from analysis.data.table import Table
from analysis.model.evaluation import ALL_ROWS, level_positions
from analysis.model.serial import Serial


@dataclass(frozen=True, eq=False)
class ErrorLaw:
    """The spread is constant, or a line in the fitted value, or goes by `column`."""

    tails: float = math.inf  # the degrees of freedom of Student's t; infinite for normal errors
    spreads: tuple[float, ...] = ()  # relative: at the two ends of the line, or of each level
    ends: tuple[float, float] | None = None  # the fitted values beyond which the line is level
    column: str = ""
    levels: tuple[str, ...] = ()
    cuts: tuple[float, ...] = ()  # if the column holds numbers: the highest of each stretch but the last
    serial: Serial | None = None

    @property
    def is_plain(self) -> bool:
        return not self.spreads and self.tails == math.inf and not self.serial

    @property
    def inflation(self) -> float:
        """Of the coefficients' variance: the weights of heavy tails were read from the residuals."""
        return 1 + 2 / (self.tails + 1)

    def spread_at(self, fitted: Floats, rows: Table) -> Floats:
        if self.ends:
            return np.asarray(np.interp(fitted, self.ends, self.spreads))
        if not self.column:
            return np.ones(len(fitted))
        if self.cuts:
            return np.array(self.spreads)[np.searchsorted(self.cuts, rows.column(self.column).values)]
        places = level_positions(rows.column(self.column), self.levels, ALL_ROWS)
        known = np.array([*self.spreads, max(self.spreads)])  # the last is for a level that was not seen
        return np.asarray(known[np.nan_to_num(places, nan=-1).astype(np.int64)])

    @property
    def spread_in_words(self) -> str:
        if self.ends:
            return f"{'grows' if self.spreads[1] > self.spreads[0] else 'shrinks'} with the mean"
        if self.cuts:
            return f"changes with {self.column}"
        return f"differs by {self.column}" if self.column else "constant"

    @property
    def tails_in_words(self) -> str:
        return "normal" if self.tails == math.inf else f"heavy (t with {self.tails:g} degrees of freedom)"
