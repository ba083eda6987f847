"""Small plots side by side, which are exported as one figure."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from gui.plots.plot import Plot
from gui.session import Session
from gui.turns import turns

SomePlot = TypeVar("SomePlot", bound=Plot)
_WIDEST_ROW = 5
_AXIS_TITLE = 20  # pixels that the first plot of a row needs more than the others


class PlotGrid(QWidget, Generic[SomePlot]):
    def __init__(self, session: Session, name: str, make: Callable[[Session, str], SomePlot]) -> None:
        super().__init__()
        self.session, self._make = session, make
        self.setAccessibleName(name)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setMinimumSize(80, 60)
        self._count = 0
        self._made: list[SomePlot] = []  # plots are slow to make, so they are kept

    def draw(self, drawings: Sequence[Callable[[SomePlot], None]]) -> None:
        """Each on a plot of its own, in its turn."""
        self._count = len(drawings)
        for plot in self._made[self._count :]:
            plot.hide()
        for place, drawing in enumerate(drawings):
            turns().add(self, partial(self._make_plot, place), ("make", place))
            turns().add(self, partial(self._draw_plot, place, drawing), place)

    @property
    def plots(self) -> list[SomePlot]:
        return self._made[: self._count]

    def places(self, size: QSize) -> list[tuple[SomePlot, QRect]]:
        width, height = (size.width() - _AXIS_TITLE) // self._columns, size.height() // self.row_count
        cells = (divmod(place, self._columns) for place in range(len(self.plots)))
        return [
            (
                plot,
                QRect(j * width + _AXIS_TITLE * (j > 0), i * height, width + _AXIS_TITLE * (j == 0), height),
            )
            for plot, (i, j) in zip(self.plots, cells, strict=True)
        ]

    def resizeEvent(self, _: object) -> None:
        for place in range(len(self.plots)):  # a plot of a new size is painted anew
            turns().add(self, partial(self._move_plot, place), ("move", place))

    @property
    def row_count(self) -> int:
        return 1 if self._count < 5 else max(math.ceil(self._count / _WIDEST_ROW), 2)

    @property
    def _columns(self) -> int:
        return max(math.ceil(self._count / self.row_count), 1)

    def _make_plot(self, place: int) -> None:
        while len(self._made) <= place:
            self._made.append(plot := self._make(self.session, self.accessibleName()))
            plot.setParent(self)
            plot.hide()
            plot.setMinimumSize(20, 20)
            plot.getAxis("bottom").setTickDensity(0.7)

    def _draw_plot(self, place: int, drawing: Callable[[SomePlot], None]) -> None:
        if place < self._count:
            plot = self._made[place]
            plot.names_y = place % self._columns == 0
            self._move_plot(place)
            plot.show()
            drawing(plot)

    def _move_plot(self, place: int) -> None:
        for plot, area in self.places(self.size())[place : place + 1]:
            plot.setGeometry(area)


Figure = Plot | PlotGrid[Any]


def figure_of(plot: Plot) -> Figure:
    return parent if isinstance(parent := plot.parentWidget(), PlotGrid) else plot
