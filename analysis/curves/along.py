"""A fit along one column, with its bands: a curve, or a linear model of a number and perhaps a category."""

from dataclasses import dataclass, replace

import numpy as np

from analysis.arrays import Floats
from analysis.curves.fit import CurveFit
from analysis.curves.setup import Groups
from analysis.data.table import Column, Table
from analysis.fitting.fit import Fit
from analysis.fitting.new_rows import variables_of
from analysis.fitting.prediction import Estimates, estimates_at


@dataclass(frozen=True, eq=False)
class Along:
    fit: Fit
    column: Column  # on the rows of the fit
    groups: Groups | None

    @property
    def labels(self) -> tuple[str, ...]:
        return self.groups.labels if self.groups else ("",)

    def own(self, group: int) -> Floats:
        """The column in this group's rows."""
        if not self.groups:
            return self.column.values
        codes = self.groups.codes(self.groups.column.values[self.fit.design.rows - 1])
        return np.asarray(self.column.values[codes == group])

    def table(self, x: Floats, group: int) -> Table:
        columns = [replace(self.column, values=x)]
        if groups := self.groups:
            columns.append(replace(groups.column, values=np.full(len(x), groups.values[group])))
        return Table(tuple(columns))

    def values(self, x: Floats, group: int) -> Floats:
        outcome = self.fit.outcome
        return outcome.predicted(self.fit.at(outcome.holding(self.table(x, group)))[0])

    def estimates(self, x: Floats, group: int) -> Estimates:
        """Weights that are an expression of x or of the response, as 1/y², shape the band for a new row."""
        fit, table = self.fit, self.table(x, group)
        if response := fit.design.table.find(fit.outcome.name):
            table = Table((*table.columns, replace(response, values=self.values(x, group))))
        with np.errstate(all="ignore"):
            return estimates_at(fit, table)


def along_its_column(fit: Fit) -> Along | None:
    """None unless the fit is a function of one column of numbers, and of its groups."""
    variables = variables_of(fit.design, fit.model)
    groups = fit.setup.groups if isinstance(fit, CurveFit) else _first_category(fit, variables)
    columns = [each for each in variables if not groups or each.name != groups.column.name]
    is_plain = len(columns) == 1 and not columns[0].has_levels and np.ptp(columns[0].values) > 0
    return Along(fit, columns[0], groups) if is_plain else None


def _first_category(fit: Fit, variables: list[Column]) -> Groups | None:
    for each in variables:
        if each.has_levels:
            codes = np.unique(each.values)
            labels = tuple(each.levels[int(code)] for code in codes)
            return Groups(fit.design.table.column(each.name), codes, labels)
    return None
