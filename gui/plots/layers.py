"""Plot items that are made once and then fed, at a cost bounded by the pixels and not by the data."""

import bisect
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from gui.plots.marks import Band, Line, Numbers

_MOST_LINE_POINTS = 800
_MOST_MARKERS = 2_000
_MOST_CROWD_POINTS = 30_000  # drawn as curves
_MOST_BINNED_POINTS = 1_000_000
_CELL_PIXELS = 3
_SHADES = 8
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
        """Keep the curve's pixels, so that a moving cursor does not stroke every curve again."""
        curve.setSegmentedLineMode("on" if in_segments and self.for_screen else "off")
        curve.setCacheMode(_Cache.DeviceCoordinateCache if self.for_screen else _Cache.NoCache)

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
            self._hasten(item, len(x) > 40 and line.dash == "solid")
            if len(x) != 2 or x[0] == x[1]:  # moving the ends of a straight line would tilt it
                y = self._near_view(y)
            item.setData(x, y, pen=line.pen, connect="finite", antialias=True)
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


class Bands(Layer):
    def __init__(self, box: pg.ViewBox, z: float) -> None:
        super().__init__(box, z)
        self.bands: Sequence[Band] = ()
        self._items: list[QGraphicsPathItem] = []

    def draw(self) -> None:
        while len(self._items) < len(self.bands):
            self._items.append(self._added(QGraphicsPathItem()))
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


class _Binned(Layer):
    """A layer that becomes a density image when there is too much to draw one by one."""

    def __init__(self, box: pg.ViewBox, z: float) -> None:
        super().__init__(box, z)
        self.colour = QColor()
        self._image = self._added(pg.ImageItem(axisOrder="row-major"))

    def _cells(self, values: Numbers, axis: int, cells: int) -> Numbers:
        """Each value's cell, from 1 to `cells`; 0 and cells + 1 collect what is out of view or NaN."""
        low, high = self._box.viewRange()[axis]
        position = (values - low) * (cells / (high - low)) + 1
        return np.fmin(np.fmax(position, 0, out=position), cells + 1, out=position).astype(np.intp)  # type: ignore[no-any-return]

    def _show_counts(self, counts: Numbers, area: QRectF, faintest: float, strongest: float) -> None:
        strength = np.log(np.maximum(counts, 1)) / np.log(max(counts.max(initial=0), 2))
        pixels = np.empty((*counts.shape, 4), dtype=np.uint8)
        pixels[..., :3] = self.colour.red(), self.colour.green(), self.colour.blue()
        pixels[..., 3] = (counts > 0) * (faintest + (strongest - faintest) * strength) * 255
        self._image.setImage(pixels, autoLevels=False)
        self._image.setRect(area)


class Points(_Binned):
    def __init__(self, box: pg.ViewBox, z: float) -> None:
        super().__init__(box, z)
        self.x = self.y = np.empty(0)
        self.shade: Numbers | None = None  # from 0, nearly hollow, to 1
        self.hollow = False
        self.size = 6.0
        self.symbol = "o"
        self._markers = self._added(pg.ScatterPlotItem())

    def draw(self) -> None:
        self.thinned = False
        shown: Numbers | slice = slice(None)
        if len(self.x) > _MOST_MARKERS:
            width, height = (max(int(side) // _CELL_PIXELS, 1) for side in self._box.size().toTuple())
            column, row = self._cells(self.x, 0, width), self._cells(self.y, 1, height)
            counts = np.bincount(row * (width + 2) + column, minlength=(height + 2) * (width + 2))
            counts = counts.reshape(height + 2, width + 2)[1:-1, 1:-1]
            self.thinned = bool(counts.sum() > _MOST_MARKERS)
            if self.thinned:
                self._show_counts(
                    counts, self._box.viewRect(), *((0.25, 0.5) if self.hollow else (0.55, 1.0))
                )
                shown = slice(0)
            else:
                shown = (column >= 1) & (column <= width) & (row >= 1) & (row <= height)
        self._image.setVisible(self.thinned)
        x, y = self.x[shown], self.y[shown]
        finite = np.isfinite(x) & np.isfinite(y)
        self._markers.setExportMode(not self.for_screen)
        self._markers.setData(
            x[finite],
            y[finite],
            size=self.size if len(x) < 500 else 0.7 * self.size,
            symbol=self.symbol,
            pen=pg.mkPen(self.colour),
            brush=self._brushes(None if self.shade is None else self.shade[shown][finite]),
        )

    def _brushes(self, shade: Numbers | None) -> object:
        def brush(opacity: float) -> object:
            colour = QColor(self.colour)
            colour.setAlphaF(0.0 if self.hollow else 0.8 * opacity)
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
            cells = self._cells(values, 1, height) * len(steps) + np.arange(len(steps))
            counts = np.bincount(cells.ravel(), minlength=(height + 2) * len(steps)).reshape(height + 2, -1)
            left, right = self.x[steps[[0, -1]]]
            half = (right - left) / (len(steps) - 1) / 2
            view = self._box.viewRect()
            area = QRectF(left - half, view.top(), right - left + 2 * half, view.height())
            self._show_counts(counts[1:-1], area, 0.08, 0.6)
            return
        colour = QColor(self.colour)
        colour.setAlphaF(float(np.clip(2 / np.sqrt(max(curves, 1)), 0.06, 0.35)))
        x = np.tile(np.append(self.x[steps], np.nan), curves)
        y = np.column_stack([self._near_view(values), np.full(curves, np.nan)]).ravel()
        self._hasten(self._curve, in_segments=True)  # so that crossing curves darken one another
        self._curve.setData(x, y, connect="finite", pen=pg.mkPen(colour), antialias=len(x) < 20_000)
