"""Puts the curve's views and commands into the window."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from PySide6.QtCore import QObject

from analysis.curves.options import CurveOptions
from analysis.model.editing import columns_used
from analysis.step import Step
from gui.frame import Frame
from gui.jobs import Task
from gui.late import late_gui
from gui.widgets.enabling import enable_when

if TYPE_CHECKING:
    from analysis.curves.calibration import Inverted
    from analysis.curves.fit import CurveFit
    from analysis.curves.forward import CurveSearch
    from analysis.curves.setup import Setup
    from gui.curves.curve_view import CurveView

CURVE, RESULTS = "Curve", "Curve Results"
_SECTION = 6


def install(frame: Frame) -> None:
    curves = Curves(frame)
    tip = "A formula with parameters, or a named curve, over its data."
    frame.add_view(frame.search_views, CURVE, tip, lambda _: late_gui.curves.curve_view.CurveView(curves))
    tip = "The curve's parameters, groups, calibration, rivals, residuals and predictions."
    frame.add_view(frame.model_views, RESULTS, tip, lambda _: late_gui.curves.results.results_of(curves))


class Curves(QObject):
    """What the curve's views share: its commands, and the tasks that any view in sight requests."""

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self.frame, self.session = frame, frame.session
        session, add = frame.session, frame.menus.add
        self.setting_up: Task[Setup] = session.design_task()
        self.fitting: Task[CurveFit] = session.design_task()
        self.following: Task[CurveSearch] = session.design_task()
        self.calibrating: Task[list[Inverted]] = session.design_task()

        tip = "Choose a curve such as Michaelis-Menten or a decay, from its picture."
        self.choose = add("Models", _SECTION, "Named Curve…", tip, self._open_gallery)
        tip = "Fit your own formula, with its parameters in braces."
        typing = add("Models", _SECTION, "Type a Formula", tip, lambda: self.reveal().formula.setFocus())
        remove = add("Models", _SECTION, "Remove Curve", "Take the curve out of the project.", self._remove)
        tip = "The fitted curve as text, LaTeX, Python, R or a spreadsheet formula."
        self.export = add("File", 4, "Export Cur&ve…", tip, self._export)
        enable_when(lambda: session.design, session.inputs_changed, self.choose, typing)
        enable_when(lambda: self.options.chosen, session.inputs_changed, remove)
        enable_when(lambda: self.fitting.complete, self.fitting.changed, self.export)
        session.document.opened.connect(self._show_if_chosen)
        session.inputs_changed.connect(self._keep_current)

    @property
    def options(self) -> CurveOptions:
        return self.session.project.curve if self.session.project else CurveOptions()

    def request(self, *wanted: Task[Any]) -> None:
        """The fit, and these further tasks. A task that is not wanted still drops a stale result."""
        study = self.session.study
        steps: tuple[tuple[Task[Any], Callable[[], Step[Any]]], ...] = (
            (self.setting_up, study.setting_up_curve),
            (self.fitting, study.fitting_curve),
            (self.following, study.following_curve),
            (self.calibrating, study.calibrating),
        )
        for task, describe in steps:
            if not self.options.chosen:
                task.clear()
            elif task.step or task in (self.setting_up, self.fitting, *wanted):
                task.follow(describe)

    def edit(self, name: str, /, **changes: Any) -> None:
        self.session.document.edit_section(name, "curve", **changes)

    def use_named(self, name: str) -> None:
        """Another curve has other parameters, so what was said of the old ones goes."""
        x = self.options.x or next(iter(self.columns("number", "date")), None)
        self.edit("Choose a Curve", name=name, formula=None, x=x, hints=(), shared=())
        self.reveal()

    def columns(self, *kinds: str) -> list[str]:
        """Those that the response does not use; the library's own come first."""
        if not (table := self.session.table) or not (project := self.session.project):
            return []
        taken = columns_used(project.model.response, table)
        used = {name for term in project.model.active_terms for name in columns_used(term.text, table)}
        names = (each.name for each in table.columns if each.kind in kinds and each.name not in taken)
        return sorted(names, key=lambda name: name not in used)

    def reveal(self) -> CurveView:
        self.frame.reveal(RESULTS)
        return cast("CurveView", self.frame.reveal(CURVE))

    def _keep_current(self) -> None:
        if self.setting_up.step:
            self.request()

    def _show_if_chosen(self) -> None:
        if self.options.chosen:
            self.reveal()

    def _open_gallery(self) -> None:
        late_gui.curves.gallery.GalleryDialog(self).open()

    def _remove(self) -> None:
        self.session.document.edit("Remove Curve", curve=CurveOptions())

    def _export(self) -> None:
        late_gui.export.model_dialog.ModelDialog(self.frame, of_curve=True).open()
