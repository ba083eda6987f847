"""Puts this feature into the window."""

from analysis.study import Study
from gui.answer.evidence import HOW_SURE
from gui.centre import Question
from gui.frame import Frame
from gui.late import late_gui
from gui.session import Session


def install(frame: Frame) -> None:
    tip = "The miss on unseen rows, the rows that each term rests on, and what resamples choose."
    frame.add_view(Question.SURE, HOW_SURE, tip, late_gui.validation.view.HowSureView)
    keep_checking(frame.session)


def keep_checking(session: Session) -> None:
    """Even out of sight, since the verdict quotes the checks."""
    session.keep_current(session.checking, Study.checking)
