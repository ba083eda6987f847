"""The forward plot with its controls."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox, QMenu, QToolButton

from analysis.arrays import Floats
from analysis.forward.result import less_median
from analysis.model.design import Design
from analysis.recommendation.verdict import change_between
from analysis.selection.space import possible_sizes
from analysis.wording import count, without_flags
from analysis.work import Work
from gui.forward.forward_plot import MOST_COLOURED, ForwardPlot
from gui.forward.searching import Searcher
from gui.forward.step_bar import StepBar
from gui.jobs import State, Task
from gui.outliers.deletion_plot import DeletionPlot
from gui.plots.plot import Keys
from gui.plots.step_plot import StepPlot
from gui.session import Session
from gui.widgets.controls import fill, small_button
from gui.widgets.options import OptionEditor
from gui.widgets.text import Heading, Label, described, tooltip
from gui.widgets.view import View

if TYPE_CHECKING:
    from analysis.forward.result import SizeSearch

_HINTS = {
    "cp": "Each curve is a model, as rows enter from the best fitting to the worst. Low is good.",
    "aic": "Lower is better. Each curve is a model's AIC less the median of all models at that step.",
    "raw-aic": "Lower is better. AIC grows with the rows in the subset, so compare curves at one step only.",
}

_LONE_HINT = "How far out each row is, from the best fitting to the worst. Inside the band is normal."


class ForwardView(View):
    def __init__(self, session: Session, searcher: Searcher) -> None:
        super().__init__(session, _HINTS["cp"])
        self._searcher = searcher
        self._centred: tuple[SizeSearch, Floats] | None = None
        self.plot = ForwardPlot(session)
        self.step_bar = StepBar(session.selection)
        tip = "The number of coefficients in the models shown, counting the constant."
        self.size_box = described(QComboBox(), "Size shown", tip)
        self.size_box.setMinimumContentsLength(9)
        self.size_box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.size_box.activated.connect(lambda: searcher.show_size(self.size_box.currentData()))
        self.more = QMenu(self, toolTipsVisible=True)
        button = described(QToolButton(), "Options", "The search's options and the plot's style.")
        button.setText("Options ")
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setMenu(self.more)
        statistic = OptionEditor(session.document, "style", "statistic")
        statistic.setMaximumWidth(11 * self.fontMetrics().horizontalAdvance("n"))
        self._statistic = statistic
        self.lone_plot = DeletionPlot(session)  # where the only rival would be the constant
        self.remarks = Label(muted=True)
        tip = "Go to that step, and select the row in the table and in every plot."
        self.show_turn = small_button("Show the Row", "Show the row", tip, self._go_to_turn)
        self.footer.addWidget(self.show_turn)
        self.footer.addWidget(self.remarks)
        self.controls.addWidget(Heading("Forward plot"))
        self.controls.addWidget(statistic)
        self.controls.addWidget(self.size_box)
        self.controls.addWidget(self.step_bar, 1)
        self.controls.addWidget(button)
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.lone_plot, 1)
        self._tracing = self.own_task()
        self.follow(session.monitoring)
        self._sizing: Task[list[int]] = session.design_task("Listing the sizes")
        self.redraw_on(self._sizing.changed)
        self._centring = self.own_task("Finding the median AIC")
        self.redraw_on(searcher.changed, session.following.changed, session.selection.models_changed)
        session.selection.step_changed.connect(self._caption_step)
        searcher.changed.connect(self._set_steps)

    @property
    def shown_plot(self) -> StepPlot:
        return self.lone_plot if self._has_no_rivals else self.plot

    @property
    def _has_no_rivals(self) -> bool:
        design, project = self.session.design, self.session.project
        return bool(design and project and len(design.terms) < 2 and not project.forward.sizes)

    def request(self) -> None:
        self._searcher.search()
        found, study = self._searcher.shown, self.session.study
        self._sizing.request(_sizes, study.design)
        if self._has_no_rivals:
            self._tracing.follow(study.tracing, study.design.full_model)
        else:
            self._tracing.clear()
        self._centred = self._centring.complete or self._centred
        if not found or self.plot.plot_style.statistic != "aic":
            self._centring.clear()
        elif found.complete or self._centring.state is not State.RUNNING:  # or fast snapshots would starve it
            self._centring.request(_less_median, found)

    def redraw(self) -> None:
        found = self._searcher.shown
        self.hint.setText(_HINTS[self.plot.plot_style.statistic])
        self._list_sizes(found)
        for part in (self.plot, self._statistic, self.size_box):
            part.setVisible(not self._has_no_rivals)
        self.lone_plot.setVisible(self._has_no_rivals)
        if found and not self._has_no_rivals and len(found.shortlist) and (drawn := self._values(found)):
            session = self.session
            chosen = session.selected_models or ([] if session.model is None else [session.model])
            self.plot.show_size(*drawn, chosen, session.following.complete)
        else:
            self.plot.show_nothing()
        self._remark(None if self._has_no_rivals else found)
        self._tell_turn(found)
        self._show_lone()
        self._caption_step()

    def _show_lone(self) -> None:
        test, trace = self._tracing.complete or (None, None)
        self.lone_plot.show_nothing()
        if test:
            self.hint.setText(_LONE_HINT)
            self.empty_reason = (
                self.lone_plot.show_test(test, trace, with_rule=False) if trace else " ".join(test.notes)
            )

    def _tell_turn(self, found: SizeSearch | None) -> None:
        self.show_turn.setVisible(self.plot.turn is not None)
        if not found or not (turn := self.plot.turn):
            return
        when = f"at m = {turn.m:,} (dashed line), when {self.plot.entering_phrase(turn.before, turn.m)}"
        if turn.after is None:
            self.hint.setText(f"The best model of this size leaves the band {when}.")
        else:
            before, after = (found.models[index] for index in (turn.before, turn.after))
            self.hint.setText(f"The choice changes {when}: it {change_between(found.design, before, after)}.")

    def _go_to_turn(self) -> None:
        if turn := self.plot.turn:
            self.plot.picked.emit(turn.before, Keys.NoModifier)
            self.session.selection.set_step(turn.m)
            self.session.selection.set_rows(turn.rows)

    def _values(self, found: SizeSearch) -> tuple[SizeSearch, Floats] | None:
        statistic = self.plot.plot_style.statistic
        if statistic != "aic":
            return found, found.cp if statistic == "cp" else found.aic
        # While the median of a newer snapshot is being found, keep the last one of the same search.
        return self._centred if self._centred and self._centred[0].m is found.m else None

    def _remark(self, found: SizeSearch | None) -> None:
        monitoring = self.session.monitoring.value
        notes = list(map(without_flags, monitoring.notes)) if monitoring else []
        if found and len(found.shortlist) > MOST_COLOURED:
            notes.insert(
                0,
                f"The best {MOST_COLOURED} of {count(len(found.shortlist), 'shortlisted model')} are named.",
            )
        if found and self.session.model == found.design.full_model and self.plot.has_visitor:
            notes.insert(0, "The chosen model has every term, so its Cp is flat. The others have fewer.")
        if found and found.complete and not len(found.shortlist):
            self.empty_reason, notes = " ".join(notes) or "No model of this size could be followed.", []
        self.remarks.setText(count(len(notes), "note"))
        self.remarks.setToolTip(tooltip("\n".join(notes)))
        self.remarks.setVisible(bool(notes))

    def _list_sizes(self, found: SizeSearch | None) -> None:
        project = self.session.project
        given = project.forward.sizes if project else ()
        automatic = f"Size {found.size} (auto)" if found and not given else "Auto size"
        entries = [
            (automatic, None),
            *((f"Size {size}", size) for size in self._sizing.complete or ()),
        ]
        shown = (found.size if found else given[0]) if given else None
        fill(self.size_box, entries, shown)

    def _set_steps(self) -> None:
        found = self._searcher.shown
        self.step_bar.set_steps(*((int(found.m[0]), int(found.m[-1])) if found else (0, 0)))

    def _caption_step(self) -> None:
        step, curves = self.session.selection.step, self.shown_plot.curves
        text = ""
        if curves and step is None:
            text = f"m = {self.step_bar.slider.maximum():,}: all rows"
        elif curves and step:
            within = curves[0].x[0] <= step - self._has_no_rivals <= curves[0].x[-1]
            entering = (
                self.shown_plot.entering_phrase(curves[0].key, step - self._has_no_rivals) if within else ""
            )
            text = f"m = {step:,}: {entering}".removesuffix(": ")
        self.step_bar.caption.setText(text)


def _sizes(design: Design, _: Work) -> list[int]:
    return possible_sizes(design)


def _less_median(found: SizeSearch, _: Work) -> tuple[SizeSearch, Floats]:
    return found, less_median(found.aic)
