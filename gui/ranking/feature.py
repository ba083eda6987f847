"""The Ranking panel and the Criteria view. Keeps `session.ranking` up to date."""

from functools import partial

from analysis.study import Study
from gui.centre import Question
from gui.frame import RIGHT, Frame
from gui.late import late_gui
from gui.ranking.changes import RowChanges
from gui.ranking.panel import RankingPanel

TITLE = "Ranking"
_SECTION = 3


def install(frame: Frame) -> None:
    session, changes = frame.session, RowChanges(frame.session, frame)
    panel = RankingPanel(session, changes, brief=True)
    frame.add_dock(TITLE, panel, RIGHT)
    frame.add_view(
        Question.MODELS,
        "All Models",
        "The ranking, with every statistic.",
        partial(RankingPanel, changes=changes),
    )
    tip = "Each model's criterion against its size, and the evidence for each term."
    frame.add_view(Question.MODELS, "Criteria", tip, late_gui.ranking.criteria_view.CriteriaView)
    frame.menus.add("Models", _SECTION, "Ranking Optio&ns…", panel.OPTIONS_TIP, panel.edit_options)
    session.keep_current(session.ranking, Study.ranking)
