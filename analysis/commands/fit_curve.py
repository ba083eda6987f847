"""What `forwardfit fit` prints of a curve."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from analysis.commands.command import Request
from analysis.curves import sheets
from analysis.curves.along import along_its_column
from analysis.curves.calibration import read_readings
from analysis.curves.derived import derived_values
from analysis.curves.fit import CurveFit
from analysis.curves.groups import difference_sentence
from analysis.curves.options import CurveOptions
from analysis.curves.setup import circular_response
from analysis.errors import InputError
from analysis.fitting.fit import Fit
from analysis.fitting.sheets import summary
from analysis.sheet import Sheet

# A fit, the fields that are its kind's own, and the blocks of its text.
Described = tuple[Fit, dict[str, Any], Callable[[], list[str | Sheet]]]


def check_curve_flags(request: Request) -> None:
    """A flag that would be ignored is refused."""
    flags = [option.flag for option in CurveOptions.options().values()]
    given = [str(flag) for flag in flags if getattr(request.arguments, str(flag))]
    given += ["--invert-file"] * bool(request.arguments.invert_file)
    if given and request.arguments.term:
        raise InputError(f"Give terms (--term) or a curve ({given[0]}), not both.")
    if given and not request.fits_curve:
        raise InputError(f"{given[0]} needs a curve. Give a formula (--formula) or a name (--curve).")
    if "--x" in given and request.project.curve.name is None:
        raise InputError("--x belongs to a named curve (--curve). A formula names its columns itself.")
    if request.fits_curve and (request.arguments.compare_solvers or getattr(request.arguments, "--solver")):
        raise InputError("The choice of solvers is for linear models. A curve has one solver.")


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
    fields = {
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
        "differences": [each._asdict() for each in tests],
        "inverted": [each._asdict() for each in answers],
    }
    title = [f"{setup.placed.curve.title}: {setup.formula.text}"] if setup.placed else []
    blocks: list[str | Sheet] = ["\n".join([*title, *sheets.equations(fit), summary(fit)])]
    blocks.append(sheets.parameter_sheet(fit))
    if tests:
        blocks += [sheets.difference_sheet(tests), difference_sentence(tests)]
    if answers and (along := along_its_column(fit)):
        blocks.append(sheets.calibration_sheet(fit, along.column, answers))
    return fit, fields, lambda: blocks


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
