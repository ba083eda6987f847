"""`forwardfit outliers`: the rows that do not follow the model with all the terms."""

from typing import Any

import numpy as np

from analysis.commands.command import Command, Output, Request
from analysis.commands.printing import text_table
from analysis.fitting.equation import equation
from analysis.outliers.outlier_test import OutlierTest
from analysis.outliers.sheets import outlier_sheet
from analysis.recommendation.transformation import better_response
from analysis.recommendation.verdict import TRANSFORM_ADVICE, outlier_summary
from analysis.wording import count


def _run(request: Request) -> Output:
    study = request.study
    test = study.get(study.testing_rows(study.design.full_model))
    response = better_response(test, study.project.seed, request.work)
    notes = (*test.notes, f"{TRANSFORM_ADVICE}try {response}.") if response else test.notes
    return Output(lambda: _fields(test), lambda: _text(test), notes)


def _fields(test: OutlierTest) -> dict[str, Any]:
    fields = {
        "outliers": test.outliers,
        "signal": test.signal,
        "terms": test.design.texts(test.model),
        "coefficients": test.fit.coefficients,
        "residual_sd": test.fit.residual_sd,
    }
    if not (evidence := test.evidence):
        return fields | {"start": [], "m": [], "mdr": []}
    start = evidence.design.rows[evidence.search.path.start]
    return fields | {"start": start, "m": evidence.m, "mdr": np.abs(evidence.search.deletion_residuals)}


def _text(test: OutlierTest) -> str:
    kept = test.fit.design
    blocks = [
        outlier_summary(test),
        text_table(outlier_sheet(test)) if len(test.outliers) else "",
        f"Fit to {count(kept.rows_used, 'row')}: {equation(kept, test.model, test.fit.coefficients)}",
    ]
    return "\n\n".join(filter(None, blocks))


COMMAND = Command(_run)
