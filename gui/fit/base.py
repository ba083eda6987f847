"""What the views of a fit share: the one fit, the step of the search, and the rows to mark."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from analysis.arrays import Floats, Mask
from analysis.study import Study
from gui.fitted_rows import OutlierSwitch
from gui.jobs import Task
from gui.session import Session
from gui.widgets.view import View

if TYPE_CHECKING:
    from analysis.fitting.fit import Fit
    from analysis.forward.result import Trajectory


@dataclass(frozen=True, eq=False)
class AtStep:
    m: int
    coefficients: Floats
    trajectory: Trajectory

    @property
    def outside(self) -> Mask:
        return ~self.trajectory.subset(self.m)


class FitView(View):
    """Subclasses override `request_for`. Their own tasks are dropped whenever there is no fit."""

    def __init__(self, session: Session, fitting: Task[Fit], hint: str) -> None:
        super().__init__(session, hint)
        self._fitting = fitting
        self._derived: list[Task[Any]] = []
        self.follow(fitting)
        self.without_outliers = OutlierSwitch(session)  # for the subclass to place
        self.redraw_on(session.model_changed, session.ranking.changed, session.recommending.changed)
        self.redraw_on(session.selection.without_outliers_changed)

    @property
    def fit(self) -> Fit | None:
        return self._fitting.complete if self.session.design else None

    def fitted_study(self) -> Study:
        """The one whose fit the view shows."""
        return self.session.study

    def derived_task(self, title: str = "") -> Task[Any]:
        self._derived.append(self.own_task(title))
        return self._derived[-1]

    def request(self) -> None:
        self._fitting.follow(self.fitted_study().fitting)
        if self.fit:
            self.request_for(self.fit)
        else:
            for task in self._derived:
                task.clear()

    def request_for(self, fit: Fit) -> None:
        """Ask the derived tasks for what the view needs of this fit."""

    def redraw(self) -> None:
        self.without_outliers.follow()
        if self.session.design and self.session.model is None:
            self.empty_reason = "Waiting for the ranking to choose a model…"

    def follow_steps(self) -> None:
        self.redraw_on(self.session.selection.step_changed, self.session.following.changed)

    def step_of(self, fit: Fit) -> AtStep | None:
        """None at the end of the search, and until the search has reached this model."""
        m, trajectory = self.session.selection.step, self.session.following.value
        if m is None or m >= fit.design.n or trajectory is None or trajectory.coefficients is None:
            return None
        if (trajectory.design, trajectory.model) != (fit.design, fit.model) or not len(trajectory.m):
            return None
        index = min(int(np.searchsorted(trajectory.m, m)), len(trajectory.m) - 1)
        return AtStep(int(trajectory.m[index]), trajectory.coefficients[index], trajectory)
