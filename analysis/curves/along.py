"""A fitted curve along one column, with its bands."""

from dataclasses import dataclass, replace

import numpy as np

from analysis.arrays import Floats
from analysis.curves.fit import CurveFit
from analysis.data.table import Column, Table
from analysis.fitting.new_rows import variables_of
from analysis.fitting.prediction import Estimates, estimates_at


@dataclass(frozen=True, eq=False)
class Along:
    fit: CurveFit
    column: Column  # on the rows of the fit

    def table(self, x: Floats, group: int) -> Table:
        columns = [replace(self.column, values=x)]
        if groups := self.fit.setup.groups:
            columns.append(replace(groups.column, values=np.full(len(x), groups.values[group])))
        return Table(tuple(columns))

    def values(self, x: Floats, group: int, point: Floats) -> Floats:
        return self.fit.setup.at(point, self.table(x, group))[0]

    def estimates(self, x: Floats, group: int) -> Estimates:
        """Weights that are an expression of x or of the response, as 1/y², shape the band for a new row."""
        fit, table = self.fit, self.table(x, group)
        if response := fit.design.table.find(fit.design.response):
            table = Table((*table.columns, replace(response, values=fit.at(table)[0])))
        with np.errstate(all="ignore"):
            return estimates_at(fit, table)


def along_its_column(fit: CurveFit) -> Along | None:
    """None unless the curve is a function of one column of numbers, and of its groups."""
    groups = fit.setup.groups
    columns = [
        each for each in variables_of(fit.design, fit.model) if not groups or each.name != groups.column.name
    ]
    is_plain = len(columns) == 1 and not columns[0].has_levels and np.ptp(columns[0].values) > 0
    return Along(fit, columns[0]) if is_plain else None
