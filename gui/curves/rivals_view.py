"""The Rivals view: how other curves compare with the user's, as the rows enter."""

import numpy as np

from gui.curves.base import OfCurve
from gui.curves.feature import Curves
from gui.plots.marks import Line, span_of
from gui.plots.step_plot import STEP_LABEL, StepPlot

_HINT = (
    "A rival below zero fits better than your curve; within about 2, the data cannot tell them apart. "
    "Small subsets favour your curve, which chose them. A jump at the end is the work of the last rows."
)
_FARTHEST = 40  # a rival so far behind is no longer one


class RivalsView(OfCurve):
    def __init__(self, curves: Curves) -> None:
        super().__init__(curves, _HINT)
        self.follow(curves.following)
        self.plot = StepPlot(self.session, "Rivals of the curve")
        self.body.addWidget(self.plot)

    def request(self) -> None:
        self.curves.request(self.curves.following)

    def redraw(self) -> None:
        super().redraw()
        self.plot.show_nothing()
        if not (search := self.curves.following.complete):
            return
        differences = search.aic - search.aic[0]
        if len(search.m) < 2 or not np.isfinite(differences[1:]).any():
            self.empty_reason = "Rivals need a curve along one column, with rows to spare and an inexact fit."
            return
        colours = self.session.theme.colours
        lines = [
            Line(search.m, y, colours.line(k), 1.5 if k else 2.5, label=title, key=k)
            for k, (y, title) in enumerate(zip(differences, search.titles, strict=True))
        ]
        self.plot.rows_entering = lambda _, first, last: search.entering(first, last)
        self.plot.entry_steps = lambda _, rows: search.entered[np.isin(search.rows, rows)]
        self.plot.set_labels(STEP_LABEL, "AIC less your curve's")
        top = max(_FARTHEST, 1.5 * np.nan_to_num(differences[1:, -1], nan=np.inf).min())
        self.plot.show_search(span_of(search.m, margin=0.0), span_of(np.minimum(differences, top)), lines)
