"""What a report is written from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from analysis.errors import InputError
from analysis.fitting.diagnostics import Diagnostic
from analysis.fitting.displays import Picture, diagnostic
from analysis.fitting.fit import Fit
from analysis.forward.options import ForwardOptions
from analysis.forward.result import Monitoring, Trajectory
from analysis.forward.sizes import SizeSummary
from analysis.model.design import Design, ModelTexts
from analysis.outliers.outlier_test import OutlierTest
from analysis.outliers.search_trace import SearchTrace
from analysis.project.project import Project
from analysis.recommendation.result import Recommendation
from analysis.selection.result import Ranking
from analysis.step import KeptResults, Result, Step
from analysis.study import Study
from analysis.validation.picture import Bundle
from analysis.validation.result import Checks, Resampling
from analysis.work import Work

PATIENCE_SECONDS = 60  # longer work is left out, unless the user has already run it
_PATIENCE_IF_ASKED = 600  # with options of the forward search
_DIAGNOSTICS = ("residuals", "normal", "leverage", "cook")


@dataclass(frozen=True, eq=False)
class Findings:
    """Where a result is missing, its field holds a sentence that says why."""

    study: Study
    recommendation: Recommendation | str
    ranking: Ranking | str
    monitoring: Monitoring | str
    trajectory: Trajectory | str | None  # of the model on show, unless the search has it
    sizes: list[SizeSummary] | str
    trace: tuple[OutlierTest, SearchTrace | None] | str
    fit: Fit | str  # of the curve or the model on show, without the outliers
    all_rows_fit: Fit | str
    picture: Picture | str
    diagnostics: list[Diagnostic]  # of `fit`
    checks: Checks | str
    resampling: Resampling | str
    bundle: Bundle | str | None

    @property
    def project(self) -> Project:
        return self.study.project

    @property
    def design(self) -> Design:
        return self.study.design


def findings_of(
    project: Project, selected: tuple[ModelTexts, ...], known: list[tuple[Step[Any], Any]], work: Work
) -> Findings:
    """`known` are results that need not be computed again."""
    patience = PATIENCE_SECONDS if project.forward == ForwardOptions() else _PATIENCE_IF_ASKED
    study = Study(project, KeptResults(work, known, patience), selected)
    design = study.design

    def outcome(step: Callable[[], Step[Result]]) -> Result | str:
        try:
            return study.get(step())
        except InputError as error:
            return str(error)

    fit = outcome(study.shown.fitting)
    resampling = outcome(study.resampling)
    monitoring = outcome(lambda: study.monitoring(study.search_size))
    searches = () if isinstance(monitoring, str) else monitoring.searches
    return Findings(
        study,
        outcome(study.recommending),
        outcome(study.ranking),
        monitoring,
        outcome(study.following) if any(study.model not in each.models for each in searches) else None,
        outcome(study.sweeping),
        outcome(lambda: study.tracing(design.full_model)),
        fit,
        outcome(study.on_all_rows.fitting),
        outcome(study.shown.picturing),
        [] if isinstance(fit, str) else [diagnostic(fit, kind, None, work) for kind in _DIAGNOSTICS],
        outcome(study.checking),
        resampling,
        resampling if isinstance(resampling, str) else outcome(lambda: study.picturing_resamples(resampling)),
    )
