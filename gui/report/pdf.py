"""Typesetting the report as a PDF with real text and vector figures."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QEventLoop, QLocale, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QPageSize,
    QPainter,
    QPdfWriter,
    QPyTextObject,
    QTextBlock,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)

from analysis.export.document import Document, html_of
from analysis.work import Work
from gui.export.drawing import Drawing
from gui.export.figures import MM_PER_INCH, pdf_bytes
from gui.theme import LIGHT

_MARGIN_MM = 18
_POINTS = 9
_UNBROKEN_ROWS = 16  # a longer table may run over the page


def report_pdf(document: Document, drawings: Sequence[Drawing], width_mm: float, work: Work) -> bytes:
    def paint(writer: QPdfWriter, painter: QPainter) -> None:
        per_mm = writer.resolution() / MM_PER_INCH
        page = QSizeF(width_mm * per_mm + 8, writer.height() - 2 * _MARGIN_MM * per_mm)
        text = QTextDocument(documentMargin=0, useDesignMetrics=True)
        text.setDefaultFont(_font(_POINTS))
        figures = _Figures(drawings, writer.resolution())
        text.documentLayout().setPaintDevice(writer)
        text.documentLayout().registerHandler(QTextFormat.ObjectTypes.ImageObject, figures)
        text.setPageSize(page)
        text.setHtml(html_of(document, str, for_qt=True))
        for block in _blocks_from(text.begin()):  # laying it all out in one call would hold the GIL for long
            text.documentLayout().blockBoundingRect(block)
        _keep_headings_with_what_follows(text)
        painter.translate((writer.width() - page.width()) / 2, _MARGIN_MM * per_mm)
        for number in range(text.pageCount()):
            work.check()
            if number:
                writer.newPage()
            _paint_page(painter, text, number, document.title, 6 * per_mm)

    QEventLoop()  # gives a worker the event dispatcher that the typesetter's timers ask for
    letter = QLocale.system().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    paper = QPageSize(QPageSize.PageSizeId.Letter if letter else QPageSize.PageSizeId.A4)
    return pdf_bytes(document.title, paper, paint)


class _Figures(QPyTextObject):
    """Draws each <img>, whose address is the number of a drawing."""

    def __init__(self, drawings: Sequence[Drawing], dots_per_inch: int) -> None:
        super().__init__()
        self._drawings, self._dots_per_inch = drawings, dots_per_inch

    def intrinsicSize(self, _: QTextDocument, __: int, image: QTextFormat) -> QSizeF:
        return QSizeF(*self._drawing(image).inches) * self._dots_per_inch

    def drawObject(
        self, painter: QPainter, area: QRectF | QRect, _: QTextDocument, __: int, image: QTextFormat
    ) -> None:
        self._drawing(image).paint(painter, QRectF(area))

    def _drawing(self, image: QTextFormat) -> Drawing:
        return self._drawings[int(image.toImageFormat().name())]


def _font(points: int) -> QFont:
    font = QFont()
    font.setPointSize(points)
    return font


def _paint_page(painter: QPainter, text: QTextDocument, number: int, title: str, gap: float) -> None:
    page = text.pageSize()
    painter.save()
    painter.translate(0, -number * page.height())
    context = text.documentLayout().PaintContext()
    context.clip = QRectF(0, number * page.height(), page.width(), page.height())
    painter.setClipRect(context.clip)
    text.documentLayout().draw(painter, context)
    painter.restore()

    footer = QRectF(0, page.height() + gap, page.width(), gap)
    painter.setFont(_font(_POINTS - 2))
    painter.setPen(QColor(LIGHT.muted))
    short = painter.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, int(0.8 * page.width()))
    painter.drawText(footer, Qt.AlignmentFlag.AlignLeft, short)
    painter.drawText(footer, Qt.AlignmentFlag.AlignRight, f"{number + 1} / {text.pageCount()}")


def _keep_headings_with_what_follows(text: QTextDocument) -> None:
    def page_of(block: QTextBlock, line: int) -> int:
        top = text.documentLayout().blockBoundingRect(block).top() + block.layout().lineAt(line).y()
        return int((top + 1) // text.pageSize().height())

    for block in _blocks_from(text.begin()):
        if block.blockFormat().headingLevel() and not block.previous().blockFormat().headingLevel():
            text.pageCount()  # finishes the layout
            if page_of(_companion(block), 0) > page_of(block, 0):
                moved = QTextBlockFormat()
                moved.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
                QTextCursor(block).mergeBlockFormat(moved)


def _companion(heading: QTextBlock) -> QTextBlock:
    """The last block that must start on the heading's page."""
    following = (b for b in _blocks_from(heading) if b.text() and not b.blockFormat().headingLevel())
    block = next(following, heading)
    if not any(later.blockFormat().headingLevel() for later in _blocks_from(block)):
        return heading.document().lastBlock()  # so that the last page never has just a line or two
    if table := QTextCursor(block).currentTable():
        row = table.rows() - 1 if table.rows() <= _UNBROKEN_ROWS else 3
        return table.cellAt(row, 0).firstCursorPosition().block()
    return block


def _blocks_from(block: QTextBlock) -> Iterator[QTextBlock]:
    while block.isValid():
        yield block
        block = block.next()
