"""What the views of one model's searches share: the choice of that model."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QComboBox

from gui.session import Session
from gui.widgets.text import Label, described
from gui.widgets.view import View


class SearchView(View):
    """`task` runs `analyse(design, model, seed, work)`, which takes `seconds(design, model, seed)`."""

    def __init__(
        self,
        session: Session,
        title: str,
        analyse: Callable[..., Any],
        seconds: Callable[..., float],
        hint: str,
    ) -> None:
        super().__init__(session, hint)
        self._analyse, self._seconds = analyse, seconds
        self.task = self.own_task(title)
        self.scope = described(QComboBox(), "Model", "Study the model with every term, or the selected one.")
        self.scope.addItems(["All terms", "Selected model"])
        self.remarks = Label(elided=True)
        self.controls.addWidget(self.scope)
        self.redraw_on(self.scope.currentIndexChanged, session.model_changed)

    def request(self) -> None:
        design, project = self.session.design, self.session.project
        model = design.full_model if design and not self.scope.currentIndex() else self.session.model
        if project and model is not None:
            self.task.request(self._analyse, design, model, project.seed, estimate=self._seconds)
        else:
            self.task.clear()
