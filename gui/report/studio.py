"""Gathering a report's results and figures in a second window that nobody sees.

The figures are thus the window's own plots, the command gives the same report as the menu, and the user's
tabs, zoom and selection are left alone.
"""

from collections.abc import Iterator
from typing import cast

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QWidget

from analysis.errors import InputError
from analysis.project.project import Project
from analysis.wording import duration
from gui.export.drawing import Drawing
from gui.export.figures import record
from gui.fit import feature as fit
from gui.fit.residual_view import ResidualView
from gui.forward import feature as forward
from gui.frame import Frame
from gui.jobs import Jobs, Result, State, Task
from gui.outliers import feature as outliers
from gui.plots.plot import Plot
from gui.ranking import feature as ranking
from gui.report.writing import TEXT_WIDTH_MM, Material
from gui.selection import ModelTexts
from gui.widgets.view import View

PATIENCE_SECONDS = 600  # longer work is left out, unless the user has already run it
_WIDE, _LOW, _HALF = (TEXT_WIDTH_MM, 90), (TEXT_WIDTH_MM, 72), (TEXT_WIDTH_MM / 2, 55)
_DIAGNOSTICS = ("residuals", "normal", "leverage", "cook")


class Studio:
    def __init__(
        self, project: Project, selected: tuple[ModelTexts, ...] = (), lender: Jobs | None = None
    ) -> None:
        self.frame = Frame(QSettings())  # never closed, so it writes no settings
        self.frame.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.frame.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self._project, self._selected, self._session = project, selected, self.frame.session
        self._session.jobs.lender = lender
        self._drawings: list[Drawing] = []
        self._pictures: dict[str, list[int]] = {}
        self._excuses: dict[str, str] = {}

    def gather(self) -> Iterator[Material | None]:
        """Yields None whenever Qt's event loop should run, and at last the material."""
        for feature in (forward, fit, outliers, ranking):
            feature.install(self.frame)
            yield None
        self.frame.resize(1400, 900)
        self.frame.show()
        self._session.document.open(self._project)
        self._session.selection.set_models(self._selected)
        self._session.selection.set_without_outliers(True)
        yield from self._settled()
        if not self._session.design:
            raise InputError(self._session.preparing.error or self._session.building.error)
        yield from self._take_pictures()
        yield self._material()

    def dismiss(self) -> None:
        self.frame.hide()
        self._session.jobs.stop_all()
        self.frame.deleteLater()

    def _settled(self) -> Iterator[None]:
        jobs = self._session.jobs
        while True:
            yield None
            if jobs.busy or any(view.outdated for view in self.frame.findChildren(View)):
                continue
            bearable = [
                task for task in jobs.tasks(State.WAITING) if task.estimated_seconds <= PATIENCE_SECONDS
            ]
            if not bearable:
                return
            bearable[0].run()  # one at a time: its result may change what the next should be

    def _take_pictures(self) -> Iterator[None]:
        monitoring = self._session.monitoring.complete
        for size in monitoring.sizes if monitoring else ():
            self._session.selection.set_size(size)
            yield from self._take(f"forward {size}", self.frame.reveal(forward.TITLE), _WIDE)
        for title in ("Sizes", "Outliers", "Fit"):
            yield from self._take(title.lower(), self.frame.reveal(title), _LOW)
        view = cast(ResidualView, self.frame.reveal("Residuals"))
        for kind in _DIAGNOSTICS:
            view.kind.setCurrentIndex(view.kind.findData(kind))
            yield from self._take("residuals", view, _HALF)

    def _take(self, subject: str, view: QWidget, size: tuple[float, float]) -> Iterator[None]:
        """A view that has nothing to show says why, and so will the report."""
        yield from self._settled()
        if isinstance(view, View) and view.notice.isVisible():
            self._excuses.setdefault(subject, view.notice.message.text())
            return
        plot = next(filter(QWidget.isVisible, view.findChildren(Plot)))
        self._pictures.setdefault(subject, []).append(len(self._drawings))
        self._drawings.append(record(plot, *size))

    def _material(self) -> Material:
        from analysis.export.findings import Findings

        session = self._session
        assert session.design and session.model is not None
        findings = Findings(
            self._project,
            session.design,
            session.model,
            _outcome(session.ranking),
            _outcome(session.monitoring),
            _outcome(session.recommending),
            {**self._excuses, **self._pictures},
        )
        return Material(findings, self._drawings)


def _outcome(task: Task[Result]) -> Result | str:
    if task.state is State.WAITING:
        return f"Left out: {task.title.lower()} would take about {duration(task.estimated_seconds)}."
    return task.error if task.complete is None else task.complete
