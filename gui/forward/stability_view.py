"""How often each model is shortlisted under ten seeds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gui.forward.searching import Searcher
from gui.session import Session
from gui.widgets.sheet_view import SheetView
from gui.widgets.text import Label
from gui.widgets.view import View

if TYPE_CHECKING:
    from analysis.forward.stability import Stability


class StabilityView(View):
    def __init__(self, session: Session, searcher: Searcher) -> None:
        super().__init__(
            session, "Each search starts from random subsets. Trust the models that every seed lists."
        )
        self._searcher = searcher
        self.summary = Label(wrapped=True)
        self.table = SheetView(
            session, "Stability", "How often each model is shortlisted. Click one to select it."
        )
        self.table.rows_picked.connect(self._select)
        self.controls.addWidget(self.summary)
        self.body.addWidget(self.table)
        self.repeating = self.own_task()
        self._shown: Stability | None = None
        self.redraw_on(searcher.changed)

    def request(self) -> None:
        self.repeating.follow(self.session.study.repeating, self._searcher.size)

    def redraw(self) -> None:
        if (result := self.repeating.value) is not self._shown:
            self._shown = result
            self.summary.setText(result.summary if result else "")
            self.table.show_sheet(result.sheet() if result else None)

    def _select(self, rows: list[int]) -> None:
        if self._shown and rows:
            models = list(self._shown.times_listed)
            self.session.selection.set_models(self._shown.design.texts(models[row]) for row in rows)
