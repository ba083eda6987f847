"""Reading x back from a measured response. Its interval is where the band for a new row holds that value."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from analysis import limits
from analysis.arrays import Floats, Mask
from analysis.curves.along import Along, along_its_column
from analysis.curves.fit import CurveFit
from analysis.data.options import ReadOptions
from analysis.errors import InputError
from analysis.fitting.fit import Fit
from analysis.fitting.new_rows import read_new_rows
from analysis.model.evaluation import evaluate_numbers
from analysis.model.expression import parse
from analysis.model.preparation import Edit
from analysis.wording import listing, number, rows_phrase
from analysis.work import Work

_GRID = 400
_HALVINGS = 52
_BEYOND = 3  # spans of the data, within which a limit is looked for


class Inverted(NamedTuple):
    """One answer. A value that the curve takes twice has two, and one that it never takes has one of NaN."""

    y: float
    x: float
    lower: float
    upper: float
    group: str
    remark: str


def invert(fit: Fit, readings: Sequence[float], work: Work) -> list[Inverted]:
    """In the order of the readings, and then of the groups."""
    if not readings:
        return []
    limits.refuse_above(limits.READINGS, len(readings), "values to read back", "Split them.")
    if not (along := along_its_column(fit)):
        raise InputError(
            "x can be read back only from a curve along one column of numbers.", flags=["--invert"]
        )
    if isinstance(fit, CurveFit) and not fit.converged:
        raise InputError("x cannot be read back from a fit that did not converge.")
    by_group = []
    for group in range(len(along.labels)):
        by_group.append(_in_group(along, group, np.array(readings, dtype=np.float64)))
        work.check()
    return [answer for each in zip(*by_group, strict=True) for answers in each for answer in answers]


def read_readings(
    path: Path, response: str, reading: ReadOptions, edits: Sequence[Edit], work: Work
) -> tuple[float, ...]:
    """The response, if the file has its columns; or else the file's only column of numbers."""
    table = read_new_rows(path, reading, edits, work)
    numbers = [column for column in table.columns if column.kind == "number"]
    try:
        values = evaluate_numbers(parse(response, table), table, "The response")
    except InputError:
        if len(numbers) != 1:
            raise InputError(
                f"The measured values need a column “{response}”, or just one column of numbers. "
                f"“{path.name}” has {listing(table.names, 12)}."
            ) from None
        values = numbers[0].values
    if len(missing := np.flatnonzero(~np.isfinite(values)) + 1):
        raise InputError(
            f"“{path.name}” has no measured value in {rows_phrase(missing)}. Remove or fill those."
        )
    limits.refuse_above(limits.READINGS, len(values), "values to read back", "Split them.")
    return tuple(values.tolist())


def _in_group(along: Along, group: int, y: Floats) -> list[list[Inverted]]:
    label, own = along.labels[group], along.own(group)
    grid = _grid(own)
    curve = along.estimates(grid, group)
    within = (own.min() <= grid) & (grid <= own.max()) & np.isfinite(curve.values)
    above = curve.values > y[:, None]
    meets = (above[:, :-1] != above[:, 1:]) & within[:-1] & within[1:]
    which, places = np.nonzero(meets)
    wanted = y[which]

    def same_side(x: Floats) -> Mask:
        return np.asarray((along.values(x, group) > wanted) == above[which, places])

    def in_band(x: Floats) -> Mask:
        low, high = along.estimates(x, group).prediction
        return np.asarray((low <= wanted) & (wanted <= high))

    x = _edge(same_side, grid[places], grid[places + 1])
    # At a pole or a step the curve changes sides without passing through the value.
    slack = 1e-6 * np.abs(curve.values[places + 1] - curve.values[places]) + 1e-12 * np.abs(wanted)
    passes = np.abs(along.values(x, group) - wanted) <= slack
    outside = (wanted[:, None] < curve.prediction[0]) | (wanted[:, None] > curve.prediction[1])
    ends = []
    for beyond, order in ((grid < x[:, None], -1), (grid > x[:, None], 1)):
        left = (outside & beyond)[:, ::order]
        ends.append(np.where(left.any(axis=1), _edge(in_band, x, grid[::order][left.argmax(axis=1)]), np.nan))

    answers: list[list[Inverted]] = [[] for _ in y]
    counts = np.bincount(which[passes], minlength=len(y))
    for i, root, lower, upper in zip(which[passes], x[passes], ends[0][passes], ends[1][passes], strict=True):
        remarks = [f"one of {counts[i]} answers"] * int(counts[i] > 1)
        remarks += (f"no {side} limit" for side, end in (("lower", lower), ("upper", upper)) if np.isnan(end))
        answers[i].append(
            Inverted(float(y[i]), float(root), float(lower), float(upper), label, "; ".join(remarks))
        )
    least, most = (number(end(curve.values[within])) for end in (np.min, np.max))
    refusal = f"outside the curve's range over the data, {least} to {most}"
    return [
        each or [Inverted(value, np.nan, np.nan, np.nan, label, refusal)]
        for each, value in zip(answers, y.tolist(), strict=True)
    ]


def _grid(x: Floats) -> Floats:
    """Dense where the rows are, and sparse beyond them. It stops at zero if they do."""
    first, last = x.min(), x.max()
    further = (last - first) * np.geomspace(1e-4, _BEYOND, _GRID // 8)
    below = first * np.geomspace(1e-6, 1, _GRID // 8) if first >= 0 else first - further
    distinct = np.quantile(np.unique(x), np.linspace(0, 1, _GRID // 2))
    return np.unique(np.concatenate([below, distinct, np.linspace(first, last, _GRID), last + further]))


def _edge(holds: Callable[[Floats], Mask], inside: Floats, outside: Floats) -> Floats:
    """By bisection, for many intervals at once."""
    for _ in range(_HALVINGS * bool(len(inside))):
        middle = (inside + outside) / 2
        held = holds(middle)
        inside, outside = np.where(held, middle, inside), np.where(held, outside, middle)
    return inside
