"""What the window and the report show of a curve. Each of these is run on a worker."""

from typing import NamedTuple

from analysis.curves import sheets
from analysis.curves.along import along_its_column
from analysis.curves.calibration import Inverted
from analysis.curves.fit import CurveFit
from analysis.curves.groups import Difference, difference_sentence
from analysis.fitting.fit import Fit
from analysis.fitting.inference import selection_remark
from analysis.fitting.sheets import summary
from analysis.sheet import Sheet
from analysis.work import Work


class Tabled(NamedTuple):
    sheet: Sheet | None
    message: str


def parameter_table(fit: CurveFit, _: Work) -> Tabled:
    remark = [selection_remark(fit)] if fit.choice else []
    return Tabled(fit.parameters, " ".join([*fit.notes, summary(fit), *remark, *fit.design.notes]))


def difference_table(fit: CurveFit, tests: list[Difference], _: Work) -> Tabled:
    if not tests:
        return Tabled(None, "Choose a column of groups above the curve, to fit and compare a curve for each.")
    return Tabled(sheets.difference_sheet(fit, tests), difference_sentence(tests))


def calibration_table(fit: Fit, answers: list[Inverted], _: Work) -> Tabled:
    if not (answers and (along := along_its_column(fit))):
        return Tabled(None, "")
    return Tabled(sheets.calibration_sheet(fit, along.column, answers), "")
