"""The Solvers view: every solver's answer to the same least-squares problem."""

from gui.fit.actions import FitActions
from gui.session import Session
from gui.widgets.controls import button
from gui.widgets.options import OptionEditor
from gui.widgets.sheet_view import SheetView
from gui.widgets.text import Label
from gui.widgets.view import View

_HINT = "Solvers part where columns are dependent or nearly so. Digits counts those shared with the default."


class SolverView(View):
    def __init__(self, session: Session, actions: FitActions) -> None:
        super().__init__(session, _HINT)
        self.comparing = self.own_task()
        self.table = SheetView(session, "Solvers", "Hover over a heading to see what it means.")
        self.controls.addWidget(Label("Fit with"))
        self.controls.addWidget(OptionEditor(session.document, "fit", "solver"))
        self.controls.addStretch()
        self.controls.addWidget(
            button("Fit All Terms", actions.all_terms.toolTip(), actions.all_terms.trigger)
        )
        self.body.addWidget(self.table)
        self.redraw_on(session.model_changed)

    def request(self) -> None:
        self.comparing.follow(self.session.study.comparing_solvers)

    def redraw(self) -> None:
        sheet, notes = self.comparing.complete or (None, "")
        if sheet is not self.table.cells.sheet:
            self.table.show_sheet(sheet)
        self.hint.setText(f"{notes} {_HINT}")
