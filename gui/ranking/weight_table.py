"""Each term's summed Akaike weight, as a table with bars."""

import math

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from analysis.sheet import Sheet
from gui.session import Session
from gui.theme import faded
from gui.widgets.sheet_view import Index, SheetView

_WEIGHT = 1  # the column


class WeightTable(SheetView):
    widest_text = 110

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Term weights", "Near 1, every good model has the term; near 0, none has.")
        self.horizontalHeader().setStretchLastSection(True)
        self.setItemDelegateForColumn(_WEIGHT, _Bar(self))

    def show_weights(self, sheet: Sheet | None) -> None:
        if sheet is not self.cells.sheet:
            self.show_sheet(sheet)


class _Bar(QStyledItemDelegate):
    def __init__(self, table: WeightTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        cells = self._table.cells
        weight = cells.sheet.fields[_WEIGHT].values[cells.order[index.row()]]
        if not math.isnan(weight):
            bar = option.rect.adjusted(0, 2, 0, -2)
            bar.setWidth(round(bar.width() * weight))
            painter.fillRect(bar, faded(self._table.session.theme.colours.accent, 0.3))
