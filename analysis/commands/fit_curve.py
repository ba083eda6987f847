"""What `forwardfit fit` and `recommend` print of a curve."""

from dataclasses import replace
from typing import Any

import numpy as np

from analysis.commands.command import Described, Request
from analysis.curves import sheets
from analysis.curves.along import along_its_column
from analysis.curves.calibration import read_readings
from analysis.curves.derived import derived_values
from analysis.curves.fit import CurveFit
from analysis.curves.groups import difference_sentence
from analysis.curves.setup import circular_response
from analysis.fitting.sheets import summary
from analysis.sheet import Sheet


def fitted_curve(request: Request) -> Described:
    study, project = request.study, request.project
    setup = study.get(study.setting_up_curve())
    if getattr(request.arguments, "--response") and setup.spec.response != project.model.response:
        raise circular_response(project.model.response)
    if path := request.arguments.invert_file:
        read = read_readings(path, setup.spec.response, project.reading, project.edits, request.work.part())
        typed = project.curve.readings if getattr(request.arguments, "--invert") else ()
        study = replace(study, project=replace(project, curve=replace(project.curve, readings=typed + read)))
    fit = study.get(study.fitting_curve())
    tests, answers = study.get(study.comparing_groups()), study.get(study.calibrating())
    fields = curve_fields(fit) | {
        "differences": [each._asdict() for each in tests],
        "inverted": [each._asdict() for each in answers],
    }
    blocks: list[str | Sheet] = [f"{heading(fit)}\n{summary(fit)}", fit.parameters]
    if tests:
        blocks += [sheets.difference_sheet(fit, tests), difference_sentence(tests)]
    if answers and (along := along_its_column(fit)):
        blocks.append(sheets.calibration_sheet(fit, along.column, answers))
    return fit, fields, lambda: blocks


def heading(fit: CurveFit) -> str:
    setup = fit.setup
    named = f"{setup.title}: {fit.design.response} = {setup.formula.plain}\n"
    return named * bool(setup.placed) + fit.equation()


def curve_fields(fit: CurveFit) -> dict[str, Any]:
    setup = fit.setup
    return {
        "curve": setup.placed and setup.placed.curve.name,
        "formula": setup.formula.text,
        "expression": sheets.expression(fit),
        "converged": fit.converged,
        "lower": fit.limits.lower,
        "upper": fit.limits.upper,
        "intervals": "profile" if fit.limits.profiled else "wald",
        "remarks": fit.remarks,
        "derived": [each._asdict() for each in derived_values(fit)],
        "groups": [_group(fit, code) for code in range(len(setup.labels))] if setup.groups else [],
    }


def _group(fit: CurveFit, code: int) -> dict[str, Any]:
    places, own = fit.setup.problem.places[code], fit.setup.problem.groups == code
    return {
        "level": fit.setup.labels[code],
        "rows_used": len(np.unique(fit.design.rows[own])),
        "coefficient_names": fit.setup.formula.names,
        "coefficients": fit.coefficients[places],
        "standard_errors": fit.standard_errors[places],
        "lower": fit.limits.lower[places],
        "upper": fit.limits.upper[places],
        "sse": float(np.sum(fit.ordinary.whitened(fit.residuals)[own] ** 2)),
    }
