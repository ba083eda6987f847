"""Drawing a fit over its data, and its checks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from analysis.arrays import Floats, Mask
from analysis.export.readable import readable_equation
from gui.plots.marks import Band, Line, span_of
from gui.plots.plot import Plot
from gui.plots.row_scatter import RowScatter
from gui.theme import faded

if TYPE_CHECKING:
    from analysis.fitting.curves import Section
    from analysis.fitting.diagnostics import Diagnostic
    from analysis.fitting.displays import Picture
    from analysis.fitting.fit import Fit

ALL_ROWS, _WITHOUT = "All rows", "Without outliers"
_LONGEST_TICK = 16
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


def finished_fit(picture: Picture, bands: bool = True) -> Shown:
    """As against a step of the search or a round of reweighting."""
    fit, kept = picture.fit, picture.kept
    if kept and kept is picture.leading:
        return Shown(kept.coefficients, _WITHOUT, fit.coefficients, ALL_ROWS, bands)
    if kept:
        return Shown(fit.coefficients, ALL_ROWS, kept.coefficients, _WITHOUT, bands, stressed=True)
    if not fit.robust:
        return Shown(fit.coefficients, with_bands=bands)
    ordinary = fit.ordinary.coefficients
    return Shown(fit.coefficients, fit.title, ordinary, "Least squares", bands, shade=fit.robust.weights)


class FitPlot(RowScatter):
    def show_fit(self, picture: Picture, shown: Shown, outliers: Sequence[int]) -> None:
        design, section, flagged = picture.fit.design, picture.section, _flagged(picture.fit, outliers)
        outcome, groups, bands = picture.fit.outcome, None, []
        if section:
            x, y = section.axis.positions, section.points(shown.coefficients)
            label = section.axis.label + " (other variables held fixed)" * bool(section.held)
            lines, legend = self._lines(section, shown)
            groups = section.groups if len(section.curves) == 1 else None
            bands = self._bands(section) if shown.with_bands else []
        else:
            x, y = outcome.predicted(picture.sums(shown.coefficients)), outcome.restored(design.y)
            label = f"Fitted {outcome.name}"
            ends = np.array(span_of(x, margin=0.03))
            lines, legend = [Line(ends, ends, self.session.theme.colours.accent, 2.0)], []
        self.set_labels(label, outcome.name)
        _name_levels(self, section.axis.levels if section else ())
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
                for level, (y, name) in enumerate(zip(curves.heights(coefficients), names, strict=True))
            ]
            lines += drawn
            if several:
                legend.append(replace(drawn[0], label=readable_equation(fit, coefficients)))
        if shown.compared is not None:
            colour, width = (colours.text, 2.0) if shown.stressed else (colours.muted, 1.5)
            first, *rest = (
                Line(section.grid, y, colour, width, "dash")
                for y in section.curves[0].heights(shown.compared)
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


class DiagnosticPlot(RowScatter):
    def show_diagnostic(self, fit: Fit, diagnostic: Diagnostic, outliers: Sequence[int]) -> str:
        """Gives the reason if there is nothing to see."""
        colours = self.session.theme.colours
        self.set_labels(diagnostic.axis.label, diagnostic.y_label)
        _name_levels(self, diagnostic.axis.levels)
        shade = fit.robust.weights if fit.robust else None
        x, y = diagnostic.axis.positions, diagnostic.y
        self.show_rows(fit.design.rows, x, y, flagged=_flagged(fit, outliers), shade=shade)
        lines = [Line(*guide, colours.muted, 1.0, "dash") for guide in diagnostic.guides]
        if diagnostic.smooth:
            lines.append(Line(*diagnostic.smooth, colours.accent, 2.0))
        self.show_lines(lines)
        if not np.isfinite(y).any():
            return "The fit is exact, so the residuals have no scale to be measured in."
        if not np.isfinite(x).any():
            return "This column is empty in the rows of the fit."
        return ""


def _flagged(fit: Fit, outliers: Sequence[int]) -> Mask:
    return np.isin(fit.design.rows, np.array(outliers, dtype=np.int64), kind="table")


def _name_levels(plot: Plot, levels: Sequence[str]) -> None:
    """Put a category's levels on the horizontal axis, or numbers again if there are none."""
    short = [name if len(name) <= _LONGEST_TICK else name[: _LONGEST_TICK - 1] + "…" for name in levels]
    ticks = list(enumerate(short))[:: len(short) // 12 + 1]
    plot.getAxis("bottom").setTicks([ticks] if ticks else None)
