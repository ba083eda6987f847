"""What the views of a fit share: the one fit, the step of the search, and the rows to mark."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from analysis.arrays import Floats, Mask
from gui.fitted_rows import OutlierSwitch
from gui.jobs import Task
from gui.session import Session
from gui.widgets.view import View

if TYPE_CHECKING:
    from analysis.fitting.fit import Fit


@dataclass(frozen=True, eq=False)
class AtStep:
    m: int
    coefficients: Floats
    outside: Mask  # of the subset


class FitView(View):
    """Subclasses override `request_for`. Their own tasks are dropped whenever there is no fit."""

    def __init__(self, session: Session, hint: str) -> None:
        super().__init__(session, hint)
        self._derived: list[Task[Any]] = []
        for task in (session.fitting, session.setting_up_curve):
            self.follow(task)
        self._fitting_all: Task[Fit] = self.own_task()
        self.without_outliers = OutlierSwitch(session)  # for the subclass to place
        self.redraw_on(session.model_changed, session.recommending.changed)
        self.redraw_on(session.selection.without_outliers_changed)

    @property
    def needs_all_rows(self) -> bool:
        """Even while the session's own fit leaves the outliers out."""
        return False

    @property
    def fit(self) -> Fit | None:
        return self._fitting_all.complete if self._fitting_all.step else self.session.fitting.complete

    @property
    def outliers(self) -> tuple[int, ...] | None:
        return self.session.study.shown.outliers_in(self.fit) if self.fit else None

    def derived_task(self, title: str = "") -> Task[Any]:
        self._derived.append(self.own_task(title))
        return self._derived[-1]

    def request(self) -> None:
        study = self.session.study.shown
        self.session.request_fit()
        if self.needs_all_rows and study.left_out:
            self._fitting_all.follow(study.on_all_rows.fitting)
        else:
            self._fitting_all.clear()
        if self.fit:
            self.request_for(self.fit)
        else:
            self.drop_derived()

    def drop_derived(self) -> None:
        for task in self._derived:
            task.clear()

    def request_for(self, fit: Fit) -> None:
        """Ask the derived tasks for what the view needs of this fit."""

    def redraw(self) -> None:
        self.without_outliers.follow()
        if self.session.design and self.session.model is None:
            self.empty_reason = "Waiting for the ranking to choose a model…"

    def follow_steps(self) -> None:
        session = self.session
        self.redraw_on(
            session.selection.step_changed, session.following.changed, session.following_curve.changed
        )

    def step_of(self, fit: Fit) -> AtStep | None:
        """None at the end of the search, and until the search has reached this model."""
        m, trajectory = self.session.selection.step, self.session.following.value
        if m is None or m >= fit.design.n:
            return None
        if self.session.shows_curve:
            search = self.session.following_curve.complete
            if (
                not search
                or search.points.shape[1] != len(fit.coefficients)
                or len(search.rows) != fit.design.n
            ):
                return None
            index = search.index(m)
            return AtStep(int(search.m[index]), search.points[index], ~search.subset(index))
        if trajectory is None or trajectory.coefficients is None:
            return None
        if (trajectory.design, trajectory.model) != (fit.design, fit.model) or not len(trajectory.m):
            return None
        index = min(int(np.searchsorted(trajectory.m, m)), len(trajectory.m) - 1)
        m = int(trajectory.m[index])
        return AtStep(m, trajectory.coefficients[index], ~trajectory.subset(m))
