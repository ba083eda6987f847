"""Drawing a fit over its data, and its checks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from analysis.arrays import Floats, Mask
from analysis.export.readable import readable_equation
from gui.plots.data_plot import DataPlot, Scene
from gui.plots.grid import PlotGrid
from gui.plots.layers import Bands
from gui.plots.marks import Band, Line
from gui.plots.row_scatter import SYMBOLS, RowScatter
from gui.session import Session

if TYPE_CHECKING:
    from analysis.fitting.curves import Section
    from analysis.fitting.diagnostics import Diagnostic
    from analysis.fitting.displays import Picture
    from analysis.fitting.fit import Fit

ALL_ROWS, _WITHOUT = "All rows", "Without outliers"
_MOST_BANDED = 4
_FRAMING_ROWS = 5_000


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


def finished_fit(picture: Picture) -> Shown:
    """As against a step of the search or a round of reweighting."""
    fit, kept, bands = picture.fit, picture.kept, getattr(picture.fit, "converged", True)
    if kept and kept is picture.leading:
        return Shown(kept.coefficients, _WITHOUT, fit.coefficients, ALL_ROWS, bands)
    if kept:
        return Shown(fit.coefficients, ALL_ROWS, kept.coefficients, _WITHOUT, bands, stressed=True)
    if not fit.robust:
        return Shown(fit.coefficients, with_bands=bands)
    ordinary = fit.ordinary.coefficients
    return Shown(fit.coefficients, fit.title, ordinary, "Least squares", bands, shade=fit.robust.weights)


class FitPlot(DataPlot):
    _bands_drawn = 0  # round each curve

    def show_fit(self, picture: Picture, shown: Shown, outliers: Sequence[int]) -> None:
        """Along the picture's variable, or else observed against fitted."""
        if picture.section:
            self.show_section(picture, picture.section, shown, outliers)
            return
        outcome, self._bands_drawn = picture.fit.outcome, 0
        x, y = outcome.predicted(picture.sums(shown.coefficients)), outcome.restored(picture.fit.design.y)
        same = np.unique([*x[:: len(x) // 100 + 1], x.min(), x.max()])  # it bends on unlike scales
        line = Line(same, same, self.session.theme.colours.accent, 2.0)
        self.set_labels(f"Fitted {outcome.name}", outcome.name)
        self.show_scene(replace(_scene(picture, shown, outliers, x, y, [line]), diagonal=True))

    def show_section(
        self,
        picture: Picture,
        section: Section,
        shown: Shown,
        outliers: Sequence[int],
        y_range: Floats | None = None,
    ) -> None:
        """With a `y_range`, it is one of several small plots."""
        is_small = y_range is not None
        label = section.axis.label + " (other variables held fixed)" * bool(section.held and not is_small)
        self.set_labels(label, picture.fit.outcome.name)
        self.point_size, self.tags_outliers = 4.5 if is_small else 7.0, not is_small
        x, y = section.axis.positions, section.points(shown.coefficients)
        lines = self._lines(section, shown)
        if not (labelled := not is_small or section is _with_legend(picture)):
            lines = [replace(line, label="") for line in lines]
        scene = replace(
            _scene(picture, shown, outliers, x, y, lines),
            levels=section.axis.levels,
            groups=section.groups if len(section.curves) == 1 else None,
            bands=self._bands(section, is_small, labelled) if shown.with_bands else [],
        )
        self.show_scene(scene, y_range)
        self._bands_drawn = len(self.layer("bands", Bands, 0).bands) // len(section.curves[0].X)

    def marks_in_words(self, level: str) -> str:
        """For a caption."""
        bands = ["", f"The band is the {level} interval of the fit."]
        bands.append(
            f"The dark band is the {level} interval of the fit, and the light one that of a new row."
        )
        return f"{bands[self._bands_drawn]} {f'Bars: {self.bars_meaning}.' * bool(self.bars_meaning)}".strip()

    def _lines(self, section: Section, shown: Shown) -> list[Line]:
        """The most important first. Several models are named by their equations."""
        colours, several = self.session.theme.colours, len(section.curves) > 1
        lines: list[Line] = []
        for index, curves in enumerate(section.curves):
            coefficients = curves.fit.coefficients if index else shown.coefficients
            names = list(section.group_names or [shown.name])
            if several:
                names = [readable_equation(curves.fit, coefficients)] + [""] * (len(curves.X) - 1)
            for level, (y, name) in enumerate(zip(curves.heights(coefficients), names, strict=True)):
                symbol = SYMBOLS[level % len(SYMBOLS)] * bool(section.group_names and not several)
                colour = colours.line(index if several else level)
                lines.append(Line(section.grid, y, colour, 2.0, label=name, symbol=symbol))
        if shown.compared is not None:
            colour, width = (colours.text, 2.0) if shown.stressed else (colours.muted, 1.5)
            first, *rest = (
                Line(section.grid, y, colour, width, "dash")
                for y in section.curves[0].heights(shown.compared)
            )
            lines += [replace(first, label=shown.compared_name), *rest]
        return lines

    def _bands(self, section: Section, is_small: bool, labelled: bool) -> list[Band]:
        own, colours, wanted = section.curves[0], self.session.theme.colours, self.look.bands
        if len(own.X) > _MOST_BANDED or wanted == "none":
            return []
        kinds = [(own.prediction, 0.09, "prediction")] * (wanted == "both" and not is_small)
        return [
            Band(
                section.grid,
                low,
                high,
                colours.band(colours.line(level * (len(section.curves) == 1)), opacity),
                f"{100 * own.fit.options.level:g}% {name}" * (labelled and not level),
            )
            for edges, opacity, name in [*kinds, (own.confidence, 0.2, "confidence")]
            for level, (low, high) in enumerate(zip(*edges, strict=True))
        ]


class EffectPlots(PlotGrid[FitPlot]):
    """A small plot for each variable, on one vertical scale, so that a steep curve is a strong effect."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Effects", FitPlot)

    def show_effects(self, picture: Picture, shown: Shown, outliers: Sequence[int]) -> None:
        y_range = _bulk([section.points(picture.leading.coefficients) for section in picture.effects])

        def draw(section: Section, plot: FitPlot) -> None:
            plot.show_section(picture, section, shown, outliers, y_range)

        self.draw([partial(draw, section) for section in picture.effects])


def _with_legend(picture: Picture) -> Section:
    """One small plot is enough: the weakest effect leaves the most room."""
    return [picture.effects[-1], *(each for each in picture.effects if each.group_names)][-1]


def _bulk(heights: list[Floats]) -> Floats:
    """All but the farthest few, which would flatten every curve."""
    values = np.concatenate([each[:: len(each) // _FRAMING_ROWS + 1] for each in heights])
    tail = 0.001 * (len(values) >= 1000)
    return np.asarray(np.nanquantile(values, np.linspace(tail, 1 - tail, 101)))


def _scene(
    picture: Picture, shown: Shown, outliers: Sequence[int], x: Floats, y: Floats, lines: list[Line]
) -> Scene:
    fit = picture.fit
    return Scene(
        fit.design.rows,
        x,
        y,
        lines,
        _flagged(fit, outliers),
        hollow=shown.hollow,
        shade=shown.shade,
        deviations=picture.deviations,
        multiplicative=fit.outcome.transforms,
    )


class DiagnosticPlot(RowScatter):
    def show_diagnostic(self, fit: Fit, diagnostic: Diagnostic, outliers: Sequence[int]) -> str:
        """Gives the reason if there is nothing to see."""
        colours = self.session.theme.colours
        self.set_labels(diagnostic.axis.label, diagnostic.y_label)
        self.name_levels(diagnostic.axis.levels)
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
    by_number = np.zeros(fit.design.table.row_count + 1, dtype=bool)
    by_number[np.array(outliers, dtype=np.int64)] = True
    return by_number[fit.design.rows]
