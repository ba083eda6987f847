"""A plot recorded as plain marks in screen pixels, from which every kind of figure is made.

Plots draw in the data's own units, with pens that ignore scale. Painted directly, their lines come out too
thin in a fine PNG and too thick in many SVG readers, and data far from zero loses its digits.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontInfo,
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
    QTextItem,
    QTransform,
)


@dataclass(frozen=True)
class Shape:
    clip: QRectF
    path: QPainterPath
    pen: QPen
    brush: QBrush

    def paint(self, painter: QPainter) -> None:
        painter.setPen(self.pen)
        painter.setBrush(self.brush)
        painter.drawPath(self.path)


@dataclass(frozen=True)
class Words:
    clip: QRectF
    place: QTransform  # of the start of the baseline
    text: str
    font: QFont
    colour: QColor

    def paint(self, painter: QPainter) -> None:
        painter.setTransform(self.place, True)
        painter.setFont(self.font)
        painter.setPen(self.colour)
        painter.drawText(QPointF(), self.text)


@dataclass(frozen=True)
class Shading:
    clip: QRectF
    place: QTransform  # of the image's pixels
    image: QImage

    def paint(self, painter: QPainter) -> None:
        painter.setTransform(self.place, True)
        painter.drawImage(QPointF(), self.image)


Mark = Shape | Words | Shading


@dataclass(frozen=True)
class Drawing:
    title: str
    size: QSize
    pixels_per_inch: int
    inches: tuple[float, float]  # as asked for; `size` is rounded
    marks: list[Mark]

    def paint(self, painter: QPainter, area: QRectF) -> None:
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        painter.fillRect(area, Qt.GlobalColor.white)
        painter.translate(area.topLeft())
        painter.scale(area.width() / self.size.width(), area.height() / self.size.height())
        for mark in self.marks:
            painter.save()
            painter.setClipRect(mark.clip)
            mark.paint(painter)
            painter.restore()
        painter.restore()


class Recorder(QPaintDevice):
    """Whatever is painted on this device is added to the drawing."""

    def __init__(self, drawing: Drawing) -> None:
        super().__init__()
        self._drawing = drawing
        self._engine = _Engine(drawing)

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        kind, drawing = QPaintDevice.PaintDeviceMetric, self._drawing
        known = {
            kind.PdmWidth: drawing.size.width(),
            kind.PdmHeight: drawing.size.height(),
            kind.PdmDepth: 32,
        }
        known |= dict.fromkeys([kind.PdmDpiX, kind.PdmDpiY], drawing.pixels_per_inch)
        return known[metric] if metric in known else super().metric(metric)


class _Engine(QPaintEngine):
    def __init__(self, drawing: Drawing) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self._marks = drawing.marks
        self._whole = QRectF(QPointF(), drawing.size)

    def begin(self, _: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, _: object) -> None:
        """The state is read from the painter when it is needed."""

    def drawPath(self, path: QPainterPath) -> None:
        self._add_shape(path, self.painter().brush())

    def drawLines(self, lines: Iterable[QLineF]) -> None:
        path = QPainterPath()
        for line in map(QLineF, lines):
            path.moveTo(line.p1())
            path.lineTo(line.p2())
        self._add_shape(path, QBrush())

    def drawPolygon(self, points: Iterable[QPointF], mode: QPaintEngine.PolygonDrawMode) -> None:
        path = _path_of(QPolygonF(list(map(QPointF, points))))
        if mode == QPaintEngine.PolygonDrawMode.PolylineMode:
            self._add_shape(path, QBrush())
        else:
            path.closeSubpath()
            self.drawPath(path)

    def drawTextItem(self, start: QPointF, item: QTextItem) -> None:  # type: ignore[override]
        painter, font = self.painter(), QFont(item.font())
        actual = QFontInfo(font)
        font.setFamily(actual.family())
        font.setPixelSize(actual.pixelSize())  # a size in points would follow each device's resolution
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        place = painter.combinedTransform().translate(start.x(), start.y())
        self._marks.append(Words(self._clip(), place, item.text(), font, painter.pen().color()))

    def drawPixmap(self, area: QRectF, pixmap: QPixmap, part: QRectF) -> None:  # type: ignore[override]
        image = pixmap.toImage().copy(part.toRect())
        place = self.painter().combinedTransform().translate(area.x(), area.y())
        place.scale(area.width() / image.width(), area.height() / image.height())
        self._marks.append(Shading(self._clip(), place, image))

    def _add_shape(self, path: QPainterPath, brush: QBrush) -> None:
        if path.isEmpty():
            return
        transform, pen = self.painter().combinedTransform(), QPen(self.painter().pen())
        scale = 1.0 if pen.isCosmetic() else math.sqrt(abs(transform.determinant()))
        pen.setWidthF(pen.widthF() * scale or 1.0)
        pen.setCosmetic(False)
        clip, paths = self._clip(), [transform.map(path)]
        if brush.style() == Qt.BrushStyle.NoBrush and pen.color().alpha() < 128:
            paths = list(
                map(_path_of, paths[0].toSubpathPolygons())
            )  # so that faint curves darken where they cross
        self._marks += [Shape(clip, each, pen, QBrush(brush)) for each in paths]

    def _clip(self) -> QRectF:
        painter = self.painter()
        if not painter.hasClipping():
            return self._whole
        return painter.combinedTransform().mapRect(painter.clipBoundingRect()) & self._whole


def _path_of(polygon: QPolygonF) -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(polygon)
    return path
