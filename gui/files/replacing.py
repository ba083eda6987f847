"""Putting other data under the open analysis: a new file, or the same one read in another way."""

from collections.abc import Callable
from dataclasses import fields
from pathlib import Path

from PySide6.QtCore import QObject

from analysis.data.options import ReadOptions
from analysis.project.examples import PREFIX, examples
from analysis.project.project import Project
from analysis.project.replacing import Replacement, read_again, with_data_of
from analysis.project.storage import is_project
from analysis.wording import count
from analysis.work import Work
from gui.files.opening import Opener, Source
from gui.frame import Frame
from gui.widgets.text import show_problem

Method = Callable[[Project, Project, Work], Replacement]
_MOST_LISTED = 12


class Replacer(QObject):
    def __init__(self, frame: Frame, opener: Opener) -> None:
        super().__init__(frame)
        self._frame, self._opener, self._document = frame, opener, frame.session.document

    def choose(self) -> None:
        self._opener.choose_data("Replace Data", self.replace)

    def replace(self, path: Path) -> None:
        """If the old file needed help, such as -999 for "missing", that is previewed on the new one."""
        reading = self._document.project.reading if self._document.project else ReadOptions()
        begin = self._opener.read if reading == ReadOptions() or is_project(path) else self._opener.preview
        begin(path, ReadOptions() if is_project(path) else reading, self._use)

    def _use(self, source: Project) -> None:
        self._apply("Replace Data", with_data_of, source)

    def reread(self) -> None:
        if not (project := self._document.project):
            return

        def preview(source: Source, method: Method = read_again) -> None:
            self._opener.preview(source, project.reading, lambda new: self._apply("Read Again", method, new))

        bundled = {PREFIX + example.name: example.path for example in examples()}
        if source := self._opener.sources.get(project.table) or bundled.get(project.name):
            preview(source)
        else:  # a project does not know where its data came from
            self._opener.choose_data(f"Find “{project.name}”", lambda path: preview(path, with_data_of))

    def _apply(self, name: str, method: Method, source: Project) -> None:
        project = self._document.project

        def done(replacement: Replacement) -> None:
            if self._document.project is not project:  # edited meanwhile
                self._apply(name, method, source)
                return
            self._frame.session.selection.clear()
            changes = {field.name: getattr(replacement.project, field.name) for field in fields(Project)}
            self._document.edit(name, **changes)
            self._tell(replacement.losses)

        self._opener.start("Applying the analysis", method, project, source, done=done)

    def _tell(self, losses: tuple[str, ...]) -> None:
        if not losses:
            self._frame.session.announced.emit("The whole analysis fits the new data.")
            return
        lines = [f"• {loss}" for loss in losses[:_MOST_LISTED]]
        if len(losses) > _MOST_LISTED:
            lines.append(f"• {count(len(losses) - _MOST_LISTED, 'other thing')}.")
        heading = "These do not fit the new data, and were left out. Undo brings back the old data."
        show_problem(self._frame, "What No Longer Fits", "\n".join([heading, "", *lines]))
