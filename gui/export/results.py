"""The tables of results that the File menu offers. Each is built on a worker, which imports its analysis."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from analysis.arrays import Ints
from analysis.export.data_sheet import data_sheet
from analysis.model.design import Design, Model
from analysis.project.project import Project
from analysis.sheet import Sheet
from analysis.work import Work
from gui.export.sheets import Wanted
from gui.fit.computing import fitted_without
from gui.fitted_rows import left_out
from gui.session import Session

if TYPE_CHECKING:
    from analysis.forward.result import SizeSearch, Trajectory
    from analysis.selection.result import Ranking


def result_tables(session: Session) -> dict[str, Wanted | None]:
    """By name; None where the result is not there yet."""
    project, design, model = session.project, session.design, session.model
    fitting = (project, design, model) if design and model is not None else None
    recommendation, ranking = session.recommending.complete, session.ranking.complete
    following, monitoring = session.following.complete, session.monitoring.complete
    outliers = recommendation.outliers if recommendation else None
    without = left_out(session)
    makers: dict[str, tuple[Callable[..., Sheet], Any]] = {
        "Ranking": (_ranking, ranking and (ranking,)),
        "Coefficients" + " Without Outliers" * bool(without): (
            _coefficients,
            fitting and (*fitting, without),
        ),
        "Data with Results": (_data, fitting and (*fitting, outliers)),
        "Entering Rows": (_entering, following and (following,)),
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
    from analysis.selection.sheets import ranking_sheet

    return ranking_sheet(ranking)


def _coefficients(
    project: Project, design: Design, model: Model, without: tuple[int, ...], work: Work
) -> Sheet:
    from analysis.fitting.sheets import coefficient_sheet

    return coefficient_sheet(fitted_without(without, design, model, project.fit, project.seed, work))


def _data(project: Project, design: Design, model: Model, outliers: Ints | None, work: Work) -> Sheet:
    from analysis.fitting.fit import fit_model
    from analysis.fitting.sheets import row_sheet

    fit = fit_model(design, model, project.fit, project.seed, work)
    rows, *results = row_sheet(fit, outliers).fields
    return data_sheet(project, design.table, rows.values, results)


def _entering(trajectory: Trajectory, _: Work) -> Sheet:
    from analysis.forward.sheets import entering_sheet

    return entering_sheet(trajectory)


def _trajectories(search: SizeSearch, criterion: str, selected: list[Model], _: Work) -> Sheet:
    """The shortlist, and any other model that is selected."""
    from analysis.forward.sheets import trajectory_sheet

    chosen = [index for index, model in enumerate(search.models) if model in selected]
    models = np.array(list(dict.fromkeys([*search.shortlist.tolist(), *chosen])), dtype=np.int64)
    return trajectory_sheet(search, criterion, models)
