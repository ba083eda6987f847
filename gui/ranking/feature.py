"""The Ranking panel and the Criteria view. Keeps `session.ranking` up to date."""

from gui.frame import RIGHT, Frame
from gui.ranking.computing import estimate, rank_models
from gui.ranking.panel import RankingPanel
from gui.session import Session
from gui.widgets.view import View

TITLE = "Ranking"
_SECTION = 3


def install(frame: Frame) -> None:
    session, panel = frame.session, RankingPanel(frame.session)
    frame.add_dock(TITLE, panel, RIGHT)
    tip = "Each model's criterion against its size, and the evidence for each term."
    frame.add_view(frame.search_views, "Criteria", tip, _criteria_view)
    frame.menus.add("Models", _SECTION, "Ranking Optio&ns…", panel.OPTIONS_TIP, panel.edit_options)

    def request() -> None:
        if session.project and session.design:
            session.ranking.request(rank_models, session.design, session.project.ranking, estimate=estimate)

    session.inputs_changed.connect(request)


def _criteria_view(session: Session) -> View:
    from gui.ranking.criteria_view import CriteriaView

    return CriteriaView(session)
