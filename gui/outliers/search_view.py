"""What the views of one model's searches share: the choice of that model."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QComboBox

from analysis.model.design import Model
from analysis.step import Step
from analysis.study import Study
from gui.session import Session
from gui.widgets.text import Label, described
from gui.widgets.view import View


class SearchView(View):
    def __init__(self, session: Session, describe: Callable[[Study, Model], Step[Any]], hint: str) -> None:
        super().__init__(session, hint)
        self._describe = describe
        self.task = self.own_task()
        self.scope = described(QComboBox(), "Model", "Study the model with every term, or the selected one.")
        self.scope.addItems(["All terms", "Selected model"])
        self.remarks = Label(elided=True)
        self.controls.addWidget(self.scope)
        self.redraw_on(self.scope.currentIndexChanged, session.model_changed)

    def request(self) -> None:
        self.task.follow(self._step, self.session.study)

    def _step(self, study: Study) -> Step[Any]:
        return self._describe(study, study.model if self.scope.currentIndex() else study.design.full_model)
