"""Plot items that are made once and then fed, at a cost bounded by the pixels and not by the data."""

import bisect
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QStyleOptionGraphicsItem, QWidget

from gui.plots.marks import Band, Line, Numbers

_MOST_LINE_POINTS = 800
# By the address and length of the values, which are held so that the address is not used again.
_Extremes = dict[tuple[int, int], tuple[Numbers, Numbers, Numbers]]
_Cache = QGraphicsItem.CacheMode


class Layer:
    """`draw` is called again after a zoom."""

    thinned = False
    for_screen = True

    def __init__(self, box: pg.ViewBox, z: float) -> None:
        self._box, self._z = box, z

    def draw(self) -> None:
        raise NotImplementedError

    def _added(self, item: pg.GraphicsObject) -> pg.GraphicsObject:
        self._box.addItem(item, ignoreBounds=True)
        item.setZValue(self._z)
        return item

    def _hasten(self, curve: pg.PlotCurveItem, in_segments: bool) -> None:
        curve.setSegmentedLineMode("on" if in_segments and self.for_screen else "off")
        self._keep_pixels(curve)

    def _keep_pixels(self, item: pg.GraphicsObject) -> None:
        """So that a moving cursor or a shifted panel does not draw it all again."""
        item.setCacheMode(_Cache.DeviceCoordinateCache if self.for_screen else _Cache.NoCache)

    def _near_view(self, y: Numbers) -> Numbers:
        """Qt takes very long over a dashed or wide line that leaves the view by far."""
        low, high = self._box.viewRange()[1]
        return np.clip(y, low - 20 * (high - low), high + 20 * (high - low))

    def _steps_in_view(self, x: Numbers) -> slice:
        first, last = (
            bisect.bisect(x, end) for end in self._box.viewRange()[0]
        )  # numpy would copy x as floats
        return slice(max(first - 1, 0), last + 1)

    def _spread_in_view(self, x: Numbers, most: int) -> Numbers:
        """At most `most` indices, with the first and the last in view."""
        first, end, _ = self._steps_in_view(x).indices(len(x))
        return np.linspace(first, end - 1, min(end - first, most)).round().astype(np.intp)


class Lines(Layer):
    def __init__(self, box: pg.ViewBox, z: float) -> None:
        super().__init__(box, z)
        self.lines: Sequence[Line] = ()
        self._items: list[pg.PlotCurveItem] = []
        self._extremes: _Extremes = {}

    def draw(self) -> None:
        while len(self._items) < len(self.lines):
            self._items.append(self._added(pg.PlotCurveItem()))
        for item in self._items[len(self.lines) :]:
            item.hide()
        known, self._extremes = self._extremes, {}
        for item, line in zip(self._items, self.lines, strict=False):
            x, y = self._thinned(np.asarray(line.x), np.asarray(line.y, dtype=float), known)
            # Stroking a long wide path at once is very slow; segments are quick, but cannot carry dashes.
            self._hasten(item, len(x) > 40 and line.dash == "solid" and not line.smooth)
            if len(x) != 2 or x[0] == x[1]:  # moving the ends of a straight line would tilt it
                y = self._near_view(y)
            pen = line.pen
            if self.for_screen:  # a cosmetic pen's width is in the device's pixels
                pen.setWidthF(line.width * self._box.getViewWidget().devicePixelRatioF())
            item.setData(x, y, pen=pen, connect="finite", antialias=True)
            item.show()

    def _thinned(self, x: Numbers, y: Numbers, known: _Extremes) -> tuple[Numbers, Numbers]:
        """Keep each stretch's lowest and highest value, so that no spike is lost."""
        if len(x) > _MOST_LINE_POINTS:
            visible = self._steps_in_view(x)
            x, y = x[visible], y[visible]
        if len(x) <= _MOST_LINE_POINTS:
            return x.astype(float), y
        starts = np.linspace(0, len(x) - 1, _MOST_LINE_POINTS // 2).astype(int)
        key = (y.ctypes.data, len(y))
        self._extremes[key] = known.get(key) or (y, np.fmin.reduceat(y, starts), np.fmax.reduceat(y, starts))
        _, lows, highs = self._extremes[key]
        falling = np.append(y[starts[1:]] < y[starts[:-1]], False)
        ends = np.where(falling[:, None], np.column_stack([highs, lows]), np.column_stack([lows, highs]))
        distinct = np.column_stack(
            [np.ones(len(starts), dtype=bool), highs - lows > self._box.viewPixelSize()[1]]
        )
        return np.repeat(x[starts], 2)[distinct.ravel()].astype(float), ends[distinct]


class _SmoothPath(QGraphicsPathItem):
    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, _: QWidget | None = None) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        super().paint(painter, option)


class Bands(Layer):
    def __init__(self, box: pg.ViewBox, z: float) -> None:
        super().__init__(box, z)
        self.bands: Sequence[Band] = ()
        self._items: list[QGraphicsPathItem] = []

    def draw(self) -> None:
        while len(self._items) < len(self.bands):
            self._items.append(self._added(_SmoothPath()))
            self._items[-1].setPen(Qt.PenStyle.NoPen)
        for item in self._items[len(self.bands) :]:
            item.hide()
        for item, band in zip(self._items, self.bands, strict=False):
            kept = self._spread_in_view(band.x, _MOST_LINE_POINTS // 2)
            kept = kept[np.isfinite(band.low[kept]) & np.isfinite(band.high[kept])]
            x = np.concatenate([band.x[kept], band.x[kept][::-1]]).astype(float)
            y = self._near_view(np.concatenate([band.low[kept], band.high[kept][::-1]]))
            item.setPath(pg.arrayToQPath(x, y))
            item.setBrush(band.colour)
            item.show()
