"""A list of columns or terms: each has a title, a remark, a thumbnail and a chip that opens a menu."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QItemSelection, QPoint, QRect, QRectF, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLineEdit,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionButton,
    QStyleOptionViewItem,
)

from analysis.model.sketches import Sketch
from analysis.wording import row_runs
from gui.theme import Theme, faded
from gui.widgets.sheet_view import Index, Role
from gui.widgets.sketch import paint_sketch
from gui.widgets.text import described, tooltip

_MOST_UNFILTERED = 30  # a longer list has a line for finding entries
_NEAR = 60  # entries to either side of the first in sight
_GAP = 5
_SKETCH_WIDTH = 48
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Entry:
    title: str  # identifies the entry
    remark: str = ""
    alarming: bool = False  # the remark
    sketch: Sketch | None = None
    chip: str = ""
    strong: bool = False  # the chip stands out
    faint: bool = False  # the entry is not in use
    ticked: bool | None = None  # None: no box
    tip: str = ""


class _Titles(QStringListModel):
    """Qt asks it about every row at each change, so all that it can answer is left to C++."""

    make: Callable[[str], Entry] = Entry

    def entry(self, row: int) -> Entry:
        return self.make(super().data(self.index(row)))

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.AccessibleDescriptionRole, Role.ToolTipRole):
            return super().data(index, role)
        entry = self.entry(index.row())
        if role == Role.AccessibleDescriptionRole:
            return f"{entry.chip} {entry.remark}"
        return tooltip("\n".join(filter(None, [entry.title, entry.tip or entry.remark])))


class ChipList(QListView):
    """It may hold thousands of entries. Each is made when it is looked at."""

    chip_pressed = Signal(QPoint)  # where to open the menu for the selected entries
    ticks_wanted = Signal(list, bool)  # titles, and whether to tick them
    sight_changed = Signal()

    def __init__(self, theme: Theme, name: str, tip: str, chips: Sequence[str] = (), lines: int = 1) -> None:
        """`chips` are all the texts that a chip may have. With two lines, remarks stand under titles."""
        super().__init__(uniformItemSizes=True)
        self.setAlternatingRowColors(True)
        described(self, name, tip)
        self.theme, self.lines, self._chips = theme, lines, chips
        self.titles: list[str] = []  # those that pass the filter
        self._all_titles: Sequence[str] = ()
        self._entries = _Titles(self)
        self.setModel(self._entries)
        self.setItemDelegate(_Painter(self))
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(50)
        tip = "List only the names that contain this. Enter selects them all."
        self.filter = described(QLineEdit(self), f"Find in {name}", tip)
        self.filter.hide()
        self.filter.textChanged.connect(self._list)
        self.verticalScrollBar().valueChanged.connect(self.sight_changed)
        theme.changed.connect(self.viewport().update)

    def entry(self, row: int) -> Entry:
        return self._entries.entry(row)

    @property
    def chosen(self) -> list[str]:
        selection = self.selectionModel().selection()
        spans = sorted((span.top(), span.bottom()) for span in map(selection.at, range(selection.count())))
        return [title for top, bottom in spans for title in self.titles[top : bottom + 1]]

    @property
    def near_sight(self) -> list[str]:
        """The titles whose thumbnails are worth drawing."""
        first = self.verticalScrollBar().value()
        return self.titles[max(first - _NEAR, 0) : first + 2 * _NEAR]

    def show_entries(self, titles: Sequence[str], make: Callable[[str], Entry]) -> None:
        """The scroll position stays, and so do the selected entries that are still there."""
        self._all_titles, self._entries.make = titles, make
        is_long = len(titles) > _MOST_UNFILTERED
        self.filter.setVisible(is_long)
        self.filter.setPlaceholderText(f"Find among {len(titles):,}")
        self.setViewportMargins(0, self.filter.sizeHint().height() * is_long, 0, 0)
        if not is_long:
            self.filter.clear()
        self._list()

    def choose(self, title: str) -> None:
        if title not in self.titles:
            self.filter.clear()
        self._select([self.titles.index(title)])

    def _list(self) -> None:
        wanted = self.filter.text().strip().casefold()
        titles = [title for title in self._all_titles if wanted in title.casefold()]
        if titles != self.titles:
            scrolled, chosen = self.verticalScrollBar().value(), set(self.chosen)
            self.clearSelection()
            self.titles = titles
            self._entries.setStringList(titles)
            self.doItemsLayout()
            self._select([row for row, title in enumerate(titles) if title in chosen])
            self.verticalScrollBar().setValue(scrolled)
        self.viewport().update()
        self.sight_changed.emit()

    def _select(self, rows: list[int]) -> None:
        selection, model, index = QItemSelection(), self.selectionModel(), self._entries.index
        for first, last in row_runs(rows):
            selection.select(index(first), index(last))
        model.select(selection, model.SelectionFlag.ClearAndSelect)
        if rows:
            model.setCurrentIndex(index(rows[0]), model.SelectionFlag.NoUpdate)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.filter.setGeometry(0, 0, self.viewport().width() + 2, self.filter.sizeHint().height() + 1)

    def small_font(self) -> QFont:
        font = self.font()
        font.setPointSizeF(self.fontInfo().pointSizeF() * 0.86)
        return font

    def chip_area(self, row: int) -> QRect:
        area, measure = self.visualRect(self._entries.index(row)), QFontMetrics(self.small_font())
        width = max(
            (measure.horizontalAdvance(text) + (22 if text.strip() else 12) for text in self._chips),
            default=0,
        )
        height = measure.height() + 4
        return QRect(area.right() - width - 3, area.top() + (area.height() - height) // 2, width, height)

    def tick_area(self, row: int) -> QRect:
        area = self.visualRect(self._entries.index(row))
        side = self.style().pixelMetric(QStyle.PixelMetric.PM_IndicatorWidth)
        return QRect(area.left() + _GAP, area.top() + (area.height() - side) // 2, side, side)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._pressed_control(event):
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._pressed_control(event):
            super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """No selecting by dragging: a slip on a box or a chip would change which entries it acts on."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.currentIndex().row()
        is_space = event.key() == Qt.Key.Key_Space
        if self.filter.hasFocus():  # which passes on the keys that it has no use for
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self._select(list(range(len(self.titles))))
                self.setFocus()
            else:
                event.ignore()
        elif row >= 0 and is_space and self.entry(row).ticked is not None:
            self.toggle(row)
        elif row >= 0 and self._chips and (is_space or event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)):
            self._open_chip(row)
        else:
            super().keyPressEvent(event)

    def _pressed_control(self, event: QMouseEvent) -> bool:
        point = event.position().toPoint()
        row = self.indexAt(point).row()
        if row < 0 or event.button() != Qt.MouseButton.LeftButton:
            return False
        if self.entry(row).ticked is not None and point.x() <= self.tick_area(row).right() + _GAP:
            self.toggle(row)
        elif self._chips and point.x() >= self.chip_area(row).left():
            self._open_chip(row)
        else:
            return False
        return True

    def toggle(self, row: int) -> None:
        entry, chosen = self.entry(row), self.chosen
        self.ticks_wanted.emit(chosen if entry.title in chosen else [entry.title], not entry.ticked)

    def _open_chip(self, row: int) -> None:
        if self.entry(row).title not in self.chosen:
            self._select([row])
        self.chip_pressed.emit(self.viewport().mapToGlobal(self.chip_area(row).bottomLeft()))


