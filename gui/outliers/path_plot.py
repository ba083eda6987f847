"""Curves that each follow a search of their own, linked to the rows that enter it."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.forward.path import SearchPath
from analysis.model.design import Design
from gui.plots.marks import Band, Line, Span, span_of
from gui.plots.step_plot import LATE_SHARE, MOST_NAMED, StepPlot
from gui.session import Session

_DASHES = ("solid", "dash")
_WIDEST_FRAME = 25.0  # of a t statistic; a wider one would flatten the band


class PathPlot(StepPlot):
    """Curves that each follow a search. A curve's key is its index, and the one last clicked is brushed."""

    def __init__(self, session: Session, name: str, lead: int = 0) -> None:
        """A value at step m concerns the row that enters at step m + `lead`."""
        super().__init__(session, name)
        self._lead = lead
        self._design: Design | None = None
        self._paths: Sequence[SearchPath] = ()
        self._focus: Hashable = None
        self._shown: tuple[Span, Span, Sequence[Line], Sequence[Line], Sequence[Band]] | None = None
        self.rows_entering = self._rows_entering
        self.entry_steps = self._entry_steps
        self.picked.connect(self._bring_forward)

    def show_paths(
        self,
        design: Design,
        paths: Sequence[SearchPath],
        y: Span,
        curves: Sequence[Line],
        envelopes: Sequence[Line] = (),
        bands: Sequence[Band] = (),
    ) -> None:
        self._design, self._paths = design, paths
        self._shown = (span_of(curves[0].x[[0, -1]], margin=0.01), y, curves, envelopes, bands)
        self._bring_forward(self._focus)

    def show_statistics(
        self, design: Design, paths: Sequence[SearchPath], curves: Sequence[Line], band: Floats
    ) -> None:
        """Test statistics, with the band about zero in which they mean nothing."""
        m = curves[0].x
        late = m >= min(LATE_SHARE * design.n, m[-1])
        # The weakest curve is always whole; those far out are significant wherever they are.
        peaks = [np.abs(line.y[late][np.isfinite(line.y[late])]).max(initial=0) for line in curves]
        reach = max(_WIDEST_FRAME, min(filter(None, peaks), default=0))
        framed = [np.clip(values[late], -reach, reach) for values in (band, -band, *(c.y for c in curves))]
        edges = [self.envelope(m, side * band) for side in (-1, 1)]
        self.show_paths(
            design, paths, span_of(*framed, margin=0.08), curves, edges, [self.band(m, -band, band)]
        )

    def named_curves(self, m: Ints, values: Floats, names: Sequence[str], order: Iterable[int]) -> list[Line]:
        """One for each row of `values` in `order`. Beyond the first dozen they are faint."""
        colours, curves = self.session.theme.colours, []
        for place, key in enumerate(order):
            dash = _DASHES[place // len(colours.series) % 2]
            line = Line(m, values[key], colours.line(place), 1.5, dash, names[key], key)
            curves.append(line if place < MOST_NAMED else replace(line, colour=colours.muted, width=1.0))
        return curves

    def show_nothing(self) -> None:
        self._design, self._paths, self._shown = None, (), None
        super().show_nothing()

    def _bring_forward(self, key: Hashable, *_: object) -> None:
        self._focus = key
        if self._shown:
            x, y, curves, envelopes, bands = self._shown
            chosen = [replace(line, width=2.5) for line in curves if line.key == key and len(curves) > 1]
            rest = [line for line in curves if not chosen or line.key != key]
            self.show_search(x, y, chosen + rest, envelopes, bands)

    def _rows_entering(self, key: Hashable, first: int, last: int) -> Ints:
        design, path = self._search(key)
        return np.unique(design.rows[path.entered(first + self._lead, last + self._lead)])

    def _entry_steps(self, key: Hashable, rows: Ints) -> Ints:
        design, path = self._search(key)
        return path.last_entries()[np.isin(design.rows, rows, kind="table")] - self._lead

    def _search(self, key: Hashable) -> tuple[Design, SearchPath]:
        assert self._design and isinstance(key, int), "keys come only from the curves on show"
        return self._design, self._paths[key]
