"""The recommended fit, with the curves of resamples faintly behind it."""

import numpy as np

from analysis.validation.picture import Bundle
from gui.plots.data_plot import DataPlot, Scene
from gui.plots.marks import Line
from gui.plots.row_scatter import SYMBOLS
from gui.theme import faded

_MOST_FAINT = 120  # curves, of all the groups together
_OPACITY = 0.22
_FAINT_VERTICES = 80


class BundlePlot(DataPlot):
    def show_bundle(self, bundle: Bundle) -> None:
        section, colours = bundle.section, self.session.theme.colours
        fit, names = section.curves[0].fit, section.group_names or ("",)
        self.set_labels(section.axis.label + " (others held fixed)" * bool(section.held), fit.outcome.name)
        self.point_size = 4.5
        lines = [
            Line(
                section.grid,
                y,
                colours.line(k),
                2.5,
                label=name,
                symbol=SYMBOLS[k % len(SYMBOLS)] * bool(name),
            )
            for k, (y, name) in enumerate(
                zip(section.curves[0].heights(fit.coefficients), names, strict=True)
            )
        ]
        # In a PDF each vertex of a faint line takes six, so they get fewer.
        last = len(section.grid) - 1
        few = np.r_[: last : 1 if section.axis.levels else last // _FAINT_VERTICES + 1, last]
        lines += [
            Line(section.grid[few], y[few], faded(colours.line(k), _OPACITY), 1.0)
            for curves in bundle.heights[: _MOST_FAINT // len(names)]
            for k, y in enumerate(curves)
        ]
        scene = Scene(
            fit.design.rows,
            section.axis.positions,
            section.points(fit.coefficients),
            lines,
            np.zeros(fit.design.n, dtype=bool),
            levels=section.axis.levels,
            groups=section.groups,
            multiplicative=fit.outcome.transforms,
        )
        self.show_scene(scene)
