"""A fitted curve as an equation to export, and as a section of the report."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce

import numpy as np

from analysis.curves import sheets
from analysis.curves.displays import calibration_table
from analysis.curves.fit import CurveFit
from analysis.curves.groups import difference_sentence
from analysis.errors import InputError
from analysis.export.document import Paragraph, Part, TablePart
from analysis.export.equation import Equation, Refit
from analysis.fitting.fit import Fit
from analysis.model.design import DesignTerm
from analysis.model.evaluation import Coding
from analysis.model.expression import Node, fold, number_node, parse
from analysis.project.project import Project
from analysis.study import Study
from analysis.work import Work


def equation_of(project: Project, fit: Fit) -> Equation:
    """Of a linear model or of a curve, which is one term with numbers for its parameters."""
    if not isinstance(fit, CurveFit):
        return Equation(project, fit.design, fit.model, fit.coefficients)
    setup, values, held = fit.setup, fit.coefficients.tolist(), fit.setup.is_held(fit.coefficients)
    names = list(setup.names)
    while any(map(fit.design.table.find, names)):  # inside a formula, a column would hide it
        names = [f"{name}_" for name in names]

    def number(j: int) -> Node:
        size = number_node(abs(values[j]))
        return Node("operator", "-", (size,)) if values[j] < 0 else size

    refit = Refit(
        _with_coefficients(fit, lambda j: number(j) if held[j] else Node("parameter", names[j])),
        {name: value for name, value, is_held in zip(names, values, held, strict=True) if not is_held},
    )
    codings = (
        {setup.groups.column.name: Coding(setup.labels)}
        if setup.problem.varying.any() and setup.groups
        else {}
    )
    term = DesignTerm(setup.formula.text, _with_coefficients(fit, number), False, 0, codings)
    design = replace(fit.design, terms=(term,), X=fit.fitted[:, None])
    return Equation(project, design, (0,), np.ones(1), refit)


def curve_parts(study: Study) -> Iterator[Part]:
    """What is read from the fit on show: how a curve's groups differ, and the values read back."""
    try:
        fit = study.get(study.shown.fitting())
        if study.shows_curve and (tests := study.get(study.comparing_groups())):
            yield TablePart(difference_sentence(tests), sheets.difference_sheet(fit, tests))
        if sheet := calibration_table(fit, study.get(study.calibrating()), Work()).sheet:
            yield TablePart(f"{sheet.title}.", sheet)
    except InputError as error:
        yield Paragraph(str(error))


def _with_coefficients(fit: CurveFit, written: Callable[[int], Node]) -> Node:
    """A parameter that differs between the groups becomes a sum over their conditions."""
    setup = fit.setup
    conditions = [parse(text, fit.design.table) for text in setup.groups.conditions] if setup.groups else []

    def combine(node: Node, arguments: list[Node]) -> Node:
        if node.kind != "parameter":
            return Node(node.kind, node.text, tuple(arguments))
        places = setup.problem.places[:, setup.formula.position(node.text)].tolist()
        if places[0] == places[-1]:
            return written(places[0])
        cases = (
            Node("operator", "*", (written(j), holds)) for j, holds in zip(places, conditions, strict=True)
        )
        return reduce(lambda total, case: Node("operator", "+", (total, case)), cases)

    return fold(setup.formula.node, combine)
