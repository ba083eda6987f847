"""The table's cells for Qt. They are formatted only when seen, so a million rows scroll smoothly."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont

from analysis.arrays import Ints
from analysis.data.table import Column, Table
from analysis.model.exclusion import marked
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
    return number(column.values[index], 6) if is_long else text or "–"


def sorted_rows(column: Column, descending: bool, work: Work) -> Ints:
    """Row numbers, with missing values last. Words go in the order of the alphabet."""
    keys = column.values
    if column.has_levels:
        order = sorted(range(len(column.levels)), key=lambda code: natural_order(column.levels[code]))
        keys = per_row(column, np.argsort(order))
    return np.argsort(-keys if descending else keys, kind="stable") + 1


class Cells(QAbstractTableModel):
    corrected = Signal(str, int, str)  # the column, the row number and what was typed

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self.columns: tuple[Column, ...] = ()
        self.rows: Ints = np.empty(0, dtype=np.int64)  # the row number at each position
        self.states = np.empty(0, dtype=np.uint8)  # by row index, as is `selected`
        self.selected = np.empty(0, dtype=bool)

    def set_table(self, table: Table | None) -> None:
        """The order of the rows is kept while their number is, so a corrected row does not jump away."""
        columns, row_count = (table.columns, table.row_count) if table else ((), 0)
        if (len(columns), row_count) == (len(self.columns), len(self.rows)):
            self.columns = columns
            return
        self.beginResetModel()
        self.columns = columns
        if row_count != len(self.rows):
            self.rows = np.arange(1, row_count + 1)
            self.mark_states()
            self.mark_selected()
        self.endResetModel()

    def mark_states(self) -> None:
        session, row_count = self._session, len(self.rows)
        self.states = np.zeros(row_count, dtype=np.uint8)
        if recommendation := session.recommending.complete:
            self.states[marked(recommendation.outliers, row_count)] = FLAGGED
        if session.design:
            self.states[marked(session.design.rows_dropped, row_count)] = DROPPED
        if session.project:
            self.states[marked(session.project.model.excluded_rows, row_count)] = EXCLUDED

    def mark_selected(self) -> None:
        self.selected = marked(self._session.selection.rows, len(self.rows))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column, row = self.columns[index.column()], int(self.rows[index.row()])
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
            self.corrected.emit(self.columns[index.column()].name, int(self.rows[index.row()]), value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            if section >= len(self.columns) or role not in (Role.DisplayRole, Role.ToolTipRole):
                return None
            name = self.columns[section].name
            return " ".join(name.split()) if role == Role.DisplayRole else tooltip(f"{name}\nClick to sort.")
        if section >= len(self.rows):
            return None
        row = int(self.rows[section])
        if role == Role.DisplayRole:
            return f"{_MARKS[self.states[row - 1]]}{row}"
        if role == Role.ToolTipRole:
            return tooltip(self._story(row))
        if role == Role.ForegroundRole:
            return self._look(row, role) or QColor(self._session.theme.colours.muted)
        return RIGHT if role == Role.TextAlignmentRole else None

    def _story(self, row: int) -> str:
        name = self._session.row_name(row)
        capitalised = name[0].upper() + name[1:]  # `capitalize` would put the row's label in lower case
        return f"{capitalised}. {_MEANINGS[self.states[row - 1]]}"

    def _look(self, row: int, role: int) -> QColor | QFont | None:
        state, colours = self.states[row - 1], self._session.theme.colours
        if role == Role.BackgroundRole and self.selected[row - 1]:
            return faded(colours.selected, 0.3)
        if role == Role.ForegroundRole and state != USED:
            return QColor(colours.alarm) if state == FLAGGED else faded(colours.muted, 0.8)
        if role == Role.FontRole and state in (DROPPED, EXCLUDED):
            font = QFont()
            font.setItalic(bool(state == DROPPED))
            font.setStrikeOut(bool(state == EXCLUDED))
            return font
        return None
