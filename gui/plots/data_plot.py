"""Rows with curves through them, as a paper shows them: log axes, error bars, bands and a legend."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis.arrays import Floats, Ints, Mask
from analysis.fitting.replicates import replicate_means
from analysis.project.style import POINTS
from analysis.wording import number
from gui.plots.marks import Band, Line, Span, span_of
from gui.plots.row_scatter import SYMBOLS, RowScatter
from gui.plots.scale import Scale, scale_for
from gui.session import Session

_BAND_ROOM = 0.25  # of the points' range: how far beyond them the frame follows a band
_CAP = 0.006  # half the width of an error bar's end, as a share of the axis
_MOST_BARS = 500
_MOST_DASHES = 150  # levels that each get a line and a band; more get a dot
_MOST_IN_LEGEND = 9  # beyond this the colours repeat, so names stand beside their curves


@dataclass(frozen=True, eq=False)
class Scene:
    """In the data's own units."""

    rows: Ints
    x: Floats
    y: Floats
    lines: Sequence[Line]  # the most important first; those with a label are in the legend
    flagged: Mask
    bands: Sequence[Band] = ()
    levels: Sequence[str] = ()  # of a category on the horizontal axis, at 0, 1, 2, ...
    groups: Ints | None = None
    hollow: Mask | None = None
    shade: Floats | None = None
    deviations: Floats | None = None  # each row's own standard deviation
    multiplicative: bool = False  # the errors grow with y, so a logarithmic axis may suit it
    diagonal: bool = False  # both axes show the response


class DataPlot(RowScatter):
    """Call `set_labels` before `show_scene`: the labels say whose look applies."""

    idle_options = ()

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session, name)
        self.bars_meaning = ""  # as "Mean ± SD"; empty if there are none
        self._groups_averaged = 0

    def show_scene(self, scene: Scene, y_range: Floats | None = None) -> None:
        """`y_range` sets the vertical axis in place of the scene's own rows, so that plots can share it."""
        look, heights = self.look, scene.y if y_range is None else y_range
        # Among effects, whose shapes are compared, a straight one must not look bent.
        suits = y_range is None or not _is_straight(scene.lines[0])
        across = Scale() if scene.levels else scale_for(scene.x, look.x_scale, suits)
        up = scale_for(heights, look.y_scale, scene.multiplicative or across.logarithmic)
        if scene.diagonal and not look.x_scale:
            across = up
        self.set_scales(across, up)
        self.name_levels(scene.levels)
        x, y = across.positions(scene.x), up.positions(scene.y)
        lines = [
            replace(each, x=across.positions(each.x), y=up.positions(each.y), smooth=True)
            for each in scene.lines
        ]
        bands = [
            replace(
                each, x=across.positions(each.x), low=up.positions(each.low), high=up.positions(each.high)
            )
            for each in scene.bands
        ]
        dots = x[:0], y[:0]
        if len(scene.levels) > _MOST_DASHES:
            dots, lines, bands = (lines[0].x[1::4], lines[0].y[1::4]), [], []  # a level has four vertices
        self.show_points(*dots, self.session.theme.colours.accent, "levels", z=20, size=4)
        named = [line for line in lines if line.label]
        self.lettering.labelled = named if len(named) > _MOST_IN_LEGEND else []
        self.show_legend([] if self.lettering.labelled else named)
        some = slice(None, None, len(x) // 2000 + 1)
        self.lettering.occupied = (
            np.concatenate([x[some], *(line.x[::4] for line in lines)]),
            np.concatenate([y[some], *(line.y[::4] for line in lines)]),
        )
        self.coordinates = lambda i: f"{number(scene.x[i])}, {number(scene.y[i])}"
        bar_ends, averaged = self._show_bars(scene)
        self.show_rows(
            scene.rows,
            x,
            y,
            hollow=scene.hollow,
            flagged=scene.flagged,
            shade=scene.shade,
            groups=scene.groups,
            summarised=averaged,
        )
        reach = span_of(up.positions(heights), margin=_BAND_ROOM)
        edges = [*bar_ends, *(edge for band in bands for edge in (band.low, band.high) if y_range is None)]
        self.set_frame(
            (-0.6, len(scene.levels) - 0.4) if scene.levels else span_of(x, margin=0.03),
            span_of(up.positions(heights), *(np.clip(edge, *reach) for edge in edges)),
        )
        self.show_lines(lines[::-1])
        self.show_bands(bands)

    def show_nothing(self) -> None:
        nothing = np.empty(0)
        self.show_scene(Scene(self.rows[:0], nothing, nothing, (), nothing > 0))
        self.clear_frame()

    def _show_bars(self, scene: Scene) -> tuple[list[Floats], bool]:
        """Gives the bars' ends, and whether means stand in for the rows."""
        kind, colours, (across, up) = self.look.points, self.session.theme.colours, self.scales
        x, y, reach = np.rint(scene.x) if scene.levels else scene.x, scene.y, scene.deviations
        groups = np.zeros(len(x), dtype=np.int64) if scene.groups is None else scene.groups
        means = None
        if kind != "rows" and scene.hollow is None:
            means = replicate_means(x[~scene.flagged], y[~scene.flagged], groups[~scene.flagged])
        if means:
            x, y, groups, reach = means.x, means.y, means.groups, means.sd if kind == "sd" else means.se
        if reach is None or len(x) > _MOST_BARS * (10 if means else 1):
            x, y, groups, reach = x[:0], y[:0], groups[:0], y[:0]
        self.bars_meaning = "" if not len(x) else POINTS[kind] if means else "Value ± its SD"
        x, low, high = across.positions(x), up.positions(y - reach), up.positions(y + reach)
        bars, present = [], int(groups.max(initial=-1)) + 1
        self._groups_averaged = max(self._groups_averaged, present)
        for group in range(self._groups_averaged):
            own, colour = groups == group, colours.point if scene.groups is None else colours.line(group)
            symbol, chosen = SYMBOLS[group % len(SYMBOLS)], own & bool(means)
            self.show_points(
                x, up.positions(y), colour, f"means {group}", size=8, symbol=symbol, chosen=chosen
            )
            bars += _bars(x[own], low[own], high[own], span_of(x), colour)
        self.show_lines(bars, "bars", 8)
        return [low, high], bool(means)


def _is_straight(line: Line) -> bool:
    chord = np.interp(line.x, line.x[[0, -1]], line.y[[0, -1]])
    return bool(np.abs(line.y - chord).max() <= 1e-6 * np.ptp(line.y))


def _bars(x: Floats, low: Floats, high: Floats, span: Span, colour: str) -> list[Line]:
    """In lines short enough not to be thinned."""
    cap, gap = _CAP * (span[1] - span[0]), np.full(len(x), np.nan)
    xs = np.column_stack([x - cap, x + cap, x, x, x - cap, x + cap, gap])
    ys = np.column_stack([low, low, low, high, high, high, gap])
    parts = (slice(first, first + 100) for first in range(0, len(x), 100))
    return [Line(xs[part].ravel(), ys[part].ravel(), colour, 1.1) for part in parts]
