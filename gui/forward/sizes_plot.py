"""The candlestick plot: the shortlist of every size."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF

from analysis.model.design import Model
from analysis.wording import number, rows_phrase
from gui.plots.marks import Band, Line, span_of
from gui.plots.plot import REACH, Plot
from gui.session import Session

if TYPE_CHECKING:
    from analysis.forward.sizes import Candle, SizeSummary


_MOST_CANDLES = 12
_MOST_STARS = 5
_GROUP_WIDTH = 0.84


class SizesPlot(Plot):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Sizes")
        self.placed: list[tuple[float, SizeSummary, Candle]] = []  # with its x
        self.describe = self._describe

    def show_sizes(self, summaries: list[SizeSummary], model: Model | None) -> str:
        """Gives the reason if there is nothing to see."""
        self.placed = [
            (summary.search.size + _GROUP_WIDTH * ((index + 0.5) / len(candles) - 0.5), summary, candle)
            for summary in summaries
            for candles in [summary.candles[:_MOST_CANDLES]]
            for index, candle in enumerate(candles)
        ]
        sizes = [summary.search.size for summary in summaries if summary.candles] or [1]
        # A poor size's Cp can be in the thousands, which would flatten the sizes that matter.
        bands = np.array([summary.band for summary in summaries])
        ceiling = 2.5 * np.nanmax(bands, initial=1)
        heights = np.array([c.heights for _, _, c in self.placed]).ravel()
        seen = np.minimum(heights, ceiling) if (heights < ceiling).any() else heights
        chosen = np.array([c.heights for _, _, c in self.placed if c.model == model])
        self.set_frame((min(sizes) - 0.55, max(sizes) + 0.55), span_of(bands, seen, chosen))
        self.getAxis("bottom").setTicks([[(size, str(size)) for size in sizes if self.placed]])
        if not self.placed:
            self.clear_frame()
        self._draw_bands([summary for summary in summaries if summary.candles])
        self._draw_candles(model)
        is_undefined = summaries and not self.placed
        return "Cp is undefined here: the full model fits the rows exactly." if is_undefined else ""

    def _draw_bands(self, summaries: list[SizeSummary]) -> None:
        colours = self.session.theme.colours
        tint, edges = colours.band(colours.accent, 0.12), np.array([-0.46, 0.46])
        self.show_bands(
            [
                Band(s.search.size + edges, np.full(2, s.band[0]), np.full(2, s.band[1]), tint)
                for s in summaries
            ]
        )

    def _draw_candles(self, model: Model | None) -> None:
        colours, lines = self.session.theme.colours, []
        for is_selected, colour in ((False, colours.point), (True, colours.accent)):
            placed = [(x, c) for x, _, c in self.placed if (c.model == model) == is_selected]
            x = np.repeat([x for x, _ in placed], 3)
            wicks = np.array([(c.low, c.high, np.nan) for _, c in placed]).ravel()
            bodies = np.array([(c.mean, c.median, np.nan) for _, c in placed]).ravel()
            lines += [
                Line(x, wicks, colour, 1 + 1.5 * is_selected),
                Line(x, bodies, colour, 5 + 3 * is_selected),
            ]
        self.show_lines(lines)
        finals = np.array([(x, candle.final) for x, _, candle in self.placed]).reshape(-1, 2)
        self.show_points(finals[:, 0], finals[:, 1], colours.text, "finals", z=30, hollow=True)
        stars = np.array([(x, cp) for x, _, c in self.placed for cp in c.star_values[-_MOST_STARS:]]).reshape(
            -1, 2
        )
        self.show_points(stars[:, 0], stars[:, 1], colours.alarm, "stars", z=25, symbol="star", size=7)
        title = ""
        if model is not None and any(candle.model == model for _, _, candle in self.placed):
            design = self.placed[0][1].search.design
            title = f"In blue: {self.plot_style.labels([design.texts(model)], 'the model on show')[0]}"
        self.set_labels("Model size p", "Cp over the final steps", title)

    def nearest(self, point: QPointF) -> tuple[float, SizeSummary, Candle] | None:
        nearest = min(self.placed, key=lambda each: abs(each[0] - point.x()), default=None)
        return (
            nearest
            if nearest and abs(nearest[0] - point.x()) <= REACH * self.box.viewPixelSize()[0]
            else None
        )

    def _describe(self, point: QPointF) -> str:
        if not (nearest := self.nearest(point)):
            return ""
        _, summary, candle = nearest
        found = summary.search
        trajectory = found.trajectory(found.models.index(candle.model))
        lines = [found.design.label(candle.model), f"Cp from {number(candle.low)} to {number(candle.high)}"]
        late = [
            *zip(candle.star_steps.tolist(), candle.star_values, strict=True),
            (found.design.n, candle.final),
        ]
        lines += [
            f"m = {m}: {number(cp)} as {rows_phrase(trajectory.entered(m))} enters"
            for m, cp in late[-_MOST_STARS:]
        ]
        return "\n".join(lines)
