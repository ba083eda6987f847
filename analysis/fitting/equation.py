"""A fitted model in one line of plain text, rounded for the screen."""

import numpy as np

from analysis.arrays import Floats
from analysis.model.design import Design, DesignTerm, Model
from analysis.model.expression import BINDING

_FEWEST_DIGITS = 4
_MOST_DIGITS = 15
_SAMPLE = 200


def equation(design: Design, model: Model, coefficients: Floats) -> str:
    """As "y = 1.5 − 2·x + 0.25·group[B]". Aliased columns, whose coefficient is zero, are left out."""
    factors = [""] * design.intercept + [name for index in model for name in _factors(design.terms[index])]
    digits = digits_needed(design, model, coefficients)
    summands = [
        f"{'−' if value < 0 else '+'} {abs(value):.{digits}g}{factor}"
        for value, factor in zip(coefficients.tolist(), factors, strict=True)
        if abs(value) > 0
    ]
    total = " ".join(summands) or "+ 0"
    return f"{design.response} = {total[0].strip('+')}{total[2:]}"


def digits_needed(design: Design, model: Model, coefficients: Floats) -> int:
    """More where the terms cancel, as in a cubic in calendar years, so that the equation still fits."""
    rows = slice(None, None, design.n // _SAMPLE + 1)
    largest_sum = np.nansum(np.abs(design.X[rows][:, design.columns_of(model)] * coefficients), axis=1).max()
    spread = np.ptp(design.y[rows])
    if not largest_sum > spread > 0:
        return _FEWEST_DIGITS
    return int(
        np.clip(np.log10(largest_sum) - np.log10(spread) + _FEWEST_DIGITS, _FEWEST_DIGITS, _MOST_DIGITS)
    )


def _factors(term: DesignTerm) -> list[str]:
    loose = term.node.kind == "operator" and BINDING.get(term.node.text, 0) < BINDING["*"]
    bracketed = loose or term.text[0].isdigit()
    return [f"·({name})" if bracketed else f"·{name}" for name in term.column_names]
