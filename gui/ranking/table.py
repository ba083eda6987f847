"""The table of models: in words, or a grid of dots under upright term names, beside the statistics."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QPointF, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from analysis.model.design import Model
from analysis.project.style import PlotStyle
from analysis.sheet import Sheet
from gui.ranking.listing import NEW, Listing
from gui.session import Session
from gui.theme import faded
from gui.widgets.sheet_view import Index, SheetView
from gui.widgets.text import tooltip

_TALLEST_NAME = 72  # pixels
_FEW_MODELS = 4  # leave room for names twice as long
_PADDING = 9
_MEASURED_ROWS = 30
_MOST_PICKED = 50  # more curves than this cannot be told apart


class RankingTable(SheetView):
    models_picked = Signal(list)
    sorting_changed = Signal()

    def __init__(self, session: Session, brief: bool) -> None:
        """A `brief` table fits a narrow panel: each model in words, and how far it is behind."""
        super().__init__(
            session, "Ranked models", "Click a model to see its fit; Ctrl+click to compare several."
        )
        self.brief = brief
        self.listing: Listing | None = None
        self.names: list[str] = []  # of the columns
        self.term_texts: tuple[str, ...] = ()
        self.marked_row = -1  # of the model whose fit is shown
        self.sort_by, self.descending = "", False
        self.pitch = self.fontMetrics().height() - 2  # of the dots
        self._following = False  # the selection is being set by the program
        self.setSortingEnabled(False)  # a million rows are sorted on a worker
        self.setCornerButtonEnabled(False)
        self.setHorizontalHeader(_Header(self))
        self.setItemDelegate(_Painter(self))
        self.horizontalHeader().setStretchLastSection(brief)
        self.horizontalHeader().sortIndicatorChanged.connect(self._sort)
        self.rows_picked.connect(self._pick)

    def show_listing(self, listing: Listing | None) -> None:
        if listing is self.listing:
            return
        self.listing, self.names = listing, list(listing.fields) if listing else []
        design = listing.ranking.design if listing else None
        self.term_texts = design.texts(design.full_model) if design and not self.brief else ()
        self.cells.set_sheet(
            Sheet(listing.title, list(listing.fields.values())) if listing else Sheet("", ())
        )
        if listing:
            self.cells.order = listing.order
            self._fit_columns(listing)
        header = self.horizontalHeader()
        column = self.names.index(self.sort_by) if self.sort_by in self.names else -1
        self._following = True
        header.setSortIndicator(column, header.sortIndicatorOrder())
        self._following = False
        self.updateGeometries()

    def show_selection(self, selected: list[Model], marked: Model | None) -> None:
        rows = self._rows_of(selected)
        self.marked_row = next(iter(self._rows_of([] if marked is None else [marked])), -1)
        selection, last = QItemSelection(), self.cells.columnCount() - 1
        for row in rows:
            selection.select(self.cells.index(row, 0), self.cells.index(row, last))
        self._following = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._following = False
        self.viewport().update()

    def scroll_to(self, models: list[Model]) -> None:
        for row in self._rows_of(models)[-1:]:
            across = self.horizontalScrollBar().value()
            self.scrollTo(self.cells.index(row, 0))
            self.horizontalScrollBar().setValue(across)

    def term_at(self, x: int) -> str:
        if "terms" not in self.names:
            return ""
        term = (x - self.columnViewportPosition(self.names.index("terms")) - _PADDING // 2) // self.pitch
        return self.term_texts[term] if 0 <= term < len(self.term_texts) else ""

    def words_at(self, place: int) -> str:
        """The first model by name, and the others by how they differ from it."""
        assert self.listing
        ranking, found, project = (
            self.listing.ranking,
            self.session.recommending.complete,
            self.session.project,
        )
        model, first = (ranking.design.texts(ranking.model(each)) for each in (place, 0))
        if found and found.curve and model == found.design.texts(found.model):
            return found.curve.fit.setup.title
        style = project.style if project else PlotStyle()
        return style.difference(model, first) or style.short_label(model)

    def selectAll(self) -> None:
        """Copying with nothing selected takes the whole table, without drawing a million fits."""
        self.clearSelection()

    def _rows_of(self, models: list[Model]) -> list[int]:
        design = self.session.design
        if not self.listing or not design or self.listing.ranking.design.terms is not design.terms:
            return []
        places = self.listing.ranking.places_of_models(models)
        return [int(row) for row in self.listing.rows[places[places >= 0]]]

    def _fit_columns(self, listing: Listing) -> None:
        measure = self.fontMetrics().horizontalAdvance
        top = self.verticalScrollBar().value()
        spread = np.geomspace(1, len(listing.order), _MEASURED_ROWS).round().astype(int) - 1
        places = [*listing.order[top : top + _MEASURED_ROWS], *spread]
        behind = (
            "step" if "step" in self.names else "sse" if listing.ranking.exact[:1].any() else "difference"
        )
        in_brief = ("rank", "move", behind, "terms")
        for column, (name, field) in enumerate(listing.fields.items()):
            self.setColumnHidden(column, self.brief and name not in in_brief)
            if name == "terms":
                self.setColumnWidth(column, self.pitch * len(self.term_texts) + _PADDING)
                continue
            texts = [_move_text(field.values[i]) if name == "move" else field.text(i) for i in places]
            arrow = self.fontMetrics().height() * (name == self.sort_by)
            self.setColumnWidth(column, max(measure(field.heading) + arrow, *map(measure, texts)) + _PADDING)

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        if not self._following:
            self.sort_by = self.names[column] if 0 <= column < len(self.names) else ""
            self.descending = order == Qt.SortOrder.DescendingOrder
            self.scrollToTop()
            self.sorting_changed.emit()

    def _pick(self, places: list[int]) -> None:
        if self.listing and not self._following:
            ranking = self.listing.ranking
            self.models_picked.emit([ranking.design.texts(ranking.model(i)) for i in places[:_MOST_PICKED]])


def _move_text(move: float) -> str:
    return "new" if move == NEW else f"{'▲' if move > 0 else '▼'}{math.fabs(move):.0f}" if move else ""


class _Header(QHeaderView):
    def __init__(self, table: RankingTable) -> None:
        super().__init__(Qt.Orientation.Horizontal, table)
        self._table = table
        self.setSectionsClickable(True)
        self.setSortIndicatorShown(True)
        self.setSortIndicatorClearable(True)
        self.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setMinimumSectionSize(_PADDING)

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        longest = max(map(metrics.horizontalAdvance, self._table.term_texts), default=0)
        has_room = self._table.cells.rowCount() <= _FEW_MODELS
        return QSize(0, max(min(longest, _TALLEST_NAME * (1 + has_room)), metrics.height()) + 6)

    def paintSection(self, painter: QPainter, rect: QRect, column: int) -> None:
        table, colours = self._table, self._table.session.theme.colours
        if column >= len(table.names):
            return
        painter.save()
        painter.fillRect(rect, QColor(colours.window))
        painter.setPen(QColor(colours.text))
        if table.names[column] == "terms" and table.brief:
            painter.drawText(rect.adjusted(_PADDING, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, "Model")
        elif table.names[column] == "terms":
            self._paint_terms(painter, rect)
        else:
            arrow = (" ▾" if table.descending else " ▴") * (table.names[column] == table.sort_by)
            corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
            painter.drawText(
                rect.adjusted(0, 0, -3, -3), corner, table.cells.sheet.fields[column].heading + arrow
            )
        painter.restore()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (term := self._table.term_at(event.pos().x())):
            QToolTip.showText(event.globalPos(), tooltip(term), self)
            return True
        return super().viewportEvent(event)

    def _paint_terms(self, painter: QPainter, rect: QRect) -> None:
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.9)
        painter.setFont(font)
        painter.translate(rect.left() + _PADDING // 2, rect.bottom() - 2)
        length, pitch, texts = rect.height() - 4, self._table.pitch, self._table.term_texts
        if all(len(text) == 1 for text in texts):  # a lone letter on its side is hard to recognise
            bottom = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
            for term, text in enumerate(texts):
                painter.drawText(QRect(term * pitch, -length, pitch, length), bottom, text)
            return
        painter.rotate(-90)
        for term, text in enumerate(texts):
            short = painter.fontMetrics().elidedText(
                " ".join(text.split()), Qt.TextElideMode.ElideMiddle, length
            )
            flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
            painter.drawText(QRect(0, term * pitch, length, pitch), flags, short)


class _Painter(QStyledItemDelegate):
    def __init__(self, table: RankingTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, colours = self._table, self._table.session.theme.colours
        assert table.listing
        name, place, rect = table.names[index.column()], int(table.listing.order[index.row()]), option.rect
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        marked = index.row() == table.marked_row
        painter.save()
        if selected or marked:
            painter.fillRect(rect, faded(colours.accent, 1.0 if selected else 0.16))
        if marked and name == "rank":
            painter.fillRect(rect.left(), rect.top(), 3, rect.height(), QColor(colours.selected))
        ink = colours.paper if selected else colours.text
        if name == "terms" and table.brief:
            room = rect.adjusted(_PADDING, 0, 0, 0)
            short = painter.fontMetrics().elidedText(
                table.words_at(place), Qt.TextElideMode.ElideRight, room.width()
            )
            painter.setPen(QColor(ink))
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, short)
        elif name == "terms":
            self._paint_dots(painter, rect, place, ink if selected else colours.accent)
        else:
            field = table.listing.fields[name]
            text = _move_text(field.values[place]) if name == "move" else field.text(place)
            if name == "move" and not selected:
                ink = colours.accent if field.values[place] > 0 else colours.alarm
            painter.setPen(QColor(ink))
            short = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, rect.width() - 3)
            side = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(rect.adjusted(0, 0, -3, 0), side, short)
        painter.restore()

    def _paint_dots(self, painter: QPainter, rect: QRect, place: int, colour: str) -> None:
        table = self._table
        assert table.listing
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setClipRect(rect)
        inks = faded(colour, 0.3), QColor(colour)
        left, y = rect.left() + _PADDING // 2 + table.pitch / 2, rect.center().y() + 1
        for term, held in enumerate(table.listing.ranking.members[place].tolist()):
            if -table.pitch < (x := left + term * table.pitch) < table.width():
                radius = table.pitch * (0.3 if held else 0.08)
                painter.setBrush(inks[held])
                painter.drawEllipse(QPointF(x, y), radius, radius)
