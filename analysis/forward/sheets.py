"""The tables of a forward search."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from analysis.arrays import Ints
from analysis.forward.result import SizeSearch, Trajectory
from analysis.sheet import Field, Sheet

if TYPE_CHECKING:  # these bring in numba, which the first screen must not wait for
    pass

_STEP = "The number of rows in the subset."


def shortlist_sheet(found: SizeSearch) -> Sheet:
    """In the order of `found.shortlist`."""
    return Sheet(f"Shortlist of size {found.size}", _model_fields(found, found.shortlist))


def rejected_sheet(found: SizeSearch) -> Sheet:
    """In the order of `found.rejected`."""
    return Sheet(f"Rejected models of size {found.size}", _model_fields(found, found.rejected))


def trajectory_sheet(found: SizeSearch, criterion: str = "cp", models: Ints | None = None) -> Sheet:
    """Cp with its envelopes, or "aic", at every step: of the shortlist unless other models are given."""
    name, values = ("Cp", found.cp) if criterion == "cp" else ("AIC", found.aic)
    fields = [Field("m", found.m, _STEP)]
    if criterion == "cp":
        meaning = "This quantile of Cp for a correct model."
        fields += [Field(f"Envelope {q}", envelope, meaning) for q, envelope in found.envelopes.items()]
    for index in found.shortlist if models is None else models:
        fields.append(Field(found.design.label(found.models[index]), values[index], f"{name} of this model."))
    return Sheet(f"Forward {name} of size {found.size}", fields)


def entering_sheet(trajectory: Trajectory) -> Sheet:
    m = trajectory.m
    return Sheet(
        f"Entering rows of {trajectory.design.label(trajectory.model)}",
        [
            Field("m", m, _STEP),
            Field("Entered", _RowLists(m, trajectory.entered), "The rows that join the subset at this step."),
            Field("Left", _RowLists(m, trajectory.left), "The rows that they push out."),
            Field("Cp", trajectory.cp, "Mallows' Cp on the subset."),
            Field("AIC", trajectory.aic, "AIC on the subset."),
        ],
    )


def _model_fields(found: SizeSearch, models: Ints) -> list[Field]:
    final = found.cp[models, -found.final_steps :]
    steps = f"over the last {found.final_steps:,} steps"
    return [
        Field("Terms", [found.design.label(found.models[index]) for index in models]),
        Field("Cp", found.cp[models, -1], "Mallows' Cp on all rows."),
        Field("Lowest Cp", np.fmin.reduce(final, axis=1), f"The smallest Cp {steps}."),
        Field("Highest Cp", np.fmax.reduce(final, axis=1), f"The largest Cp {steps}."),
        Field("AIC", found.aic[models, -1], "AIC on all rows, with the full model's error variance."),
    ]


class _RowLists(Sequence[str]):
    """Written out only when read, since a search may have a million steps."""

    def __init__(self, m: Ints, rows_at: Callable[[int], Ints]) -> None:
        self._m, self._rows_at = m, rows_at

    def __len__(self) -> int:
        return len(self._m)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return _RowLists(self._m[index], self._rows_at)
        return ", ".join(map(str, dict.fromkeys(self._rows_at(int(self._m[index])).tolist())))
