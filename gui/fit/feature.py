"""Puts the views of the selected model's fit into the window."""

from functools import partial
from pathlib import Path
from typing import cast

from gui.centre import Question
from gui.fit.actions import FitActions
from gui.fit.coefficient_view import CoefficientView
from gui.fit.figure_view import FigureView
from gui.fit.predict_view import PredictView
from gui.fit.residual_view import ResidualView
from gui.fit.solver_view import SolverView
from gui.frame import Frame


def install(frame: Frame) -> None:
    actions, add = FitActions(frame), frame.add_view
    add(Question.ANSWER, "Fit", "The model over its data.", partial(FigureView, actions=actions))
    tip = "Estimates, tests and the analysis of variance."
    add(Question.ANSWER, "Coefficients", tip, CoefficientView, applies=lambda: not frame.session.shows_curve)
    add(Question.ROWS, "Residuals", "Checks of the fit, row by row.", ResidualView)
    tip = "The response at new values."
    add(Question.PREDICT, "Predict", tip, partial(PredictView, choose_file=actions.predict))
    tip = "Six solvers side by side."
    add(Question.MODELS, "Solvers", tip, partial(SolverView, actions=actions), expert=True)

    def predict_from(path: Path) -> None:
        cast(PredictView, frame.reveal("Predict")).use_file(path)

    actions.rows_to_predict_chosen.connect(predict_from)
