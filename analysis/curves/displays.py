"""What the window and the report show of a curve. Each of these is run on a worker."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats
from analysis.curves import sheets
from analysis.curves.along import Along, along_its_column
from analysis.curves.calibration import Inverted
from analysis.curves.fit import CurveFit
from analysis.curves.groups import Difference, difference_sentence
from analysis.fitting.curves import axis_of
from analysis.fitting.prediction import Estimates
from analysis.fitting.sheets import summary
from analysis.sheet import Sheet
from analysis.work import Work

_GRID = 300
_CROWDED = 0.15  # of the axis; with half of the values inside it, a logarithmic axis is the natural one
_ZERO_GAP = 0.12  # of a logarithmic axis, between zero and the first value


@dataclass(frozen=True, eq=False)
class Ruler:
    """Where values of x are drawn. A logarithmic axis gives zero a place of its own, to the left."""

    along: Along
    logarithmic: bool

    @property
    def allows_logarithm(self) -> bool:
        values = self.along.column.values
        return bool(self.along.column.kind == "number" and values.min() >= 0 and np.ptp(values[values > 0]))

    def positions(self, x: Floats) -> Floats:
        if not self.logarithmic:
            return axis_of(replace(self.along.column, values=x)).positions
        return np.asarray(np.log10(np.maximum(x, self._zero)))

    @property
    def label(self) -> str:
        return axis_of(self.along.column).label + " (log scale)" * self.logarithmic

    @cached_property
    def ticks(self) -> list[tuple[float, str]]:
        """Empty for a plain axis, which numbers itself."""
        if not self.logarithmic:
            return []
        least, most = self._ends
        powers = np.arange(np.floor(np.log10(least)), np.ceil(np.log10(most)) + 1)
        factors = (1, 2, 5) if len(powers) <= 5 else (1,)
        values = [factor * 10**power for power in powers[:: len(powers) // 12 + 1] for factor in factors]
        values = [0.0] * int(self.along.column.values.min() == 0) + [
            each for each in values if each > 0.9 * least
        ]
        return [(float(self.positions(np.array(each))), f"{each:g}") for each in values]

    def grid(self) -> Floats:
        values = self.along.column.values
        if self.logarithmic:
            return np.geomspace(max(values.min(), self._zero), values.max(), _GRID)
        quantiles = np.quantile(values, np.linspace(0, 1, _GRID // 3))
        return np.unique(np.append(np.linspace(values.min(), values.max(), _GRID), quantiles))

    @cached_property
    def _ends(self) -> tuple[float, float]:
        values = self.along.column.values
        return float(values[values > 0].min()), float(values.max())

    @property
    def _zero(self) -> float:
        least, most = self._ends
        return float(least * (least / most) ** _ZERO_GAP)


@dataclass(frozen=True, eq=False)
class CurvePicture:
    fit: CurveFit
    ruler: Ruler | None  # None for a formula in several columns, which is shown as observed against fitted
    grid: Floats  # values of x
    estimates: tuple[Estimates, ...]  # on the grid, for each group
    caption: str

    def heights(self, point: Floats) -> list[Floats]:
        """On the grid, for each group."""
        ruler = self.ruler
        return [ruler.along.values(self.grid, group, point) for group in range(len(self.estimates)) if ruler]


class Tabled(NamedTuple):
    sheet: Sheet | None
    message: str


def picture(fit: CurveFit, logarithmic: bool | None, _: Work) -> CurvePicture:
    """None asks for a logarithmic axis if the values crowd near zero, as a dilution series does."""
    caption = f"{fit.setup.title}. {'; '.join(sheets.equations(fit))}"
    if not (along := along_its_column(fit)):
        return CurvePicture(fit, None, np.empty(0), (), caption)
    if logarithmic is None:
        distinct = np.unique(along.column.values)
        logarithmic = bool(np.median(distinct) < _CROWDED * distinct[-1])
    ruler = Ruler(along, logarithmic and Ruler(along, False).allows_logarithm)
    grid = ruler.grid()
    estimates = tuple(along.estimates(grid, group) for group in range(len(fit.setup.labels)))
    return CurvePicture(fit, ruler, grid, estimates, caption)


def parameter_table(fit: CurveFit, _: Work) -> Tabled:
    return Tabled(sheets.parameter_sheet(fit), " ".join([*fit.notes, summary(fit), *fit.design.notes]))


def difference_table(tests: list[Difference], _: Work) -> Tabled:
    if not tests:
        return Tabled(None, "Choose a column of groups above the curve, to fit and compare a curve for each.")
    return Tabled(sheets.difference_sheet(tests), difference_sentence(tests))


def calibration_table(fit: CurveFit, answers: list[Inverted], _: Work) -> Tabled:
    if not (answers and (along := along_its_column(fit))):
        return Tabled(
            None, f"Type measured values of {fit.design.response}, to find where the curve takes them."
        )
    return Tabled(sheets.calibration_sheet(fit, along.column, answers), "")
