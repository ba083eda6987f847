"""The How sure view. Each part fills in as its result arrives."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from analysis.sheet import Sheet
from analysis.validation import words
from analysis.validation.picture import Bundle
from analysis.validation.result import Checks, Resampling
from analysis.wording import count
from gui.jobs import State, Task
from gui.session import Session
from gui.validation.plot import BundlePlot
from gui.widgets.controls import fill, yielding_combo
from gui.widgets.sheet_view import SheetView
from gui.widgets.text import Heading, Label, described, tooltip
from gui.widgets.view import View

_HINT = (
    "Where the faint curves fan out, other data would give another answer. Click a term to select its rows."
)


class _Table(SheetView):
    """It is refilled only when its result changes, so that the user's selection stays."""

    def __init__(self, session: Session, name: str, tip: str, sheet_of: Callable[[Any], Sheet]) -> None:
        super().__init__(session, name, tip)
        self.heading, self._sheet_of, self._shown = Heading(name), sheet_of, None
        self.horizontalHeader().setStretchLastSection(True)
        self.setMinimumHeight(3 * self.verticalHeader().defaultSectionSize())

    def show_result(self, result: Any) -> None:
        if result is not self._shown:
            self._shown = result
            self.show_sheet(self._sheet_of(result) if result else None)

    def put_in(self, layout: QVBoxLayout, stretch: int) -> None:
        layout.addWidget(self.heading)
        layout.addWidget(self, stretch)


class HowSureView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session, _HINT)
        self.resampling: Task[Resampling] = self.own_task()
        self.picturing: Task[Bundle | None] = self.own_task()
        self.follow(session.checking)
        self._along: str | None = None
        self._drawn: tuple[Bundle | None, object] = (None, None)

        tip = "Of rows that the analysis had not seen."
        self.misses = _Table(session, "Unseen rows", tip, words.held_out_sheet)
        self.misses.horizontalHeader().setStretchLastSection(False)
        self.misses.setFixedHeight(round(4.5 * self.misses.verticalHeader().defaultSectionSize()) + 4)
        self.skill = Label(wrapped=True)
        tip = "The fewest rows found whose removal takes the term out. Click to select them."
        self.support = _Table(session, "What each term rests on", tip, words.support_sheet)
        tip = "The share of resamples that use each column."
        self.columns = _Table(session, "Columns chosen", tip, words.inclusion_sheet)
        self.models = _Table(session, "Models chosen", "The commonest on resamples.", words.model_sheet)
        self.axis = described(yielding_combo(), "Column of the resampled curves", "What to draw them along.")
        self.plot, self.progress = BundlePlot(session, "Resampled curves"), Heading()
        self._lay_out()

        self.support.rows_picked.connect(self._select)
        self.axis.activated.connect(self._choose_axis)

    def _lay_out(self) -> None:
        both, left, right, over_plot = QHBoxLayout(), QVBoxLayout(), QVBoxLayout(), QHBoxLayout()
        self.misses.put_in(left, 0)
        left.addWidget(self.skill)
        over_plot.addWidget(self.progress, 1)
        over_plot.addWidget(self.axis)
        left.addLayout(over_plot)
        left.addWidget(self.plot, 1)
        for table in (self.support, self.columns, self.models):
            table.put_in(right, 1)
        both.setSpacing(12)
        for column in (left, right):
            column.setSpacing(3)
            both.addLayout(column, 1)
        self.body.addLayout(both)

    def request(self) -> None:
        study = self.session.study
        self.resampling.follow(study.resampling)
        if so_far := self.resampling.value:
            self.picturing.follow(study.picturing_resamples, so_far, self._along)
        else:
            self.picturing.clear()

    def redraw(self) -> None:
        checks, resampling = self.session.checking.value, self.resampling.value
        held = checks and checks.held_out
        self.misses.show_result(held)
        self.support.show_result(checks and checks.supports)
        for part in (self.support, self.support.heading):
            part.setVisible(not checks or bool(checks.supports))
        self.columns.show_result(resampling)
        self.models.show_result(resampling)
        self.skill.setText(self._skill(checks))
        explained: list[tuple[_Table, Any, Callable[[Any], str]]] = [
            (self.misses, held, words.held_out_sentences),
            (self.support, checks, words.support_sentences),
            (self.models, resampling, words.resampling_sentences),
        ]
        for table, result, sentences in explained:
            table.heading.setToolTip(tooltip(sentences(result)) if result else "")
        done = count(len(resampling.draws), "resample") if resampling else "Resamples"
        self.progress.setText(done + "…" * (self.resampling.state is State.RUNNING))
        self._draw()

    def _skill(self, checks: Checks | None) -> str:
        if checks and checks.held_out:
            return words.held_out_line(checks.held_out)
        return "There are too few rows to hold any out." if self.session.checking.complete else ""

    def _draw(self) -> None:
        bundle, colours = self.picturing.complete, self.session.theme.colours
        if self.picturing.state is State.RUNNING or self._drawn == (bundle, colours):
            return  # the last curves stay until more have been drawn
        self._drawn = (bundle, colours)
        fill(
            self.axis,
            [(f"Along {name}", name) for name in bundle.variables] if bundle else [],
            bundle and bundle.along,
        )
        self.axis.setVisible(bool(bundle))
        if bundle:
            self.plot.show_bundle(bundle)
        else:
            self.plot.show_nothing()
            self.plot.set_labels("", "")

    def _select(self, picked: list[int]) -> None:
        if checks := self.session.checking.value:
            self.session.selection.set_rows(
                sorted({row for i in picked for row in checks.supports[i].rows or ()})
            )

    def _choose_axis(self) -> None:
        self._along = self.axis.currentData()
        self.outdate()
