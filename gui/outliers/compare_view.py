"""What the verdict weighs the answer against: the rows that it sets aside, and the runners-up."""

from PySide6.QtWidgets import QGridLayout

from analysis.fitting.fit import Fit
from analysis.late import late
from analysis.recommendation.result import AS_GOOD, Recommendation
from analysis.sheet import Sheet
from analysis.wording import count, rows_phrase
from analysis.work import Work
from gui.fit.base import FitView
from gui.fit.drawing import FitPlot, finished_fit
from gui.session import Session
from gui.widgets.sheet_view import SheetView
from gui.widgets.text import Heading
from gui.widgets.view import View


def _tables(found: Recommendation, _: Work) -> tuple[Sheet, Sheet, str]:
    sheets = late.recommendation.sheets
    return sheets.set_aside_sheet(found), sheets.comparison_sheet(found), sheets.comparison_line(found)


class SetAsideView(FitView):
    def __init__(self, session: Session) -> None:
        super().__init__(session, " ")
        self.summary, self._changes = Heading(), Heading("What they change")
        self.rows = SheetView(session, "Outliers", "Click a row to see it in the table and in every plot.")
        tip = "The recommended model without the outliers, and the best on all rows."
        self.fits = SheetView(session, "Both fits", tip)
        self.plot = FitPlot(session, "Fit")
        self.picturing = self.derived_task()
        self._tabulating = self.own_task("Listing the outliers")
        grid = self._tables = QGridLayout()
        for column, (heading, table) in enumerate(((self.summary, self.rows), (self._changes, self.fits))):
            grid.addWidget(heading, 0, column)
            grid.addWidget(table, 1, column)
            grid.setColumnStretch(column, 5 + column)
        self.body.addLayout(grid)
        self.body.addWidget(self.plot, 3)
        self.rows.rows_picked.connect(self._select)

    @property
    def needs_all_rows(self) -> bool:
        return True

    def request(self) -> None:
        super().request()
        if found := self.session.recommending.complete:
            self._tabulating.request(_tables, found)

    def request_for(self, fit: Fit) -> None:
        self.picturing.follow(self.session.study.shown.picturing)

    def redraw(self) -> None:
        if picture := self.picturing.complete:
            self.plot.show_fit(picture, finished_fit(picture), self.outliers or ())
        else:
            self.plot.show_nothing()
        found, tables = self.session.recommending.complete, self._tabulating.complete
        has_outliers = bool(found and len(found.outliers))
        for part in (self._changes, self.rows, self.fits):
            part.setVisible(has_outliers)
        self.body.setStretchFactor(self._tables, 2 if has_outliers else 0)
        for table, sheet in zip((self.rows, self.fits), tables or (None, None), strict=False):
            if sheet is not table.cells.sheet:
                table.show_sheet(sheet)
        if not found or not tables:
            self.summary.setText("")
            self.hint.setText("")
            return
        rows = found.outliers
        none = "No row is an outlier" if found.tested else "There are too few rows to test for outliers"
        self.summary.setText(f"{count(len(rows), 'outlier')}: {rows_phrase(rows, 4)}" if len(rows) else none)
        self.hint.setText(
            f"Diamonds are the outliers: check them in your records. {tables[2]}"
            if len(rows)
            else "No row lies so far from the model that it should be set aside."
        )

    def _select(self, picked: list[int]) -> None:
        if found := self.session.recommending.complete:
            self.session.selection.set_rows(found.outliers[picked])


class RunnersUpView(View):
    def __init__(self, session: Session) -> None:
        hint = f"A model less than {AS_GOOD:g} behind is about as good. Click one to see it in every view."
        super().__init__(session, hint)
        self.table = SheetView(session, "Best models", "Click a model to select it.")
        self.table.horizontalHeader().setStretchLastSection(True)
        self.body.addWidget(self.table)
        self.table.rows_picked.connect(self._select)
        self._shown: Recommendation | None = None

    def redraw(self) -> None:
        if (found := self.session.recommending.complete) is not self._shown:
            self._shown = found
            self.table.show_sheet(late.recommendation.sheets.runner_up_sheet(found) if found else None)

    def _select(self, picked: list[int]) -> None:
        if (found := self._shown) and not found.curve:  # whose rivals are no models of the library
            self.session.selection.set_models(found.design.texts(found.best_models[i].model) for i in picked)
