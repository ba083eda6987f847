"""A sortable table of results. Cells are formatted only when seen, so a million rows scroll smoothly."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from analysis.arrays import Ints
from analysis.sheet import Sheet
from gui.session import Session
from gui.widgets.text import described, tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
MEASURED_COLUMNS = 60  # the rest keep the usual width, since measuring thousands would freeze the window
_MEASURED_ROWS = 20
_NARROWEST, _WIDEST = 90, 320  # pixels of a column that is cut short: to fit, and where nothing would
_TIGHT, _LOOSE = 10, 12  # pixels beside the text of a cell: always, and more if there is room
_MOST_WRAPPED, _MOST_LINES = 60, 3
_MOST_SORTED_TEXTS = 20_000  # texts may be written only when read, which would hold up the window
_INDENT = 8  # pixels before text, which would otherwise touch the right-aligned numbers on its left


class SheetModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.sheet = Sheet("", ())
        self.order: Ints = np.empty(0, dtype=np.int64)  # the sheet's row at each position
        self._sorting = (-1, Qt.SortOrder.AscendingOrder)
        self._indent = QPixmap(_INDENT, 1)
        self._indent.fill(Qt.GlobalColor.transparent)

    def set_sheet(self, sheet: Sheet) -> None:
        self.beginResetModel()
        self.sheet = sheet
        self.order = self._sorted()
        self.endResetModel()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = (column, order)
        self.set_sheet(self.sheet)

    def can_sort(self, column: int) -> bool:
        fields = self.sheet.fields
        return 0 <= column < len(fields) and not (
            fields[column].is_text and len(self.sheet) > _MOST_SORTED_TEXTS
        )

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.sheet.fields)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.sheet.fields[index.column()].text(int(self.order[index.row()]))
        if role == Role.TextAlignmentRole:
            return LEFT if self.sheet.fields[index.column()].is_text else RIGHT
        if role == Role.ToolTipRole and self.sheet.fields[index.column()].is_text:
            return tooltip(self.data(index))
        if role == Role.DecorationRole and self.sheet.fields[index.column()].is_text and index.column():
            return self._indent
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.sheet.fields):
            return None
        field = self.sheet.fields[section]
        if role == Role.TextAlignmentRole:
            return LEFT if field.is_text else RIGHT
        if role == Role.ToolTipRole:
            return tooltip(field.meaning or field.heading)
        if role == Role.DecorationRole and field.is_text and section:
            return self._indent
        return field.heading if role == Role.DisplayRole else None

    def _sorted(self) -> Ints:
        column, order = self._sorting
        if not self.can_sort(column):
            return np.arange(len(self.sheet))
        field = self.sheet.fields[column]
        if field.is_text:
            keys = np.unique(np.array(field.values, dtype=object), return_inverse=True)[1].astype(float)
        else:
            keys = np.asarray(field.values, dtype=float)
        return np.argsort(keys if order == Qt.SortOrder.AscendingOrder else -keys, kind="stable")


class SheetView(QTableView):
    rows_picked = Signal(list)  # indices into the sheet, after the user has changed the selection
    widest_text = 1000  # pixels

    def __init__(self, session: Session, name: str, tip: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.session = session
        self._needed: list[int] = []  # by each column's texts
        self._fitted_to = 0
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        described(self, name, tip)
        self.cells = SheetModel(self)
        self.setModel(self.cells)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(0)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSortIndicatorClearable(True)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.horizontalHeader().sortIndicatorChanged.connect(self._refuse_slow_sort)
        self.cells.modelReset.connect(self._fit_rows)  # after sorting
        self.selectionModel().selectionChanged.connect(self._report_selection)

    def show_sheet(self, sheet: Sheet | None) -> None:
        self.setWordWrap(False)
        self.cells.set_sheet(Sheet("", ()) if sheet is None else sheet)
        measure = self.fontMetrics().horizontalAdvance
        measured = self.cells.order[:_MEASURED_ROWS].tolist() + self.cells.order[-1:].tolist()
        self._needed = [
            max(measure(field.heading), max((measure(field.text(row)) for row in measured), default=0))
            for field in self.cells.sheet.fields[:MEASURED_COLUMNS]
        ]
        self._fit_to_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._fitted_to != self.width():
            self._fit_to_width()

    def _fit_to_width(self) -> None:
        """Rather than scroll sideways, numbers close up and then texts wrap."""
        self._fitted_to = self.width()
        if not self._needed:
            return
        room = self.contentsRect().width() - self.verticalScrollBar().sizeHint().width()
        is_text = np.array([field.is_text for field in self.cells.sheet.fields[:MEASURED_COLUMNS]])
        tight = np.array(self._needed) + _TIGHT + 2 * _INDENT * is_text
        caps = (
            np.where(is_text, np.minimum(tight, cap), tight)
            for cap in range(self.widest_text, _NARROWEST, -5)
        )
        widths = next((each for each in caps if each.sum() <= room), np.minimum(tight, _WIDEST))
        widths += np.clip((room - widths.sum()) // len(widths), 0, _LOOSE) if widths.sum() <= room else _LOOSE
        for column, width in enumerate(widths.tolist()):
            self.setColumnWidth(column, width)
        self.setWordWrap(len(self.cells.sheet) <= _MOST_WRAPPED and bool(np.any(widths < tight)))
        self._fit_rows()

    def _fit_rows(self) -> None:
        usual, line = self.verticalHeader().defaultSectionSize(), self.fontMetrics().height()
        for row in range(len(self.cells.sheet) if len(self.cells.sheet) <= _MOST_WRAPPED else 0):
            lines = self.sizeHintForRow(row) // line if self.wordWrap() else 1
            self.setRowHeight(row, usual + line * (min(max(lines, 1), _MOST_LINES) - 1))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.session.table_menu_wanted.emit(self, event.globalPos())

    def _refuse_slow_sort(self, column: int) -> None:
        if column >= 0 and not self.cells.can_sort(column):
            self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)

    def _report_selection(self) -> None:
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        picked = [row for span in spans for row in self.cells.order[span.top() : span.bottom() + 1].tolist()]
        self.rows_picked.emit(picked)
