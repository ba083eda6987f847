"""The forward plot: every model a faint curve, with the envelopes and the shortlist on top."""

from __future__ import annotations

import itertools
from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.forward.turning import Turn, turn_in
from analysis.model.design import Model, ModelTexts
from analysis.project.style import FORWARD_PLOT, LINE_TYPES, STATISTICS
from gui.plots.marks import Line, Span, span_of, vertical
from gui.plots.plot import Keys
from gui.plots.step_plot import LATE_SHARE, MOST_NAMED, STEP_LABEL, StepPlot
from gui.session import Session

if TYPE_CHECKING:
    from analysis.forward.result import SizeSearch, Trajectory

MOST_COLOURED = 6
_VISITOR = -1  # the key of the selected model when the search lacks it
_FRAMING_STEPS = 2_000
_MOST_BANDS = 4  # the height of the plot, in upper envelopes


class ForwardPlot(StepPlot):
    """A curve's key is its model's index in the search."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, FORWARD_PLOT)
        self.turn: Turn | None = None
        self._found: SizeSearch | None = None
        self._visitor: Trajectory | None = None
        self.rows_entering = lambda key, first, last: self._trajectory(key).entered_between(first, last)
        self.entry_steps = self._entry_steps
        self.crowd_name = self._name
        self.picked.connect(self._select)

    def show_size(
        self, found: SizeSearch, values: Floats, chosen: list[Model], visitor: Trajectory | None
    ) -> None:
        """`values` are the statistic of the style, shaped like `found.cp`. `visitor` is the model on show."""
        style = self.plot_style
        self._found = found
        # A plot of a size that the user asked for is not crossed by the recommendation of another.
        project = self.session.project
        is_wanted = self.session.selection.models or not (project and project.forward.sizes)
        self._visitor = visitor if visitor and is_wanted and visitor.model not in found.models else None
        self.turn = turn_in(found) if found.complete else None
        curves = self._curves(found, values, chosen[:MOST_NAMED])
        quantiles = found.envelopes if style.statistic == "cp" else {}
        envelopes = [self.envelope(found.m, y, level, style.envelope_width) for level, y in quantiles.items()]
        bands = [self.band(found.m, envelopes[0].y, envelopes[-1].y)] if envelopes else []
        framed = [line for line in curves if line.key != _VISITOR]
        name = f"{STATISTICS[style.statistic]}, size {found.size}"
        self.set_labels(STEP_LABEL, name)
        self.lettering.label_steps = style.label_steps
        x, y = span_of(found.m[[0, -1]], margin=0.004), self._late_span(found, framed, envelopes)
        alarm = self.session.theme.colours.alarm
        self.show_lines([vertical(self.turn.m, alarm, "dash")] if self.turn else [], "turn", 12)
        self.show_search(x, y, curves, envelopes, bands, (found.m, values))

    @property
    def look_key(self) -> str:
        return FORWARD_PLOT

    def name_of(self, line: Line) -> str:
        return self._name(line.key) if isinstance(line.key, int) else line.label

    @property
    def has_visitor(self) -> bool:
        return self._visitor is not None

    def show_nothing(self) -> None:
        self._found = self._visitor = self.turn = None
        self.set_labels(STEP_LABEL, STATISTICS[self.plot_style.statistic])
        self.show_lines([], "turn", 12)
        super().show_nothing()

    def _curves(self, found: SizeSearch, values: Floats, chosen: list[Model]) -> list[Line]:
        """The selected models first and thicker, then the shortlist."""
        style, colours = self.plot_style, self.session.theme.colours
        selected = [found.models.index(model) for model in chosen if model in found.models]
        listed = found.shortlist[:MOST_COLOURED].tolist()
        if self.turn and self.turn.before not in listed:
            listed[-1] = self.turn.before
        palette = style.colours or colours.series
        # Once the colours run out, the line type tells the curves apart.
        dashes = style.line_types or [dash for dash in LINE_TYPES for _ in palette]
        looks = dict(zip(listed, zip(itertools.cycle(palette), itertools.cycle(dashes)), strict=False))
        keys = [_VISITOR] * bool(self._visitor) + list(dict.fromkeys([*selected, *listed]))
        first = (
            "best"
            if not (selected or self._visitor)
            else "selected"
            if self.session.selection.models
            else "the answer"
        )
        labels = dict(zip(keys, style.labels([self._texts(key) for key in keys], first), strict=True))
        curves = []
        for key in dict.fromkeys([*selected, *listed]):
            colour, dash = looks.get(key, (colours.text, "solid"))
            width = style.curve_width * (2 if key in selected else 1)
            curves.append(Line(found.m, values[key], colour, width, dash, labels[key], key))
        if self._visitor and style.statistic == "cp":
            m, cp = self._visitor.m, self._visitor.cp
            label = f"{labels[_VISITOR]} (size {len(found.design.columns_of(self._visitor.model))})"
            curves.insert(0, Line(m, cp, colours.text, 2 * style.curve_width, "solid", label, _VISITOR))
        return curves

    def _late_span(self, found: SizeSearch, curves: list[Line], envelopes: list[Line]) -> Span:
        """Early steps have so few degrees of freedom that their spikes would flatten all the rest."""
        first = int(np.searchsorted(found.m, max(int(LATE_SHARE * found.design.n), found.full_size + 5)))
        first = min(first, max(len(found.m) - 2, 0)) if self.plot_style.statistic != "raw-aic" else 0
        stride = (len(found.m) - first) // _FRAMING_STEPS + 1
        late, bounds = ([line.y[first:][::-1][::stride] for line in lines] for lines in (curves, envelopes))
        if late and bounds:  # nor may a hopeless model, shortlisted only because there are few good ones
            ceiling = max(_MOST_BANDS * span_of(*bounds)[1], min(span_of(each)[1] for each in late))
            late = [np.minimum(each, ceiling) for each in late]
        return span_of(*late, *bounds, margin=0.08)

    def _trajectory(self, key: Hashable) -> Trajectory:
        if key == _VISITOR and self._visitor:
            return self._visitor
        assert self._found and isinstance(key, int), "keys come only from the curves on show"
        return self._found.trajectory(key)

    def _texts(self, key: Hashable) -> ModelTexts:
        trajectory = self._trajectory(key)
        return trajectory.design.texts(trajectory.model)

    def _name(self, key: int) -> str:
        return self.plot_style.short_label(self._texts(key))

    def _entry_steps(self, key: Hashable, rows: Ints) -> Ints:
        trajectory = self._trajectory(key)
        return trajectory.path.last_entries()[np.isin(trajectory.design.rows, rows, kind="table")]

    def _select(self, key: Hashable, keys: Keys) -> None:
        self.session.selection.set_models([self._texts(key)], keys)
