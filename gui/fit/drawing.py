"""Drawing a fit over its data."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from analysis.arrays import Floats, Mask
from analysis.fitting.equation import equation
from gui.fit.base import name_levels
from gui.fit.computing import Picture
from gui.plots.marks import Band, Line, span_of
from gui.plots.row_scatter import RowScatter
from gui.theme import faded

if TYPE_CHECKING:
    from analysis.fitting.curves import Section

_MOST_IN_LEGEND = 8
_MOST_BANDED = 4
_BAND_ROOM = 0.25  # of the points' range: how far beyond them the frame follows a band


@dataclass(frozen=True, eq=False)
class Shown:
    """The coefficients to draw in full, and the ones to compare them with, dashed."""

    coefficients: Floats
    name: str = ""
    compared: Floats | None = None
    compared_name: str = ""
    with_bands: bool = False
    hollow: Mask | None = None
    shade: Floats | None = None


class FitPlot(RowScatter):
    def show_fit(self, picture: Picture, shown: Shown, flagged: Mask) -> None:
        if picture.section:
            self._show_section(picture.section, shown, flagged)
        else:
            self._show_observed(picture, shown, flagged)

    def show_nothing(self) -> None:
        super().show_nothing()
        self._show_curves([], [], [])

    def _show_observed(self, picture: Picture, shown: Shown, flagged: Mask) -> None:
        design = picture.fit.design
        self.set_labels(f"Fitted {design.response}", design.response)
        name_levels(self, ())
        fitted = picture.X @ shown.coefficients
        self.show_rows(design.rows, fitted, design.y, hollow=shown.hollow, flagged=flagged, shade=shown.shade)
        ends = np.array(span_of(fitted, margin=0.03))
        diagonal = Line(ends, ends, self.session.theme.colours.accent, 2.0)
        self._show_curves([diagonal], [], [])

    def _show_section(self, section: Section, shown: Shown, flagged: Mask) -> None:
        own = section.curves[0]
        design = own.fit.design
        self.set_labels(section.axis.label, design.response + ", adjusted" * bool(section.held))
        name_levels(self, section.axis.levels)
        y = section.points(shown.coefficients)
        bands = self._bands(section) if shown.with_bands else []
        low, high = span_of(y, margin=_BAND_ROOM)
        edges = [np.clip(edge, low, high) for band in bands for edge in (band.low, band.high)]
        self.show_rows(
            design.rows,
            section.axis.positions,
            y,
            hollow=shown.hollow,
            flagged=flagged,
            shade=shown.shade,
            groups=section.groups if len(section.curves) == 1 else None,
            also_frame=tuple(edges),
        )
        if section.axis.levels:
            self.set_frame((-0.6, len(section.axis.levels) - 0.4), span_of(y, *edges))
        self._show_curves(*self._lines(section, shown), bands)

    def _lines(self, section: Section, shown: Shown) -> tuple[list[Line], list[Line]]:
        """And the entries of the legend."""
        colours, several = self.session.theme.colours, len(section.curves) > 1
        lines: list[Line] = []
        legend: list[Line] = []
        for index, curves in enumerate(section.curves):
            coefficients = curves.fit.coefficients if index else shown.coefficients
            drawn = [
                Line(section.grid, y, colours.line(index if several else level), 1.5 if index else 2.0)
                for level, y in enumerate(curves.X @ coefficients)
            ]
            lines[:0] = drawn  # the first model lies on top
            if several:
                legend.append(
                    replace(drawn[0], label=equation(curves.fit.design, curves.fit.model, coefficients))
                )
            elif not section.group_names:
                legend.append(replace(drawn[0], label=shown.name))
            elif len(drawn) <= _MOST_IN_LEGEND:
                legend += [
                    replace(line, label=name) for line, name in zip(drawn, section.group_names, strict=True)
                ]
        if shown.compared is not None:
            dashed = [
                Line(section.grid, y, colours.muted, 1.5, "dash")
                for y in section.curves[0].X @ shown.compared
            ]
            lines[:0] = dashed
            legend.append(replace(dashed[0], label=shown.compared_name))
        return lines, legend

    def _bands(self, section: Section) -> list[Band]:
        own, colours = section.curves[0], self.session.theme.colours
        if len(own.X) > _MOST_BANDED:
            return []
        return [
            Band(
                section.grid,
                low,
                high,
                faded(colours.line(level if len(section.curves) == 1 else 0), opacity),
            )
            for edges, opacity in ((own.prediction, 0.09), (own.confidence, 0.2))
            for level, (low, high) in enumerate(zip(*edges, strict=True))
        ]

    def _show_curves(self, lines: list[Line], legend: list[Line], bands: list[Band]) -> None:
        self.show_lines(lines)
        self.show_legend(legend)
        self.show_bands(bands)
