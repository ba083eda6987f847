"""Added-variable t along the search."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from analysis.study import Study
from analysis.wording import listing
from gui.outliers.path_plot import PathPlot
from gui.outliers.search_view import SearchView
from gui.plots.step_plot import STEP_LABEL
from gui.session import Session

if TYPE_CHECKING:
    from analysis.forward.added_t import AddedT

_HINT = "A term matters where its curve is outside the band. A late crossing hangs on a few rows: click it."


class TermsView(SearchView):
    def __init__(self, session: Session) -> None:
        super().__init__(session, Study.testing_terms, _HINT)
        self.plot = PathPlot(session, "Added-variable t")
        self.plot.set_labels(STEP_LABEL, "Added-variable t")
        self.controls.addWidget(self.remarks, 1)
        self.body.addWidget(self.plot, 1)

    def redraw(self) -> None:
        added: AddedT | None = self.task.complete
        design = self.session.design
        if not added or not design or np.isnan(added.t).all():
            self.empty_reason = " ".join(added.notes) if added else ""
            self.remarks.setText("")
            self.plot.show_nothing()
            return
        names, final = design.texts(added.terms), np.nan_to_num(np.abs(added.t[:, -1]))
        strongest = np.argsort(-final, kind="stable").tolist()
        curves = self.plot.named_curves(added.m, added.t, names, strongest)
        self.plot.show_statistics(design, added.paths, curves, added.band)
        outside = listing(names[term] for term in strongest if final[term] > added.band[-1]) or "no term"
        self.remarks.setText(" ".join([f"Outside the 99% band on all rows: {outside}.", *added.notes]))
