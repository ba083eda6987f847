"""Puts this feature into the window."""

from functools import partial
from typing import cast

from analysis.project.style import FORWARD_PLOT
from gui.centre import Question
from gui.forward.dialogs import edit_options
from gui.forward.forward_view import ForwardView
from gui.forward.searching import Searcher
from gui.forward.step_bar import StepBar
from gui.frame import Frame
from gui.late import late_gui


def install(frame: Frame) -> None:
    searcher, menus = Searcher(frame.session), frame.menus
    view = ForwardView(frame.session, searcher)
    sizes = partial(late_gui.forward.sizes_view.SizesView, searcher=searcher)
    stability = partial(late_gui.forward.stability_view.StabilityView, searcher=searcher)
    tables = partial(late_gui.forward.tables_view.TablesView, searcher=searcher)
    add, tip = frame.add_view, "Each model's Cp or AIC as rows are added."
    add(None, FORWARD_PLOT, tip, lambda _: view, applies=lambda: not frame.session.shows_curve)
    add(Question.MODELS, "Sizes", "The shortlists of all sizes, side by side.", sizes)
    add(Question.MODELS, "Stability", "The shortlist under ten different seeds.", stability, expert=True)
    add(Question.MODELS, "Steps", "The entering rows, shortlist and rejected models.", tables, expert=True)

    tip = "How the search starts, and how the shortlist is drawn up."
    view.more.addAction(menus.add("Models", 6, "Forward Search &Options…", tip, lambda: edit_options(frame)))
    style = view.more.addAction("Style…", lambda: frame.session.style_wanted.emit(view.shown_plot))
    style.setToolTip("Titles, limits, fonts, colours and line types.")

    def bar() -> StepBar:
        return cast(ForwardView, frame.reveal(FORWARD_PLOT)).step_bar  # a curve's trajectories have one too

    tip = "Add the rows step by step, or pause."
    menus.add("View", 3, "&Play the Search", tip, lambda: bar().play.click(), "F8")
    menus.add("View", 3, "Step &Back", "Take one row out of the subset.", lambda: bar().move_by(-1), "Ctrl+[")
    menus.add("View", 3, "Step &Forward", "Add one row to the subset.", lambda: bar().move_by(1), "Ctrl+]")
