"""Every row's residual along the search."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF

from analysis.arrays import Ints
from gui.plots.marks import Line, span_of
from gui.plots.plot import Keys
from gui.plots.step_plot import MOST_NAMED, STEP_LABEL, StepPlot
from gui.session import Session

if TYPE_CHECKING:
    from analysis.outliers.search_trace import SearchTrace

_MOST_COLOURED = 50


class ResidualPlot(StepPlot):
    """A curve is a row, so clicking and brushing select the curves themselves."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Residuals along the search")
        self._trace: SearchTrace | None = None
        self._rows: Ints = np.empty(0, dtype=np.int64)  # by key
        self.set_labels(STEP_LABEL, "Residual, in SDs")
        self.crowd_name = lambda key: session.row_name(int(self._rows[key]))
        self.picked.connect(lambda key, keys: session.selection.set_rows(self._row(key), keys))
        session.selection.rows_changed.connect(self._colour_selected)

    def show_trace(self, trace: SearchTrace, outliers: Ints) -> None:
        self._trace, self._rows = trace, trace.evidence.design.rows[trace.drawn]
        alarm = self.session.theme.colours.alarm
        flagged = np.flatnonzero(np.isin(self._rows, outliers))
        labelled = len(flagged) <= MOST_NAMED
        curves = [
            Line(trace.m, trace.residuals[key], alarm, 1.0, label=self.crowd_name(key) * labelled, key=key)
            for key in flagged[:: len(flagged) // _MOST_COLOURED + 1].tolist()
        ]
        x = span_of(trace.m[[0, -1]], margin=0.01)
        self.show_search(x, span_of(trace.residuals), curves, crowd=(trace.m, trace.residuals))
        self._colour_selected()

    def show_nothing(self) -> None:
        self._trace = None
        super().show_nothing()
        self._colour_selected()

    def name_of(self, line: Line) -> str:
        return self.session.row_name(int(self._row(line.key)[0]))

    def rows_clicked(self, key: Hashable, m: int) -> Ints:
        return self._row(key)

    def brush(self, area: QRectF, keys: Keys) -> None:
        if trace := self._trace:
            values = trace.residuals[:, (trace.m > area.left() - 0.5) & (trace.m < area.right() + 0.5)]
            low, high = values.min(axis=1, initial=np.inf), values.max(axis=1, initial=-np.inf)
            self.session.selection.set_rows(self._rows[(high >= area.top()) & (low <= area.bottom())], keys)

    def _row(self, key: Hashable) -> Ints:
        assert isinstance(key, int), "keys come only from the curves on show"
        return self._rows[key : key + 1]

    def _colour_selected(self) -> None:
        lines, rows = [], self.session.selection.rows
        if trace := self._trace:
            chosen = np.flatnonzero(np.isin(trace.evidence.design.rows, rows, kind="table"))
            colour = self.session.theme.colours.selected
            lines = [Line(trace.m, y, colour, 2.0) for y in trace.residuals_of(chosen[:_MOST_COLOURED])]
        self.show_lines(lines, "selected rows", 25)
