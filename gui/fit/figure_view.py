"""The Fit view: the model over its data, on all rows, along the search, or round by round."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QSlider

from analysis.export.readable import readable_equation
from analysis.fitting.options import EFFECTS, OBSERVED
from analysis.fitting.robust.options import ROBUST_METHODS
from analysis.late import late
from analysis.study import MOST_COMPARED
from analysis.wording import listing, number
from gui.curves.choices import CurveChoices, choose_curve
from gui.fit.actions import ROBUST_TIP, FitActions
from gui.fit.base import FitView
from gui.fit.drawing import ALL_ROWS, EffectPlots, FitPlot, Shown, finished_fit
from gui.jobs import State
from gui.plots.densities import MOST_MARKERS
from gui.session import Session
from gui.turns import turns
from gui.widgets.controls import button, fill, small_button, yielding_combo
from gui.widgets.text import Label, TwoLineLabel, described, tooltip

if TYPE_CHECKING:
    from analysis.fitting.displays import Picture
    from analysis.fitting.fit import Fit

_HINT = "The model over its data."


class FigureView(FitView):
    def __init__(self, session: Session, actions: FitActions) -> None:
        super().__init__(session, _HINT)
        self.picturing = self.derived_task()
        self.weighing = self.derived_task("Weighing the rows")
        self._wanted: str | None = None
        self._stepped: Fit | None = None  # whose iterations the slider counts
        self._drawn: Picture | None = None

        self.axis = described(yielding_combo(), "Horizontal axis", "What to plot the response against.")
        self.robust = described(QCheckBox("Robust"), "Robust", ROBUST_TIP)
        self.method = described(yielding_combo(), "Robust method", "How the rows are weighted.")
        tip = "Step through the robust fit's rounds."
        self.iteration = described(QSlider(Qt.Orientation.Horizontal), "Iteration", tip)
        self.iteration.setPageStep(1)
        self.iteration.setMaximumWidth(110)
        self.equation = described(TwoLineLabel(), "Equation at this step", "")
        self.figure = Label()
        self.figure.setContentsMargins(0, 0, 10, 0)
        self.choices = CurveChoices(session)
        self.plot, self.effects = FitPlot(session, "Fit"), EffectPlots(session)
        self._lay_out(actions)

        self.axis.currentIndexChanged.connect(self._choose_axis)
        self.robust.toggled.connect(actions.set_robust)
        self.method.currentIndexChanged.connect(lambda: actions.set_method(self.method.currentData()))
        session.document.opened.connect(self._forget_axis)
        self.redraw_on(self.iteration.valueChanged, session.selection.models_changed)
        self.follow_steps()

    def _lay_out(self, actions: FitActions) -> None:
        session = self.session
        self.controls.addWidget(self.axis)
        self.controls.addStretch()
        tip = "Fit a named curve, such as Michaelis-Menten or a dose-response, or type a formula."
        self._curve = button("Fit a Curve…", tip, lambda: choose_curve(self, session))
        tip = "Titles, units, limits, log axes, error bars and fonts. Right-click a small plot for its own."
        self._style = button("Style…", tip, lambda: session.style_wanted.emit(self._shown_plot))
        tip = "Save or copy this figure at a journal's width."
        self._export = button("Export Figure…", tip, lambda: session.export_wanted.emit(self._shown_plot))
        for each in (self._curve, self._style, self._export):
            self.controls.addWidget(each)
        self.body.setSpacing(2)
        self.body.addWidget(self.choices)
        self.body.addWidget(self.equation)
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.effects, 1)
        options = small_button("Options…", "Options", actions.options.toolTip(), actions.options.trigger)
        for control in (
            self.figure,
            self.without_outliers,
            self.robust,
            self.method,
            self.iteration,
            options,
        ):
            self.footer.addWidget(control)

    @property
    def _shown_plot(self) -> FitPlot:
        turns().finish()
        return self.plot if self.effects.isHidden() else self.effects.plots[0]

    @property
    def needs_all_rows(self) -> bool:
        return True  # the outliers are drawn either way

    def request_for(self, fit: Fit) -> None:
        self.picturing.follow(self.session.study.shown.picturing, self._wanted)
        if fit is not self._stepped:
            self._stepped = fit
            with QSignalBlocker(self.iteration):
                self.iteration.setMaximum(len(fit.robust.iterations) - 1 if fit.robust else 0)
                self.iteration.setValue(self.iteration.maximum())
        if self._is_earlier_iteration:
            self.weighing.request(late.fitting.displays.iteration_weights, fit, self.iteration.value())
        else:
            self.weighing.clear()

    def redraw(self) -> None:
        super().redraw()
        self._show_method()
        picture: Picture | None = self.picturing.complete
        if picture is self._drawn and self.weighing.state is State.RUNNING:
            return  # the last round stays a moment longer, instead of a blank
        self._drawn = picture
        self.choices.follow()
        self.effects.setVisible(bool(picture and picture.effects))
        if self.effects.isHidden():
            self.effects.draw([])
        self.plot.setVisible(self.effects.isHidden())
        self._curve.setEnabled(bool(self.session.design))
        for each in (self._style, self._export):
            each.setEnabled(bool(picture))
        if not picture:
            self.equation.hide()
            self.figure.setText("")
            self.hint.setText(_HINT)
            self.plot.show_nothing()
            if not self.session.design:
                self.plot.set_labels("", "")
                fill(self.axis, [], None)
            return
        fit, shown = picture.fit, self._shown(picture)
        entries = [("Each column's effect", EFFECTS)] * picture.offers_effects
        entries += [
            *((f"Against {name}", name) for name in picture.variables),
            ("Against fitted values", OBSERVED),
        ]
        fill(self.axis, entries, picture.along)
        if picture.effects:
            self.effects.show_effects(picture, shown, self.outliers or ())
        else:
            self.plot.show_fit(picture, shown, self.outliers or ())
        self.equation.setText(f"{shown.name}: {readable_equation(fit, shown.coefficients)}")
        self.equation.setVisible(shown.coefficients is not picture.leading.coefficients)
        self.hint.setText(" ".join([*picture.leading.notes, *self._reading(picture, shown)]))
        r_squared = "" if fit.robust or shown.hollow is not None else number(picture.leading.r_squared, 4)
        self.figure.setText(r_squared and f"{fit.r_squared_name} {r_squared}")
        self.figure.setToolTip(tooltip(picture.summary))

    @property
    def _is_earlier_iteration(self) -> bool:
        return self.iteration.value() < self.iteration.maximum()

    def _shown(self, picture: Picture) -> Shown:
        fit, shown = picture.fit, finished_fit(picture)
        if step := self.step_of(fit):
            return Shown(
                step.coefficients, f"At m = {step.m}", fit.coefficients, ALL_ROWS, hollow=step.outside
            )
        if fit.robust and self._is_earlier_iteration:
            iteration, shade = fit.robust.iterations[self.iteration.value()], self.weighing.complete
            return Shown(
                iteration.coefficients, iteration.label, shown.compared, shown.compared_name, shade=shade
            )
        return shown

    def _reading(self, picture: Picture, shown: Shown) -> list[str]:
        sentences = []
        if len(self.session.selected_models) > MOST_COMPARED:
            sentences.append(f"The first {MOST_COMPARED} selected models are drawn.")
        if shown.hollow is not None:
            sentences.append("Hollow rows are outside the subset.")
        elif shown.shade is not None:
            sentences.append("Paler rows count less.")
        if picture.effects:
            sentences.append("Each column's effect with the others held fixed, the strongest first.")
            if (more := len(picture.variables) - len(picture.effects)) > 0:
                sentences.append(f"{more:,} weaker ones are in the list above.")
        elif not picture.section and shown.compared is not None:
            sentences.append("Choose a variable to compare the two fits' curves.")
        elif not picture.section:
            sentences.append("Points near the line are fitted well.")
        elif picture.section.held:
            sentences.append(f"Partial residuals, as if {listing(picture.section.held)}.")
        elif shown.with_bands and self.plot.look.bands == "both" and not picture.leading.ordinary.exact:
            sentences.append("New rows should fall in the wide band.")
        if self.plot.bars_meaning and not picture.effects:
            sentences.append(f"Bars: {self.plot.bars_meaning}.")
        if self.outliers:
            sentences.append(
                f"{'Diamonds' if len(self.outliers) <= MOST_MARKERS else 'Orange rows'} are outliers."
            )
        return sentences

    def _show_method(self) -> None:
        method = self.session.project.fit.method if self.session.project else "ols"
        with QSignalBlocker(self.robust):
            self.robust.setChecked(method in ROBUST_METHODS)
        fill(self.method, ((label, key) for key, label in ROBUST_METHODS.items()), method)
        self.method.setVisible(method in ROBUST_METHODS)
        self.iteration.setVisible(method in ROBUST_METHODS)
        self.iteration.setEnabled(self.iteration.maximum() > 0 and self.session.selection.step is None)

    def _choose_axis(self) -> None:
        self._wanted = self.axis.currentData()
        self.outdate()

    def _forget_axis(self) -> None:
        self._wanted = None
