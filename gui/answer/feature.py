"""Puts the answer at the top of the window, and its links into the Models menu."""

from functools import partial

from PySide6.QtGui import QGuiApplication

from analysis.recommendation.verdict import Topic
from analysis.validation.words import checked_verdict
from gui.answer.card import Card
from gui.answer.evidence import show_evidence
from gui.frame import Frame
from gui.widgets.enabling import enable_when


def install(frame: Frame) -> None:
    frame.centre.put_on_top(Card(frame.session))
    session = frame.session

    def copy() -> None:
        if recommendation := session.recommending.complete:
            QGuiApplication.clipboard().setText(str(checked_verdict(recommendation, session.checking.value)))

    actions = [
        frame.menus.add("Models", 7, text, tip, partial(show_evidence, session, topic))
        for text, tip, topic in (
            (
                "Show the R&ecommended Model",
                "Show its coefficients, fitted without the outliers.",
                Topic.MODEL,
            ),
            ("Show the O&utliers", "Select them, and show what they change.", Topic.OUTLIERS),
            ("Show the Cho&ice on All Rows", "Select it, with the rows responsible.", Topic.ALL_ROWS),
        )
    ]
    actions.append(frame.menus.add("Models", 7, "Copy the &Verdict", "Copy it as plain text.", copy))
    enable_when(lambda: session.recommending.complete, session.recommending.changed, *actions)
