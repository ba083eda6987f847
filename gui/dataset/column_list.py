"""The list of columns, with each one's kind, missing count, histogram and role."""

from functools import partial

from analysis.data.table import Column, Table
from analysis.model.editing import is_added
from analysis.model.roles import Role, roles_of
from analysis.model.sketches import Sketch, histograms
from analysis.project.project import Project
from analysis.wording import count
from gui.dataset.changes import ROLE_NAMES
from gui.jobs import Task
from gui.session import Session
from gui.widgets.chip_list import ChipList, Entry

_WEIGHTS = {"relative": "relative", "frequency": "frequency", "sd": "std. deviation"}


class ColumnList(ChipList):
    def __init__(self, session: Session) -> None:
        tip = "Click a role to change it. Right-click a column for more."
        super().__init__(session.theme, "Columns and roles", tip, list(ROLE_NAMES.values()), lines=2)
        self.roles: dict[str, Role] = {}
        self._shown: tuple[Project, Table] | None = None
        self._sketches: dict[Column, Sketch] = {}
        self._sketching: Task[dict[Column, Sketch]] = Task(session.jobs, "Drawing histograms")
        self._sketching.changed.connect(self._take_sketches)
        self.sight_changed.connect(self._sketch)

    def show_columns(self, project: Project, table: Table) -> None:
        if not self._shown or (self._shown[0].model, self._shown[1]) != (project.model, table):
            self._shown, self.roles = (project, table), roles_of(project.model, table)
            self._sketches = {each: self._sketches[each] for each in table.columns if each in self._sketches}
            self.show_entries(table.names, partial(self._entry, project, table, self.roles))

    def show_nothing(self) -> None:
        self._shown, self.roles, self._sketches = None, {}, {}
        self.show_entries((), Entry)

    def _sketch(self) -> None:
        columns = map(self._shown[1].column, self.near_sight) if self._shown else ()
        if missing := tuple(column for column in columns if column not in self._sketches):
            self._sketching.request(histograms, missing)
        else:
            self._sketching.clear()

    def _take_sketches(self) -> None:
        self._sketches |= self._sketching.value or {}
        self.viewport().update()

    def _entry(self, project: Project, table: Table, roles: dict[str, Role], name: str) -> Entry:
        column = table.column(name)
        role, sketch = roles[column.name], self._sketches.get(column)
        kind: str = (
            "computed" if column.kind == "number" and is_added(column.name, project.edits) else column.kind
        )
        tip = f"{kind.capitalize()}."
        if column.kind == "category" and column.levels:
            tip = f"A category of {count(len(column.levels), 'level')}; the reference is {column.levels[0]}."
        if role == "weight":
            kind = _WEIGHTS[project.model.weight_kind]
        missing = column.missing
        return Entry(
            column.name,
            f"{kind}, {missing:,} missing" if missing else kind,
            alarming=bool(missing) and role not in ("ignored", "label"),
            sketch=sketch,
            chip=ROLE_NAMES[role],
            strong=role == "response",
            faint=role == "ignored",
            tip=f"{tip} {count(missing, 'value')} missing.",
        )
