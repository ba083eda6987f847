"""Puts the curve's views and commands into the window."""

from analysis.curves.options import CurveOptions
from analysis.project.style import FORWARD_PLOT
from gui.centre import Question
from gui.curves.choices import choose_curve
from gui.curves.editing import curve_of
from gui.frame import Frame
from gui.late import late_gui
from gui.widgets.enabling import enable_when

_SECTION = 6


def install(frame: Frame) -> None:
    session, add, views = frame.session, frame.add_view, late_gui.curves

    def has_curve() -> bool:
        return session.shows_curve

    def has_groups() -> bool:
        return session.shows_curve and (session.design is None or curve_of(session).group is not None)

    tip = "The curve's parameters, with their intervals and what is derived from them."
    add(Question.ANSWER, "Parameters", tip, views.results.ParameterView, applies=has_curve)
    tip = "Which parameters differ between the groups."
    add(Question.ANSWER, "Groups", tip, views.results.GroupView, applies=has_groups)
    add(
        None,
        FORWARD_PLOT,
        "Other curves, as the rows enter.",
        views.rivals_view.RivalsView,
        applies=has_curve,
    )
    tip = "Find x from a measured response, as from a standard curve."
    add(Question.PREDICT, "Read Back Unknowns", tip, lambda _: views.read_back.ReadBackView(frame))

    def remove_curve() -> None:
        session.document.edit("Remove Curve", curve=CurveOptions())

    tip = "Choose a curve such as Michaelis-Menten or a decay from its picture, or type a formula."
    choose = frame.menus.add("Models", _SECTION, "Fit a Curve…", tip, lambda: choose_curve(frame, session))
    remove = frame.menus.add("Models", _SECTION, "Remove Curve", "Take your curve out.", remove_curve)
    enable_when(lambda: session.design, session.inputs_changed, choose)
    enable_when(lambda: session.project and session.project.curve.chosen, session.inputs_changed, remove)
