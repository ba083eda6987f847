"""Cp(m) and AIC(m) of a model: its own search, and the full model on the same subsets."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.fitting import criteria
from analysis.forward.options import ForwardOptions
from analysis.forward.path import SearchPath
from analysis.forward.result import Trajectory
from analysis.forward.schedule import Schedule, schedule_for
from analysis.forward.search import data_of, refit_each, response_resolution, search_each
from analysis.kernels.search.updating import triangle_of
from analysis.model.design import Design, Model, once_per_design
from analysis.work import Work


@dataclass(frozen=True, eq=False)
class FullModel:
    """What every candidate is measured against."""

    design: Design
    triangle: Floats  # R of the scaled columns and response; a dependent column's line is zero
    resolution: float

    @cached_property
    def columns(self) -> Ints:
        """The independent ones."""
        return np.flatnonzero(self.triangle.diagonal()[:-1])

    @property
    def size(self) -> int:
        return len(self.columns)

    @cached_property
    def data(self) -> Floats:
        return data_of(self.design.scaled, self.columns)

    @property
    def is_dependent(self) -> bool:
        return self.size < len(self.triangle) - 1

    def independent(self, columns: Ints, work: Work) -> Ints:
        """Those that do not depend on the ones before them. The cost does not grow with n."""
        if not self.is_dependent:
            return columns
        lines = np.ascontiguousarray(self.triangle.T[np.append(columns, -1)])
        return columns[triangle_of(lines, work.stop).diagonal()[:-1] > 0]


def full_model_of(design: Design, work: Work) -> FullModel:
    return FullModel(design, _full_triangle(design, work), response_resolution(design))


@once_per_design
def _full_triangle(design: Design, work: Work) -> Floats:
    triangle = triangle_of(data_of(design.scaled, np.arange(design.X.shape[1])), work.stop)
    work.check()
    return triangle


@dataclass(frozen=True, eq=False)
class Followed:
    paths: list[SearchPath]
    cp: Floats  # (models, steps)
    aic: Floats
    coefficients: Floats  # (models, steps, p) scaled, or empty


def follow(
    full: FullModel,
    columns: Ints,
    schedule: Schedule,
    seed: int,
    work: Work,
    starts: Ints | None = None,
    coefficients: bool = False,
) -> Followed:
    """The models with these (models, p) columns."""
    design, batch = full.design, data_of(full.design.scaled, columns)
    starts = schedule.starts(batch, seed, full.resolution, work) if starts is None else starts
    found = search_each(batch, starts, schedule.first_step, full.resolution, work, coefficients)
    del batch
    m, paths, against = found.m, found.paths(), refit_each(full.data, found, full.resolution, work)
    variance = criteria.error_variance(np.where(against.rss > 0, against.rss, np.nan), m, against.rank)
    cp = criteria.cp(found.rss, m, schedule.size, variance)
    aic = cp + m * (np.log(variance) + (1 + np.log(2 * np.pi) + 2 * np.log(design.scaled.y_scale)))
    if design.weights is not None:
        log_weights = np.log(design.weights)
        aic -= [path.sums(log_weights, m) for path in paths]
    return Followed(paths, cp, aic, found.record.coefficients[:, -len(m) :])


def follow_model(design: Design, model: Model, options: ForwardOptions, seed: int, work: Work) -> Trajectory:
    """Any model, with the numbers that it has in `monitor`. A dependent column gets a coefficient of zero."""
    full, columns = full_model_of(design, work), design.columns_of(model)
    kept = full.independent(columns, work)
    schedule = schedule_for(design.n, len(kept), options)
    followed = follow(full, kept[None], schedule, seed, work, coefficients=True)
    coefficients = np.zeros((len(schedule.m), len(columns)))
    coefficients[:, np.isin(columns, kept)] = design.scaled.coefficients(kept, followed.coefficients[0])
    return Trajectory(
        design, model, schedule.m, followed.cp[0], followed.aic[0], followed.paths[0], coefficients
    )


def estimate_seconds(design: Design, model: Model, options: ForwardOptions, _: Work) -> float:
    return schedule_for(design.n, len(design.columns_of(model)), options).seconds(design.X.shape[1])
