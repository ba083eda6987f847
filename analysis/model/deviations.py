"""Recognising a column of standard deviations beside a mean, as in: dose, mean, sd, n."""

import re
from typing import NamedTuple

import numpy as np

from analysis.data.table import Column, Table

# "Se" is selenium.
_DEVIATION = re.compile(
    r"(?<![A-Za-z])((?i:s\.?d|sem|st(an)?d(ard)?[ ._]*(dev(iation)?|err(or)?)|std|stdev)"
    r"|se|SE|s\.e)(?![A-Za-z])"
)
_COUNTS = ("n", "count", "replicates")


class Summarised(NamedTuple):
    mean: Column
    deviation: Column
    repeats: Column | None


def summarised_in(table: Table) -> Summarised | None:
    """The table's last number columns, if their names and values say that they summarise replicates."""
    numbers = [column for column in table.columns if column.kind == "number"]
    count = numbers.pop() if numbers and numbers[-1].name.casefold() in _COUNTS else None
    if len(numbers) < 2 or len(table.columns) - bool(count) < 3:
        return None
    mean, deviation = numbers[-2:]
    is_deviation = _DEVIATION.search(deviation.name) and not np.any(deviation.values < 0)
    return Summarised(mean, deviation, count) if is_deviation and not _DEVIATION.search(mean.name) else None
