"""A line for typing an expression, which completes names and says what is wrong while one types."""

import re

import numpy as np
from PySide6.QtCore import QPoint, QStringListModel, Qt
from PySide6.QtGui import QIcon, QKeyEvent, QPainter, QPixmap
from PySide6.QtWidgets import QCompleter, QLineEdit, QListView

from analysis.data.table import Table
from analysis.errors import InputError
from analysis.model.evaluation import categories_in, evaluate
from analysis.model.expression import parse, quote, with_names_quoted
from analysis.model.functions import CATEGORY, CONSTANTS, FUNCTIONS
from gui.session import Session
from gui.widgets.text import ErrorLabel, described

_WORD = re.compile(r"(?<![\w.])[^\W\d][\w.]*$")
_MOST_OFFERED = 50


def _arrow() -> QIcon:
    """In a grey that shows on light and on dark."""
    picture = QPixmap(32, 32)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.GlobalColor.darkGray)
        painter.drawConvexPolygon([QPoint(7, 12), QPoint(25, 12), QPoint(16, 23)])
    return QIcon(picture)


class ExpressionEdit(QLineEdit):
    def __init__(self, session: Session, name: str, tip: str, example: str, error: ErrorLabel) -> None:
        super().__init__(placeholderText=example)
        described(self, name, tip)
        self.error = error
        self._session = session
        self._offers = QStringListModel(self)
        self._completer = QCompleter(self._offers, self)
        self._completer.setWidget(self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.activated.connect(self._complete)
        self.popup = described(QListView(), "Completions", "Tab takes the first.")
        self._completer.setPopup(self.popup)
        self.textEdited.connect(self._offer)
        self._is_listing = False  # all the columns, and not those that complete a word
        self.names = self.addAction(
            _arrow(),
            QLineEdit.ActionPosition.TrailingPosition,
        )
        self.names.setToolTip("Insert the name of a column.")
        self.names.triggered.connect(self._list_names)

    @property
    def expression(self) -> str:
        return self.text().strip()

    def read(self, text: str, table: Table) -> None:
        """Raises InputError if the text cannot be computed."""
        node = parse(text, table)
        categories_in(node, table)
        evaluate(node, table, np.empty(0, dtype=np.int64))  # on no rows: it finds misplaced text

    def problem(self) -> str:
        """Why the expression cannot be computed; empty if it can."""
        return self._problem_in(self.expression)

    def mend(self) -> None:
        """Put names such as Time (min) in backticks, if that is what is wrong."""
        if mended := self._mended():
            self.setText(mended)
            self.setModified(True)
            self.error.setText("")

    def _problem_in(self, text: str) -> str:
        if not (table := self._session.table):
            return "The table is not ready yet."
        try:
            self.read(text, table)
        except InputError as error:
            return str(error)
        return ""

    def _mended(self) -> str:
        if not self.problem() or not (table := self._session.table):
            return ""
        mended = with_names_quoted(self.expression, table)
        return "" if self._problem_in(mended) else mended

    def _list_names(self) -> None:
        self.setFocus()
        self._offers.setStringList(list(map(quote, self._session.table.names if self._session.table else ())))
        self._is_listing = True
        if self._session.table and self._session.table.find(self.expression):
            self.selectAll()  # another name takes its place
        self._completer.complete()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.popup.selectedIndexes():
            self.mend()
        if self.popup.isVisible() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.popup.selectedIndexes() or self.problem():
                self._take_offer()
                return
            self.popup.hide()
        super().keyPressEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        if forwards and self.popup.isVisible():
            self._take_offer()
            return True
        return super().focusNextPrevChild(forwards)

    def _take_offer(self) -> None:
        self._complete(self._offers.stringList()[max(self.popup.currentIndex().row(), 0)])

    def _word(self) -> str:
        """The unfinished name before the cursor, from its backtick if it has one."""
        before = self._before_cursor()
        if before.count("`") % 2:
            return before[before.rindex("`") :]
        found = _WORD.search(before[-100:])
        return found.group() if found and not before.count('"') % 2 else ""

    def _before_cursor(self) -> str:
        # Qt counts UTF-16 units, of which an emoji has two.
        return self.text().encode("utf-16-le")[: 2 * self.cursorPosition()].decode("utf-16-le", "ignore")

    def _offer(self) -> None:
        table, word, self._is_listing = self._session.table, self._word(), False
        names = [
            *map(quote, table.names if table else ()),
            *(f"{f}(" for f in (*FUNCTIONS, CATEGORY)),
            "row",
            *CONSTANTS,
        ]
        start = word.lstrip("`").casefold()
        offers = [name for name in names if word and name.lstrip("`").casefold().startswith(start)]
        self._offers.setStringList([] if offers == [word] else offers[:_MOST_OFFERED])
        if self._offers.rowCount():
            self._completer.complete()
            self.popup.setCurrentIndex(self._offers.index(-1))
            self.error.setText("")
        else:
            self._check()

    def _complete(self, name: str) -> None:
        was_listed = self._is_listing
        for _ in "" if was_listed else self._word():
            self.backspace()
        self.insert(name)
        self._check()
        if was_listed and self.expression == name:
            self.editingFinished.emit()

    def _check(self) -> None:
        self.popup.hide()
        offer = " Enter does that for you." * bool(self._mended())
        self.error.setText(self.problem() + offer if self.expression else "")
