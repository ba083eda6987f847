"""Puts this feature into the window."""

from gui.answer.evidence import OUTLIERS, RUNNERS_UP
from gui.centre import Question
from gui.frame import Frame
from gui.late import late_gui
from gui.outliers.powers import APPLICABLE, apply_power, takes_powers


def install(frame: Frame) -> None:
    add, views = frame.add_view, late_gui.outliers
    tip = "The rows that are set aside, and what they change."
    add(Question.ROWS, OUTLIERS, tip, views.compare_view.SetAsideView)
    tip = "How far out each row is when it enters the forward search."
    add(Question.ROWS, "Outlier Test", tip, views.outliers_view.OutliersView)
    tip = "The models that come closest to the recommended one."
    add(Question.MODELS, RUNNERS_UP, tip, views.compare_view.RunnersUpView)
    tip = "The evidence for each term as rows are added."
    add(Question.MODELS, "Term Tests", tip, views.terms_view.TermsView, expert=True)
    tip = "Whether a power of the response fits better."
    add(Question.MODELS, "Transform", tip, views.transform_view.TransformView, expert=True)
    _add_power_actions(frame)


def _add_power_actions(frame: Frame) -> None:
    session = frame.session
    menu = frame.menus.submenu(
        "Data", 6, "T&ransform the Response", "Replace a positive response by a power."
    )
    for power, name in APPLICABLE.items():
        action = menu.addAction(name)
        action.setToolTip(f"Replace the response y by {name}.")
        action.triggered.connect(lambda _=False, power=power: apply_power(session, power))
    menu.setEnabled(False)
    session.inputs_changed.connect(lambda: menu.setEnabled(takes_powers(session)))
