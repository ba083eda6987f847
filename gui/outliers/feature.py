"""Puts this feature into the window."""

from functools import partial

from PySide6.QtGui import QGuiApplication

from analysis.recommendation.verdict import Topic, verdict_on
from gui.frame import Frame
from gui.late import late_gui
from gui.outliers.banner import Banner
from gui.outliers.evidence import OUTLIERS, TRANSFORM, VERDICT, show_evidence
from gui.outliers.powers import APPLICABLE, apply_power, takes_powers
from gui.widgets.enabling import enable_when


def install(frame: Frame) -> None:
    frame.add_banner(Banner(frame.session))
    above, views = partial(frame.add_view, frame.search_views), late_gui.outliers
    above(OUTLIERS, "The test for rows that do not follow the model.", views.outliers_view.OutliersView)
    above("Term tests", "The evidence for each term as rows are added.", views.terms_view.TermsView)
    above(TRANSFORM, "Whether a power of the response fits better.", views.transform_view.TransformView)
    tip = "The recommended fit beside the one on all rows."
    frame.add_view(frame.model_views, VERDICT, tip, views.compare_view.CompareView)
    _add_verdict_actions(frame)
    _add_power_actions(frame)


def _add_verdict_actions(frame: Frame) -> None:
    session = frame.session

    def copy() -> None:
        if recommendation := session.recommending.complete:
            QGuiApplication.clipboard().setText(str(verdict_on(recommendation)))

    actions = [
        frame.menus.add("Models", 7, text, tip, partial(show_evidence, session, topic))
        for text, tip, topic in (
            ("Show the R&ecommended Model", "Select it, and fit it without the outliers.", Topic.MODEL),
            ("Show the O&utliers", "Select them, and show the test.", Topic.OUTLIERS),
            ("Show the Cho&ice on All Rows", "Select it, with the rows responsible.", Topic.ALL_ROWS),
        )
    ]
    actions.append(frame.menus.add("Models", 7, "Copy the &Verdict", "Copy it as plain text.", copy))
    enable_when(lambda: session.recommending.complete, session.recommending.changed, *actions)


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
