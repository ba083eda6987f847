"""The row above the user's curve: along what, in which groups, and under which weights."""

from PySide6.QtWidgets import QHBoxLayout, QWidget

from analysis.model.expression import operand
from gui.curves.editing import columns_for_curve, curve_of, edit_curve
from gui.late import late_gui
from gui.session import Session
from gui.widgets.controls import fill, yielding_combo
from gui.widgets.text import described


def choose_curve(parent: QWidget, session: Session) -> None:
    late_gui.curves.gallery.CurveDialog(parent.window(), session).open()


class CurveChoices(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.along = described(yielding_combo(), "Along", "The column that the named curve runs along.")
        self.group = described(yielding_combo(), "Groups", "Fit a curve for each level of this column.")
        tip = "Let rows count less where their error is larger."
        self.weights = described(yielding_combo(), "Weights", tip)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for combo in (self.along, self.group, self.weights):
            row.addWidget(combo)
        row.addStretch()
        self.along.activated.connect(lambda: edit_curve(session, "Change x", x=self.along.currentData()))
        self.group.activated.connect(
            lambda: edit_curve(session, "Change Groups", group=self.group.currentData(), shared=())
        )
        self.weights.activated.connect(self._take_weights)

    def follow(self) -> None:
        session, project, table = self._session, self._session.project, self._session.table
        self.setVisible(bool(project and project.curve.chosen and session.shows_curve))
        if not project or not table or not session.design or self.isHidden():
            return
        options, setup = curve_of(session), session.setting_up_curve.complete
        x = setup.x if setup else options.x
        numbers = columns_for_curve(session, "number")
        names = dict.fromkeys([*columns_for_curve(session, "number", "date"), *filter(None, [x])])
        fill(self.along, ((f"Along {name}", name) for name in names), x)
        self.along.setVisible(options.name is not None)
        names = dict.fromkeys([*columns_for_curve(session, "category"), *numbers, options.group or ""])
        entries = ((f"A curve for each {name}", name) for name in names if name and name != x)
        fill(self.group, [("One curve", None), *entries], options.group)
        fit = session.fitting.complete
        used = [name for name in numbers if fit and name in fit.design.terms[0].variables]
        texts = [f"1/{operand(name, table)}{power}" for name in used[:1] for power in ("", "^2")]
        texts.append(f"1/{operand(project.model.response, table)}^2")
        known = filter(None, dict.fromkeys([*texts, project.model.weights]))
        fill(
            self.weights,
            [("Equal weights", None), *((f"Weights {t}", t) for t in known)],
            project.model.weights,
        )

    def _take_weights(self) -> None:
        project, text = self._session.project, self.weights.currentData()
        if project and text != project.model.weights:
            self._session.document.edit_section(
                "Change Weights", "model", weights=text, weight_kind="relative"
            )
