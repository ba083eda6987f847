"""A point for each row, linked to the shared selection."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from analysis.arrays import Ints, Mask
from analysis.wording import number
from gui.plots.marks import Numbers, span_of
from gui.plots.plot import REACH, Keys, Plot
from gui.session import Session
from gui.theme import faded
from gui.turns import turns

SYMBOLS = ("o", "s", "t1", "t", "p", "h")  # of the groups, so that a figure survives printing in grey
_MOST_TAGGED = 10
_SMALL, _CROWD = 5, 150
_LONGEST_TICK = 16


class RowScatter(Plot):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session, name)
        self.rows: Ints = np.empty(0, dtype=np.int64)
        self.xs: Numbers = np.empty(0)
        self.ys: Numbers = np.empty(0)
        self.coordinates: Callable[[int], str] = lambda i: f"{number(self.xs[i])}, {number(self.ys[i])}"
        self._groups = 0
        self.point_size = 7.0
        self.tags_outliers = True
        self.brushable = True
        self.describe = self._name_row
        self.clicked.connect(self._pick)
        self.brushed.connect(self._brush)
        session.selection.rows_changed.connect(self._mark_selected_if_seen)

    def show_rows(
        self,
        rows: Ints,
        x: Numbers,
        y: Numbers,
        *,
        hollow: Mask | None = None,
        flagged: Mask | None = None,
        shade: Numbers | None = None,
        groups: Ints | None = None,
        also_frame: tuple[Numbers, ...] = (),
        summarised: bool = False,
    ) -> None:
        """Draw and frame the points; every array has one value for each of the table's row numbers `rows`.

        `flagged` rows are outliers, `shade` is a weight from 0 to 1, `groups` index the theme's series, and
        `also_frame` holds further y values to keep in view. `summarised` leaves the plain rows undrawn.
        """
        self.rows, self.xs, self.ys = rows, np.asarray(x, dtype=float), np.asarray(y, dtype=float)
        self.set_frame(span_of(self.xs, margin=0.03), span_of(self.ys, *also_frame))
        colours = self.session.theme.colours
        nowhere = np.zeros(len(rows), dtype=bool)
        hollow, flagged = nowhere if hollow is None else hollow, nowhere if flagged is None else flagged
        is_crowded = self.point_size < _SMALL and len(rows) > _CROWD  # the curve must show through
        plain = nowhere if summarised else ~(hollow | flagged)

        def draw(
            name: str, chosen: Mask, colour: str | QColor, is_hollow: bool = False, symbol: str = "o"
        ) -> None:
            size = 10 if symbol == "d" else self.point_size
            self.show_points(
                self.xs,
                self.ys,
                colour,
                name,
                chosen=chosen,
                hollow=is_hollow,
                shade=shade,
                symbol=symbol,
                size=size,
            )

        draw("hollow", hollow & ~flagged, colours.muted, is_hollow=True)
        draw("plain", plain if groups is None else nowhere, faded(colours.point, 0.4 if is_crowded else 1))
        series = None if groups is None else groups % len(colours.series)
        self._groups = max(self._groups, 0 if series is None else int(series.max(initial=0)) + 1)
        for group in range(self._groups):
            draw(
                f"group {group}",
                nowhere if series is None else plain & (series == group),
                colours.line(group),
                symbol=SYMBOLS[group % len(SYMBOLS)],
            )
        draw("flagged", flagged & ~hollow, colours.alarm, symbol="d")
        draw("flagged hollow", flagged & hollow, colours.alarm, is_hollow=True, symbol="d")
        tagged = np.flatnonzero(flagged) if self.tags_outliers else ()
        self.lettering.tags = [
            (self.xs[i], self.ys[i], f"row {rows[i]}")
            for i in (tagged if len(tagged) <= _MOST_TAGGED else ())
        ]
        self._mark_selected()

    def show_nothing(self) -> None:
        self.show_rows(self.rows[:0], np.empty(0), np.empty(0))
        self.clear_frame()

    def name_levels(self, levels: Sequence[str]) -> None:
        """Put a category's levels on the horizontal axis, or numbers again if there are none."""
        short = [name if len(name) <= _LONGEST_TICK else name[: _LONGEST_TICK - 1] + "…" for name in levels]
        names = short if len(set(short)) == len(short) else levels
        ticks = list(enumerate(names))[:: len(names) // 12 + 1]
        self.getAxis("bottom").setTicks([ticks] if ticks else None)

    def showEvent(self, event: object) -> None:
        super().showEvent(event)
        self._mark_selected()

    def _mark_selected_if_seen(self) -> None:
        if self.isVisible():
            turns().add(self, self._mark_selected, "selected")

    def _mark_selected(self) -> None:
        chosen = np.isin(self.rows, self.session.selection.rows, kind="table")
        colour = self.session.theme.colours.selected
        self.show_points(self.xs, self.ys, colour, "selected", chosen=chosen, z=30, size=10)

    def _nearest(self, point: QPointF) -> Ints:
        """The index of the point under the pointer, or nothing."""
        near = np.flatnonzero(abs(self.xs - point.x()) <= REACH * self.box.viewPixelSize()[0])
        distances = self.pixels_between(point, self.xs[near], self.ys[near])
        touched = distances <= REACH
        return near[touched][[distances[touched].argmin()]] if touched.any() else near[:0]

    def _name_row(self, point: QPointF) -> str:
        for index in self._nearest(point):
            name = self.session.row_name(int(self.rows[index]))
            return f"{name}\n{self.coordinates(index)}"
        return ""

    def _pick(self, point: QPointF, keys: Keys) -> None:
        self.session.selection.set_rows(self.rows[self._nearest(point)], keys)

    def _brush(self, area: QRectF, keys: Keys) -> None:
        inside = (self.xs >= area.left()) & (self.xs <= area.right())
        inside &= (self.ys >= area.top()) & (self.ys <= area.bottom())
        self.session.selection.set_rows(self.rows[inside], keys)
