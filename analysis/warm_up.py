"""Small analyses that between them call the kernels, in two halves of about equal compile time."""

from analysis.data.options import ReadOptions
from analysis.fitting.options import FitOptions
from analysis.forward.options import ForwardOptions
from analysis.model.building import build_design
from analysis.model.design import Design
from analysis.project.opening import open_source
from analysis.selection.options import RankOptions
from analysis.work import Work, final


def search_forward() -> None:
    from analysis.forward.monitor import monitor

    final(monitor(_ozone(), ForwardOptions(sizes=(2,)), 1, Work(1)))


def rank_and_fit() -> None:
    from analysis.fitting.fit import fit_model
    from analysis.selection.ranking import rank

    design = _ozone()
    for options in (RankOptions(), RankOptions(all=True)):
        final(rank(design, options, Work(1)))
    for method in ("ols", "mm", "lts"):
        fit_model(design, design.full_model, FitOptions(method=method), 1, Work(1))


def _ozone() -> Design:
    project = open_source("example:ozone", ReadOptions(), Work(1))
    return build_design(project.table, project.model, Work(1))


EXERCISES = (search_forward, rank_and_fit)
