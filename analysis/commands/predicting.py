"""`--predict`, which `fit` and `recommend` share."""

import argparse
from pathlib import Path
from typing import Any, NamedTuple

from analysis.commands.command import Request
from analysis.data.table import Table
from analysis.fitting.fit import Fit
from analysis.fitting.new_rows import read_new_rows
from analysis.fitting.prediction import predict
from analysis.fitting.sheets import prediction_sheet, prediction_warning
from analysis.sheet import Sheet


class Predicted(NamedTuple):
    fields: dict[str, Any]
    sheets: list[Sheet]
    notes: list[str]


def add_predict_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--predict", metavar="FILE", type=Path, help="Predict the rows of this file.")


def rows_to_predict(request: Request) -> Table | None:
    """Read before the analysis, so that a wrong name costs no time."""
    path, project = request.arguments.predict, request.project
    return read_new_rows(path, project.reading, project.edits, request.work.part()) if path else None


def predicted(fit: Fit, new_rows: Table | None) -> Predicted:
    if new_rows is None:
        return Predicted({}, [], [])
    predictions = predict(fit, new_rows)
    estimates = predictions.estimates
    fields = {
        "values": estimates.values,
        "means": estimates.means,
        "standard_errors": estimates.standard_errors,
        "confidence_lower": estimates.confidence[0],
        "confidence_upper": estimates.confidence[1],
        "prediction_lower": estimates.prediction[0],
        "prediction_upper": estimates.prediction[1],
        "extrapolated": predictions.extrapolated,
        "remarks": predictions.remarks,
    }
    notes = [*filter(None, [prediction_warning(predictions)]), *predictions.notes]
    notes += (f"In the rows to predict: {note}" for note in new_rows.notes)
    return Predicted({"predictions": fields}, [prediction_sheet(predictions)], notes)
