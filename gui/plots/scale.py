"""Where values are drawn along an axis."""

import math
from dataclasses import dataclass

import numpy as np

from gui.plots.marks import Numbers

_SPAN = 200  # the largest value over the least, for a logarithmic axis to be the natural one
_CROWDED = 0.15  # of a linear axis, in which half of the distinct values must then lie
_ZERO_GAP = 0.12  # of a logarithmic axis, between zero and the first value
_SAMPLE = 5_000


@dataclass(frozen=True)
class Scale:
    logarithmic: bool = False
    floor: float = 0.0  # on a logarithmic axis, zero and anything else below this is drawn here
    has_zero: bool = False  # among the data, as a blank in a dilution series

    def positions(self, values: Numbers) -> Numbers:
        return np.log10(np.maximum(values, self.floor)) if self.logarithmic else values

    def ticks(self, low: float, high: float, pixels: float) -> tuple[list[float], list[float]]:
        """Of a logarithmic axis, between two positions: those that are numbered, and the others."""
        powers = range(max(math.floor(low), -300), min(math.ceil(high), 300) + 1)
        per_decade, zero = pixels / (high - low), math.log10(self.floor)
        start = max(low, zero + 30 / per_decade) if self.has_zero else low

        def at(*factors: int) -> list[float]:
            places = (power + math.log10(factor) for power in powers for factor in factors)
            return [place for place in places if start <= place <= high]

        every = at(*range(1, 10))
        numbered = every if per_decade > 900 else at(1, 2, 5) if per_decade > 130 else at(1)
        numbered = numbered[:: -math.ceil(27 / per_decade)][::-1]
        plain = [place for place in every if place not in numbered and per_decade > 40]
        return [zero] * self.has_zero + numbered, plain

    def text(self, position: float) -> str:
        if self.has_zero and position == math.log10(self.floor):
            return "0"
        return f"{10**position:.6g}"


def scale_for(values: Numbers, wanted: str | None, suits: bool = True) -> Scale:
    """With none `wanted`, it is logarithmic if that `suits` and the values crowd near zero over decades."""
    if wanted == "linear" or not (wanted or suits) or (lowest := np.fmin.reduce(values, initial=np.inf)) < 0:
        return Scale()
    most, some = float(np.fmax.reduce(values, initial=0)), values[:: len(values) // _SAMPLE + 1]
    is_crowded = np.any(some > 0) and np.median(np.unique(some[some > 0])) < _CROWDED * most
    if not (wanted or is_crowded):
        return Scale()
    least = float(lowest or np.min(values, where=values > 0, initial=np.inf))
    if least >= most or not (wanted or most >= _SPAN * least):
        return Scale()
    if lowest == 0:
        return Scale(True, least * (least / most) ** _ZERO_GAP, True)
    return Scale(True, least / 1e6)
