"""The text inside a plot: legend, curve labels and a corner note. Painted, so never read as markup.

Text that is too long is wrapped, and never cut.
"""

import bisect
import itertools
from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem

from gui.plots.marks import Line, Numbers
from gui.theme import LIGHT, faded

_LEADER = 14  # pixels between a curve's end and its label
_WIDEST_SHARE = 0.3  # of the plot, for labels
_SWATCH = 28  # pixels before a legend's text
_INSET = 6


class Lettering(QGraphicsItem):
    """A child of the view box, in its pixels."""

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__(box)
        self._box = box
        self.font = QFont()
        self.colours = LIGHT
        self.legend: Sequence[Line] = ()
        self.labelled: Sequence[Line] = ()  # most important first
        self.label_steps: Sequence[float] = ()
        self.note = ""
        self.tags: Sequence[tuple[float, float, str]] = ()  # words beside points
        self.occupied: tuple[Numbers, Numbers] = (np.empty(0), np.empty(0))  # what a legend should not hide
        self.setZValue(1000)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        box.sigResized.connect(lambda: self.prepareGeometryChange())

    @property
    def margin(self) -> float:
        """The pixels that the labels need at the right."""
        metrics = QFontMetricsF(self.font)
        widest = max((metrics.horizontalAdvance(line.label) + 1 for line in self.labelled), default=0.0)
        return min(widest, _WIDEST_SHARE * float(self._box.width())) + _LEADER + 4 if widest else 0.0

    def boundingRect(self) -> QRectF:
        return QRectF(self._box.rect())

    def end_labels(self) -> list[tuple[Line, QPointF, QRectF]]:
        """Each labelled line, its last visible point, and its label's place in the margin."""
        area, width = self.boundingRect(), self.margin - _LEADER - 2
        left = area.right() - self.margin
        edge = self._box.mapToView(QPointF(left, 0)).x()
        ends, room = [], area.height()
        for line in self.labelled:
            end, height = self._point_at(line, edge), self._size_of(line.label, width).height()
            if end is not None and height <= room:
                ends.append((line, end, height))
                room -= height
        ends.sort(key=lambda each: each[1].y())
        heights = [height for *_, height in ends]
        tops = spread([end.y() - height / 2 for _, end, height in ends], heights, area.top(), area.bottom())
        return [
            (line, end, QRectF(left + _LEADER, top, width, height))
            for (line, end, height), top in zip(ends, tops, strict=True)
        ]

    def legend_labels(self) -> list[tuple[Line, QRectF]]:
        """In the corner where they hide least."""
        area = self.boundingRect().adjusted(_INSET, _INSET / 2, -_INSET - self.margin, -_INSET / 2)
        sizes = [self._size_of(line.label, area.width() - _SWATCH) for line in self.legend]
        width = _SWATCH + max((size.width() for size in sizes), default=0)
        height = sum(size.height() for size in sizes)
        corners = [
            QRectF(left, top, width, height)
            for top in (area.top(), max(area.bottom() - height, area.top()))
            for left in (area.left(), area.right() - width)
        ]
        corner = min(corners, key=self._hidden_by)
        tops = itertools.accumulate((size.height() for size in sizes), initial=corner.top())
        return [
            (line, QRectF(QPointF(corner.left() + _SWATCH, top), size))
            for line, size, top in zip(self.legend, sizes, tops, strict=False)
        ]

    def step_labels(self) -> Iterator[tuple[Line, QRectF]]:
        """Labels on the curves themselves; one that would overlap another is left out."""
        metrics, room = QFontMetricsF(self.font), self.boundingRect().adjusted(0, 0, -self.margin, 0)
        taken: list[QRectF] = []
        for step in self.label_steps:
            for line in self.labelled:
                if line.key is not None and (point := self._point_at(line, step)) is not None:
                    place = QRectF(0, 0, metrics.horizontalAdvance(line.label) + 2, metrics.height())
                    place.moveCenter(point)
                    if room.contains(place) and not any(map(place.intersects, taken)):
                        taken.append(place)
                        yield line, place

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.font)
        for line, end, place in self.end_labels():
            if self.boundingRect().contains(end):
                painter.setPen(QPen(QColor(line.colour), 0.6, Qt.PenStyle.DotLine))
                painter.drawLine(end, QPointF(place.left() - 2, place.center().y()))
            else:
                gap = QRectF(place.left() - _LEADER + 2, place.top(), _LEADER - 2, place.height())
                self._write(painter, gap, "↑" if end.y() < 0 else "↓", line.colour)
            self._write(painter, place, line.label, line.colour)
        for line, place in self.step_labels():
            self._write(painter, place, line.label, line.colour)
        self._paint_tags(painter)
        self._paint_legend(painter)
        if self.note:
            metrics = QFontMetricsF(self.font)
            corner = self.boundingRect().bottomLeft() + QPointF(6, -metrics.height() - 2)
            place = QRectF(corner.x(), corner.y(), metrics.horizontalAdvance(self.note) + 2, metrics.height())
            self._write(painter, place, self.note, self.colours.muted)

    def _paint_legend(self, painter: QPainter) -> None:
        for line, place in self.legend_labels() if self.legend else ():
            self._write(painter, place, line.label, self.colours.text)
            pen, middle = line.pen, place.top() + QFontMetricsF(self.font).height() / 2
            pen.setCosmetic(False)
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            painter.setPen(pen)
            painter.drawLine(QLineF(place.left() - _SWATCH, middle, place.left() - 5, middle))
            if line.symbol:
                painter.save()
                painter.translate(place.left() - _SWATCH / 2 - 2.5, middle)
                drawSymbol(painter, line.symbol, 7, pg.mkPen(line.colour), pg.mkBrush(line.colour))
                painter.restore()

    def _paint_tags(self, painter: QPainter) -> None:
        area, taken = self.boundingRect(), list[QRectF]()
        for x, y, text in self.tags:
            point = self._box.mapFromView(QPointF(x, y))
            place = QRectF(QPointF(), self._size_of(text, area.width()))
            side = 1 if point.x() + 8 + place.width() < area.right() else -1
            place.moveCenter(point + QPointF(side * (8 + place.width() / 2), 0))
            if area.contains(point) and not any(map(place.intersects, taken)):
                taken.append(place)
                self._write(painter, place, text, self.colours.alarm)

    def _hidden_by(self, corner: QRectF) -> int:
        area, (x, y) = self._box.mapToView(corner).boundingRect(), self.occupied
        inside = (area.left() <= x) & (x <= area.right()) & (area.top() <= y) & (y <= area.bottom())
        return int(np.count_nonzero(inside))

    def _wrapping(self, text: str, width: float) -> Qt.TextFlag:
        longest = max(map(QFontMetricsF(self.font).horizontalAdvance, text.split(" ")))
        return Qt.TextFlag.TextWordWrap if longest <= width else Qt.TextFlag.TextWrapAnywhere

    def _size_of(self, text: str, width: float) -> QSizeF:
        room = QRectF(0, 0, max(width, 20), 10_000)
        size = QFontMetricsF(self.font).boundingRect(room, self._wrapping(text, width), text).size()
        return QSizeF(min(size.width() + 2, room.width()), size.height())

    def _write(self, painter: QPainter, place: QRectF, text: str, colour: str | QColor) -> None:
        painter.fillRect(place, faded(self.colours.paper, 0.75))
        painter.setPen(QColor(QColor(colour).rgb()))  # opaque, however faint its curve
        painter.drawText(place, self._wrapping(text, place.width()) | Qt.TextFlag.TextDontClip, text)

    def _point_at(self, line: Line, x: float) -> QPointF | None:
        """The line's last defined point up to x, in pixels."""
        end = bisect.bisect(line.x, x + self._box.viewPixelSize()[0])
        start = max(end - 50, 0)
        defined = start + np.flatnonzero(np.isfinite(line.y[start:end]))
        if not len(defined):
            return None
        return QPointF(self._box.mapFromView(QPointF(line.x[defined[-1]], line.y[defined[-1]])))


def spread(wanted: list[float], heights: list[float], low: float, high: float) -> list[float]:
    """The tops nearest to the ascending `wanted` at which labels do not overlap, and are within bounds.

    Taking out the heights leaves an isotonic regression, solved by pooling adjacent violators.
    """
    above = list(itertools.accumulate(heights, initial=0.0))
    pools: list[list[float]] = []
    for place, height, offset in zip(wanted, heights, above, strict=False):
        pools.append([min(max(place, low), high - height) - offset])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    levels = [fmean(pool) for pool in pools for _ in pool]
    highest = high - above[-1]
    return [min(max(level, low), highest) + offset for level, offset in zip(levels, above, strict=False)]
