"""What the views of a fit share: the one fit, the step of the search, and the rows to mark."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from gui.fit import computing
from gui.fitted_rows import OutlierSwitch, left_out
from gui.jobs import Task
from gui.plots.plot import Plot
from gui.session import Session
from gui.widgets.view import View

if TYPE_CHECKING:
    from analysis.fitting.fit import Fit
    from analysis.forward.result import Trajectory

_LONGEST_TICK = 16


@dataclass(frozen=True, eq=False)
class Step:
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

    def rows_left_out(self) -> tuple[int, ...]:
        """Of `fit`."""
        return left_out(self.session)

    def derived_task(self, title: str) -> Task[Any]:
        self._derived.append(self.own_task(title))
        return self._derived[-1]

    def request(self) -> None:
        session = self.session
        if session.project and session.model is not None:
            inputs = (session.design, session.model, session.project.fit, session.project.seed)
            self._fitting.request(
                computing.fitted_without, self.rows_left_out(), *inputs, estimate=computing.seconds_without
            )
        else:
            self._fitting.clear()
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

    def step_of(self, fit: Fit) -> Step | None:
        """None at the end of the search, and until the search has reached this model."""
        m, trajectory = self.session.selection.step, self.session.following.value
        if m is None or m >= fit.design.n or trajectory is None or trajectory.coefficients is None:
            return None
        if (trajectory.design, trajectory.model) != (fit.design, fit.model) or not len(trajectory.m):
            return None
        index = min(int(np.searchsorted(trajectory.m, m)), len(trajectory.m) - 1)
        return Step(int(trajectory.m[index]), trajectory.coefficients[index], trajectory)

    def outliers_of(self, fit: Fit) -> Ints:
        """A robust fit's own, or else those that the recommendation sets aside."""
        found = fit.robust or self.session.recommending.complete
        return np.asarray(found.outliers if found else (), dtype=np.int64)

    def flagged(self, fit: Fit) -> Mask:
        return np.isin(fit.design.rows, self.outliers_of(fit), kind="table")


def name_levels(plot: Plot, levels: Sequence[str]) -> None:
    """Put a category's levels on the horizontal axis, or numbers again if there are none."""
    short = [name if len(name) <= _LONGEST_TICK else name[: _LONGEST_TICK - 1] + "…" for name in levels]
    ticks = list(enumerate(short))[:: len(short) // 12 + 1]
    plot.getAxis("bottom").setTicks([ticks] if ticks else None)
