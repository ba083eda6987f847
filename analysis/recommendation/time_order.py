"""Whether a table's rows have an order in time, or have merely been sorted."""

import numpy as np

from analysis.arrays import Floats
from analysis.data.names import names_time
from analysis.data.table import Column
from analysis.model.design import Design
from analysis.model.expression import columns_in, parse
from analysis.model.serial import Timeline

_EVEN, _MOSTLY = 0.15, 0.75  # gaps that are so near the median one, and their share in a clock
_ONE_WAY, _LEAST_STEPS = 0.8, 8  # of the steps
_IN_RUNS = 0.5  # of the changes of value that a random order would have
_CLIMB, _JITTER = 0.8, -0.35  # correlations: with the place in the file, and of one step with the next


def timeline_of(design: Design) -> Timeline:
    """That of a date, or of a column that is named and spaced like a clock, or else that of the file."""
    explained = columns_in(parse(design.response, design.table))
    for column in design.table.columns:
        if _tells_time(column) and column.name not in explained and not column.has_levels:
            gaps = np.diff(np.sort(column.values[design.rows - 1]))
            if np.all(gaps > 0):
                step = float(np.median(gaps))
                if column.kind == "date" or np.mean(np.abs(gaps / step - 1) < _EVEN) >= _MOSTLY:
                    return Timeline(column.name, column.values / step, step)
    return Timeline("", np.arange(design.table.row_count, dtype=float))


def is_merely_sorted(design: Design) -> bool:
    """Or grouped, by the response or a column. Any misfit then looks like dependence."""
    columns = list(design.table.columns)
    calendar = [each for each in columns if _tells_time(each)]
    if len(calendar) > 1 or any(each.kind == "date" for each in calendar):  # such as a year and a month
        columns = [each for each in columns if each not in calendar]
    used = {name for term in design.terms for name in term.variables}
    for column in columns:
        values = column.values[design.rows - 1]
        # Two values that the model can use, as before and after a new policy, are no sign of sorting.
        if _is_in_runs(values, 3 if column.name in used else 2):
            return True
        if not column.has_levels and not column.identifier and _goes_one_way(values):
            return True
    return _goes_one_way(design.y) or _follows_a_hidden_key(design.y)


def _tells_time(column: Column) -> bool:
    return column.kind == "date" or names_time(column.name)


def _goes_one_way(values: Floats) -> bool:
    """Nearly always, which allows for sorting within blocks."""
    steps = np.diff(values)
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(max(rises, falls) >= max(_ONE_WAY * (rises + falls), _LEAST_STEPS))


def _is_in_runs(values: Floats, least_levels: int) -> bool:
    values = values[~np.isnan(values)]
    shares = np.unique(values, return_counts=True)[1] / max(len(values), 1)
    by_chance = len(values) * (1 - shares @ shares)
    return bool(len(shares) >= least_levels and np.count_nonzero(np.diff(values)) < _IN_RUNS * by_chance - 2)


def _follows_a_hidden_key(y: Floats) -> bool:
    """It climbs with the rows, and jitters about the climb: unlike a walk's, each step undoes the last."""
    ranks = np.argsort(np.argsort(y, kind="stable")) / len(y)
    climb = abs(float(np.corrcoef(ranks, np.arange(len(y)))[0, 1]))
    return climb > _CLIMB and autocorrelation(np.diff(ranks)) < _JITTER


def autocorrelation(values: Floats) -> float:
    values = values - values.mean()
    return float(values[1:] @ values[:-1]) / (float(values @ values) or 1.0)
