"""Puts this feature into the window."""

from functools import partial

from gui.forward.dialogs import edit_options, edit_style
from gui.forward.forward_view import ForwardView
from gui.forward.searching import Searcher
from gui.frame import Frame
from gui.late import late_gui

TITLE = "Forward plot"


def install(frame: Frame) -> None:
    searcher, menus = Searcher(frame.session), frame.menus
    view = ForwardView(frame.session, searcher)
    sizes = partial(late_gui.forward.sizes_view.SizesView, searcher=searcher)
    stability = partial(late_gui.forward.stability_view.StabilityView, searcher=searcher)
    tables = partial(late_gui.forward.tables_view.TablesView, searcher=searcher)
    frame.add_view(frame.search_views, TITLE, "Each model's Cp or AIC as rows are added.", lambda _: view)
    frame.add_view(frame.search_views, "Sizes", "The shortlists of all sizes, side by side.", sizes)
    frame.add_view(frame.search_views, "Stability", "The shortlist under ten different seeds.", stability)
    frame.add_view(frame.model_views, "Steps", "The entering rows, shortlist and rejected models.", tables)

    tip = "How the search starts, and how the shortlist is drawn up."
    view.more.addAction(menus.add("Models", 6, "Forward Search &Options…", tip, lambda: edit_options(frame)))
    tip = "Titles, limits, fonts, colours and line types."
    view.more.addAction(menus.add("View", 5, "Plot &Style…", tip, lambda: edit_style(frame)))
    bar = view.step_bar
    menus.add("View", 3, "&Play the Search", "Add the rows step by step, or pause.", bar.play.click, "F8")
    menus.add("View", 3, "Step &Back", "Take one row out of the subset.", lambda: bar.move_by(-1), "Ctrl+[")
    menus.add("View", 3, "Step &Forward", "Add one row to the subset.", lambda: bar.move_by(1), "Ctrl+]")
