"""From a plot on the screen to PNG, SVG and PDF. Only `record` needs the window's thread."""

from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import (
    QBuffer,
    QCoreApplication,
    QEvent,
    QMarginsF,
    QPoint,
    QPointF,
    QRect,
    QRectF,
    QSize,
    QSizeF,
    Qt,
)
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter, QPicture

from analysis import __version__, limits
from analysis.project.atomic import write_bytes
from analysis.work import Work, final
from gui.export.drawing import Drawing, Recorder
from gui.export.svg import png_bytes, svg_bytes
from gui.plots.grid import Figure, PlotGrid
from gui.plots.plot import Plot
from gui.turns import turns

KINDS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF drawing"}
MM_PER_INCH = 25.4
_MOST_PIXELS = 100_000_000


def record(figure: Figure, width_mm: float, height_mm: float) -> Drawing:
    """The figure, laid out anew at this size and on white. Text keeps its size in points."""
    return final(recording(figure, width_mm, height_mm))


def recording(figure: Figure, width_mm: float, height_mm: float) -> Iterator[Drawing]:
    """`record` in pieces. The figure's theme is light until the last."""
    per_inch = figure.logicalDpiX()
    inches = (width_mm / MM_PER_INCH, height_mm / MM_PER_INCH)
    size = (QSizeF(*inches) * per_inch).toSize()
    drawing = Drawing(figure.accessibleName(), size, per_inch, inches, [])
    recorder = Recorder(drawing)
    with figure.session.theme.on_paper(), QPainter(recorder) as painter:
        turns().finish()
        places = figure.places(size) if isinstance(figure, PlotGrid) else [(figure, QRect(QPoint(), size))]
        for plot, place in places:
            for _ in _render(plot, painter, place):
                yield drawing
    yield drawing


def _render(plot: Plot, painter: QPainter, place: QRect) -> Iterator[None]:
    QCoreApplication.sendEvent(plot, QEvent(QEvent.Type.Leave))  # ends the pointer's highlight
    shown, bounds = plot.geometry(), (plot.minimumSize(), plot.maximumSize())
    plot.setFixedSize(place.size())
    try:
        _lay_out(plot)
        yield
        with plot.as_outlines():
            plot.scene().render(painter, QRectF(place), QRectF(QPointF(), place.size()))
    finally:
        plot.setMinimumSize(bounds[0])
        plot.setMaximumSize(bounds[1])
        plot.setGeometry(shown)
        if not plot.window().testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen):
            _lay_out(plot)
            plot.draw_layers()
    yield


def pixels_of(drawing: Drawing, dots_per_inch: float) -> QSize:
    return (QSizeF(*drawing.inches) * dots_per_inch).toSize()


def image_of(drawing: Drawing, dots_per_inch: float, _: Work) -> QImage:
    size = pixels_of(drawing, dots_per_inch)
    remedy = "Lower the size or the resolution."
    limits.refuse_above(_MOST_PIXELS, size.width() * size.height(), "pixels in the picture", remedy)
    image = QImage(size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        drawing.paint(painter, QRectF(image.rect()))
    image.setDotsPerMeterX(round(dots_per_inch * 1000 / MM_PER_INCH))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def pdf_bytes(title: str, page: QPageSize, paint: Callable[[QPdfWriter, QPainter], None]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator(f"ForwardFit {__version__}")
    writer.setPageSize(page)
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        paint(writer, painter)
    return bytes(buffer.data().data())


def write_figure(drawing: Drawing, dots_per_inch: int, path: Path, work: Work) -> None:
    match path.suffix.lower():
        case ".svg":
            content = svg_bytes(drawing)
        case ".pdf":
            page = QPageSize(
                QSizeF(*drawing.inches), QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch
            )
            content = pdf_bytes(drawing.title, page, lambda _, p: drawing.paint(p, QRectF(p.viewport())))
        case _:
            content = png_bytes(image_of(drawing, dots_per_inch, work))
    write_bytes(path, content)


def _lay_out(plot: Plot) -> None:
    plot.resizeEvent(None)  # a widget that is not on the screen gets no such event
    scrap = QPicture()
    with QPainter(scrap) as nowhere:  # an axis learns how much room its numbers need only by painting
        for side in ("left", "bottom"):
            _fit_parts(plot)
            plot.getAxis(side).paint(nowhere, None, None)
    _fit_parts(plot)
    plot.scene().prepareForPaint()


def _fit_parts(plot: Plot) -> None:
    QCoreApplication.sendPostedEvents(plot.plotItem, QEvent.Type.LayoutRequest)
    plot.plotItem.layout.activate()
