"""Keeps the session's forward searches current, and finds the one on show."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from analysis.forward.options import ForwardOptions
from analysis.model.design import Design, Model
from analysis.work import Work
from gui.session import Session

if TYPE_CHECKING:
    from analysis.forward.result import Monitoring, SizeSearch, Trajectory

Inputs = tuple[Design, ForwardOptions, int | None, int]  # with the size to go by, and the seed


class Searcher(QObject):
    """With no size given, the search takes the size of the model that is selected or recommended."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.inputs: Inputs | None = None
        session.inputs_changed.connect(self._request)
        session.model_changed.connect(self._follow_model)
        session.monitoring.changed.connect(self.changed)
        session.selection.size_changed.connect(self.changed)

    @property
    def shown(self) -> SizeSearch | None:
        searches = self._session.monitoring.value.searches if self._session.monitoring.value else ()
        wanted = self._session.selection.size
        return next((s for s in searches if s.size == wanted), searches[-1] if searches else None)

    def show_size(self, size: int | None) -> None:
        """None is automatic."""
        project = self._session.project
        if project and size not in project.forward.sizes:
            self._session.document.edit_section("Change Size", "forward", sizes=(size,) if size else ())
        self._session.selection.set_size(size)

    def _follow_model(self) -> None:
        session = self._session
        if session.design and session.project and session.model is not None:
            size = len(session.design.columns_of(session.model))
            if session.selected_models and size in session.project.forward.sizes:
                session.selection.set_size(size)
        self._request()

    def _request(self) -> None:
        session = self._session
        design, project = session.design, session.project
        if not design or not project:
            self.inputs = None
            return
        if (session.selection.step or 0) > design.n:
            session.selection.set_step(None)
        if session.model is None:
            session.following.clear()
        else:
            inputs = (design, session.model, project.forward, project.seed)
            session.following.request(_follow, *inputs, estimate=_following_seconds)
        self.inputs = (design, project.forward, self._size_to_go_by(design, project.forward), project.seed)
        session.monitoring.request(_monitor, *self.inputs, estimate=monitoring_seconds)
        self.changed.emit()

    def _size_to_go_by(self, design: Design, options: ForwardOptions) -> int | None:
        """None leaves the size to the options. The answer changes only if the plot would, since that restarts
        the search."""
        if options.sizes:
            return None
        session = self._session
        present = self.inputs[2] if self.inputs and self.inputs[0] is design else None
        is_chosen = session.selected_models or session.recommending.complete or session.ranking.complete
        if session.model is None or not is_chosen:
            return present
        size = min(len(design.columns_of(session.model)), design.X.shape[1] - 1)
        under_way = session.monitoring.value and self.inputs and self.inputs[:2] == (design, options)
        return present if under_way and self.shown and self.shown.size == size else size


def options_for(design: Design, options: ForwardOptions, size: int | None, work: Work) -> ForwardOptions:
    from analysis.forward.sizes import around_size

    return around_size(design, options, size, work)


def monitoring_seconds(
    design: Design, options: ForwardOptions, size: int | None, seed: int, work: Work
) -> float:
    from analysis.forward.monitor import estimate_seconds

    return estimate_seconds(design, options_for(design, options, size, work), seed, work)


def _monitor(
    design: Design, options: ForwardOptions, size: int | None, seed: int, work: Work
) -> Iterator[Monitoring]:
    from analysis.forward.monitor import monitor

    return monitor(design, options_for(design, options, size, work), seed, work)


def _following_seconds(design: Design, model: Model, options: ForwardOptions, *_: object) -> float:
    from analysis.forward.schedule import schedule_for

    return schedule_for(design.n, len(design.columns_of(model)), options).seconds(design.X.shape[1])


def _follow(design: Design, model: Model, options: ForwardOptions, seed: int, work: Work) -> Trajectory:
    from analysis.forward.cp_curves import follow_model

    return follow_model(design, model, options, seed, work)
