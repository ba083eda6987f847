"""Every change that the Dataset panel makes, each as one step for Undo. A refused one raises InputError."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from analysis.arrays import Ints
from analysis.data.table import Table
from analysis.errors import InputError
from analysis.late import late
from analysis.model import editing, roles
from analysis.model.evaluation import evaluate_numbers
from analysis.model.exclusion import with_excluded
from analysis.model.expression import parse
from analysis.model.preparation import ComputedColumn, CorrectCell, Edit, TimeTrend, prepare
from analysis.model.spec import Term
from analysis.project.project import Project
from analysis.project.renaming import changes_for_rename
from analysis.wording import listing
from gui.selection import named_rows
from gui.session import Session

ROLE_NAMES: dict[roles.Role, str] = {
    "response": "response",
    "predictor": "predictor",
    "weight": "weight",
    "label": "row label",
    "ignored": "ignored",
}


class Changes:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._document = session.document

    def ready(self) -> tuple[Project, Table]:
        if not self._session.project or not self._session.table:
            raise InputError("The table is not ready yet.")
        return self._session.project, self._session.table

    def set_role(self, names: Sequence[str], role: roles.Role, weight_kind: str = "") -> None:
        project, table = self.ready()
        model = roles.with_role(project.model, names, role, project.edits, table)
        model = replace(model, weight_kind=weight_kind or model.weight_kind)
        self._document.edit(f"Change the Role of {listing(names, 2)}", model=model)

    def set_response(self, text: str) -> None:
        project, table = self.ready()
        model = roles.with_response(project.model, text, project.edits, table)
        self._document.edit("Change the Response", model=model)

    def toggle_log(self) -> None:
        project, table = self.ready()
        self.set_response(roles.log_toggled(project.model.response, table))

    def add_column(self, name: str, expression: str) -> None:
        _, table = self.ready()
        first_row = Table(tuple(replace(column, values=column.values[:1]) for column in table.columns))
        evaluate_numbers(parse(expression, table), first_row, "A computed column")
        self._add(ComputedColumn(name, expression))

    def add_time_trend(self) -> None:
        self._add(TimeTrend(editing.unused_name("time", self.ready()[1])))

    def remove_column(self, name: str) -> None:
        project, table = self.ready()
        edits = editing.without_column(name, project.edits, table)
        self._document.edit(
            f"Remove {name}", edits=edits, model=roles.without_column_in(project.model, name, table)
        )

    def rename(self, old: str, new: str) -> None:
        if new == old:
            return
        project, table = self.ready()
        changes = changes_for_rename(project, old, new, table)
        selection = self._session.selection
        models = [tuple(editing.with_name(t, old, new, table) for t in model) for model in selection.models]
        self._document.edit(f"Rename {old}", **changes)
        selection.set_models(models)

    def correct_cell(self, name: str, row: int, text: str) -> None:
        column = self.ready()[1].column(name)
        edit = CorrectCell(name, row, late.data.cell.read_cell(text, column.kind, column.levels))
        self.add_edit(f"Correct {name} in Row {row}", edit)

    def add_edit(self, step: str, edit: Edit) -> None:
        self._document.edit(step, edits=editing.with_edit(self.ready()[0].edits, edit))

    def convert(self, step: str, edit: Edit, refused: Callable[[str], object]) -> None:
        """Whether a column can change its kind depends on all its values, so the edit is tried first."""
        project, _ = self.ready()
        edits = editing.with_edit(project.edits, edit)

        def keep(_: Table) -> None:
            now = self._session.project
            if now and (now.table, now.edits) == (project.table, project.edits):
                self._document.edit(step, edits=edits)

        self._session.jobs.once(
            "Checking the column", prepare, project.table, edits, done=keep, failed=refused
        )

    def set_excluded(self, rows: Ints, excluded: bool) -> None:
        project, table = self.ready()
        named = named_rows(rows, 3)
        model = with_excluded(project.model, rows, excluded, table)
        self._session.selection.set_rows(())
        self._document.edit(f"{'Exclude' if excluded else 'Bring Back'} {named}", model=model)
        self._session.announced.emit(f"{'Excluded' if excluded else 'Brought back'} {named}.")

    def bring_back_all(self) -> None:
        self._document.edit_section("Bring Back All Rows", "model", excluded_rows=())

    def _add(self, edit: ComputedColumn | TimeTrend) -> None:
        """The new column is a predictor, unless it is made from the response."""
        project, table = self.ready()
        editing.check_new_name(edit.column, project.edits, project.model, table)
        edits, model = (*project.edits, edit), project.model
        explained = editing.ingredients(editing.columns_used(model.response, table), edits, table)
        if explained.isdisjoint(editing.ingredients([edit.column], edits, table)):
            model = replace(model, terms=(*model.terms, Term(edit.column)))
        self._document.edit(f"Add {edit.column}", edits=edits, model=model)
