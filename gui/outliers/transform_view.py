"""The fan plot, with a button for each power."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QToolButton

from analysis.model.design import Design
from analysis.model.powers import POWER_NAMES, powered
from analysis.study import Study
from gui.outliers.path_plot import PathPlot
from gui.outliers.powers import APPLICABLE, apply_power, takes_powers
from gui.outliers.search_view import SearchView
from gui.plots.step_plot import STEP_LABEL
from gui.session import Session
from gui.widgets.text import Label, described

if TYPE_CHECKING:
    from analysis.forward.fan import Fan

_HINT = "Use a power of the response whose curve stays inside the band. A late exit hangs on a few rows."


class TransformView(SearchView):
    def __init__(self, session: Session) -> None:
        super().__init__(session, Study.testing_powers, _HINT)
        self.plot = PathPlot(session, "Fan plot")
        self.plot.set_labels(STEP_LABEL, "Score for the power")
        self.controls.addWidget(self.remarks, 1)
        self.controls.addWidget(Label("Apply:"))
        self.buttons: dict[float, QToolButton] = {}
        for power, name in APPLICABLE.items():
            button = described(QToolButton(), f"Apply {name}", f"Replace the response y by {name}.")
            button.setText(name)
            button.clicked.connect(lambda _=False, power=power: apply_power(session, power))
            self.buttons[power] = button
            self.controls.addWidget(button)
        self.body.addWidget(self.plot, 1)

    def redraw(self) -> None:
        fan: Fan | None = self.task.complete
        design = self.session.design
        for power, button in self.buttons.items():
            font = self.font()
            font.setBold(fan is not None and power == fan.best_power)
            button.setFont(font)
            button.setEnabled(takes_powers(self.session))
        if not fan or not design or np.isnan(fan.scores).all():
            self.empty_reason = "No power can be tested: the model leaves no error to measure." if fan else ""
            self.remarks.setText("")
            self.plot.show_nothing()
            return
        names = [POWER_NAMES[power] for power in fan.powers]
        curves = self.plot.named_curves(fan.m, fan.scores, names, range(len(names))[::-1])
        self.plot.show_statistics(design, fan.paths, curves, np.full(len(fan.m), fan.band))
        self.remarks.setText(" ".join([_advice(design, fan.best_power), *fan.notes]))


def _advice(design: Design, power: float | None) -> str:
    if power is None:
        return "None of these powers suits the data."
    if power == 1:
        return f"{design.response} will do as it is."
    return f"The data favour {powered(design.response, power, design.table)}."
