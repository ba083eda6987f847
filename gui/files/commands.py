"""Copy as Command: the line that repeats the analysis, from the data file or else from the saved project."""

import sys
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from analysis.errors import InputError
from analysis.late import late
from analysis.project.examples import PREFIX
from analysis.project.project import Project
from analysis.work import Work
from gui.files.opening import Opener
from gui.files.saving import Saver
from gui.frame import Frame
from gui.widgets.enabling import enable_when
from gui.widgets.questions import Answer, Role, ask
from gui.widgets.text import show_problem

_COMMANDS = {
    "recommend": "The Recommendation",
    "rank": "The Ranking",
    "monitor": "The Forward Search",
    "outliers": "The Outlier Test",
    "fit": "The Fit of the Model Shown",
    "curve": "The Curve",
}
_TITLE = "Copy as Command"


def _line(name: str, project: Project, sources: list[str], work: Work) -> str | None:
    return late.commands.repeating.command_line(name, project, sources, sys.platform == "win32", work)


class CommandCopier(QObject):
    def __init__(self, frame: Frame, saver: Saver, opener: Opener) -> None:
        super().__init__(frame)
        self._frame, self._session, self._saver, self._opener = frame, frame.session, saver, opener

    def add_menu(self) -> None:
        tip = "Copy the command line that repeats this analysis."
        menu, session = self._frame.menus.submenu("Edit", 1, "Copy as Co&mmand", tip), self._session
        enable_when(lambda: session.design, session.inputs_changed, menu.menuAction())
        for name, label in _COMMANDS.items():
            action = menu.addAction(label)
            action.setToolTip(f"Copy the command for {label.lower()}, with the present settings.")
            action.triggered.connect(lambda _=False, name=name: self.copy(name))
            if name == "fit":
                enable_when(lambda: session.model is not None, session.jobs.changed, action)
            elif name == "curve":
                enable_when(
                    lambda: session.design and session.study.curve.chosen, session.jobs.changed, action
                )

    def copy(self, name: str) -> None:
        if not (project := self._session.project) or not self._session.design:
            return
        data = project.name if project.name.startswith(PREFIX) else None
        if isinstance(source := self._opener.sources.get(project.table), Path):
            data = data or str(source)
        sources = [str(each) for each in (data, self._saver.path) if each]
        if name == "monitor" and (monitoring := self._session.monitoring.value):
            # The window's automatic size follows the model on show.
            project = replace(project, forward=replace(project.forward, sizes=tuple(monitoring.sizes)))
        try:
            project = late.commands.repeating.project_for(name, self._session.study, project)
        except InputError as error:
            show_problem(self._frame, _TITLE, str(error))
            return
        self._session.jobs.once(
            "Checking the command",
            _line,
            *(name, project, sources),
            done=lambda line: self._deliver(name, line),
            failed=lambda message: show_problem(self._frame, _TITLE, message),
        )

    def _deliver(self, name: str, line: str | None) -> None:
        if line:
            QGuiApplication.clipboard().setText(line)
            self._session.announced.emit(f"Copied: {line}")
        elif self._saver.path and not self._saver.unsaved:
            message = (
                "No command line can hold this: the project's file has changed, or its name or a term has "
                "characters that a shell would act on. Save the project again under a plain name. For a fit, "
                "first switch off the library's other terms."
            )
            show_problem(self._frame, _TITLE, message)
        else:
            ask(
                self._frame,
                _TITLE,
                "A data file and flags alone cannot repeat this analysis, as happens when the table was "
                "pasted or edited. Save it as a project, and the command will use that.",
                Answer(
                    "Save",
                    "Save, then copy.",
                    Role.AcceptRole,
                    lambda: self._saver.save(lambda: self.copy(name)),
                ),
                Answer("Cancel", "Copy nothing.", Role.RejectRole),
            )
