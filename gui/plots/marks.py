"""What a plot can be asked to draw, as plain values."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen

Numbers = NDArray[Any]
Span = tuple[float, float]

_DASHES = {
    "solid": Qt.PenStyle.SolidLine,
    "dash": Qt.PenStyle.DashLine,
    "dot": Qt.PenStyle.DotLine,
    "dash-dot": Qt.PenStyle.DashDotLine,
}


@dataclass(frozen=True, eq=False)
class Line:
    """NaN breaks the line. A line of thousands of points must have x ascending, so that it can be thinned."""

    x: Numbers
    y: Numbers
    colour: str | QColor
    width: float = 1.5
    dash: str = "solid"
    label: str = ""
    key: Hashable = None  # what a StepPlot reports when this line is picked
    symbol: str = ""  # of its rows, for a legend
    smooth: bool = False  # so it is quick to stroke as one path

    @property
    def pen(self) -> QPen:
        pen = QPen(QColor(self.colour), self.width, _DASHES[self.dash])
        pen.setCosmetic(True)
        return pen


def vertical(x: float, colour: str, dash: str = "solid") -> Line:
    """From the bottom of the plot to the top, at any zoom."""
    return Line(np.full(2, x), np.array([-1e300, 1e300]), colour, 1.0, dash)


@dataclass(frozen=True, eq=False)
class Band:
    x: Numbers  # ascending
    low: Numbers
    high: Numbers
    colour: QColor
    label: str = ""  # for the legend of an export, which has no hint beside it


def span_of(*values: Numbers, margin: float = 0.05) -> Span:
    """A range that holds every finite value, with some room round it."""
    ends = [end for each in values for end in _finite_ends(np.asarray(each))] or [0.0, 1.0]
    low, high = min(ends), max(ends)
    size = max(abs(low), abs(high))
    room = (high - low) * margin if high - low > 1e-12 * size else size * 0.05 or 1.0
    return low - room, high + room


def _finite_ends(values: Numbers) -> list[float]:
    ends = [float(end.reduce(values, None)) for end in (np.fmin, np.fmax)] if values.size else []
    return ends if np.isfinite(ends).all() else _finite_ends(values[np.isfinite(values)])
