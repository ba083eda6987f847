"""Puts this feature into the window."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from analysis.model.design import Design
from analysis.recommendation.verdict import Topic, verdict_on
from analysis.selection.options import RankOptions
from analysis.work import Work
from gui.frame import Frame
from gui.outliers.banner import Banner
from gui.outliers.evidence import OUTLIERS, TRANSFORM, VERDICT, show_evidence
from gui.outliers.powers import APPLICABLE, apply_power, takes_powers
from gui.session import Session
from gui.widgets.enabling import enable_when

if TYPE_CHECKING:
    from analysis.recommendation.result import Recommendation


def install(frame: Frame) -> None:
    session = frame.session
    session.inputs_changed.connect(lambda: _request(session))
    frame.add_banner(Banner(session))
    frame.add_view(frame.search_views, OUTLIERS, "The test for rows that do not follow the model.", _outliers)
    frame.add_view(frame.search_views, "Term tests", "The evidence for each term as rows are added.", _terms)
    frame.add_view(frame.search_views, TRANSFORM, "Whether a power of the response fits better.", _transform)
    frame.add_view(frame.model_views, VERDICT, "The recommended fit beside the one on all rows.", _compare)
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


def _request(session: Session) -> None:
    if session.design and (project := session.project):
        # How many models the ranking lists has no bearing on the choice.
        options = RankOptions(project.ranking.criterion, max_size=project.ranking.max_size)
        session.recommending.request(_recommend, session.design, options, project.seed, estimate=_seconds)


def _recommend(design: Design, options: RankOptions, seed: int, work: Work) -> Recommendation:
    from analysis.recommendation.recommend import recommend

    return recommend(design, options, seed, work)


def _seconds(design: Design, options: RankOptions, _: int, work: Work) -> float:
    from analysis.recommendation.recommend import estimate_seconds

    return estimate_seconds(design, options, work)


def _outliers(session: Session) -> QWidget:
    from gui.outliers.outliers_view import OutliersView

    return OutliersView(session)


def _terms(session: Session) -> QWidget:
    from gui.outliers.terms_view import TermsView

    return TermsView(session)


def _transform(session: Session) -> QWidget:
    from gui.outliers.transform_view import TransformView

    return TransformView(session)


def _compare(session: Session) -> QWidget:
    from gui.outliers.compare_view import CompareView

    return CompareView(session)
