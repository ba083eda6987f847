"""The forward search as tables."""

import numpy as np
from PySide6.QtWidgets import QComboBox

from analysis.forward.result import SizeSearch, Trajectory
from analysis.forward.sheets import entering_sheet, rejected_sheet, shortlist_sheet
from analysis.wording import row_runs
from gui.forward.searching import Searcher
from gui.session import Session
from gui.widgets.sheet_view import SheetView
from gui.widgets.text import Label, described
from gui.widgets.view import View

_ENTERING, _SHORTLIST, _REJECTED = range(3)


class TablesView(View):
    def __init__(self, session: Session, searcher: Searcher) -> None:
        super().__init__(
            session, "Click a step to select the rows that enter there, or a model to see its fit."
        )
        self._searcher = searcher
        self._source: Trajectory | SizeSearch | None = None
        self.choice = described(QComboBox(), "Table shown", "Which of the search's tables to show.")
        self.choice.addItems(["Entering rows", "Shortlist", "Rejected models"])
        self.choice.currentIndexChanged.connect(self._switch)
        self.title = Label(elided=True)
        self.table = SheetView(session, "Steps", "Click a heading to sort.")
        self.table.rows_picked.connect(self._select)
        self.controls.addWidget(self.choice)
        self.controls.addWidget(self.title, 1)
        self.body.addWidget(self.table)
        self.follow(session.monitoring)
        self.follow(session.following)
        self.redraw_on(searcher.changed)

    def request(self) -> None:
        self._searcher.search()
        if self.choice.currentIndex() == _ENTERING:
            self.session.following.follow(self.session.study.following)

    def redraw(self) -> None:
        choice = self.choice.currentIndex()
        source = self.session.following.complete if choice == _ENTERING else self._searcher.shown
        if isinstance(source, SizeSearch) and choice == _REJECTED and not len(source.rejected):
            self.empty_reason = "No model of this size is rejected."
        if source is self._source:  # showing it again would lose the user's place
            return
        self._source = source
        sheet = None
        if isinstance(source, SizeSearch):
            sheet = (rejected_sheet if choice == _REJECTED else shortlist_sheet)(source)
        elif source:
            sheet = entering_sheet(source)
        self.title.setText("" if sheet is None else sheet.title)
        self.table.show_sheet(sheet)
        if choice == _ENTERING:
            self.table.scrollToBottom()  # where the outliers are

    def _switch(self) -> None:
        self._source = None
        self.table.show_sheet(None)
        self.outdate()

    def _select(self, rows: list[int]) -> None:
        source, selection = self._source, self.session.selection
        if isinstance(source, SizeSearch) and rows:
            listed = source.rejected if self.choice.currentIndex() == _REJECTED else source.shortlist
            selection.set_models(source.design.texts(source.models[listed[row]]) for row in rows)
        elif isinstance(source, Trajectory) and rows:
            steps = source.m[rows]
            selection.set_step(int(steps[-1]))
            runs = row_runs(steps)
            selection.set_rows(np.concatenate([source.entered_between(first, last) for first, last in runs]))
