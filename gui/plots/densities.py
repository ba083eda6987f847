"""Points and crowds of curves, which become density images when there are too many to draw one by one."""

from collections.abc import Iterator

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from gui.plots.layers import Layer
from gui.plots.marks import Numbers
from gui.turns import turns

MOST_MARKERS = 2_000
_POINTS_IN_A_PART = 60_000
_MOST_CROWD_POINTS = 15_000  # drawn as curves
_MOST_BINNED_POINTS = 1_000_000
_CELL_PIXELS = 3
_SHADES = 8


class _Binned(Layer):
    def __init__(self, box: pg.ViewBox, z: float) -> None:
        super().__init__(box, z)
        self.colour = QColor()
        self._image = self._added(pg.ImageItem(axisOrder="row-major"))

    def _show_counts(self, counts: Numbers, area: QRectF, faintest: float, strongest: float) -> None:
        strength = np.log(np.maximum(counts, 1)) / np.log(max(counts.max(initial=0), 2))
        pixels = np.empty((*counts.shape, 4), dtype=np.uint8)
        pixels[..., :3] = self.colour.red(), self.colour.green(), self.colour.blue()
        pixels[..., 3] = (counts > 0) * (faintest + (strongest - faintest) * strength) * 255
        self._image.setImage(pixels, autoLevels=False)
        self._image.setRect(area)
        self._image.show()


class Points(_Binned):
    def __init__(self, box: pg.ViewBox, z: float) -> None:
        super().__init__(box, z)
        self.x = self.y = np.empty(0)
        self.chosen: Numbers = np.empty(0, dtype=bool)  # which of the points to draw
        self.shade: Numbers | None = None  # from 0, nearly hollow, to 1
        self.hollow = False
        self.size = 6.0
        self.symbol = "o"
        self._markers = self._added(pg.ScatterPlotItem())

    def draw(self) -> None:
        """A million points are binned in parts, between which the window does its other work."""
        turns().run(self._markers, parts := self._parts())
        if not self.for_screen:
            list(parts)

    def _parts(self) -> Iterator[None]:
        x, y, chosen = self.x, self.y, self.chosen
        self.thinned = int(np.count_nonzero(chosen)) > MOST_MARKERS
        self._image.hide()
        self._show_markers(np.flatnonzero(chosen[: 0 if self.thinned else None]))
        if not self.thinned:
            return
        width, height = (max(int(side) // _CELL_PIXELS, 1) for side in self._box.size().toTuple())
        area, counts = self._box.viewRect(), np.zeros((height + 2, width + 2), dtype=np.intp)
        in_view: list[Numbers] = []
        for first in range(0, len(x), _POINTS_IN_A_PART):
            if first:
                yield
            part = first + np.flatnonzero(chosen[first : first + _POINTS_IN_A_PART])
            column = _cells(x[part], area.left(), area.right(), width)
            row = _cells(y[part], area.top(), area.bottom(), height)
            counts += np.bincount(row * (width + 2) + column, minlength=counts.size).reshape(counts.shape)
            if counts[1:-1, 1:-1].sum() <= MOST_MARKERS:
                in_view.append(part[(column >= 1) & (column <= width) & (row >= 1) & (row <= height)])
            else:
                self._show_counts(counts[1:-1, 1:-1], area, *((0.25, 0.5) if self.hollow else (0.55, 1.0)))
        self.thinned = self._image.isVisible()
        if not self.thinned:  # zoomed in far enough
            self._show_markers(np.concatenate(in_view))

    def _show_markers(self, shown: Numbers) -> None:
        shown = shown[np.isfinite(self.x[shown]) & np.isfinite(self.y[shown])]
        self._markers.setExportMode(not self.for_screen)
        self._keep_pixels(self._markers)
        if len(shown) or len(self._markers.data):
            self._markers.setData(
                self.x[shown],
                self.y[shown],
                size=self.size if len(shown) < 500 else 0.7 * self.size,
                symbol=self.symbol,
                pen=pg.mkPen(self.colour),
                brush=self._brushes(None if self.shade is None else self.shade[shown]),
            )

    def _brushes(self, shade: Numbers | None) -> object:
        def brush(opacity: float) -> object:
            colour = QColor(self.colour)
            colour.setAlphaF(0.0 if self.hollow else 0.8 * opacity * self.colour.alphaF())
            return pg.mkBrush(colour)

        if shade is None or not len(shade):
            return brush(1.0)
        palette = [brush(step / _SHADES) for step in range(_SHADES + 1)]
        return [palette[step] for step in np.rint(np.clip(shade, 0, 1) * _SHADES).astype(int).tolist()]


class Crowd(_Binned):
    """Many faint curves over the same steps."""

    def __init__(self, box: pg.ViewBox, z: float) -> None:
        super().__init__(box, z)
        self.x = np.empty(0)
        self.values = np.empty((0, 0))  # (curves, steps)
        self._curve = self._added(pg.PlotCurveItem())

    def draw(self) -> None:
        curves = len(self.values)
        steps = self._spread_in_view(self.x, min(300, _MOST_BINNED_POINTS // max(curves, 1)))
        self.thinned = curves * len(steps) > _MOST_CROWD_POINTS and len(steps) > 1
        self._image.setVisible(self.thinned)
        self._curve.setVisible(not self.thinned)
        values = self.values[:, steps]
        if self.thinned:
            height = max(int(self._box.height()) // 2, 1)
            low, high = self._box.viewRange()[1]
            cells = _cells(values, low, high, height) * len(steps) + np.arange(len(steps))
            counts = np.bincount(cells.ravel(), minlength=(height + 2) * len(steps)).reshape(height + 2, -1)
            left, right = self.x[steps[[0, -1]]]
            half = (right - left) / (len(steps) - 1) / 2
            view = self._box.viewRect()
            area = QRectF(left - half, view.top(), right - left + 2 * half, view.height())
            self._show_counts(counts[1:-1], area, 0.05, 0.35)
            return
        colour = QColor(self.colour)
        colour.setAlphaF(float(np.clip(2 / np.sqrt(max(curves, 1)), 0.08, 0.5) * 0.6))
        above = np.pad(values > self._box.viewRange()[1][1], ((0, 0), (1, 1)), constant_values=True)
        values = np.where(above[:, :-2] & above[:, 1:-1] & above[:, 2:], np.nan, values)  # never in sight
        x = np.tile(np.append(self.x[steps], np.nan), curves)
        y = np.column_stack([self._near_view(values), np.full(curves, np.nan)]).ravel()
        self._hasten(self._curve, in_segments=True)  # so that crossing curves darken one another
        self._curve.setData(x, y, connect="finite", pen=pg.mkPen(colour), antialias=len(x) < 20_000)


def _cells(values: Numbers, low: float, high: float, cells: int) -> Numbers:
    """Each value's cell, from 1 to `cells`; 0 and cells + 1 collect what is out of view or NaN."""
    position = values - low
    position *= cells / (high - low)
    position += 1
    np.fmin(np.fmax(position, 0, out=position), cells + 1, out=position)
    return position.astype(np.intp)
