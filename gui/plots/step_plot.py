"""Curves along the forward search, linked to the shared step and rows."""

import bisect
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Signal
from PySide6.QtGui import QColor

from analysis.arrays import Ints
from analysis.wording import listing, number
from gui.plots.densities import Crowd
from gui.plots.layers import Bands, Lines
from gui.plots.marks import Band, Line, Numbers, Span, vertical
from gui.plots.plot import REACH, Keys, Plot
from gui.session import Session
from gui.turns import turns

STEP_LABEL = "Rows in the subset, m"
MOST_NAMED = 12  # curves with a label of their own
LATE_SHARE = 0.55  # of the rows: the steps before this are too wild to set the frame
_NO_ROWS = np.empty(0, dtype=np.int64)


class StepPlot(Plot):
    """A curve is known by its key; in the crowd, that is its row of the array.

    Clicking a curve moves the step there and selects the rows that enter; dragging selects the rows that
    enter over those steps. For that, a view sets `rows_entering` and `entry_steps`. A plot whose curves
    mean something else overrides `rows_clicked` and `brush`.
    """

    picked = Signal(object, Keys)  # a curve's key

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session, name)
        # (key, first, last): the table's rows that join the subset at steps first to last
        self.rows_entering: Callable[[Hashable, int, int], Ints] = lambda *_: _NO_ROWS
        # (key, rows): the steps at which these rows last join it
        self.entry_steps: Callable[[Hashable, Ints], Ints] = lambda *_: _NO_ROWS
        self.crowd_name: Callable[[int], str] = str
        self.curves: Sequence[Line] = ()
        self.crowd = self.layer("crowd", Crowd, 5)
        self._hovered: Hashable = None
        self.brushable = True
        self.describe = self._hover
        self.clicked.connect(self._pick)
        self.brushed.connect(self.brush)
        session.selection.step_changed.connect(self._mark_step)
        session.selection.rows_changed.connect(lambda: turns().add(self, self._mark_rows, "selected"))

    def show_search(
        self,
        x: Span,
        y: Span,
        curves: Sequence[Line] = (),
        envelopes: Sequence[Line] = (),
        bands: Sequence[Band] = (),
        crowd: tuple[Numbers, Numbers] | None = None,
    ) -> None:
        """`curves` come most important first: brushing follows the first. Lines with a label are named in
        the margin. `crowd` is the steps, and values shaped (curves, steps)."""
        self.curves = curves
        self.lettering.labelled = [line for line in (*curves, *envelopes) if line.label]
        self.set_frame(x, y)
        self.crowd.x, self.crowd.values = crowd or (np.empty(0), np.empty((0, 0)))
        self.crowd.colour = QColor(self.session.theme.colours.muted)
        self.layer("bands", Bands, 0).bands = bands
        self.layer("envelopes", Lines, 10).lines = envelopes
        self.layer("curves", Lines, 20).lines = curves[::-1]
        self._highlight(None)
        self.draw_layers()
        self._mark_step()
        self._mark_rows()

    def show_nothing(self) -> None:
        self.show_search((0, 1), (0, 1))
        self.clear_frame()

    def envelope(self, m: Numbers, y: Numbers, level: float | None = None, width: float = 1.0) -> Line:
        """Labelled with its quantile, if it has one."""
        label = "" if level is None else f"{100 * level:g}%"
        return Line(m, y, self.session.theme.colours.muted, width, "dash", label)

    def band(self, m: Numbers, low: Numbers, high: Numbers) -> Band:
        """The shade between two envelopes."""
        colours = self.session.theme.colours
        return Band(m, low, high, colours.band(colours.accent, 0.09))

    def entering_phrase(self, key: Hashable, m: int) -> str:
        rows = self.rows_entering(key, m, m)
        if len(rows) > 3:
            return f"{len(rows):,} rows enter"
        names = listing(map(self.session.row_name, rows.tolist()))
        return f"{names} enter{'s' * (len(rows) == 1)}" if names else ""

    def name_of(self, line: Line) -> str:
        """For the tooltip."""
        return line.label

    def rows_clicked(self, key: Hashable, m: int) -> Ints:
        return self.rows_entering(key, m, m)

    def brush(self, area: QRectF, keys: Keys) -> None:
        if self.curves:
            line = self.curves[0]
            steps = line.x[(line.x >= area.left()) & (line.x <= area.right())]
            rows = self.rows_entering(line.key, int(steps[0]), int(steps[-1])) if len(steps) else _NO_ROWS
            self.session.selection.set_rows(rows, keys)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._highlight(None)

    def _mark_step(self) -> None:
        selection, colours = self.session.selection, self.session.theme.colours
        cursor = []
        if selection.step is not None and (self.curves or len(self.crowd.x)):
            cursor = [vertical(selection.step, colours.text)]
        self.show_lines(cursor, "cursor", 15)

    def _mark_rows(self) -> None:
        selection, colours = self.session.selection, self.session.theme.colours
        x = y = np.empty(0)
        if self.curves and len(selection.rows):
            line = self.curves[0]
            entering = np.isin(line.x, self.entry_steps(line.key, selection.rows))
            x, y = line.x[entering].astype(float), line.y[entering]
        self.show_points(x, y, colours.selected, "selected", z=40, size=9)

    def _nearest(self, point: QPointF) -> Line | None:
        """The curve or label under the pointer. A named curve wins over the crowd."""
        for line, _, place in self.lettering.end_labels():
            if place.contains(self.box.mapFromView(point)) and line in self.curves:
                return line
        distances = [self._distances(point, line.x, line.y[None, :])[0] for line in self.curves]
        if min(distances, default=np.inf) <= REACH / 2:
            return self.curves[int(np.argmin(distances))]
        in_crowd = self._distances(point, self.crowd.x, self.crowd.values)
        if in_crowd.min(initial=np.inf) <= REACH:
            key = int(in_crowd.argmin())
            colour = self.session.theme.colours.text
            named = (line for line in self.curves if line.key == key)
            return next(
                named, Line(self.crowd.x, self.crowd.values[key], colour, label=self.crowd_name(key), key=key)
            )
        return self.curves[int(np.argmin(distances))] if min(distances, default=np.inf) <= REACH else None

    def _distances(self, point: QPointF, x: Numbers, values: Numbers) -> Numbers:
        """In pixels, from the point to what each curve covers within two pixels to either side."""
        width, height = self.box.viewPixelSize()
        if len(x) < 2 or not x[0] - REACH * width <= point.x() <= x[-1] + REACH * width:
            return np.full(len(values), np.inf)
        ends = np.clip(point.x() + np.array([-2, 2]) * width, x[0], x[-1])
        below = np.array([min(bisect.bisect(x, end), len(x) - 1) - 1 for end in ends])
        share = (ends - x[below]) / (x[below + 1] - x[below])
        at_ends = values[:, below] + (values[:, below + 1] - values[:, below]) * share
        covered = np.hstack([at_ends, values[:, below[0] + 1 : below[1] + 1]])
        gap = np.maximum(
            np.fmin.reduce(covered, axis=1) - point.y(), point.y() - np.fmax.reduce(covered, axis=1)
        )
        return np.nan_to_num(np.maximum(gap, 0) / height, nan=np.inf)  # type: ignore[no-any-return]

    def _step_at(self, line: Line, point: QPointF) -> int:
        """The index of the step whose segment is under the pointer: of several, the largest jump."""
        reach = 3 * self.box.viewPixelSize()[0]
        near = [bisect.bisect_left(line.x, point.x() + side) for side in (-reach, reach)]
        first, last = np.clip(near, 1, len(line.x) - 1)
        return int(first + np.nan_to_num(abs(np.diff(line.y[first - 1 : last + 1]))).argmax())

    def _hover(self, point: QPointF) -> str:
        line = self._nearest(point)
        if (line and line.key) != self._hovered:
            self._highlight(line)
        if not line or len(line.x) < 2:
            return line.label if line else ""
        index = self._step_at(line, point)
        m = int(line.x[index])
        value = f"m = {m}: {number(line.y[index])}"
        return "\n".join(filter(None, [self.name_of(line), value, self.entering_phrase(line.key, m)]))

    def _highlight(self, line: Line | None) -> None:
        self._hovered = line and line.key
        self.show_lines([replace(line, width=max(line.width, 1.5) + 1.5)] if line else [], "hovered", 30)

    def _pick(self, point: QPointF, keys: Keys) -> None:
        line, selection = self._nearest(point), self.session.selection
        if not line:
            selection.set_rows((), keys)
            return
        self.picked.emit(line.key, keys)
        on_curve = len(line.x) > 1 and point.x() <= line.x[-1] + REACH * self.box.viewPixelSize()[0]
        if on_curve and keys == Keys.NoModifier:
            m = int(line.x[self._step_at(line, point)])
            selection.set_step(m)
            selection.set_rows(self.rows_clicked(line.key, m))
