"""The small forms of the Data menu."""

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from analysis.arrays import Ints
from analysis.data.table import Column
from analysis.errors import InputError
from analysis.model.editing import unused_name
from analysis.model.exclusion import rows_where
from analysis.model.preparation import ReferenceLevel
from gui.dataset.changes import Changes
from gui.jobs import Task
from gui.selection import named_rows
from gui.session import Session
from gui.widgets.expression_edit import ExpressionEdit
from gui.widgets.form_dialog import FormDialog
from gui.widgets.text import Label, described


class ComputedColumnDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session, changes: Changes) -> None:
        introduction = "The new column follows any correction to the columns that it is computed from."
        super().__init__(parent, "Add a Computed Column", "Add", introduction)
        self._changes = changes
        self._name = QLineEdit(placeholderText=unused_name("computed", changes.ready()[1]))
        tip = "How to compute the column from the others."
        self._formula = ExpressionEdit(session, "Formula", tip, "such as weight / height^2", self.error)
        self.form.addRow("Formula", self._formula)
        self.form.addRow("Name", described(self._name, "Name", "What to call the new column."))
        self._formula.setFocus()

    def apply(self) -> None:
        name = self._name.text().strip() or self._name.placeholderText()
        self._changes.add_column(name, self._formula.expression)
        self.accept()


class RenameDialog(FormDialog):
    def __init__(self, parent: QWidget, changes: Changes, name: str) -> None:
        super().__init__(parent, "Rename a Column", "Rename", "Every term that uses the column follows.")
        self._changes, self._old = changes, name
        self._name = described(QLineEdit(name), "Name", "The column's new name.")
        self.form.addRow("Name", self._name)
        self._name.selectAll()
        self._name.setFocus()

    def apply(self) -> None:
        self._changes.rename(self._old, self._name.text().strip())
        self.accept()


class ReferenceDialog(FormDialog):
    def __init__(self, parent: QWidget, changes: Changes, column: Column) -> None:
        introduction = (
            f"Each other level of “{column.name}” gets a coefficient: its difference from the reference."
        )
        super().__init__(parent, "Reference Level", "Choose", introduction)
        self._changes, self._column = changes, column
        self._level = described(QComboBox(), "Reference level", "The level that gets no coefficient.")
        self._level.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._level.addItems(column.levels)
        self.form.addRow("Reference", self._level)

    def apply(self) -> None:
        if place := self._level.currentIndex():
            self._changes.add_edit(
                "Change the Reference Level", ReferenceLevel(self._column.name, self._column.levels[place])
            )
        self.accept()


class ConditionDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session, changes: Changes) -> None:
        introduction = 'Exclude the rows in which a condition holds, such as age < 18 or site == "North".'
        super().__init__(parent, "Exclude Rows by a Condition", "Exclude", introduction)
        self._changes, self._confirmed = changes, False
        tip = "Compare with <, <=, >, >=, == or !=. Join with and, or, not."
        self._condition = ExpressionEdit(session, "Condition", tip, "such as row > 50", self.error)
        self.matches = Label(wrapped=True)
        self._matching: Task[Ints] = self.own_task(session.jobs, "Finding the rows", self._show_matches)
        self.form.addRow("Condition", self._condition)
        self.form.addRow("", self.matches)
        self._condition.textChanged.connect(self._find)
        self._condition.setFocus()

    def apply(self) -> None:
        if problem := self._condition.problem():
            raise InputError(problem)
        self._confirmed = True
        self._show_matches()

    def _find(self) -> None:
        self._confirmed = False
        if self._condition.problem():
            self._matching.clear()
        else:
            self._matching.request(rows_where, self._condition.expression, self._changes.ready()[1])

    def _show_matches(self) -> None:
        rows = self._matching.complete
        if self._confirmed and self._matching.error:  # not before: half a condition is a number
            self.error.setText(self._matching.error)
        if rows is None or not len(rows):
            self.matches.setText("" if rows is None else "No row matches.")
        elif self._confirmed:
            self._changes.set_excluded(rows, True)
            self.accept()
        else:
            self.matches.setText(f"Matches {named_rows(rows)}.")
