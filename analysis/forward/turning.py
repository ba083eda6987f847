"""The step of a forward search at which the last rows change the choice."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Ints
from analysis.forward.result import SizeSearch


@dataclass(frozen=True, eq=False)
class Turn:
    m: int
    rows: Ints  # that enter there, in the search of the model that led
    before: int  # the index of the model that led for most of the final steps
    after: int | None  # of the best on all rows; None if that is the same one, which leaves the band


def turn_in(search: SizeSearch) -> Turn | None:
    """None if one model leads the final steps and stays within the band."""
    if not len(search.shortlist) or len(search.m) < 3:
        return None
    m, cp = search.m[-search.final_steps - 1 :], search.cp[search.shortlist, -search.final_steps - 1 :]
    leaders = np.where(np.isnan(cp), np.inf, cp).argmin(axis=0)
    usual, last = int(np.bincount(leaders).argmax()), int(leaders[-1])
    holds = leaders == usual
    if usual == last and search.envelopes:
        holds = cp[usual] <= search.envelopes[max(search.envelopes)][-len(m) :]
    if holds[-1] or not holds.any():
        return None
    step, before = int(m[np.flatnonzero(holds)[-1] + 1]), int(search.shortlist[usual])
    after = None if usual == last else int(search.shortlist[last])
    return Turn(step, search.trajectory(before).entered(step), before, after)
