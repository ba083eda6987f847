"""A ranking: sufficient statistics for each model, from which the criteria follow."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats, Ints, Mask
from analysis.fitting import criteria
from analysis.fitting.least_squares import has_constant, sum_of_squares
from analysis.model.design import Design, Model
from analysis.selection.options import CRITERIA
from analysis.selection.ordering import LIKELIHOOD_CRITERIA, likelihood_criterion


@dataclass(frozen=True, eq=False)
class Ranking:
    """Best first, in the user's units. An undefined value is NaN."""

    design: Design
    criterion: str  # a key of CRITERIA
    members: Mask  # (models, terms)
    size: Ints  # the rank of each model, the constant included
    sse: Floats  # zero for an exact fit
    press: Floats  # also NaN where it was not computed
    full_variance: float  # s² of the full model
    scope: str  # which models these are, as in "the best 10 of each size"
    complete: bool  # false while the search runs, and after it was stopped
    notes: tuple[str, ...] = ()
    led: bool = False  # the recommended model stands first, though another is better by the criterion
    proven: bool = False  # no model that is left out is better than those listed

    def __len__(self) -> int:
        return len(self.sse)

    def model(self, place: int) -> Model:
        return tuple(np.flatnonzero(self.members[place]).tolist())

    @property
    def best(self) -> Model:
        return self.model(0)

    def places_of(self, members: Mask) -> Ints:
        """Where each of these models stands, or −1 if it is not listed."""
        keys, places = self._index
        wanted = _keys(members)
        order = np.argsort(wanted)  # a million searches are far quicker in order
        found = np.empty(len(members), dtype=np.int64)
        found[order] = places[np.searchsorted(keys, wanted[order]).clip(max=len(keys) - 1)]
        return np.where((self.members[found] == members).all(axis=1), found, -1)

    def build_index(self) -> None:
        """Do now, on a worker, the sorting that the first look-up would otherwise wait for."""
        _ = self._index

    def places_of_models(self, models: Sequence[Model]) -> Ints:
        members = np.zeros((len(models), len(self.design.terms)), dtype=bool)
        rows = np.repeat(np.arange(len(models)), np.fromiter(map(len, models), dtype=np.int64))
        members[rows, np.fromiter(itertools.chain(*models), dtype=np.int64)] = True
        return self.places_of(members)

    @property
    def criterion_name(self) -> str:
        return CRITERIA[self.criterion]

    @property
    def exact(self) -> Mask:
        """Not true of a model with as many coefficients as rows, which fits anything."""
        return np.asarray((self.sse == 0) & (self.size < self.design.n))

    @property
    def telling_criterion(self) -> str:
        """The criterion in use, or SSE if an exact fit leaves the best model without a value."""
        return "sse" if np.isnan(self.statistic(self.criterion, slice(1))[0]) else self.criterion

    def statistic(self, name: str, places: slice | Ints = slice(None)) -> Floats:
        """`name` is a key of CRITERIA, or "pred-r2"."""
        n, sse, size = self.design.n, self.sse[places], self.size[places]
        if name in LIKELIHOOD_CRITERIA:
            return likelihood_criterion(self.design, name, sse, n, size, self._log_weights)
        if name == "cp":
            return criteria.cp(sse, n, size, self.full_variance)
        if name in ("sse", "press"):
            return sse if name == "sse" else self.press[places]
        if name == "pred-r2":
            return criteria.r_squared(self.press[places], self._total)
        return criteria.adjusted_r_squared(sse, self._total, n, size, self._centred)

    @cached_property
    def values(self) -> Floats:
        """Of the criterion in use."""
        return self.statistic(self.criterion)

    @cached_property
    def differences(self) -> Floats:
        """How much worse than the best model, by the criterion in use."""
        return np.asarray(np.abs(self.values - self.values[int(self.led and len(self) > 1)]))

    @property
    def weight_criterion(self) -> str:
        return self.criterion if self.criterion in LIKELIHOOD_CRITERIA else "aic"

    @cached_property
    def weights(self) -> Floats:
        """Akaike weights, exp(−Δ/2) as a share among these models. Undefined beside an exact fit."""
        values = self.statistic(self.weight_criterion)
        if self.exact.any() or np.isnan(values).all():
            return np.full(len(self), np.nan)
        likelihoods = np.exp((np.nanmin(values) - values) / 2)
        return np.asarray(likelihoods / np.nansum(likelihoods))

    @cached_property
    def term_weights(self) -> Floats:
        """For each term, the summed weight of the models that hold it."""
        if np.isnan(self.weights).all():
            return np.full(len(self.design.terms), np.nan)
        return np.asarray(np.einsum("m,mt->t", np.nan_to_num(self.weights), self.members))

    @cached_property
    def _centred(self) -> bool:
        """One definition of R² for all the models, or they could not be compared by it."""
        return has_constant(self.design, self.design.full_model)

    @cached_property
    def _index(self) -> tuple[NDArray[Any], Ints]:
        keys = _keys(self.members)
        places = np.argsort(keys)
        return keys[places], places

    @cached_property
    def _total(self) -> float:
        return sum_of_squares(self.design.y, self.design.weights, self._centred)

    @cached_property
    def _log_weights(self) -> float:
        return criteria.log_weight_sum(self.design.weights)


def _keys(members: Mask) -> NDArray[Any]:
    """One sortable value for each model: its bits, as a number where they fit in one."""
    packed = np.packbits(members, axis=1)
    padded = np.zeros((len(packed), max(packed.shape[1], 8)), dtype=np.uint8)
    padded[:, : packed.shape[1]] = packed
    return padded.view(np.uint64 if padded.shape[1] == 8 else f"S{padded.shape[1]}").ravel()
