"""Drawing a fit over its data."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from analysis.arrays import Floats, Mask
from analysis.export.readable import readable_equation
from gui.fit.base import name_levels
from gui.fit.computing import Picture
from gui.plots.marks import Band, Line, span_of
from gui.plots.row_scatter import RowScatter
from gui.theme import faded

if TYPE_CHECKING:
    from analysis.fitting.curves import Section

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
    stressed: bool = False  # the dashed fit is the recommended one, and must not look like an aside


class FitPlot(RowScatter):
    def show_fit(self, picture: Picture, shown: Shown, flagged: Mask) -> None:
        design, section = picture.fit.design, picture.section
        groups, bands = None, []
        if section:
            x, y = section.axis.positions, section.points(shown.coefficients)
            label = section.axis.label + " (other variables held fixed)" * bool(section.held)
            lines, legend = self._lines(section, shown)
            groups = section.groups if len(section.curves) == 1 else None
            bands = self._bands(section) if shown.with_bands else []
        else:
            x, y, label = picture.X @ shown.coefficients, design.y, f"Fitted {design.response}"
            ends = np.array(span_of(x, margin=0.03))
            lines, legend = [Line(ends, ends, self.session.theme.colours.accent, 2.0)], []
        self.set_labels(label, design.response)
        name_levels(self, section.axis.levels if section else ())
        # Names stand in the margin: a legend would hide the corners, where the outliers are.
        self.lettering.labelled = [line for line in lines if line.label]
        reach = span_of(y, margin=_BAND_ROOM) if bands else (0, 0)
        edges = tuple(np.clip(edge, *reach) for band in bands for edge in (band.low, band.high))
        hollow, shade = shown.hollow, shown.shade
        self.show_rows(
            design.rows, x, y, hollow=hollow, flagged=flagged, shade=shade, groups=groups, also_frame=edges
        )
        if section and section.axis.levels:
            self.set_frame((-0.6, len(section.axis.levels) - 0.4), span_of(y, *edges))
        self._show_curves(lines, legend, bands)

    def show_nothing(self) -> None:
        self.lettering.labelled = []
        super().show_nothing()
        self._show_curves([], [], [])

    def _lines(self, section: Section, shown: Shown) -> tuple[list[Line], list[Line]]:
        """The most important first; and, for several models, a legend of their equations."""
        colours, several = self.session.theme.colours, len(section.curves) > 1
        lines: list[Line] = []
        legend: list[Line] = []
        for index, curves in enumerate(section.curves):
            fit = curves.fit
            coefficients = fit.coefficients if index else shown.coefficients
            names = [""] * len(curves.X) if index else section.group_names or [shown.name]
            drawn = [
                Line(section.grid, y, colours.line(index if several else level), 2.0, label=name)
                for level, (y, name) in enumerate(zip(curves.X @ coefficients, names, strict=True))
            ]
            lines += drawn
            if several:
                legend.append(replace(drawn[0], label=readable_equation(fit.design, fit.model, coefficients)))
        if shown.compared is not None:
            colour, width = (colours.text, 2.0) if shown.stressed else (colours.muted, 1.5)
            first, *rest = (
                Line(section.grid, y, colour, width, "dash") for y in section.curves[0].X @ shown.compared
            )
            lines += [replace(first, label=shown.compared_name), *rest]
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
        self.show_lines(lines[::-1])
        self.show_legend(legend)
        self.show_bands(bands)
