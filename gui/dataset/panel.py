"""The Dataset panel: the data's story, the response, the columns and the table."""

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import (
    QHBoxLayout,
    QMenu,
    QPushButton,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from analysis.errors import InputError
from analysis.project.examples import PREFIX
from analysis.project.project import Project
from analysis.wording import count, without_flags
from gui.dataset.changes import Changes
from gui.dataset.column_actions import ColumnActions
from gui.dataset.column_list import ColumnList
from gui.dataset.data_table import DataTable
from gui.dataset.remarks import Remarks
from gui.dataset.row_actions import RowActions
from gui.frame import Frame
from gui.jobs import State
from gui.turns import turns
from gui.widgets.controls import action_button, on_right_click
from gui.widgets.expression_edit import ExpressionEdit
from gui.widgets.text import ErrorLabel, Heading, Label, described

_LIST_SHARE = 0.6


class DatasetPanel(QWidget):
    def __init__(self, frame: Frame) -> None:
        super().__init__()
        session = self._session = frame.session
        self._changes = Changes(session)
        self._name, self._size = Heading(), Label(muted=True)
        self.story = Remarks("About the data", 9, muted=True)
        self.read_notes = Remarks("Notes on reading", 4)
        self.row_notes = Remarks("Rows left out", 3)
        self.fault, self.column_error, self.cell_error = ErrorLabel(), ErrorLabel(), ErrorLabel()
        tip = "What the models explain: a column, or an expression such as log(price). Enter applies it."
        self.response = ExpressionEdit(session, "Response", tip, "column to explain", self.fault)
        self.columns, self.table = ColumnList(session), DataTable(session)
        self._column_actions = ColumnActions(frame, self._changes, self.columns)
        self._row_actions = RowActions(frame, self._changes)
        tip = "Choose the sheet, the header row, the separator or the decimal mark."
        self._reread = described(QPushButton("Change how the file is read…"), "Change reading", tip)
        self._reread.clicked.connect(frame.reread_wanted)
        tip = "Go back to the table as it was read. Undo brings the changes back."
        self._discard = described(QPushButton("Discard my changes to the table"), "Discard changes", tip)
        self._discard.clicked.connect(lambda: session.document.edit("Discard the Changes", edits=()))
        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._lay_out()
        self._connect()
        self._show()

    def _lay_out(self) -> None:
        columns, rows = self._column_actions, self._row_actions
        self._bring_back = action_button(rows.bring_back_all, "Bring back all")
        splitter = self._splitter
        adders = _across(
            action_button(columns.computed, "+ Column…"), action_button(columns.trend, "+ Time trend"), None
        )
        splitter.addWidget(_stacked(self.columns, self.column_error, adders))
        excluders = _across(action_button(rows.exclude, "Exclude selected"), self._bring_back, None)
        splitter.addWidget(_stacked(self.table, self.cell_error, self.row_notes, excluders))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(5, 3, 2, 3)
        layout.setSpacing(4)
        heading = _across(self._name, self._size, stretched=0)
        response = _across(Label("Response"), self.response, action_button(columns.log, "log"))
        for widget in (heading, self.story, self.read_notes, self._reread, response, self.fault):
            layout.addWidget(widget)
        layout.addWidget(self._discard)
        layout.addWidget(splitter, 1)

    def _connect(self) -> None:
        session, actions, header = self._session, self._column_actions, self.table.horizontalHeader()
        session.document.opened.connect(self.columns.show_nothing)
        session.inputs_changed.connect(lambda: turns().add(self, self._show))
        self.table.cells.modelReset.connect(lambda: QTimer.singleShot(0, self, self._share_height))
        session.diagnosing.changed.connect(self._show_fault)
        self.response.editingFinished.connect(self._apply_response)
        actions.refused.connect(self.column_error.setText)
        self.columns.chip_pressed.connect(actions.role_menu.popup)
        self.columns.doubleClicked.connect(actions.rename.trigger)
        self.columns.clicked.connect(lambda index: self.table.reveal_column(index.data()))
        self.table.cells.corrected.connect(self._correct)
        on_right_click(self.columns, lambda _: actions.context_menu)
        on_right_click(header, self._menu_for_heading)
        for view in (self.table, self.table.verticalHeader()):
            on_right_click(view, lambda _: self._row_actions.context_menu)

    def _share_height(self) -> None:
        """The table gets the room that the list of columns does not need."""
        above, below = self._splitter.sizes()
        needed = self.columns.sizeHintForRow(0) * len(self.columns.titles) + 2
        wanted = min(above + needed - self.columns.viewport().height(), round(_LIST_SHARE * (above + below)))
        self._splitter.setSizes([wanted, above + below - wanted])

    def _menu_for_heading(self, point: QPoint) -> QMenu:
        if (place := self.table.horizontalHeader().logicalIndexAt(point)) >= 0:
            self.columns.choose(self.table.cells.columns[place].name)
        return self._column_actions.context_menu

    def _show(self) -> None:
        session, project, table = self._session, self._session.project, self._session.table
        self.setEnabled(bool(project))
        if project and table:
            self.columns.show_columns(project, table)
            self.table.show_table(table)
        elif session.preparing.state is not State.RUNNING:  # while it runs, blanking would only flicker
            self.columns.show_nothing()
            self.table.show_table(None)
        if not session.is_working_out_design:
            self.row_notes.show_lines(session.design.notes if session.design else ())
            self.read_notes.show_lines(map(without_flags, table.notes if table else ()))
        self._show_project(project)
        self._show_fault()
        self._column_actions.enable()
        for error in (self.column_error, self.cell_error):
            error.setText("")

    def _show_project(self, project: Project | None) -> None:
        self._name.setText(project.name.removeprefix(PREFIX) if project else "No data")
        self._size.setText(count(project.table.row_count, "row") if project else "")
        self.story.show_lines([project.about] if project else ())
        self._reread.setVisible(bool(project and project.table.notes))
        self._bring_back.setVisible(bool(project and project.model.excluded_rows))
        if not (self.response.isModified() and self.response.hasFocus()):
            self.response.setText(project.model.response if project else "")

    def _show_fault(self) -> None:
        preparing = self._session.preparing
        stopped = "Stopped. Press Run to prepare the table." if preparing.state is State.STOPPED else ""
        self.fault.setText(preparing.error or stopped or self._session.diagnosing.complete or "")
        self._discard.setVisible(bool(preparing.error))

    def _apply_response(self) -> None:
        if not self.response.isModified():
            return
        try:
            if self.response.expression:
                self._changes.set_response(self.response.expression)
        except InputError as error:
            self.fault.setText(str(error))
        else:
            self.response.setModified(False)
            self._show()

    def _correct(self, name: str, row: int, text: str) -> None:
        try:
            self._changes.correct_cell(name, row, text)
        except InputError as error:
            self.cell_error.setText(f"Row {row} is unchanged. {error}")


def _across(*widgets: QWidget | None, stretched: int | None = None) -> QWidget:
    """None is empty space."""
    row = QWidget()
    layout = QHBoxLayout(row)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(4)
    for place, widget in enumerate(widgets):
        if widget:
            layout.addWidget(widget, place == stretched)
        else:
            layout.addStretch()
    return row


def _stacked(main: QWidget, *below: QWidget) -> QWidget:
    stack = QWidget()
    layout = QVBoxLayout(stack)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(3)
    layout.addWidget(main, 1)
    for widget in below:
        layout.addWidget(widget)
    return stack
