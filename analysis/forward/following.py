"""Cp(m) and AIC(m) of a model: its own search, and the full model on the same subsets."""

import weakref
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.fitting import criteria
from analysis.forward.options import ForwardOptions
from analysis.forward.schedule import Schedule, schedule_for
from analysis.forward.search import Refit, Search, data_of, refit, response_resolution
from analysis.forward.trajectory import Trajectory
from analysis.kernels.updating import triangle_of
from analysis.model.design import Design, Model
from analysis.work import Work

_TRIANGLES: weakref.WeakKeyDictionary[Design, Floats] = weakref.WeakKeyDictionary()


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
    if design not in _TRIANGLES:
        triangle = triangle_of(data_of(design.scaled, np.arange(design.X.shape[1])), work.stop)
        work.check()
        _TRIANGLES[design] = triangle
    return FullModel(design, _TRIANGLES[design], response_resolution(design))


def follow(
    full: FullModel,
    columns: Ints,
    schedule: Schedule,
    seed: int,
    work: Work,
    start: Ints | None = None,
    coefficients: bool = False,
) -> tuple[Search, Refit]:
    found = schedule.search(
        data_of(full.design.scaled, columns), seed, full.resolution, work, start, coefficients
    )
    return found, refit(full.data, found, full.resolution, work)


def cp_and_aic(design: Design, size: int, followed: list[tuple[Search, Refit]]) -> tuple[Floats, Floats]:
    """Both (models, steps)."""
    m = followed[0][0].m
    rss = np.array([found.rss for found, _ in followed])
    full_rss = np.array([full.rss for _, full in followed])
    variance = criteria.error_variance(full_rss, m, np.array([full.rank for _, full in followed]))
    variance[full_rss == 0] = np.nan
    cp = criteria.cp(rss, m, size, variance)
    aic = cp + m * (np.log(variance) + 1 + np.log(2 * np.pi) + 2 * np.log(design.scaled.y_scale))
    if design.weights is not None:
        log_weights = np.log(design.weights)
        aic -= [found.path.sums(log_weights, m) for found, _ in followed]
    return cp, aic


def follow_model(design: Design, model: Model, options: ForwardOptions, seed: int, work: Work) -> Trajectory:
    """Any model, with the numbers that it has in `monitor`. A dependent column gets a coefficient of zero."""
    full, columns = full_model_of(design, work), design.columns_of(model)
    kept = full.independent(columns, work)
    followed = follow(full, kept, schedule_for(design.n, len(kept), options), seed, work, coefficients=True)
    found, (cp, aic) = followed[0], cp_and_aic(design, len(kept), [followed])
    coefficients = np.zeros((len(found.m), len(columns)))
    coefficients[:, np.isin(columns, kept)] = design.scaled.coefficients(kept, found.coefficients)
    return Trajectory(design, model, found.m, cp[0], aic[0], found.path, coefficients)
