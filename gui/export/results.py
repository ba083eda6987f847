"""The tables of results that the File menu offers. Each is built on a worker."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from analysis.arrays import Ints
from analysis.export.data_sheet import data_sheet
from analysis.forward.sheets import entering_sheet, trajectory_sheet
from analysis.late import late
from analysis.model.design import Design, Model
from analysis.project.project import Project
from analysis.sheet import Sheet
from analysis.step import Step
from analysis.work import Work
from gui.export.sheets import Wanted
from gui.session import Session

if TYPE_CHECKING:
    from analysis.fitting.fit import Fit
    from analysis.forward.result import SizeSearch, Trajectory
    from analysis.selection.result import Ranking


def result_tables(session: Session) -> dict[str, Wanted | None]:
    """By name; None where the result is not there yet."""
    ranking, monitoring, model = session.ranking.complete, session.monitoring.complete, session.model
    is_ready = session.setting_up_curve.step is None or session.setting_up_curve.complete
    study = session.study.shown if session.design and model is not None and is_ready else None
    found = study and study.recommendation
    makers: dict[str, tuple[Callable[..., Sheet], Any]] = {
        "Ranking": (_ranking, ranking and (ranking,)),
        "Coefficients" + " Without Outliers" * bool(study and study.left_out): (
            _coefficients,
            study and (study.fitting(model),),
        ),
        "Data with Results": (
            _data,
            study and (study.project, study.design, study.fitting(model), found.outliers if found else None),
        ),
        "Entering Rows": (_entering, study and (study.following(),)),
    }
    tables = {name: Wanted(name, make, inputs) if inputs else None for name, (make, inputs) in makers.items()}
    if not monitoring:
        return tables | {"Trajectories": None}
    for search in monitoring.searches:
        for criterion, label in (("cp", "Cp"), ("aic", "AIC")):
            name = f"{label} Trajectories of Size {search.size}"
            tables[name] = Wanted(name, _trajectories, (search, criterion, session.selected_models))
    return tables


def _ranking(ranking: Ranking, _: Work) -> Sheet:
    return late.selection.sheets.ranking_sheet(ranking)


def _coefficients(fitting: Step[Fit], work: Work) -> Sheet:
    return late.fitting.sheets.coefficient_sheet(fitting.run(work))


def _data(project: Project, design: Design, fitting: Step[Fit], outliers: Ints | None, work: Work) -> Sheet:
    fit = fitting.run(work)
    rows, *results = late.fitting.sheets.results_by_row(fit, design, outliers).fields
    return data_sheet(project, fit.design.table, rows.values, results)


def _entering(following: Step[Trajectory], work: Work) -> Sheet:
    return entering_sheet(following.run(work))


def _trajectories(search: SizeSearch, criterion: str, selected: list[Model], _: Work) -> Sheet:
    """The shortlist, and any other model that is selected."""
    chosen = [index for index, model in enumerate(search.models) if model in selected]
    models = np.array(list(dict.fromkeys([*search.shortlist.tolist(), *chosen])), dtype=np.int64)
    return trajectory_sheet(search, criterion, models)
