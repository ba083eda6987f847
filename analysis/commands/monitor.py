"""`forwardfit monitor`: Cp and AIC along the forward search."""

from typing import Any

import numpy as np

from analysis.commands.command import Command, Output, Request
from analysis.commands.printing import text_table
from analysis.forward.result import SizeSearch, Trajectory
from analysis.forward.sheets import shortlist_sheet
from analysis.sheet import Field, Sheet
from analysis.wording import count, number, rows_phrase

_LAST_STEPS = 8


def _run(request: Request) -> Output:
    result = request.study.get(request.study.monitoring(size=None))
    return Output(
        lambda: {"searches": [_search_fields(found) for found in result.searches]},
        lambda: "\n\n\n".join(map(_search_text, result.searches)),
        result.notes,
    )


def _search_fields(found: SizeSearch) -> dict[str, Any]:
    return {
        "size": found.size,
        "m": found.m,
        "envelopes": {str(quantile): values for quantile, values in found.envelopes.items()},
        "final_steps": found.final_steps,
        "followed": len(found.models),
        "skipped": found.skipped,
        "threshold": found.threshold,
        "rejected": [found.design.texts(found.models[index]) for index in found.rejected],
        "models": [_model_fields(found.trajectory(index)) for index in found.shortlist],
    }


def _model_fields(trajectory: Trajectory) -> dict[str, Any]:
    entered, left = trajectory.moves()
    return {
        "terms": trajectory.design.texts(trajectory.model),
        "start": trajectory.start,
        "cp": trajectory.cp,
        "aic": trajectory.aic,
        "entered": entered,
        "left": left,
    }


def _search_text(found: SizeSearch) -> str:
    heading = (
        f"Size {found.size}: followed {count(len(found.models), 'model')} of {found.design.response} from "
        f"m = {found.m[0]:,} to {found.m[-1]:,}; {len(found.shortlist):,} shortlisted, "
        f"{len(found.rejected):,} rejected."
    )
    if not len(found.shortlist):
        return heading
    quantiles = ", ".join(f"{number(values[-1])} ({q * 100:g}%)" for q, values in found.envelopes.items())
    return "\n\n".join(
        [
            heading,
            f"Cp on all rows, and its range over the last {count(found.final_steps, 'step')}:",
            text_table(shortlist_sheet(found)),
            *[f"For a correct model, the quantiles of Cp on all rows are {quantiles}."] * bool(quantiles),
            "The leader at the last steps:",
            text_table(_leaders(found)),
        ]
    )


def _leaders(found: SizeSearch) -> Sheet:
    """The smallest Cp at each of the last steps, and the rows that enter that model's subset there."""
    steps = np.arange(len(found.m))[-_LAST_STEPS:]
    steps = steps[~np.isnan(found.cp[:, steps]).all(axis=0)]
    cp = found.cp[:, steps]
    leaders = [found.trajectory(index) for index in np.nanargmin(cp, axis=0)]
    entered = (leader.entered(m) for leader, m in zip(leaders, found.m[steps], strict=True))
    return Sheet(
        "Leaders",
        [
            Field("m", found.m[steps]),
            Field("Terms", [found.design.label(leader.model) for leader in leaders]),
            Field("Cp", np.nanmin(cp, axis=0)),
            Field("Entered", [rows_phrase(rows) for rows in entered]),
        ],
    )


COMMAND = Command(_run, ("model", "forward"), needs_full_model=True)
