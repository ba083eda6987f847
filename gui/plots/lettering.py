"""The text inside a plot: legend, curve labels and a corner note. Painted, so never read as markup."""

import bisect
from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem

from gui.plots.marks import Line
from gui.theme import LIGHT, faded

_LEADER = 14  # pixels between a curve's end and its label
_WIDEST_SHARE = 0.36  # of the plot, for labels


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
        area, height = self.boundingRect(), QFontMetricsF(self.font).height()
        left = area.right() - self.margin
        edge = self._box.mapToView(QPointF(left, 0)).x()
        ends = [(line, end) for line in self.labelled if (end := self._point_at(line, edge)) is not None]
        ends = sorted(ends[: int(area.height() // height)], key=lambda each: each[1].y())
        tops = spread([end.y() - height / 2 for _, end in ends], height, area.top(), area.bottom() - height)
        return [
            (line, end, QRectF(left + _LEADER, top, self.margin - _LEADER - 2, height))
            for (line, end), top in zip(ends, tops, strict=True)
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
        self._paint_legend(painter)
        if self.note:
            metrics = QFontMetricsF(self.font)
            corner = self.boundingRect().bottomLeft() + QPointF(6, -metrics.height() - 2)
            place = QRectF(corner.x(), corner.y(), metrics.horizontalAdvance(self.note) + 2, metrics.height())
            self._write(painter, place, self.note, self.colours.muted)

    def _paint_legend(self, painter: QPainter) -> None:
        metrics, area = QFontMetricsF(self.font), self.boundingRect()
        for index, line in enumerate(self.legend[: int(area.height() // metrics.height()) - 1]):
            width = min(metrics.horizontalAdvance(line.label) + 2, area.width() - 40)
            place = QRectF(32, 3 + index * metrics.height(), width, metrics.height())
            self._write(painter, place, line.label, self.colours.text)
            pen = line.pen
            pen.setCosmetic(False)
            painter.setPen(pen)
            painter.drawLine(QLineF(8, place.center().y(), 27, place.center().y()))

    def _write(self, painter: QPainter, place: QRectF, text: str, colour: str | QColor) -> None:
        metrics = QFontMetricsF(self.font)
        painter.fillRect(place, faded(self.colours.paper, 0.75))
        painter.setPen(QColor(QColor(colour).rgb()))  # opaque, however faint its curve
        elided = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideMiddle, place.width())
        painter.drawText(QPointF(place.left(), place.top() + metrics.ascent()), elided)

    def _point_at(self, line: Line, x: float) -> QPointF | None:
        """The line's last defined point up to x, in pixels."""
        end = bisect.bisect(line.x, x + self._box.viewPixelSize()[0])
        start = max(end - 50, 0)
        defined = start + np.flatnonzero(np.isfinite(line.y[start:end]))
        if not len(defined):
            return None
        return QPointF(self._box.mapFromView(QPointF(line.x[defined[-1]], line.y[defined[-1]])))


def spread(wanted: list[float], gap: float, low: float, high: float) -> list[float]:
    """The places nearest to the ascending `wanted` that are `gap` apart and within bounds.

    Taking out the gaps leaves an isotonic regression, solved by pooling adjacent violators.
    """
    pools: list[list[float]] = []
    for index, place in enumerate(wanted):
        pools.append([min(max(place, low), high) - index * gap])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    levels = [fmean(pool) for pool in pools for _ in pool]
    highest = high - (len(wanted) - 1) * gap
    return [min(max(level, low), highest) + index * gap for index, level in enumerate(levels)]
