"""The table of data, linked to the shared selection.

Qt's own selection is not used: it keeps a range for each run of rows, and a brush may select 500,000 runs.
"""

import numpy as np
from PySide6.QtCore import QModelIndex, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QHeaderView, QTableView

from analysis.arrays import Ints
from analysis.data.table import Table
from gui.dataset.cells import Cells, Order, shown, sorted_rows
from gui.jobs import Task
from gui.session import Session
from gui.widgets.sheet_view import MEASURED_COLUMNS
from gui.widgets.text import described

Keys = Qt.KeyboardModifier
_MEASURED_ROWS = 8
_WIDEST = 160


class _Header(QHeaderView):
    def __init__(self, orientation: Qt.Orientation, table: QTableView) -> None:
        super().__init__(orientation, table, highlightSections=False)
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        """Qt's own measures 2,000 sections."""
        return QSize(0, self.fontMetrics().height() + 6)


class DataTable(QTableView):
    def __init__(self, session: Session) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        described(self, "Data table", "Click or drag to select rows. Double-click a cell to correct it.")
        self._session = session
        self.cells = Cells(self, session)
        self._anchor = 0  # the position from which a drag or Shift extends
        self._kept: Ints = np.empty(0, dtype=np.int64)  # rows that a drag with Ctrl adds to
        self._selected = session.selection.rows
        self._picking = False
        self._measured: dict[int, str] = {}
        self._sorting: Task[Order] = Task(session.jobs, "Sorting")
        self.setHorizontalHeader(_Header(Qt.Orientation.Horizontal, self))
        self.setVerticalHeader(_Header(Qt.Orientation.Vertical, self))
        self.setModel(self.cells)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setMinimumHeight(70)
        self._set_up_headers()
        self._sorting.changed.connect(self._show_order)
        session.selection.rows_changed.connect(self._show_selection)
        session.document.opened.connect(lambda: self.show_table(None))
        for signal in (session.inputs_changed, session.recommending.changed, session.theme.changed):
            signal.connect(self._show_states)

    def _set_up_headers(self) -> None:
        rows, columns = self.verticalHeader(), self.horizontalHeader()
        rows.setMinimumSectionSize(0)
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 4)
        rows.sectionPressed.connect(lambda place: self._press(place, QApplication.keyboardModifiers()))
        rows.sectionEntered.connect(self._extend)
        columns.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        columns.setSortIndicatorShown(True)
        columns.setSortIndicatorClearable(True)
        columns.setTextElideMode(Qt.TextElideMode.ElideRight)
        columns.sortIndicatorChanged.connect(self._sort)

    def show_table(self, table: Table | None) -> None:
        width, row_count = (len(table.columns), table.row_count) if table else (0, 0)
        if width < len(self.cells.columns) or row_count != self.cells.row_count:
            self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        if width != len(self.cells.columns):
            self._measured.clear()
        self.cells.set_table(table)
        measure = self.fontMetrics().horizontalAdvance
        self.verticalHeader().setFixedWidth(measure(f"◆ {self.cells.row_count}") + 10)
        sample = np.linspace(0, self.cells.row_count - 1, _MEASURED_ROWS).astype(int).tolist()
        for place, column in enumerate(self.cells.columns[:MEASURED_COLUMNS]):
            if self._measured.get(place) != column.name:  # otherwise the user may have set the width
                self._measured[place] = column.name
                widest = max((shown(column, index) for index in sample), key=len)
                self.setColumnWidth(place, min(max(measure(widest) + 18, measure(column.name) + 26), _WIDEST))
        self._repaint()

    def reveal_column(self, name: str) -> None:
        place = [column.name for column in self.cells.columns].index(name)
        self.scrollTo(self.cells.index(max(self.rowAt(0), 0), place))

    def selectAll(self) -> None:
        self._pick(self.cells.rows_at(0, self.cells.row_count - 1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        place = self.rowAt(event.position().toPoint().y())
        if place < 0:
            self._pick(self._kept[:0])
        elif event.button() == Qt.MouseButton.LeftButton or not self.cells.is_selected(
            self.cells.row_at(place)
        ):
            self._press(place, event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        before = self.currentIndex().row()
        super().mouseMoveEvent(event)
        if event.buttons() & Qt.MouseButton.LeftButton and self.currentIndex().row() != before:
            self._extend(self.currentIndex().row())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        super().keyPressEvent(event)
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self.selectAll()
        elif (place := self.currentIndex().row()) != before:
            self._press(place, event.modifiers() & Keys.ShiftModifier)

    def _press(self, place: int, keys: Keys) -> None:
        if keys & Keys.ShiftModifier:
            self._extend(place)
            return
        self._anchor = place
        toggles = keys & Keys.ControlModifier
        self._pick(self.cells.rows_at(place, place), keys & Keys.ControlModifier)
        self._kept = self._session.selection.rows if toggles else self._kept[:0]

    def _extend(self, place: int) -> None:
        first, last = sorted((self._anchor, place))
        self._pick(np.concatenate([self._kept, self.cells.rows_at(first, last)]))

    def _pick(self, rows: Ints, keys: Keys = Keys.NoModifier) -> None:
        self._picking = True
        self._session.selection.set_rows(rows, keys)
        self._picking = False

    def _show_selection(self) -> None:
        before, self._selected = self._selected, self._session.selection.rows
        if not self._picking:
            self._kept = self._kept[:0]
            added = self._selected[~np.isin(self._selected, before, kind="table")]
            self._scroll_to(added if len(added) else self._selected)
        self._repaint()

    def _scroll_to(self, rows: Ints) -> None:
        """To the first of these rows, unless one of them is in sight."""
        places = self.cells.places_of(rows)
        top = self.rowAt(0)
        in_sight = self.viewport().height() // self.verticalHeader().defaultSectionSize()
        if len(places) and not np.any((places >= top) & (places < top + in_sight)):
            self.verticalScrollBar().setValue(int(places.min()) - in_sight // 3)

    def _show_states(self) -> None:
        self.cells.follow_design()
        self._repaint()

    def _sort(self, place: int, order: Qt.SortOrder) -> None:
        if 0 <= place < len(self.cells.columns):
            descending = order == Qt.SortOrder.DescendingOrder
            self._sorting.request(sorted_rows, self.cells.columns[place], descending)
        else:
            self._sorting.clear()
            self._set_order(None)

    def _show_order(self) -> None:
        if (order := self._sorting.complete) and len(order.rows) == self.cells.row_count:
            self._set_order(order)

    def _set_order(self, order: Order | None) -> None:
        self.setCurrentIndex(QModelIndex())  # closes a cell's editor while it is still over its own row
        self.cells.order = order
        self._repaint()

    def _repaint(self) -> None:
        for part in (self, self.verticalHeader(), self.horizontalHeader()):
            part.viewport().update()
