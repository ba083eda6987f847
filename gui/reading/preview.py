"""The preview: a file's first rows as they would be read, beside the options that change that."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QVBoxLayout, QWidget

from analysis.data.options import ReadOptions
from analysis.data.preview import SHOWN_ROWS, Preview, preview
from analysis.data.reading import cannot_read
from analysis.data.sheets import values_sheet
from analysis.data.table import Table
from analysis.sheet import Sheet
from analysis.wording import count, without_flags
from analysis.work import Work
from gui.jobs import State, Task
from gui.reading.choices import ReadChoices
from gui.session import Session
from gui.widgets.form_dialog import FormDialog
from gui.widgets.sheet_view import SheetView
from gui.widgets.text import Label, described

_SIZE = (980, 600)


class PreviewDialog(FormDialog):
    chosen = Signal(ReadOptions)

    def __init__(
        self, parent: QWidget, session: Session, source: Path | str, options: ReadOptions, problem: str = ""
    ) -> None:
        """A `source` that is a str is pasted text. `problem` is shown until the first reading has ended."""
        name = source.name if isinstance(source, Path) else "Pasted Cells"
        super().__init__(parent, f"Read {name}", "Open")
        self.resize(*_SIZE)
        self._source, self._first_problem = source, problem
        self.choices = ReadChoices(options, is_pasted=isinstance(source, str))
        self.summary = Label(muted=True)
        self.lines = _text_box("The file", "The first lines, as they stand in the file.")
        self.lines.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.lines.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.rows = SheetView(session, "The table", "The first rows, as they will be read.")
        self.rows.setSortingEnabled(False)
        self.notes = _text_box("Notes", "Whatever was skipped or interpreted.")
        self._lay_out()

        self._reading: Task[Preview] = self.own_task(session.jobs, "Reading the preview", self._show)
        self._listing: Task[Sheet] = self.own_task(
            session.jobs, "Listing the rows", lambda: self.rows.show_sheet(self._listing.complete)
        )
        self.choices.changed.connect(self._read)
        self.accepted.connect(lambda: self.chosen.emit(self.choices.options))
        self._read()

    def apply(self) -> None:
        self.accept()

    def _lay_out(self) -> None:
        self._lines_title = Label("The first lines, as they stand", muted=True)
        shown = QVBoxLayout()
        shown.addWidget(self._lines_title)
        shown.addWidget(self.lines, 2)
        shown.addWidget(self.summary)
        shown.addWidget(self.rows, 4)
        asked = QVBoxLayout()
        asked.addWidget(self.choices)
        asked.addSpacing(6)
        asked.addWidget(Label("Skipped or interpreted", muted=True))
        asked.addWidget(self.notes, 1)
        halves = QHBoxLayout()
        halves.addLayout(asked)
        halves.addSpacing(6)
        halves.addLayout(shown, 1)
        self.form.addRow(halves)
        self.body.insertWidget(0, self.error)  # the question comes before the options that answer it

    def _read(self) -> None:
        self._reading.request(preview, self._source, self.choices.options)

    def _show(self) -> None:
        task = self._reading
        seen, is_running = task.value or Preview(), task.state is State.RUNNING
        if not is_running:
            self._first_problem = ""
        problem = seen.problem or task.error or self._first_problem
        self.error.setText(without_flags(problem.removeprefix(cannot_read(self._source)).strip()))
        if seen.format:
            self._show_file(seen)
        table = seen.table
        self.confirm.setEnabled(table is not None)
        if table:
            self._listing.request(_first_rows, table)
            size = f"{count(table.row_count, 'row')} and {count(len(table.columns), 'column')}"
            self.summary.setText(size + f"; the first {SHOWN_ROWS} rows" * (table.row_count > SHOWN_ROWS))
            self.notes.setPlainText("\n\n".join(map(without_flags, table.notes)) or "Nothing.")
        else:
            self.summary.setText("Reading…" if is_running else "The table appears here once it can be read.")
            self.notes.clear()
            self._listing.clear()
        if not is_running:
            self.choices.point_at(seen.unsettled)

    def _show_file(self, seen: Preview) -> None:
        self.choices.offer(seen)
        numbered = (f"{number:>3}  {line}" for number, line in enumerate(seen.lines, 1))
        if (text := "\n".join(numbered)) != self.lines.toPlainText():
            self.lines.setPlainText(text)
        for widget in (self._lines_title, self.lines):
            widget.setVisible(seen.format != "matlab")


def _first_rows(table: Table, _: Work) -> Sheet:
    return values_sheet(table, SHOWN_ROWS, with_kinds=True)


def _text_box(name: str, tip: str) -> QPlainTextEdit:
    return described(QPlainTextEdit(readOnly=True, tabChangesFocus=True), name, tip)
