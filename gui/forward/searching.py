"""Keeps the session's forward searches current, and finds the one on show."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from analysis.model.design import Design
from analysis.step import Pending
from analysis.study import Study
from gui.session import Session

if TYPE_CHECKING:
    from analysis.forward.result import SizeSearch


class Searcher(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.size: int | None = None  # as given to `Study.monitoring`
        self._design: Design | None = None  # for which it was chosen
        session.inputs_changed.connect(self._choose_size)
        session.model_changed.connect(self._follow_model)
        session.monitoring.changed.connect(self.changed)
        for signal in (self.changed, session.selection.step_changed):
            signal.connect(self._follow_if_needed)
        session.selection.size_changed.connect(self.changed)

    @property
    def shown(self) -> SizeSearch | None:
        searches = self._session.monitoring.value.searches if self._session.monitoring.value else ()
        wanted = self._session.selection.size
        return next((s for s in searches if s.size == wanted), searches[-1] if searches else None)

    def search(self) -> None:
        """For a view in sight. A search that nobody looks at is not begun."""
        self._session.monitoring.follow(self._session.study.monitoring, self.size)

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
        self._choose_size()

    def _choose_size(self) -> None:
        session = self._session
        if not (design := session.design):
            self._design = None
            return
        if (session.selection.step or 0) > design.n:
            session.selection.set_step(None)
        self.size, self._design = self._size_to_search(session.study), design
        session.monitoring.drop_unless(session.study.monitoring, self.size)
        self.changed.emit()

    def _follow_if_needed(self) -> None:
        """The model's own search gives its fit at each step, and its curve if the plot has none."""
        session, task = self._session, self._session.following
        if not (design := session.design) or (model := session.model) is None:
            task.clear()
            return
        found, size = self.shown, len(design.columns_of(model))
        is_missing = found and (found.size != size or (found.complete and model not in found.models))
        if is_missing or session.selection.step is not None:
            task.follow(session.study.following)
        else:
            task.drop_unless(session.study.following)

    def _size_to_search(self, study: Study) -> int | None:
        """The study's, but not at the cost of restarting a search that shows the same."""
        present = self.size if self._design is study.design else None
        try:
            size = study.search_size
        except Pending:
            return present
        is_under_way = self._session.monitoring.step == study.monitoring(present)
        return present if is_under_way and self.shown and self.shown.size == size else size
