"""The least-squares point of a curve as it was set up: with the user's starts, and in groups."""

import numpy as np

from analysis.arrays import Floats
from analysis.curves.problem import CLOSE, FULL, Minimum, Problem
from analysis.curves.search import SAMPLE, find_minimum, prefer, quick_minimum
from analysis.curves.setup import Setup
from analysis.errors import InputError
from analysis.wording import rows_phrase
from analysis.work import Work

_STARTS_EXAMINED = 30


def least_squares_point(setup: Setup, work: Work) -> Minimum:
    if setup.known is not None:
        return setup.problem.best(setup.known, FULL, work)
    found = _of_one_group(setup, setup.pooled, work)
    if setup.groups:
        by_group = np.empty(setup.problem.places.shape)
        for code in range(len(by_group)):
            own = setup.pooled.on_rows(np.flatnonzero(setup.problem.groups == code))
            # The pooled curve comes first, so that like terms keep one order in all groups.
            near = own.best(found.point, FULL, work)
            by_group[code] = prefer(near, _of_one_group(setup, own, work.part())).point
            work.report(code + 1, len(by_group) + 1)
        found = grouped_minimum(setup.problem, [by_group, found.point], work)
    if not np.isfinite(found.sse):
        raise _undefined(setup)
    return found


def grouped_minimum(problem: Problem, guesses: list[Floats], work: Work) -> Minimum:
    """A guess is (groups, parameters), or one value for each parameter."""
    starts = np.array([problem.point_from(guess) for guess in guesses])
    return problem.best(problem.best(starts, CLOSE, work).point, FULL, work)


def _undefined(setup: Setup) -> InputError:
    defined = np.zeros(setup.design.n, dtype=bool)
    for start in setup.starts()[:_STARTS_EXAMINED]:
        defined |= np.isfinite(setup.pooled.at(np.nan_to_num(start, nan=1.0, posinf=1.0, neginf=-1.0))[0])
    rows = np.unique(setup.design.rows[~defined & defined.any()])
    return InputError(
        f"The formula is undefined in {rows_phrase(rows) if len(rows) else 'some row'} at every start tried.",
        "Look for a division by zero, or a logarithm, root or power of a value that is not positive. "
        "Exclude such rows, or give starts, as in {k=0.5}.",
        rows=rows,
    )


def _of_one_group(setup: Setup, problem: Problem, work: Work) -> Minimum:
    """A start of the user's own decides between equally good fits, but does not hide a better one."""
    found = find_minimum(problem, work, setup.starts() if setup.placed else None)
    given = np.array([np.nan if each.start is None else each.start for each in setup.formula.parameters])
    if not np.isnan(given).all():
        starts = np.where(np.isnan(given), np.vstack([found.point, setup.starts()]), given)
        near = quick_minimum(problem.sample(SAMPLE), starts, CLOSE, work)
        found = prefer(problem.best(near.point, FULL, work), found)
    if setup.placed:
        found = prefer(problem.best(setup.placed.in_order(problem, found.point), FULL, work), found)
    return found
