"""Small analyses that between them call the kernels, in two halves of about equal compile time.

Each begins with what the first screen needs: the verdict, then the forward plot and the checks.
"""

from dataclasses import replace

from analysis.data.options import ReadOptions
from analysis.fitting.options import FitOptions
from analysis.kernels.cache import FILLED_MARK
from analysis.late import late
from analysis.project.opening import open_source
from analysis.selection.options import RankOptions
from analysis.step import KeptResults
from analysis.study import Study
from analysis.work import Work


def recommend_and_check() -> None:
    study = _example("ozone")
    study.recommending().run(Work(1))
    _example("enzyme").fitting_curve().run(Work(1))
    late.selection.screening.screening_of(study.design, Work(1))


def rank_and_search() -> None:
    study = _example("ozone")
    study.ranking().run(Work(1))
    study.fitting(study.design.full_model).run(Work(1))
    study.monitoring(2).run(Work(1))
    replace(study, project=replace(study.project, ranking=RankOptions(all=True))).ranking().run(Work(1))
    stars = _example("stars")
    stars.tracing(stars.design.full_model).run(Work(1))
    for method in ("mm", "lts"):
        project = replace(study.project, fit=FitOptions(method=method))
        replace(study, project=project).fitting(study.design.full_model).run(Work(1))


def _example(name: str) -> Study:
    return Study(open_source(f"example:{name}", ReadOptions(), Work(1)), KeptResults(Work(1)), as_given=True)


EXERCISES = (recommend_and_check, rank_and_search)

if __name__ == "__main__":
    for exercise in EXERCISES:
        exercise()
    FILLED_MARK.touch()
