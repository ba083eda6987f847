"""What a report is written from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from analysis.forward.result import Monitoring
from analysis.model.design import Design, Model
from analysis.project.project import Project
from analysis.recommendation.result import Recommendation
from analysis.selection.result import Ranking


@dataclass(frozen=True, eq=False)
class Findings:
    """Where a result is missing, its field holds a sentence that says why."""

    project: Project
    design: Design
    model: Model  # the one whose fit is shown
    ranking: Ranking | str
    monitoring: Monitoring | str
    recommendation: Recommendation | str
    pictures: Mapping[str, Sequence[int] | str]  # by subject; indices into the drawings
