"""`forwardfit outliers`: the rows that the recommendation sets aside, or that the published rule flags."""

from typing import Any

import numpy as np

from analysis.arrays import Ints
from analysis.commands.command import Command, Output, Request
from analysis.commands.printing import text_table
from analysis.fitting.equation import equation
from analysis.fitting.least_squares import LeastSquares
from analysis.outliers.outlier_test import OutlierTest
from analysis.outliers.sheets import outlier_sheet
from analysis.recommendation.sheets import set_aside_sheet
from analysis.recommendation.verdict import outline
from analysis.wording import count, rows_phrase

_PATIENCE = 30  # seconds
_TOO_SLOW = "The forward search would take long, so its fields are empty. --form given runs it."


def _run(request: Request) -> Output:
    study = request.study
    design, found = study.design, study.get(study.recommending())
    evidence: OutlierTest | None
    if study.as_given:
        evidence = test = study.get(study.testing_rows(design.full_model))
        fit, rows, tested, notes = test.fit, test.outliers, test.evidence is not None, list(test.notes)
        if found.better and len(rows):
            notes.append(
                "These rows were judged by the terms as given. "
                f"Another form fits clearly better: try {outline(found.better)}."
            )
    else:
        fit, rows, tested = found.fit.ordinary, found.outliers, found.tested
        notes = [*filter(None, [found.refusal]), *found.doubts, *found.notes]
        step = study.testing_rows(found.model)  # mere evidence, which only the JSON holds
        is_quick = step.seconds(request.work) <= _PATIENCE
        evidence = study.get(step) if request.arguments.json and is_quick else None
        notes += [_TOO_SLOW] * (request.arguments.json and not is_quick)

    def text() -> str:
        kept = fit.design
        fitted = equation(kept, fit.model, fit.coefficients) if study.as_given else found.fit.equation()
        none = "No row is an outlier." if tested else "There are too few rows to test for outliers."
        blocks = [
            f"{count(len(rows), 'outlier')}: {rows_phrase(rows, 5)}." if len(rows) else none,
            text_table(outlier_sheet(design, fit, rows) if study.as_given else set_aside_sheet(found))
            if len(rows)
            else "",
            f"Fit to {count(kept.rows_used, 'row')}: {fitted}",
        ]
        return "\n\n".join(filter(None, blocks))

    return Output(lambda: _fields(fit, rows) | _search_fields(evidence), text, notes)


def _fields(fit: LeastSquares, rows: Ints) -> dict[str, Any]:
    return {
        "outliers": rows,
        "response": fit.design.response,
        "terms": fit.design.texts(fit.model),
        "coefficients": fit.coefficients,
        "residual_sd": fit.residual_sd,
    }


def _search_fields(test: OutlierTest | None) -> dict[str, Any]:
    if not test or not (evidence := test.evidence):
        return {"signal": None, "start": [], "m": [], "mdr": []}
    start, mdr = evidence.design.rows[evidence.search.path.start], np.abs(evidence.search.deletion_residuals)
    return {"signal": test.signal, "start": start, "m": evidence.m, "mdr": mdr}


COMMAND = Command(_run, form="auto", needs_full_model=True)
