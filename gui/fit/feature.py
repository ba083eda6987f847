"""Puts the views of the selected model's fit into the window."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from gui.fit.actions import FitActions
from gui.fit.coefficient_view import CoefficientView
from gui.fit.curve_view import CurveView
from gui.fit.predict_view import PredictView
from gui.fit.residual_view import ResidualView
from gui.fit.solver_view import SolverView
from gui.frame import Frame
from gui.jobs import Task

if TYPE_CHECKING:
    from analysis.fitting.fit import Fit


def install(frame: Frame) -> None:
    session, actions = frame.session, FitActions(frame)
    fitting: Task[Fit] = session.design_task()  # requested by whichever view is in sight
    add = partial(frame.add_view, frame.model_views)
    add("Fit", "The model over its data.", partial(CurveView, fitting=fitting, actions=actions))
    add("Residuals", "Checks of the fit, row by row.", partial(ResidualView, fitting=fitting))
    add(
        "Coefficients",
        "Estimates, tests and the analysis of variance.",
        partial(CoefficientView, fitting=fitting),
    )
    add("Solvers", "Six solvers side by side.", partial(SolverView, actions=actions))
    add(
        "Predict",
        "The response at new values.",
        partial(PredictView, fitting=fitting, choose_file=actions.predict),
    )

    def predict_from(path: Path) -> None:
        cast(PredictView, frame.reveal("Predict")).use_file(path)

    actions.rows_to_predict_chosen.connect(predict_from)
