"""What all features share. They listen to it, and never call each other."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QObject, QPoint, Signal

from analysis.arrays import Ints
from analysis.data.table import Table
from analysis.model.design import Design, Model
from analysis.model.library import fault_without_terms
from analysis.model.spec import ModelSpec
from analysis.project.project import Project
from analysis.step import Pending, Result, Step
from analysis.study import Study
from gui.document import Document
from gui.jobs import Jobs, State, Task
from gui.selection import Selection
from gui.theme import Theme

if TYPE_CHECKING:
    from analysis.curves.forward import CurveSearch
    from analysis.curves.setup import Setup
    from analysis.fitting.fit import Fit
    from analysis.forward.result import Monitoring, Trajectory
    from analysis.recommendation.result import Recommendation
    from analysis.selection.result import Ranking
    from analysis.validation.result import Checks


class Session(QObject):
    inputs_changed = Signal()  # the project, the prepared table or the design
    model_changed = Signal()
    kind_changed = Signal()  # of the model on show, so that other views may apply
    view_wanted = Signal(str)  # bring the view with this title to the front
    plot_menu_wanted = Signal(QObject, QPoint)
    table_menu_wanted = Signal(QObject, QPoint)
    style_wanted = Signal(QObject)  # of this plot
    export_wanted = Signal(QObject)  # of this plot or table
    copy_wanted = Signal(QObject)  # of this table, rounded as it is shown
    announced = Signal(str)  # a passing message for the status bar

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.document = Document(self)
        self.selection = Selection(self)
        self.jobs = Jobs(self)
        self.theme = Theme(self)
        self.preparing: Task[Table] = Task(self.jobs)
        self.building: Task[Design] = Task(self.jobs)
        self.screening: Task[Design] = Task(self.jobs)
        # When there is no design: the fault if it is the response's or the weights', and "" if a term's.
        self.diagnosing: Task[str] = Task(self.jobs, "Checking the model")
        self._design_tasks: list[Task[Any]] = []
        self._kept_current: list[tuple[Task[Any], Callable[[Study], Step[Any]]]] = []
        self.recommending: Task[Recommendation] = Task(self.jobs)
        # A proof may take days or be stopped, so the bounded answer stands until it is done.
        self.proving: Task[Recommendation] = Task(self.jobs)
        # Each of these is requested by the feature that owns it, and may be read by any.
        self.checking: Task[Checks] = Task(self.jobs, goes_last=True)
        self.ranking: Task[Ranking] = Task(self.jobs)
        self.monitoring: Task[Monitoring] = self.design_task()
        self.following: Task[Trajectory] = self.design_task()
        self.fitting: Task[Fit] = self.design_task()
        self.setting_up_curve: Task[Setup] = self.design_task()
        self.following_curve: Task[CurveSearch] = self.design_task()
        self.model: Model | None = None  # the one whose fit is shown
        self.shows_curve = False  # in its place
        self._announced_design: Design | None = None
        self._excluded: tuple[tuple[int, ...], Ints] = ((), self.selection.rows)
        self._updating = False

        self.document.opened.connect(self.selection.clear)
        for signal in (
            self.document.changed,
            self.preparing.changed,
            self.building.changed,
            self.screening.changed,
        ):
            signal.connect(self._update)
        self.selection.without_outliers_changed.connect(self._update)
        self.recommending.changed.connect(self._follow_search)
        self.proving.changed.connect(lambda: self._update() if self.proving.complete else None)
        self.selection.models_changed.connect(self._follow_answer)
        self.ranking.changed.connect(self._follow_ranking)

    @property
    def project(self) -> Project | None:
        return self.document.project

    @property
    def study(self) -> Study:
        """Of the open project and the present selection. It raises `Pending` rather than wait."""
        assert self.project, "nothing is open"
        chosen, bounded = self.selection, not self.proving.complete
        screened = self.recommending.state is State.STOPPED
        return Study(
            self.project,
            self.jobs,
            chosen.models,
            chosen.without_outliers,
            screened=screened,
            bounded=bounded,
        )

    @property
    def table(self) -> Table | None:
        return self.preparing.complete

    @property
    def design(self) -> Design | None:
        return self._known(lambda study: study.design)

    @property
    def library(self) -> ModelSpec:
        """What an edit of the library starts from."""
        return self.study.library if self.project else ModelSpec()

    @property
    def excluded_rows(self) -> Ints:
        """Ascending."""
        if (rows := self.project.model.excluded_rows if self.project else ()) is not self._excluded[0]:
            self._excluded = rows, np.sort(np.array(rows, dtype=np.int64))
        return self._excluded[1]

    @property
    def design_makers(self) -> list[Task[Any]]:
        return [self.preparing, self.recommending, self.building, self.screening]

    @property
    def is_working_out_design(self) -> bool:
        return any(task.state is State.RUNNING for task in self.design_makers)

    @property
    def selected_models(self) -> list[Model]:
        return self._known(lambda study: study.selected_models) or []

    @property
    def avoidable_outliers(self) -> tuple[int, ...]:
        return self._known(lambda study: study.shown.avoidable_outliers) or ()

    def request_fit(self) -> None:
        """Of the model or the curve on show."""
        study = self.study
        if study.shown is study:
            self.setting_up_curve.clear()
        else:
            self.setting_up_curve.follow(study.setting_up_curve)
        self.fitting.follow(study.shown.fitting)

    def keep_current(self, task: Task[Result], describe: Callable[[Study], Step[Result]]) -> None:
        """Have the task follow a step whether or not it is in sight, since the model on show rests on it."""
        self._kept_current.append((task, describe))

    def design_task(self, title: str = "") -> Task[Any]:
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

    def _known(self, ask: Callable[[Study], Result]) -> Result | None:
        try:
            return ask(self.study) if self.project else None
        except Pending:
            return None

    def _update(self) -> None:
        if self._updating or not self.project:
            return
        self._updating = True
        try:
            self.preparing.follow(self.study.preparing)
            self.proving.drop_unless(self.study.proving)
            if self.proving.complete:
                self.recommending.adopt(self.proving)
            self.recommending.follow(self.study.recommending)
            if self.project.ranking.exact and (found := self.recommending.complete) and not found.proven:
                self.proving.follow(self.study.proving)
            # Without a recommendation, the views show the model as it is given, or what is wrong with it.
            if self.recommending.state in (State.FAILED, State.STOPPED):
                self.building.follow(self.study.building)
            else:
                self.building.clear()
            if self.study.screened:
                self.screening.follow(self.study.screening)
            else:
                self.screening.clear()
            if self.table and self.building.state is State.FAILED:
                self.diagnosing.request(fault_without_terms, self.table, self.project.model)
            else:
                self.diagnosing.clear()
            for task, describe in self._kept_current:
                task.follow(describe, self.study)
            self._announced_design = self.design
            if not self.design:
                self.model = None
                for task in self._design_tasks:
                    task.clear()
            self.inputs_changed.emit()
        finally:
            self._updating = False
        self._follow_answer()

    def _follow_search(self) -> None:
        if self.recommending.state is not State.RUNNING or self.recommending.value is None:
            self._update()

    def _follow_ranking(self) -> None:
        if self.ranking.state is State.WAITING and self.project and self.project.ranking.exact:
            self.ranking.run()  # the user has asked for it, and Stop keeps the best so far
        elif self.ranking.state is not State.RUNNING or self.ranking.value is None:
            self._follow_answer()

    def _follow_answer(self) -> None:
        if self._updating:
            return
        if self.design is not self._announced_design:
            self._update()
            return
        if self.design and (shows_curve := self._known(lambda study: study.shows_curve)) is not None:
            self.shows_curve = shows_curve
            self.kind_changed.emit()
        if (model := self._known(lambda study: study.model)) != self.model:
            self.model = model
            self.model_changed.emit()
