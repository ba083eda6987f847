"""`forwardfit recommend`: the model to use, and the rows that change the choice."""

import argparse
from typing import Any

from analysis.commands.command import Command, Output, Request
from analysis.commands.predicting import add_predict_flag, predicted, rows_to_predict
from analysis.commands.printing import text_table
from analysis.errors import InputError
from analysis.fitting.inference import coefficient_tests, selection_remark
from analysis.fitting.sheets import coefficient_sheet
from analysis.late import late
from analysis.recommendation.result import Recommendation
from analysis.recommendation.sheets import comparison_line, comparison_sheet, runner_up_sheet
from analysis.sheet import Sheet
from analysis.validation.words import checked_verdict

_QUICKLY_CHECKED = 50_000  # cells


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    add_predict_flag(parser)
    parser.add_argument(
        "--checks",
        action=argparse.BooleanOptionalAction,
        help="Add the typical miss and the rows that the choice rests on to the verdict, which takes about "
        "ten times as long. Default: yes for a small table, unless with --json.",
    )


def _verdict(request: Request, found: Recommendation) -> str:
    study, wanted = request.study, request.arguments.checks
    if wanted is None and not request.arguments.json and not found.refusal:
        wanted = study.procedure.cells <= _QUICKLY_CHECKED
    return str(checked_verdict(found, study.get(study.checking()) if wanted and not found.refusal else None))


def _run(request: Request) -> Output:
    study = request.study
    new_rows = rows_to_predict(request)
    found = study.get(study.recommending())
    if new_rows and found.refusal:
        raise InputError(f"There is no model to predict with. {found.refusal}")
    fields, sheets, notes = predicted(found.fit, new_rows)
    verdict = _verdict(request, found)
    return Output(
        lambda: {"verdict": verdict} | _fields(found) | fields,
        lambda: _text(found, verdict, sheets),
        [*found.notes, *(found.fit.notes if found.curve else ()), *notes],
    )


def _fields(recommendation: Recommendation) -> dict[str, Any]:
    design, tests = recommendation.design, coefficient_tests(recommendation.fit)
    curve = recommendation.curve
    fields = {
        "criterion": recommendation.criterion,
        "proven": recommendation.proven,
        "response": design.response,
        "errors": {
            "spread": recommendation.errors.spread_in_words,
            "tails": recommendation.errors.tails_in_words,
            "autocorrelation": design.serial and design.serial.correlation,
        },
        "terms": design.texts(recommendation.model),
        "coefficient_names": recommendation.fit.names,
        "coefficients": recommendation.fit.coefficients,
        "standard_errors": recommendation.fit.standard_errors,
        "lower": tests.lower,
        "upper": tests.upper,
        "p": tests.p,
        "outliers": recommendation.outliers,
        "responsible": recommendation.responsible,
        "runners_up": list(map(design.texts, recommendation.runners_up)),
        "all_rows_terms": design.texts(recommendation.all_rows_model),
        "all_rows_coefficients": recommendation.all_rows_fit.coefficients,
        "better_response": recommendation.better_response or None,
        "curve": None,
        "formula": None,
        "rival_curves": [rival.title for rival in curve.rivals] if curve else [],
    }
    return fields | late.commands.fit_curve.curve_fields(curve.fit) if curve else fields


def _text(recommendation: Recommendation, verdict: str, further: list[Sheet]) -> str:
    if recommendation.refusal:
        return recommendation.refusal
    fit, curve = recommendation.fit, recommendation.curve
    blocks = [
        verdict,
        late.commands.fit_curve.heading(curve.fit) if curve else fit.equation(),
        text_table(coefficient_sheet(fit)),
        selection_remark(fit),
        text_table(comparison_sheet(recommendation)) if len(recommendation.outliers) else "",
        comparison_line(recommendation),
        text_table(runner_up_sheet(recommendation)),
        *(f"{sheet.title}\n{text_table(sheet)}" for sheet in further),
    ]
    return "\n\n".join(filter(None, blocks))


COMMAND = Command(_run, ("model", "ranking"), _add_arguments, form="auto", shows_answer=True)
