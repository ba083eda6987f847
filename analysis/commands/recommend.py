"""`forwardfit recommend`: the model to use, and the rows that change the choice."""

from typing import Any

from analysis.commands.command import Command, Output, Request
from analysis.commands.printing import text_table
from analysis.fitting.equation import equation
from analysis.recommendation.result import Recommendation
from analysis.recommendation.sheets import comparison_line, comparison_sheet, runner_up_sheet
from analysis.recommendation.verdict import CHOSEN_TERMS_CAVEAT, verdict_on


def _run(request: Request) -> Output:
    study = request.study
    recommendation = study.get(study.recommending())
    notes = (*filter(None, [study.advice]), *recommendation.notes)
    return Output(lambda: _fields(recommendation), lambda: _text(recommendation), notes)


def _fields(recommendation: Recommendation) -> dict[str, Any]:
    design = recommendation.design
    return {
        "verdict": str(verdict_on(recommendation)),
        "criterion": recommendation.ranking.criterion,
        "terms": design.texts(recommendation.model),
        "coefficient_names": recommendation.fit.names,
        "coefficients": recommendation.fit.coefficients,
        "standard_errors": recommendation.fit.standard_errors,
        "outliers": recommendation.outliers,
        "responsible": recommendation.responsible,
        "runners_up": list(map(design.texts, recommendation.runners_up)),
        "all_rows_terms": design.texts(recommendation.all_rows_model),
        "all_rows_coefficients": recommendation.all_rows_fit.coefficients,
        "better_response": recommendation.better_response or None,
    }


def _text(recommendation: Recommendation) -> str:
    fit = recommendation.fit
    return "\n\n".join(
        [
            str(verdict_on(recommendation)),
            equation(fit.design, fit.model, fit.coefficients),
            text_table(comparison_sheet(recommendation)),
            comparison_line(recommendation),
            text_table(runner_up_sheet(recommendation)),
            CHOSEN_TERMS_CAVEAT,
        ]
    )


COMMAND = Command(_run, sections=("model", "ranking"))
