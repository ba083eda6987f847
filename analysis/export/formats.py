"""The notations in which a model can be exported."""

from typing import NamedTuple

from analysis.export.latex import Latex
from analysis.export.notation import Notation
from analysis.export.python_code import Python
from analysis.export.r_code import R
from analysis.export.spreadsheet_formula import Spreadsheet


class Format(NamedTuple):
    notation: type[Notation]
    suffix: str
    use: str


FORMATS = {
    "Text": Format(Notation, ".txt", "As ForwardFit writes expressions. A date counts as days since 1970."),
    "LaTeX": Format(Latex, ".tex", "Needs the amsmath package. A date counts as days since 1970."),
    "Python": Format(Python, ".py", "Needs numpy. Pass a dict of columns, or a pandas data frame."),
    "R": Format(R, ".R", "Holds the data, a function for these predictions, and the least-squares call."),
    "Spreadsheet": Format(
        Spreadsheet,
        ".txt",
        "For a sheet with the table's columns from A and headings in row 1. Paste in row 2, and fill down.",
    ),
}
