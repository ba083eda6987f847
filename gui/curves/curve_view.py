"""The Curve view: which curve, along what and in which groups, and the curve over its data."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QHBoxLayout

from analysis.curves.formula import read_formula
from analysis.errors import InputError
from analysis.late import late
from analysis.model.expression import operand, parameter_name
from analysis.wording import rows_phrase
from gui.curves.base import OfCurve
from gui.curves.drawing import CurvePlot
from gui.curves.feature import Curves
from gui.curves.gallery import Gallery
from gui.fit.actions import ROBUST_TIP
from gui.forward.step_bar import StepBar
from gui.jobs import Task
from gui.widgets.controls import action_button, fill, yielding_combo
from gui.widgets.expression_edit import ExpressionEdit
from gui.widgets.text import ErrorLabel, Label, described

if TYPE_CHECKING:
    from analysis.curves.displays import CurvePicture

_FORMULA_TIP = (
    "Put each parameter in braces, and press Enter. "
    "{k=0.5} gives a start, {k:=0.5} fixes it, and {k>0} bounds it."
)
_HINT = "Click a curve, or type a formula such as {a}*exp(-{k}*x). No starting values are needed."


class FormulaEdit(ExpressionEdit):
    def problem(self) -> str:
        try:
            if table := self._session.table:
                read_formula(self.expression, table)
        except InputError as error:
            return str(error)
        return ""


class CurveView(OfCurve):
    def __init__(self, curves: Curves) -> None:
        super().__init__(curves, _HINT)
        session = self.session
        self.picturing: Task[CurvePicture] = self.own_task("Drawing the curve")
        self._logarithmic: bool | None = None  # None leaves it to the data
        self._shown_formula = ""
        self.error, self.trouble = ErrorLabel(), ErrorLabel()
        self.formula = FormulaEdit(
            session, "Formula", _FORMULA_TIP, "Formula, as {a}*exp(-{k}*x)", self.error
        )
        self.along = described(yielding_combo(), "Along", "The column that the named curve runs along.")
        self.group = described(yielding_combo(), "Groups", "Fit a curve for each level of this column.")
        self.weights = described(
            yielding_combo(), "Weights", "Let rows count less where their error is larger."
        )
        self.robust = described(QCheckBox("Robust"), "Robust curve", ROBUST_TIP)
        self.log_axis = described(QCheckBox("Log x"), "Logarithmic axis", "Changes the picture, not the fit.")
        self.gallery = Gallery(session)
        self.plot = CurvePlot(session, "Curve")
        self.steps = StepBar(session.selection)
        self._along_label = Label("along")
        self._lay_out()

        self.gallery.itemClicked.connect(self.gallery.choose_current)
        self.gallery.chosen.connect(curves.use_named)
        self.formula.returnPressed.connect(self._take_formula)
        self.along.activated.connect(lambda: curves.edit("Change x", x=self.along.currentData()))
        self.group.activated.connect(
            lambda: curves.edit("Change Groups", group=self.group.currentData(), shared=())
        )
        self.weights.activated.connect(self._take_weights)
        self.robust.clicked.connect(self._take_method)
        self.log_axis.clicked.connect(self._take_axis)
        session.document.opened.connect(lambda: self._take_axis(None))
        self.redraw_on(curves.following.changed, curves.calibrating.changed, session.selection.step_changed)

    def request(self) -> None:
        self.curves.request(self.curves.following, self.curves.calibrating)
        if self.fit:
            self.picturing.request(late.curves.displays.picture, self.fit, self._logarithmic)
        else:
            self.picturing.clear()

    def redraw(self) -> None:
        picture, chosen = self.picturing.complete, self.curves.options.chosen
        self._show_choices(picture)
        self.gallery.setVisible(not chosen and bool(self.session.design))
        for part in (self.plot, self.steps, self.group, self.weights, self.robust, self.log_axis):
            part.setVisible(chosen)
        search, step = self.curves.following.complete, self.step_index()
        self.steps.set_steps(*((int(search.m[0]), int(search.m[-1])) if search else (0, 0)))
        self.steps.caption.setText("All rows" if search else "")
        self.hint.setText(picture.caption if picture else "" if chosen else _HINT)
        self.trouble.setText(picture.fit.notes[0] if picture and picture.fit.notes else "")
        if not picture:
            self.plot.show_nothing()
        elif step:
            search, index = step
            m = int(search.m[index])
            entering = search.entering(m, m)
            self.steps.caption.setText(
                f"m = {m:,}" + f"; entering: {rows_phrase(entering, 3)}" * bool(len(entering))
            )
            self.plot.show_curve(picture, step=(search.points[index], search.subset(index)))
        else:
            self.plot.show_curve(picture, self.curves.calibrating.complete or ())

    def _lay_out(self) -> None:
        self.controls.addWidget(action_button(self.curves.choose, "Named Curve…"))
        self.controls.addWidget(self.formula, 1)
        self.controls.addWidget(action_button(self.curves.export, "Export…"))
        choices = QHBoxLayout()
        for part in (self._along_label, self.along, self.group, self.weights, self.robust, self.log_axis):
            choices.addWidget(part)
        choices.addStretch()
        self.body.setSpacing(3)
        self.body.addWidget(self.error)
        self.body.addLayout(choices)
        self.body.addWidget(self.gallery, 1)
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.trouble)
        self.body.addWidget(self.steps)

    def _show_choices(self, picture: CurvePicture | None) -> None:
        options, setup, project = self.curves.options, self.curves.setting_up.complete, self.session.project
        text = setup.formula.text if setup else options.formula or ""
        if text != self._shown_formula:  # anything else would wipe out what is being typed
            self._shown_formula = text
            self.formula.setText(text)
            self.formula.setCursorPosition(0)
            self.error.setText("")
        x = setup.x if setup else options.x
        names = dict.fromkeys([*self.curves.columns("number", "date"), *filter(None, [x])])
        fill(self.along, zip(names, names, strict=True), x)
        for part in (self._along_label, self.along):
            part.setVisible(options.name is not None)
        names = dict.fromkeys(
            [*self.curves.columns("category"), *self.curves.columns("number"), options.group or ""]
        )
        entries = ((f"A curve for each {name}", name) for name in names if name and name != x)
        fill(self.group, [("One curve", None), *entries], options.group)
        fill(self.weights, self._weightings(picture), project and project.model.weights)
        self.robust.setChecked(bool(project and project.fit.robust))
        ruler = picture and picture.ruler
        self.log_axis.setEnabled(bool(ruler and ruler.allows_logarithm))
        self.log_axis.setChecked(bool(ruler and ruler.logarithmic))

    def _weightings(self, picture: CurvePicture | None) -> list[tuple[str, str | None]]:
        if (
            not (project := self.session.project)
            or not (table := self.session.table)
            or not self.session.design
        ):
            return []
        texts = [f"1/{operand(project.model.response, table)}^2"]
        if picture and picture.ruler:
            x = operand(picture.ruler.along.column.name, table)
            texts = [f"1/{x}", f"1/{x}^2", *texts]
        known = filter(None, dict.fromkeys([*texts, project.model.weights]))
        return [("Equal weights", None), *((f"Weights {text}", text) for text in known)]

    def _take_formula(self) -> None:
        self.error.setText(self.formula.problem())
        options, table = self.curves.options, self.session.table
        if self.error.text() or not table or self.formula.expression == self._shown_formula:
            return
        kept = read_formula(self.formula.expression, table).names
        hints = tuple(hint for hint in options.hints if parameter_name(f"{{{hint.strip('{} ')}}}") in kept)
        shared = tuple(name for name in options.shared if name in kept)
        self.curves.edit(
            "Change Formula", formula=self.formula.expression, name=None, hints=hints, shared=shared
        )
        self.curves.reveal()

    def _take_weights(self) -> None:
        if (project := self.session.project) and (
            text := self.weights.currentData()
        ) != project.model.weights:
            self.session.document.edit_section(
                "Change Weights", "model", weights=text, weight_kind="relative"
            )

    def _take_method(self, robust: bool) -> None:
        self.session.document.edit_section("Change Method", "fit", method="mm" if robust else "ols")

    def _take_axis(self, logarithmic: bool | None) -> None:
        self._logarithmic = logarithmic
        self.outdate()
