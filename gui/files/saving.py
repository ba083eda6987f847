"""Saving the project, the window's title, and the question about unsaved changes."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from analysis.project.examples import PREFIX
from analysis.project.project import Project
from analysis.project.storage import SUFFIX, save_project
from analysis.work import Work
from gui.files.recent import RecentFiles
from gui.frame import Frame
from gui.widgets.choosing import choose_to_save, project_stem
from gui.widgets.questions import Answer, Role, ask
from gui.widgets.text import show_problem

Then = Callable[[], object]


def _nothing() -> None:
    pass


def _save(project: Project, path: Path, _: Work) -> None:
    save_project(project, path)


class Saver(QObject):
    changed = Signal()

    def __init__(self, frame: Frame, recent: RecentFiles) -> None:
        super().__init__(frame)
        self.path: Path | None = None  # the project's file
        self._frame, self._recent, self._document = frame, recent, frame.session.document
        self._kept: Project | None = None  # what could be opened again if this window were lost
        self._abandoned: Project | None = None  # what the user has chosen to close without saving
        self._waiting: list[Then] | None = None  # a list while a file is being written
        self._document.opened.connect(lambda: self.begin(None, kept=True))
        self._document.changed.connect(self._show_state)
        frame.close_guards.append(self._may_close)

    @property
    def unsaved(self) -> bool:
        return self._document.project != self._kept

    @property
    def title(self) -> str:
        if self.path or not (project := self._document.project):
            return self.path.name if self.path else ""
        return (
            f"{project.name.removeprefix(PREFIX)} (example)"
            if project.name.startswith(PREFIX)
            else project.name
        )

    def begin(self, path: Path | None, kept: bool) -> None:
        """Say where the project that was just opened came from."""
        self.path, self._kept = path, self._document.project if kept else None
        self._show_state()

    def save(self, then: Then = _nothing) -> None:
        if self.path:
            self._write(self.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then = _nothing) -> None:
        stem = self.path.stem if self.path else project_stem(self._frame)
        kinds = {SUFFIX: "ForwardFit project"}
        choose_to_save(self._frame, "Save Project", stem, kinds, lambda path: self._write(path, then))

    def when_nothing_is_lost(self, then: Then, declined: Then = _nothing) -> None:
        """Go on to replace or close the project, once its changes are saved or given up."""
        if self._waiting is not None:
            self._waiting.append(lambda: self.when_nothing_is_lost(then, declined))
        elif not self.unsaved:
            then()
        else:

            def save_first() -> None:  # the user may edit on while the file is written
                self.save(lambda: self.when_nothing_is_lost(then, declined))

            ask(
                self._frame,
                "Unsaved Changes",
                f"Save your work on “{self.title}” as a project first?",
                Answer("Save", "Save the project, then go on.", Role.AcceptRole, save_first),
                Answer("Discard", "Go on, and lose the changes.", Role.DestructiveRole, then),
                Answer("Cancel", "Keep working on this project.", Role.RejectRole, declined),
            )

    def _may_close(self) -> bool:
        if self._waiting is None and (not self.unsaved or self._document.project is self._abandoned):
            return True
        self.when_nothing_is_lost(self._close)
        return False

    def _close(self) -> None:
        self._abandoned = self._document.project
        self._frame.close()

    def _write(self, path: Path, then: Then) -> None:
        if self._waiting is not None:  # an older save must never land after a newer one
            self._waiting.append(lambda: self._write(path, then))
            return
        project, self._waiting = self._document.project, []

        def saved(_: None) -> None:
            self.path, self._kept = path, project
            self._recent.remember(path)
            self._show_state()
            self._frame.session.announced.emit(f"Saved {path.name}.")
            self._resume(then)

        def failed(message: str) -> None:
            show_problem(self._frame, "Not Saved", message)
            self._resume(_nothing)

        jobs = self._frame.session.jobs
        jobs.once("Saving", _save, project, path, done=saved, failed=failed, stoppable=False)

    def _resume(self, first: Then) -> None:
        waiting, self._waiting = self._waiting or [], None
        for each in (first, *waiting):
            each()

    def _show_state(self) -> None:
        self._frame.setWindowTitle(self.title.replace("[*]", "[*][*]") + "[*] — ForwardFit")
        self._frame.setWindowModified(self.unsaved)
        self.changed.emit()
