"""Which models to follow when a size has too many."""

import itertools
from functools import cached_property

import numpy as np

from analysis.fitting.robust.lts import lts_subset
from analysis.fitting.robust.normal import band_scale
from analysis.fitting.robust.starts import default_coverage
from analysis.model.design import Design, Model
from analysis.selection.ranking import best_of_size
from analysis.work import Work

_WELL_FITTED = 3.0  # robust standard deviations
_MOST_ROWS = 100_000  # for the robust ranking


class Screen:
    """A few rows can hide a good model from the ranking on all rows, so a robust ranking has an equal say."""

    def __init__(self, design: Design, full_size: int, seed: int, work: Work) -> None:
        self._design, self._full_size, self._seed, self._work = design, full_size, seed, work

    def best(self, size: int, count: int, seconds: float) -> list[Model]:
        """The most promising first."""
        rankings = [
            best_of_size(design, size, count, self._work, seconds) for design in (self._design, self._robust)
        ]
        alternating = itertools.chain.from_iterable(itertools.zip_longest(*rankings))
        return [model for model in dict.fromkeys(alternating) if model is not None][:count]

    @cached_property
    def _robust(self) -> Design:
        """The rows near an LTS fit of the full model."""
        design = self._design
        if design.n > _MOST_ROWS:
            design = design.keeping(np.random.default_rng(self._seed).choice(design.n, _MOST_ROWS, False))
        scaled, n, p = design.scaled, design.n, self._full_size
        h = default_coverage(n, p)
        fit = lts_subset(scaled.X, scaled.y, h, self._seed, self._work)
        errors = np.abs(scaled.y - np.einsum("ij,j->i", scaled.X, fit.coefficients))
        edge = errors[fit.rows].max()
        scale = band_scale(edge, n, p, (2 * h - 1) / (2 * n + 1))
        return design.keeping(errors <= max(edge, _WELL_FITTED * scale))
