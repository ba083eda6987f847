"""The equation of the model on show, over the verdict."""

from __future__ import annotations

import re

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout

from analysis.late import late
from gui.answer.evidence import show_recommended
from gui.answer.verdict import VerdictText
from gui.fitted_rows import rows_sentence
from gui.jobs import Task
from gui.session import Session
from gui.widgets.controls import small_button
from gui.widgets.passage import Passage
from gui.widgets.text import Heading
from gui.widgets.view import View

_MOST_LINES = 6
_SIZES = ((60, 1.6), (130, 1.3), (10**9, 1.1))  # up to so many characters, so many times the window's font


class Card(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self._typesetting: Task[list[str]] = session.design_task("Writing the equation")
        self.equation = Passage("Equation", "File > Export Model gives it with every digit.", _MOST_LINES)
        self.verdict = VerdictText(session)
        self.caution = Heading()
        tip = "Show the model that the verdict recommends. Undo brings a curve of yours back."
        self.back = small_button(
            "Back to the Answer", "Back to the answer", tip, lambda: show_recommended(session)
        )
        aside = QHBoxLayout()
        aside.addWidget(self.caution, 1)
        aside.addWidget(self.back)
        self.body.setContentsMargins(6, 2, 6, 2)
        self.body.setSpacing(4)
        self.body.addWidget(self.equation)
        self.body.addLayout(aside)
        self.body.addWidget(self.verdict)
        for task in (session.fitting, session.setting_up_curve, self._typesetting):
            self.redraw_on(task.changed)
        self.redraw_on(session.model_changed)

    def request(self) -> None:
        self.session.request_fit()
        if fit := self.session.fitting.complete:
            self._typesetting.request(late.export.typeset.typeset, fit)
        else:
            self._typesetting.clear()

    def redraw(self) -> None:
        found, lines = self.session.recommending.complete, self._typesetting.complete
        if lines and not (found and found.refusal and not self._departure()):
            self.equation.show_markup(self._markup(*lines))
        else:
            self.equation.show_markup("", passing=self.session.jobs.busy)
        self.caution.setText(self._departure())
        for part in (self.caution, self.back):
            part.setVisible(bool(self.caution.text()))

    def explain(self) -> None:
        """The verdict itself says why there is no answer."""

    def _markup(self, first: str, *rest: str) -> str:
        length, points = len(re.sub("<[^>]*>", "", first)), self.fontInfo().pointSizeF()
        large = points * next(factor for longest, factor in _SIZES if length <= longest)
        below = f'<div style="font-size: {1.1 * points:.1f}pt">{";&emsp; ".join(rest)}</div>' * bool(rest)
        return f'<div style="font-size: {large:.1f}pt">{first}</div>{below}'

    def _departure(self) -> str:
        """How the fit on show differs from the recommended one."""
        session = self.session
        if not (project := session.project) or not (found := session.recommending.complete):
            return ""
        if session.shows_curve and project.curve.chosen:
            setup = session.setting_up_curve.complete
            return f"This is your curve{f' ({setup.title})' if setup else ''}. Without it, the verdict is:"
        if session.selection.models and session.model != found.model:
            return (
                "Above is the model that is selected, not the recommended one. The verdict on all the rows:"
            )
        if session.avoidable_outliers and not session.selection.without_outliers:
            return rows_sentence(session)
        return ""
