"""What to do next, when the table allows no verdict worth the name."""

import numpy as np

from analysis.model.design import Design
from analysis.model.spec import ModelSpec

_ENOUGH_ROWS = 0.75  # of those not excluded


def advice_on(design: Design, spec: ModelSpec) -> str:
    offered = design.table.row_count - len(spec.excluded_rows)
    if design.rows_used < _ENOUGH_ROWS * offered:
        left = f"{design.rows_used:,} of {offered:,} rows"
        return f"Missing values leave only {left}: leave out the terms that cause them."
    if np.ptp(design.y) == 0:
        return "The response never varies, so there is nothing to explain: choose another column."
    if not design.terms:
        return "There are no terms to choose from: add one, such as a time trend."
    if design.n <= design.X.shape[1] + 1:
        return "There are too few rows to tell these models apart: add rows, or use fewer terms."
    return ""
