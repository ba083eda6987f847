"""`forwardfit fit`: one model with all the terms, or a curve."""

import argparse
from pathlib import Path
from typing import Any

from analysis.commands.command import Command, Described, Output, Request
from analysis.commands.predicting import add_predict_flag, predicted, rows_to_predict
from analysis.commands.printing import text_table
from analysis.curves.options import CurveOptions
from analysis.errors import InputError
from analysis.fitting import sheets
from analysis.fitting.fit import Fit
from analysis.fitting.inference import coefficient_tests, selection_remark, term_tests
from analysis.late import late
from analysis.sheet import Sheet


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    add_predict_flag(parser)
    parser.add_argument(
        "--invert-file",
        metavar="FILE",
        type=Path,
        help="Read x back from each measured response in this file.",
    )
    parser.add_argument("--compare-solvers", action="store_true", help="Show every solver's answer.")
    parser.add_argument("--rows", action="store_true", help="Show each row's residual, leverage and weight.")


def _run(request: Request) -> Output:
    arguments, work, new_rows = request.arguments, request.work, rows_to_predict(request)
    _check_curve_flags(request)
    fit, fields, blocks = (late.commands.fit_curve.fitted_curve if request.fits_curve else _fitted_terms)(
        request
    )
    fields, notes = _fields(fit) | fields, list(fit.notes)
    further: list[Sheet] = []
    if arguments.compare_solvers:
        answers = late.fitting.solvers.compare_solvers(fit.ordinary, work)
        further.append(sheets.solver_sheet(fit, answers))
        fields["solvers"] = [{k: v for k, v in vars(each).items() if k != "residuals"} for each in answers]
    if arguments.rows:
        further.append(sheets.row_sheet(fit))
        fields["rows"] = {_key(field.heading): field.values for field in further[-1].fields}
    predictions = predicted(fit, new_rows)
    fields, further, notes = (
        fields | predictions.fields,
        further + predictions.sheets,
        notes + predictions.notes,
    )
    return Output(lambda: fields, lambda: "\n\n".join(filter(None, map(_text, [*blocks(), *further]))), notes)


def _check_curve_flags(request: Request) -> None:
    """A flag that would be ignored is refused."""
    flags = [option.flag for option in CurveOptions.options().values()]
    given = [str(flag) for flag in flags if getattr(request.arguments, str(flag))]
    given += ["--invert-file"] * bool(request.arguments.invert_file)
    if given and request.arguments.term:
        raise InputError(f"Give terms (--term) or a curve ({given[0]}), not both.")
    idle = [
        flag for flag in given if not (request.fits_curve and "invert" in flag)
    ]  # a found curve reads back
    if idle and not request.project.curve.chosen:
        raise InputError(f"{idle[0]} needs a curve. Give a formula (--formula) or a name (--curve).")
    if "--x" in given and request.project.curve.name is None:
        raise InputError("--x belongs to a named curve (--curve). A formula names its columns itself.")
    if request.fits_curve and (request.arguments.compare_solvers or getattr(request.arguments, "--solver")):
        raise InputError("The choice of solvers is for linear models. A curve has one solver.")


def _fitted_terms(request: Request) -> Described:
    study = request.study
    fit = study.get(study.fitting(study.design.full_model if study.as_given else None))
    fields = {**vars(coefficient_tests(fit)), "anova": term_tests(fit)}

    def blocks() -> list[str | Sheet]:
        heading = f"{fit.equation()}\n{sheets.summary(fit)}"
        return [heading, sheets.coefficient_sheet(fit), sheets.anova_sheet(fit), selection_remark(fit)]

    return fit, fields, blocks


def _key(heading: str) -> str:
    return "outlier" if heading == "Far" else heading.lower().replace("'", "").replace(" ", "_")


def _fields(fit: Fit) -> dict[str, Any]:
    fields = {
        "method": fit.options.method,
        "coefficient_names": fit.names,
        "coefficients": fit.coefficients,
        "standard_errors": fit.standard_errors,
        "aliased": [fit.names[j] for j in fit.ordinary.aliased],
        "sse": fit.sse,
        "residual_sd": fit.residual_sd,
        "residual_df": fit.residual_df,
        "r_squared": fit.r_squared,
        "adj_r2": fit.adjusted_r_squared,
        "rank": fit.rank,
        "aic": fit.aic,
        "bic": fit.bic,
    }
    if fit.robust:
        robust_fields = ("scale", "outliers", "objective", "raw_coefficients")
        fields |= {name: getattr(fit.robust, name) for name in robust_fields}
    return fields


def _text(block: str | Sheet) -> str:
    return block if isinstance(block, str) else f"{block.title}\n{text_table(block)}"


COMMAND = Command(_run, ("model", "curve", "fit"), _add_arguments)
