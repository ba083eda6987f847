"""The Ranking panel and the Criteria view. Keeps `session.ranking` up to date."""

from analysis.study import Study
from gui.frame import RIGHT, Frame
from gui.late import late_gui
from gui.ranking.panel import RankingPanel

TITLE = "Ranking"
_SECTION = 3


def install(frame: Frame) -> None:
    session, panel = frame.session, RankingPanel(frame.session)
    frame.add_dock(TITLE, panel, RIGHT)
    tip = "Each model's criterion against its size, and the evidence for each term."
    frame.add_view(frame.search_views, "Criteria", tip, late_gui.ranking.criteria_view.CriteriaView)
    frame.menus.add("Models", _SECTION, "Ranking Optio&ns…", panel.OPTIONS_TIP, panel.edit_options)
    session.keep_current(session.ranking, Study.ranking)
