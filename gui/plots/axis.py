"""An axis whose numbers can be told apart, and stop where the data do."""

import math

import numpy as np
import pyqtgraph as pg

from gui.plots.scale import Scale


class Axis(pg.AxisItem):
    last_tick = -np.inf  # an empty plot has no numbers, nor has the margin that holds the labels
    ruler = Scale()  # pyqtgraph has its own meaning for `scale`

    def use_scale(self, scale: Scale) -> None:
        if scale != self.ruler:
            self.ruler, self.picture = scale, None
            self.update()

    def number_up_to(self, last_tick: float) -> None:
        if last_tick != self.last_tick:
            self.last_tick, self.picture = last_tick, None
            self.update()

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        if self.ruler.logarithmic and size > 0 and high > low:
            numbered, plain = self.ruler.ticks(low, high, size)
            levels = [(1.0, numbered), (0.0, plain)]
        else:
            levels = super().tickValues(low, high, size)
        return [(spacing, [tick for tick in ticks if tick <= self.last_tick]) for spacing, ticks in levels]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        """With as many digits as tell neighbours apart, however far they are from zero."""
        if self.ruler.logarithmic:
            return [self.ruler.text(value) if spacing else "" for value in values]
        decimals = math.ceil(-math.log10(spacing)) + 1
        largest = max(map(abs, values), default=0.0)
        digits = 15 if largest < 1e7 else min(decimals + len(f"{largest:.0f}"), 15)
        return [f"{round(value, decimals) + 0.0:.{digits}g}" for value in values]
