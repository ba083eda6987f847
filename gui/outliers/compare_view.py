"""The recommended fit beside the one on all rows, with the runners-up and the outliers."""

from PySide6.QtWidgets import QComboBox, QHBoxLayout

from analysis.late import late
from gui.session import Session
from gui.widgets.sheet_view import SheetView
from gui.widgets.text import Label, described
from gui.widgets.view import View

_SCROLL_BAR = 20  # pixels


class CompareView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "The fit that the verdict recommends, and its rivals.")
        self.fits = SheetView(
            session, "Both fits", "The recommended model without the outliers, and the best on all rows."
        )
        self.details = SheetView(session, "Details", "Click a model or a row to select it.")
        self.kind = described(QComboBox(), "Details shown", "What the table on the right lists.")
        self.kind.addItems(["Best models", "Outliers"])
        self.summary = Label(elided=True)
        self.controls.addWidget(self.summary, 1)
        self.controls.addWidget(self.kind)
        tables = QHBoxLayout()
        tables.addWidget(self.fits, 3)
        tables.addWidget(self.details, 1)
        self.body.addLayout(tables)
        self.details.rows_picked.connect(self._select)
        self.follow(session.recommending)
        self.redraw_on(self.kind.currentIndexChanged)

    def redraw(self) -> None:
        if not (found := self.session.recommending.complete):
            self.fits.show_sheet(None)
            self.details.show_sheet(None)
            self.summary.setText("")
            return
        sheets = late.recommendation.sheets
        self.fits.show_sheet(sheets.comparison_sheet(found))
        self.fits.setMaximumWidth(self.fits.horizontalHeader().length() + _SCROLL_BAR)
        self.summary.setText(sheets.comparison_line(found))
        if self.kind.currentIndex():
            self.details.show_sheet(sheets.set_aside_sheet(found))
        else:
            self.details.show_sheet(sheets.runner_up_sheet(found))

    def _select(self, picked: list[int]) -> None:
        if not (found := self.session.recommending.complete):
            return
        if self.kind.currentIndex():
            self.session.selection.set_rows(found.outliers[picked])
        elif not found.curve:  # whose rivals are no models of the library
            self.session.selection.set_models(found.design.texts(found.best_models[i].model) for i in picked)