class _Painter(QStyledItemDelegate):
    def __init__(self, view: ChipList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        line = self._view.fontMetrics().height()
        return QSize(0, line + 7 if self._view.lines == 1 else 2 * line)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, row, colours = self._view, index.row(), self._view.theme.colours
        entry, area, chip = view.entry(row), view.visualRect(index), view.chip_area(row)
        painter.save()
        if view.selectionModel().isSelected(index):
            painter.fillRect(area, faded(colours.accent, 0.18))
        left = area.left() + _GAP
        if entry.ticked is not None:
            left = self._paint_tick(painter, view.tick_area(row), entry.ticked) + _GAP
        picture = QRectF(chip.left() - _SKETCH_WIDTH - _GAP, chip.top(), _SKETCH_WIDTH, chip.height() - 1)
        if entry.sketch:
            painter.setOpacity(0.4 if entry.faint else 1)
            paint_sketch(painter, picture, entry.sketch, colours.accent)
            painter.setOpacity(1)
        right = int(picture.left()) if entry.sketch else chip.left()
        self._paint_words(painter, QRect(left, area.top(), right - left - _GAP, area.height()), entry)
        if entry.chip:
            self._paint_chip(painter, chip, entry)
        painter.restore()

    def _paint_tick(self, painter: QPainter, area: QRect, ticked: bool) -> int:
        box = QStyleOptionButton()
        box.initFrom(self._view)
        box.rect = area
        state = QStyle.StateFlag
        box.state = state.State_Enabled | (state.State_On if ticked else state.State_Off)
        self._view.style().drawPrimitive(QStyle.PrimitiveElement.PE_IndicatorCheckBox, box, painter)
        painter.setPen(faded(self._view.theme.colours.muted, 0.5))  # Qt's outline is lost on dark paper
        painter.drawRect(area.adjusted(0, 0, -1, -1))
        return area.right()

    def _paint_words(self, painter: QPainter, area: QRect, entry: Entry) -> None:
        view, colours = self._view, self._view.theme.colours

        def write(text: str, place: QRect, font: QFont, colour: str, side: Qt.AlignmentFlag) -> None:
            painter.setFont(font)
            painter.setPen(QColor(colour))
            line = " ".join(text.split())
            elided = painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, place.width())
            painter.drawText(place, _MIDDLE | side, elided)

        if view.lines == 2:
            half = area.height() // 2
            title, remark = area.adjusted(0, 1, 0, 1 - half), area.adjusted(0, half, 0, -1)
        else:
            needed = QFontMetrics(view.small_font()).horizontalAdvance(entry.remark) + 1
            spare = area.width() - view.fontMetrics().horizontalAdvance(entry.title) - 2 * _GAP
            width = min(needed, max(spare, area.width() // 2))
            title, remark = area.adjusted(0, 0, -width, 0), area.adjusted(area.width() - width, 0, 0, 0)
        left, right = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
        write(entry.title, title, view.font(), colours.muted if entry.faint else colours.text, left)
        colour = colours.alarm if entry.alarming else colours.muted
        write(entry.remark, remark, view.small_font(), colour, left if view.lines == 2 else right)

    def _paint_chip(self, painter: QPainter, area: QRect, entry: Entry) -> None:
        colours = self._view.theme.colours
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(
            QColor(colours.accent) if entry.strong else faded(colours.muted, 0.05 if entry.faint else 0.15)
        )
        painter.drawRoundedRect(area, 4, 4)
        ink = QColor(colours.paper if entry.strong else colours.muted if entry.faint else colours.text)
        tip = QPoint(area.right() - 7, area.center().y() + 3)
        painter.setBrush(ink)
        painter.drawConvexPolygon([tip, tip + QPoint(-3, -4), tip + QPoint(3, -4)])
        painter.setPen(ink)
        painter.setFont(self._view.small_font())
        painter.drawText(area.adjusted(6, 0, 0, 0), _MIDDLE, entry.chip)
