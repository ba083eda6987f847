"""What `monitor` finds."""

from dataclasses import dataclass

from analysis.arrays import Floats, Ints
from analysis.forward.path import SearchPath
from analysis.forward.trajectory import Trajectory
from analysis.model.design import Design, Model


@dataclass(frozen=True, eq=False)
class SizeSearch:
    """The models of one size that have been followed so far."""

    design: Design
    size: int
    full_size: int  # the rank of the full model
    m: Ints  # (steps,)
    envelopes: dict[float, Floats]  # by quantile, ascending
    models: list[Model]
    paths: list[SearchPath]
    cp: Floats  # (models, steps) NaN where undefined
    aic: Floats
    shortlist: Ints  # indices into `models`, the smallest Cp on all rows first
    rejected: Ints
    threshold: float  # for rejection
    final_steps: int
    skipped: int  # models of this size that are not followed, for the reasons in the notes
    planned: int  # models that will have been followed in the end
    complete: bool

    def trajectory(self, index: int) -> Trajectory:
        model, path = self.models[index], self.paths[index]
        return Trajectory(self.design, model, self.m, self.cp[index], self.aic[index], path)


@dataclass(frozen=True, eq=False)
class Monitoring:
    design: Design
    sizes: tuple[int, ...]  # all that will be searched, the largest first
    searches: tuple[SizeSearch, ...]  # of those begun so far
    notes: tuple[str, ...]
