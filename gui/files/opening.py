"""Reading in the background. The open project stays as it is until the new one is ready."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from PySide6.QtCore import QMimeData, QObject, Qt

from analysis.data.ambiguity import Ambiguity
from analysis.data.options import ReadOptions
from analysis.data.reading import SUFFIXES, read_pasted
from analysis.data.table import Table
from analysis.model.spec import with_defaults
from analysis.project.examples import PREFIX
from analysis.project.opening import open_source
from analysis.project.project import Project
from analysis.project.storage import SUFFIX, is_project
from analysis.work import Work
from gui.files.recent import RecentFiles
from gui.files.saving import Saver
from gui.frame import Frame
from gui.jobs import State, Task
from gui.late import late_gui
from gui.widgets.choosing import choose_to_open
from gui.widgets.text import show_problem

Source = Path | str  # a file, or pasted text
PASTED = "Pasted cells"

_DATA = " ".join("*" + suffix for suffix in SUFFIXES)
_ANY = "All files (*)"


def _read(source: Source, options: ReadOptions, work: Work) -> Project | str:
    """The project, or the ambiguity that the user must settle."""
    try:
        if isinstance(source, Path):
            project = open_source(str(source), options, work)
        else:
            project = Project(name=PASTED, table=read_pasted(source, options, work), reading=options)
    except Ambiguity as ambiguity:
        return str(ambiguity)
    if isinstance(source, Path) and is_project(source):
        return project
    form = project.model.form if project.model.response else "auto"  # an example has its own terms
    return replace(project, model=replace(with_defaults(project.model, project.table), form=form))


class Opener(QObject):
    def __init__(self, frame: Frame, saver: Saver, recent: RecentFiles) -> None:
        super().__init__(frame)
        self._frame, self._saver, self._recent = frame, saver, recent
        # By table, so that Undo brings back the source with the data. A project file holds no path.
        self.sources: WeakKeyDictionary[Table, Source] = WeakKeyDictionary()
        self._task: Task[Any] | None = None

    def choose(self) -> None:
        filters = [f"Data and projects ({_DATA} *{SUFFIX})", f"ForwardFit projects (*{SUFFIX})", _ANY]
        choose_to_open(self._frame, "Open", filters, lambda path: self.open(str(path)))

    def choose_data(self, title: str, then: Callable[[Path], object]) -> None:
        choose_to_open(self._frame, title, [f"Data ({_DATA})", _ANY], then)

    def open(self, name: str) -> None:
        """Open a data file, a project file or `example:NAME`."""
        if name.startswith(PREFIX):
            self.start("Opening the example", open_source, name, ReadOptions(), done=self.adopt)
        else:
            self._open_source(Path(name).absolute())

    def open_contents(self, contents: QMimeData) -> None:
        """Open what was pasted or dropped: a file, or cells."""
        if files := [url.toLocalFile() for url in contents.urls() if url.isLocalFile()]:
            self.open(files[0])
        elif contents.text().strip():
            self._open_source(contents.text())
        else:
            show_problem(self._frame, "Nothing to Paste", "Copy some cells in a spreadsheet first.")

    def adopt(self, project: Project) -> None:
        """Open a ready-made project."""
        self._drop_task()
        self._saver.when_nothing_is_lost(lambda: self._frame.session.document.open(project))

    def read(self, source: Source, options: ReadOptions, then: Callable[[Project], object]) -> None:
        """An ambiguity is put to the user before `then` is called."""

        def done(result: Project | str) -> None:
            if isinstance(result, str):
                self.preview(source, options, then, result)
                return
            if isinstance(source, str) or not is_project(source):
                self.sources[result.table] = source
            then(result)

        name = source.name if isinstance(source, Path) else "the cells"
        self.start(f"Reading {name}", _read, source, options, done=done)

    def preview(
        self, source: Source, options: ReadOptions, then: Callable[[Project], object], problem: str = ""
    ) -> None:
        dialog = late_gui.reading.preview.PreviewDialog(
            self._frame, self._frame.session, source, options, problem
        )
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.chosen.connect(lambda chosen: self.read(source, chosen, then))
        dialog.open()

    def start(
        self, title: str, function: Callable[..., Any], *inputs: Any, done: Callable[[Any], object]
    ) -> None:
        """Only the newest request may change the project."""
        self._drop_task()
        self._task = self._frame.session.jobs.once(title, function, *inputs, done=done, failed=self._refuse)

    def _drop_task(self) -> None:
        if self._task and self._task.state is State.RUNNING:
            self._task.stop()

    def _refuse(self, message: str) -> None:
        show_problem(self._frame, "Cannot Open", message)

    def _open_source(self, source: Source) -> None:
        def show(project: Project) -> None:
            self._frame.session.document.open(project)
            if isinstance(source, Path):
                self._saver.begin(source if is_project(source) else None, kept=True)
                self._recent.remember(source)
            else:
                self._saver.begin(None, kept=False)

        def ready(project: Project) -> None:
            if source == self._saver.path and self._saver.unsaved:
                # Saving first changes the very file that was read, which then holds what is open already.
                self._saver.when_nothing_is_lost(lambda: show(project) if self._saver.unsaved else None)
            else:
                self._saver.when_nothing_is_lost(lambda: show(project))

        self.read(source, ReadOptions(), ready)
