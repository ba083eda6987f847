"""The forward plot of a curve: how other curves compare with it, as the rows enter."""

import numpy as np

from analysis.curves.forward import CurveSearch
from gui.fit.base import FitView
from gui.forward.step_bar import StepBar
from gui.plots.marks import Line, span_of
from gui.plots.step_plot import STEP_LABEL, StepPlot
from gui.session import Session
from gui.widgets.text import Heading

_HINT = "Rival curves, as rows are added from the best fitting to the worst. Above zero, a rival fits worse."
_FARTHEST = 40  # a rival so far behind is no longer one


class RivalsView(FitView):
    def __init__(self, session: Session) -> None:
        super().__init__(session, _HINT)
        self.follow(session.following_curve)
        self.plot = StepPlot(session, "Rivals of the curve")
        self.step_bar = StepBar(session.selection)
        self.controls.addWidget(Heading("Forward plot"))
        self.controls.addWidget(self.step_bar, 1)
        self.body.addWidget(self.plot)
        session.selection.step_changed.connect(self._caption_step)

    @property
    def needs_all_rows(self) -> bool:
        return True

    def request(self) -> None:
        super().request()
        if self.session.shows_curve:
            self.session.following_curve.follow(self.session.study.following_curve)

    def redraw(self) -> None:
        self.plot.show_nothing()
        search = self.session.following_curve.complete
        self.step_bar.set_steps(*((int(search.m[0]), int(search.m[-1])) if search else (0, 0)))
        if search:
            self._draw(search)
        self._caption_step()

    def _caption_step(self) -> None:
        step, search = self.session.selection.step, self.session.following_curve.complete
        text = f"m = {search.m[-1]:,}: all rows" if search else ""
        if search and step is not None:
            m = int(search.m[search.index(step)])
            text = f"m = {m:,}: {self.plot.entering_phrase(0, m)}".removesuffix(": ")
        self.step_bar.caption.setText(text)

    def _draw(self, search: CurveSearch) -> None:
        self.plot.rows_entering = lambda _, first, last: search.entering(first, last)
        differences = search.aic - search.aic[0]
        if len(search.m) < 2 or not np.isfinite(differences[1:]).any():
            self.empty_reason = "Rivals need a curve along one column, with rows to spare and an inexact fit."
            return
        colours = self.session.theme.colours
        lines = [
            Line(search.m, y, colours.line(k), 1.5 if k else 2.5, label=title, key=k)
            for k, (y, title) in enumerate(zip(differences, search.titles, strict=True))
        ]
        self.plot.entry_steps = lambda _, rows: search.entered[np.isin(search.rows, rows)]
        self.plot.set_labels(STEP_LABEL, "AIC difference")
        top = max(_FARTHEST, 1.5 * np.nan_to_num(differences[1:, -1], nan=np.inf).min())
        self.plot.show_search(span_of(search.m, margin=0.0), span_of(np.minimum(differences, top)), lines)
