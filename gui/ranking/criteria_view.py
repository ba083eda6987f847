"""The Criteria view: a criterion against size, and each term's summed weight."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QComboBox, QSplitter

from analysis.arrays import Floats, Ints
from analysis.late import late
from analysis.selection.options import CRITERIA
from analysis.sheet import Sheet
from analysis.wording import number
from analysis.work import Work
from gui.plots.marks import Line, span_of
from gui.plots.plot import REACH, Keys, Plot
from gui.ranking.weight_table import WeightTable
from gui.session import Session
from gui.theme import faded
from gui.widgets.text import Label, described
from gui.widgets.view import View

if TYPE_CHECKING:
    from analysis.selection.result import Ranking

_DRAWN = 80  # of each size
_HINT = "Each point is a model, and the line joins the best of each size. Click a point to see that model."
_CP_HINT = "Each point is a model. Look for the smallest size at which Cp comes down to the line Cp = p."


@dataclass(frozen=True, eq=False)
class Cloud:
    ranking: Ranking
    criterion: str
    values: Floats  # by place
    drawn: Ints  # places: the better models of each size
    leaders: Ints  # the best of each size
    term_weights: Sheet


def make_cloud(ranking: Ranking, criterion: str, _: Work) -> Cloud:
    values = ranking.statistic(criterion)
    order = np.argsort(-values if criterion == "adj-r2" else values, kind="stable")
    order = order[~np.isnan(values[order])]
    standing = late.selection.ordering.place_within_size(ranking.size[order])
    leaders = order[standing == 0]
    leaders = leaders[np.argsort(ranking.size[leaders])]
    ranking.build_index()
    return Cloud(
        ranking,
        criterion,
        values,
        order[standing < _DRAWN],
        leaders,
        late.selection.sheets.term_weight_sheet(ranking),
    )


class CriteriaView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session, _HINT)
        self.criterion = described(QComboBox(), "Criterion shown", "What to plot against the size.")
        self.criterion.addItem("As ranked", None)
        for name, label in CRITERIA.items():
            self.criterion.addItem(label, name)
        self.plot = Plot(session, "Criterion against size")
        self.weights = WeightTable(session)
        self._caption = Label(elided=True, muted=True)
        self._caption.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.controls.addWidget(Label("Show"))
        self.controls.addWidget(self.criterion)
        self.controls.addWidget(self._caption, 1)
        halves = QSplitter(childrenCollapsible=False)
        halves.addWidget(self.plot)
        halves.addWidget(self.weights)
        halves.setStretchFactor(0, 1)
        halves.setSizes([480, 220])
        self.body.addWidget(halves)

        self.follow(session.ranking)
        self._cloud = self.own_task("Plotting the criterion")
        self._cloud.stoppable = False
        self.redraw_on(
            self.criterion.currentIndexChanged, session.selection.models_changed, session.model_changed
        )
        self.plot.clicked.connect(self._pick)
        self.plot.describe = self._describe

    def request(self) -> None:
        if (ranking := self.session.ranking.value) is None:
            self._cloud.clear()
        else:
            self._cloud.request(
                make_cloud, ranking, self.criterion.currentData() or ranking.telling_criterion
            )

    def redraw(self) -> None:
        cloud: Cloud | None = self._cloud.value
        self.weights.show_weights(cloud.term_weights if cloud else None)
        self._caption.setText(cloud.term_weights.title if cloud else "")
        if not cloud:
            self.plot.show_lines([])
            self.plot.show_legend([])
            for name in ("points", "chosen"):
                self.plot.show_points(np.empty(0), np.empty(0), "transparent", name)
            return
        self._draw(cloud)
        thinned = len(cloud.drawn) < int(np.count_nonzero(~np.isnan(cloud.values)))
        hint = _CP_HINT if cloud.criterion == "cp" else _HINT
        if cloud.ranking.exact[0] and np.isnan(cloud.values[0]):
            hint = f"The exact fits have no {CRITERIA[cloud.criterion]}, so they are not drawn."
        self.hint.setText(hint + f" The best {_DRAWN} of each size are drawn." * thinned)
        if not len(cloud.drawn):
            reason = f"{CRITERIA[cloud.criterion]} is undefined for these models."
            self.empty_reason = " ".join([reason, *cloud.ranking.notes])

    def _draw(self, cloud: Cloud) -> None:
        colours, size, values = self.session.theme.colours, cloud.ranking.size, cloud.values
        shown = [] if self.session.model is None else [self.session.model]
        chosen = cloud.ranking.places_of_models(self.session.selected_models or shown)
        chosen = chosen[(chosen >= 0) & ~np.isnan(values[chosen])]
        sizes, best = size[cloud.leaders], values[cloud.leaders]
        lines = [Line(sizes, best, colours.accent)]
        if cloud.criterion == "cp":
            lines.append(Line(sizes, sizes, colours.muted, dash="dash", label="Cp = p"))
        # The smallest models are often so bad that they would flatten all the others.
        contenders = best[np.abs(best - np.median(best)) <= 12 * _spread(best)] if len(best) else best
        self.plot.set_labels("Size p (coefficients)", CRITERIA[cloud.criterion])
        frame = span_of(contenders, values[chosen], *(line.y for line in lines[1:]), margin=0.08)
        self.plot.set_frame(span_of(sizes - 0.3, sizes + 0.3, margin=0.0), frame)
        self.plot.getAxis("bottom").setTickSpacing(levels=[(len(sizes) // 16 + 1, 0)])
        self.plot.show_points(size[cloud.drawn], values[cloud.drawn], faded(colours.point, 0.55), size=5)
        self.plot.show_points(size[chosen], values[chosen], colours.selected, "chosen", z=30, size=11)
        self.plot.show_lines(lines)
        self.plot.show_legend(lines)

    def _place_at(self, point: QPointF) -> int | None:
        cloud: Cloud | None = self._cloud.value
        if not cloud or not len(cloud.drawn):
            return None
        across = self.plot.pixels_between(point, cloud.ranking.size[cloud.drawn], np.asarray(point.y()))
        along = self.plot.pixels_between(point, np.asarray(point.x()), cloud.values[cloud.drawn])
        distances = np.hypot(across, along)
        return int(cloud.drawn[distances.argmin()]) if distances.min() <= REACH else None

    def _describe(self, point: QPointF) -> str:
        cloud, place = self._cloud.value, self._place_at(point)
        if not cloud or place is None:
            return ""
        label = cloud.ranking.design.label(cloud.ranking.model(place))
        return f"{label}\n{CRITERIA[cloud.criterion]} {number(cloud.values[place], 5)}; ranked {place + 1:,}"

    def _pick(self, point: QPointF, keys: Keys) -> None:
        cloud, place = self._cloud.value, self._place_at(point)
        picked = (
            [cloud.ranking.design.texts(cloud.ranking.model(place))] if cloud and place is not None else []
        )
        self.session.selection.set_models(picked, keys)


def _spread(values: Floats) -> float:
    """The median distance from the median, or the whole range where there are too few values for that."""
    return float(np.median(np.abs(values - np.median(values))) if len(values) > 4 else np.ptp(values))
