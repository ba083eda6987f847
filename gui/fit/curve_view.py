"""The Fit view: the model over its data, on all rows, along the search, or round by round."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QSlider

from analysis.export.readable import readable_equation
from analysis.fitting.robust.options import ROBUST_METHODS
from analysis.late import late
from analysis.study import MOST_COMPARED, Study
from analysis.wording import listing, number
from gui.fit.actions import ROBUST_TIP, FitActions
from gui.fit.base import FitView
from gui.fit.drawing import ALL_ROWS, FitPlot, Shown, finished_fit
from gui.jobs import State, Task
from gui.session import Session
from gui.widgets.controls import button, fill, yielding_combo
from gui.widgets.text import Label, TwoLineLabel, described, tooltip

if TYPE_CHECKING:
    from analysis.fitting.displays import Picture
    from analysis.fitting.fit import Fit

_HINT = "The model over its data."


class CurveView(FitView):
    def __init__(self, session: Session, fitting: Task[Fit], actions: FitActions) -> None:
        super().__init__(session, fitting, _HINT)
        self.picturing = self.derived_task()
        self.weighing = self.derived_task("Weighing the rows")
        self._wanted: str | None = None
        self._stepped: Fit | None = None  # whose iterations the slider counts
        self._drawn: Picture | None = None

        self.axis = described(yielding_combo(), "Horizontal axis", "What to plot the response against.")
        self.bands = described(
            QCheckBox("Bands"),
            "Bands",
            "Dark: the confidence band for the mean. Light: where new rows should fall.",
        )
        self.bands.setChecked(True)
        self.robust = described(QCheckBox("Robust"), "Robust", ROBUST_TIP)
        self.method = described(yielding_combo(), "Robust method", "How the rows are weighted.")
        self.iteration = described(
            QSlider(Qt.Orientation.Horizontal),
            "Iteration",
            "Step through the robust fit's rounds.",
        )
        self.iteration.setPageStep(1)
        self.iteration.setMaximumWidth(140)
        self.equation = described(TwoLineLabel(), "Equation", "")
        self.other_equation = described(Label(elided=True), "Equation of the dashed fit", "")
        self.figure = Label(muted=True)
        self.plot = FitPlot(session, "Fit")
        for control in (
            self.axis,
            self.bands,
            self.robust,
            self.method,
            self.iteration,
            self.without_outliers,
        ):
            self.controls.addWidget(control)
        self.controls.addStretch()
        self.controls.addWidget(self.figure)
        self.controls.addWidget(button("Options…", actions.options.toolTip(), actions.options.trigger))
        self.body.setSpacing(1)
        self.body.addWidget(self.equation)
        self.body.addWidget(self.other_equation)
        self.body.addWidget(self.plot, 1)

        self.axis.currentIndexChanged.connect(self._choose_axis)
        self.robust.toggled.connect(actions.set_robust)
        self.method.currentIndexChanged.connect(lambda: actions.set_method(self.method.currentData()))
        session.document.opened.connect(self._forget_axis)
        self.redraw_on(self.bands.toggled, self.iteration.valueChanged)
        self.redraw_on(session.selection.models_changed)
        self.follow_steps()

    def fitted_study(self) -> Study:
        return self.session.study.on_all_rows  # the outliers are drawn either way

    def request_for(self, fit: Fit) -> None:
        self.picturing.follow(self.session.study.picturing, self._wanted)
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
        if not picture:
            self.equation.setText("")
            self.other_equation.hide()
            self.figure.setText("")
            self.plot.show_nothing()
            if not self.session.design:
                self.plot.set_labels("", "")
                self.hint.setText(_HINT)
                fill(self.axis, [], None)
            return
        fit, shown = picture.fit, self._shown(picture)
        entries = [("Fitted values", ""), *((name, name) for name in picture.variables)]
        fill(self.axis, entries, picture.along)
        self.bands.setEnabled(picture.section is not None)
        self.plot.show_fit(picture, shown, self.session.study.outliers_in(fit) or ())
        text = readable_equation(fit, shown.coefficients)
        self.equation.setText(f"{shown.name}: {text}" if shown.name else text)
        self.other_equation.setVisible(picture.kept is not None)
        if picture.kept and shown.compared is not None:
            self.other_equation.setText(f"{shown.compared_name}: {readable_equation(fit, shown.compared)}")
        self.hint.setText(" ".join([*self._reading(picture, shown), *picture.leading.notes]))
        r_squared = "" if fit.robust or shown.hollow is not None else number(picture.leading.r_squared, 4)
        self.figure.setText(r_squared and f"{fit.r_squared_name} {r_squared}")
        self.figure.setToolTip(tooltip(picture.summary))

    @property
    def _is_earlier_iteration(self) -> bool:
        return self.iteration.value() < self.iteration.maximum()

    def _shown(self, picture: Picture) -> Shown:
        fit, shown = picture.fit, finished_fit(picture, self.bands.isChecked())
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
        if not picture.section and shown.compared is not None:
            sentences.append("Choose a variable to compare the two fits' curves.")
        elif not picture.section:
            sentences.append("Points near the line are fitted well.")
        elif picture.section.held:
            sentences.append(f"Partial residuals, as if {listing(picture.section.held)}.")
        elif shown.with_bands and not picture.leading.ordinary.exact:
            sentences.append("New rows should fall in the light band.")
        if self.session.study.outliers_in(picture.fit):
            sentences.append("Diamonds are outliers.")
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
