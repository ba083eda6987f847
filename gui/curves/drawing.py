"""Drawing a curve over its data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from analysis.arrays import Floats, Mask
from analysis.wording import number
from gui.plots.marks import Band, Line, span_of
from gui.plots.row_scatter import RowScatter
from gui.theme import faded

if TYPE_CHECKING:
    from analysis.curves.calibration import Inverted
    from analysis.curves.displays import CurvePicture

_MOST_BANDED = 4
_MOST_READ_BACK = 20
_BAND_ROOM = 0.25  # of the points' range: how far beyond them the frame follows a band


class CurvePlot(RowScatter):
    def show_curve(
        self, picture: CurvePicture, answers: Sequence[Inverted] = (), step: tuple[Floats, Mask] | None = None
    ) -> None:
        """`step` is the coefficients at a step of the search, and the rows in its subset."""
        fit, ruler, colours = picture.fit, picture.ruler, self.session.theme.colours
        design, setup = fit.design, fit.setup
        point = step[0] if step else fit.coefficients
        bands: list[Band] = []
        if ruler:
            values = ruler.along.column.values
            x, label = ruler.positions(values), ruler.label
            lines = self._lines(picture, ruler.positions(picture.grid), point, bool(step))
            if not step:
                bands = self._bands(picture, ruler.positions(picture.grid))
                lines += self._read_back(picture, answers)
        else:
            values = x = setup.problem.at(point)[0]
            label, ends = f"Fitted {design.response}", np.array(span_of(x, margin=0.03))
            lines = [Line(ends, ends, colours.accent, 2.0)]
        self.set_labels(label, design.response)
        self.getAxis("bottom").setTicks([ruler.ticks] if ruler and ruler.ticks else None)
        self.coordinates = lambda i: f"{number(values[i])}, {number(design.y[i])}"
        self.lettering.labelled = [line for line in lines if line.label]
        reach = span_of(design.y, margin=_BAND_ROOM)
        self.show_rows(
            design.rows,
            x,
            design.y,
            hollow=~step[1] if step else None,
            flagged=np.isin(design.rows, fit.robust.outliers) if fit.robust else None,
            groups=setup.problem.groups if setup.groups else None,
            also_frame=tuple(np.clip(edge, *reach) for band in bands for edge in (band.low, band.high)),
        )
        self.show_lines(lines[::-1])
        self.show_bands(bands)

    def show_nothing(self) -> None:
        self.lettering.labelled = []
        self.getAxis("bottom").setTicks(None)
        super().show_nothing()
        self.show_lines([])
        self.show_bands([])

    def _lines(self, picture: CurvePicture, grid: Floats, point: Floats, at_step: bool) -> list[Line]:
        """The curve at this point, and dashed the one to compare it with."""
        fit, colours = picture.fit, self.session.theme.colours
        own = zip(picture.heights(point), fit.setup.labels, strict=True)
        lines = [Line(grid, y, colours.line(group), 2.0, label=label) for group, (y, label) in enumerate(own)]
        if at_step or fit.robust:
            other, name = (
                (fit.coefficients, "All rows") if at_step else (fit.ordinary.coefficients, "Least squares")
            )
            for group, y in enumerate(picture.heights(other)):
                lines.append(Line(grid, y, colours.muted, 1.5, "dash", name * (not group)))
        return lines

    def _bands(self, picture: CurvePicture, grid: Floats) -> list[Band]:
        colours = self.session.theme.colours
        return [
            Band(grid, low, high, faded(colours.line(group), opacity))
            for group, each in enumerate(picture.estimates)
            for (low, high), opacity in ((each.prediction, 0.09), (each.confidence, 0.2))
            if len(picture.estimates) <= _MOST_BANDED and picture.fit.converged
        ]

    def _read_back(self, picture: CurvePicture, answers: Sequence[Inverted]) -> list[Line]:
        """Across from the measured value to the curve, and down to the axis."""
        if not picture.ruler or len(answers) > _MOST_READ_BACK:
            return []
        bottom = span_of(picture.fit.design.y, margin=2 * _BAND_ROOM)[0]
        return [
            Line(
                picture.ruler.positions(np.array([picture.grid[0], each.x, each.x])),
                np.array([each.y, each.y, bottom]),
                self.session.theme.colours.text,
                1.0,
                "dot",
            )
            for each in answers
            if np.isfinite(each.x)
        ]
