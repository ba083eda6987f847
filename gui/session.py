"""What all features share. They listen to it, and never call each other."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QPoint, Signal

from analysis.data.table import Table
from analysis.model.building import build_design
from analysis.model.design import Design, Model
from analysis.model.library import fault_without_terms
from analysis.model.preparation import prepare
from analysis.project.project import Project
from gui.document import Document
from gui.jobs import Jobs, State, Task
from gui.selection import Selection
from gui.theme import Theme

if TYPE_CHECKING:  # these bring in numba, which the first screen must not wait for
    from analysis.forward.result import Monitoring, Trajectory
    from analysis.recommendation.result import Recommendation
    from analysis.selection.result import Ranking


class Session(QObject):
    inputs_changed = Signal()  # the project, the prepared table or the design
    model_changed = Signal()
    view_wanted = Signal(str)  # bring the view with this title to the front
    plot_menu_wanted = Signal(QObject, QPoint)
    table_menu_wanted = Signal(QObject, QPoint)
    announced = Signal(str)  # a passing message for the status bar

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.document = Document(self)
        self.selection = Selection(self)
        self.jobs = Jobs(self)
        self.theme = Theme(self)
        self.preparing: Task[Table] = Task(self.jobs, "Preparing the table")
        self.building: Task[Design] = Task(self.jobs, "Computing the terms")
        # When there is no design: the fault if it is the response's or the weights', and "" if a term's.
        self.diagnosing: Task[str] = Task(self.jobs, "Checking the model")
        self._design_tasks: list[Task[Any]] = []
        # Each of these is requested by the feature that owns it, and may be read by any.
        self.ranking: Task[Ranking] = self.design_task("Ranking models")
        self.monitoring: Task[Monitoring] = self.design_task("Forward search")
        self.recommending: Task[Recommendation] = self.design_task("Looking for outliers")
        self.following: Task[Trajectory] = self.design_task("Following the selected model")
        self.model: Model | None = None  # the one whose fit is shown
        self._updating = False

        self.document.opened.connect(self.selection.clear)
        for signal in (self.document.changed, self.preparing.changed, self.building.changed):
            signal.connect(self._update)
        for signal in (self.selection.models_changed, self.ranking.changed, self.recommending.changed):
            signal.connect(self._choose_model)

    @property
    def project(self) -> Project | None:
        return self.document.project

    @property
    def table(self) -> Table | None:
        return self.preparing.complete

    @property
    def design(self) -> Design | None:
        return self.building.complete

    @property
    def selected_models(self) -> list[Model]:
        """Those that the present library can make."""
        models = map(self.design.model_of, self.selection.models) if self.design else ()
        return [model for model in models if model is not None]

    def design_task(self, title: str) -> Task[Any]:
        """A task that is cleared whenever the design goes away."""
        task: Task[Any] = Task(self.jobs, title)
        self._design_tasks.append(task)
        return task

    def row_name(self, row: int) -> str:
        """As "row 12", or "row 12 (Cedar)" if a column labels the rows."""
        label = self.project.model.label if self.project else None
        column = self.table.find(label) if self.table and label else None
        text = column.cell_text(row - 1) if column else ""
        return f"row {row} ({text})" if text and text != str(row) else f"row {row}"

    def _update(self) -> None:
        if self._updating or not self.project:
            return
        self._updating = True
        try:
            self.preparing.request(prepare, self.project.table, self.project.edits)
            if self.table:
                self.building.request(build_design, self.table, self.project.model)
            else:
                self.building.clear()
            if self.table and self.building.state is State.FAILED:
                self.diagnosing.request(fault_without_terms, self.table, self.project.model)
            else:
                self.diagnosing.clear()
            if not self.design:
                self.model = None
                for task in self._design_tasks:
                    task.clear()
            self.inputs_changed.emit()
        finally:
            self._updating = False
        self._choose_model()

    def _choose_model(self) -> None:
        if not self._updating and (model := self._preferred_model()) != self.model:
            self.model = model
            self.model_changed.emit()

    def _preferred_model(self) -> Model | None:
        if not self.design:
            return None
        if selected := self.selected_models:
            return selected[0]
        if recommendation := self.recommending.complete:
            return recommendation.model
        if self.ranking.state is State.RUNNING:
            return None
        return self.design.full_model if self.ranking.value is None else self.ranking.value.best
