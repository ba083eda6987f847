"""Painting a thumbnail of a column or a term."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from analysis.arrays import Floats
from analysis.model.sketches import Sketch
from gui.theme import faded


def paint_sketch(painter: QPainter, area: QRectF, sketch: Sketch, colour: str) -> None:
    painter.save()
    {"bars": _bars, "curve": _curve, "surface": _surface}[sketch.kind](painter, area, sketch.heights, colour)
    painter.restore()


def _bars(painter: QPainter, area: QRectF, heights: Floats, colour: str) -> None:
    width = area.width() // max(len(heights), 1)
    for place in np.flatnonzero(heights):
        height = max(round(heights[place] * area.height()), 1)  # a lone outlier must still show
        bar = QRectF(area.left() + place * width, area.bottom() - height, width - 1, height)
        painter.fillRect(bar, faded(colour, 0.75))


def _curve(painter: QPainter, area: QRectF, heights: Floats, colour: str) -> None:
    path, joined = QPainterPath(), False
    for x, height in zip(np.linspace(area.left(), area.right(), len(heights)), heights, strict=True):
        if defined := not np.isnan(height):
            (path.lineTo if joined else path.moveTo)(QPointF(x, area.bottom() - height * area.height()))
        joined = defined
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.strokePath(path, QPen(QColor(colour), 1.3))


def _surface(painter: QPainter, area: QRectF, heights: Floats, colour: str) -> None:
    width, depth = area.width() / heights.shape[0], area.height() / heights.shape[1]
    for across, up in np.argwhere(~np.isnan(heights)):
        cell = QRectF(area.left() + across * width, area.bottom() - (up + 1) * depth, width, depth)
        painter.fillRect(cell, faded(colour, 0.08 + 0.85 * heights[across, up]))
