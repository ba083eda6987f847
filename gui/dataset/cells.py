"""The table's cells for Qt. A row is looked at only when it is seen, so a million cost no more than ten."""

from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont

from analysis.arrays import Ints
from analysis.data.table import Column, Table
from analysis.model.preparation import per_row
from analysis.wording import natural_order, number
from analysis.work import Work
from gui.session import Session
from gui.theme import faded
from gui.widgets.sheet_view import LEFT, RIGHT, ROOT, Index, Role
from gui.widgets.text import tooltip

USED, FLAGGED, DROPPED, EXCLUDED = range(4)
_MARKS = ("", "◆ ", "? ", "× ")
_MEANINGS = (
    "",
    "Flagged as an outlier.",
    "Dropped: something that the models need is missing or undefined here.",
    "Excluded. The Data menu brings it back.",
)
_EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


def shown(column: Column, index: int) -> str:
    """In full, unless it is a long fraction."""
    text = column.cell_text(index)
    is_long = column.kind == "number" and len(text) > 12 and "." in text
    return f"{float(number(column.values[index], 6)):.15g}" if is_long else text or "–"


class Order(NamedTuple):
    rows: Ints  # the row number at each place
    places: Ints  # of each row, by its index


def sorted_rows(column: Column, descending: bool, work: Work) -> Order:
    """With missing values last. Words go in the order of the alphabet."""
    keys = column.values
    if column.has_levels:
        order = sorted(range(len(column.levels)), key=lambda code: natural_order(column.levels[code]))
        keys = per_row(column, np.argsort(order))
    indices = np.argsort(-keys if descending else keys, kind="stable")
    return Order(indices + 1, np.argsort(indices))


def _holds(ascending: Ints, row: int) -> bool:
    place = ascending.searchsorted(row)
    return bool(place < len(ascending) and ascending[place] == row)


class Cells(QAbstractTableModel):
    corrected = Signal(str, int, str)  # the column, the row number and what was typed

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self.columns: tuple[Column, ...] = ()
        self.row_count = 0
        self.order: Order | None = None  # None is the table's own
        self._used: Ints | None = None

    def set_table(self, table: Table | None) -> None:
        """The order of the rows is kept while their number is, so a corrected row does not jump away."""
        columns, row_count = (table.columns, table.row_count) if table else ((), 0)
        if (len(columns), row_count) == (len(self.columns), self.row_count):
            self.columns = columns
            return
        self.beginResetModel()
        self.order = self.order if row_count == self.row_count else None
        self.columns, self.row_count = columns, row_count
        self.endResetModel()

    def follow_design(self) -> None:
        self._used = design.rows if (design := self._session.design) else None

    def row_at(self, place: int) -> int:
        return int(self.order.rows[place]) if self.order else place + 1

    def rows_at(self, first: int, last: int) -> Ints:
        return self.order.rows[first : last + 1] if self.order else np.arange(first + 1, last + 2)

    def places_of(self, rows: Ints) -> Ints:
        rows = rows[rows <= self.row_count]
        return self.order.places[rows - 1] if self.order else rows - 1

    def is_selected(self, row: int) -> bool:
        return _holds(self._session.selection.rows, row)

    def state_of(self, row: int) -> int:
        if _holds(self._session.excluded_rows, row):
            return EXCLUDED
        if self._used is not None and not _holds(self._used, row):
            return DROPPED
        found = self._session.recommending.complete
        return FLAGGED if found and _holds(found.outliers, row) else USED

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.row_count

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column, row = self.columns[index.column()], self.row_at(index.row())
        if role == Role.DisplayRole:
            return shown(column, row - 1)
        if role == Role.EditRole:
            return column.cell_text(row - 1)
        if role == Role.TextAlignmentRole:
            return LEFT if column.has_levels else RIGHT
        if role == Role.ToolTipRole:
            return tooltip(f"{column.name}: {column.cell_text(row - 1) or 'missing'}\n{self._story(row)}")
        return self._look(row, role)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if value != self.data(index, Role.EditRole):
            self.corrected.emit(self.columns[index.column()].name, self.row_at(index.row()), value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            if section >= len(self.columns) or role not in (Role.DisplayRole, Role.ToolTipRole):
                return None
            name = self.columns[section].name
            return " ".join(name.split()) if role == Role.DisplayRole else tooltip(f"{name}\nClick to sort.")
        if section >= self.row_count:
            return None
        row = self.row_at(section)
        if role == Role.DisplayRole:
            return f"{_MARKS[self.state_of(row)]}{row}"
        if role == Role.ToolTipRole:
            return tooltip(self._story(row))
        if role == Role.ForegroundRole:
            return self._look(row, role) or QColor(self._session.theme.colours.muted)
        return RIGHT if role == Role.TextAlignmentRole else None

    def _story(self, row: int) -> str:
        name = self._session.row_name(row)
        capitalised = name[0].upper() + name[1:]  # `capitalize` would put the row's label in lower case
        return f"{capitalised}. {_MEANINGS[self.state_of(row)]}"

    def _look(self, row: int, role: int) -> QColor | QFont | None:
        colours = self._session.theme.colours
        if role == Role.BackgroundRole and self.is_selected(row):
            return faded(colours.selected, 0.3)
        if role == Role.ForegroundRole and (state := self.state_of(row)) != USED:
            return QColor(colours.alarm) if state == FLAGGED else faded(colours.muted, 0.8)
        if role == Role.FontRole and (state := self.state_of(row)) in (DROPPED, EXCLUDED):
            font = QFont()
            font.setItalic(bool(state == DROPPED))
            font.setStrikeOut(bool(state == EXCLUDED))
            return font
        return None
