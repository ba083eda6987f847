"""Writing what the search has found as terms of the library, which a person could have typed."""

import math
from collections.abc import Iterable

import numpy as np

from analysis.arrays import Floats
from analysis.kernels.form.descent import NONE
from analysis.model.expression import operand, quote
from analysis.recommendation.candidates import Candidates, Members

_KNOT_TOLERANCE = 0.025  # of the range of the half of the rows that lie round a knot
_FAR_FROM_ZERO = 8  # standard deviations; beyond that, powers and products would cancel in the equation


def with_ancestors(candidates: Candidates, members: Iterable[int]) -> Members:
    wanted = set(members)
    for member in reversed(range(max(wanted, default=-1) + 1)):
        if member in wanted:
            wanted.update(candidates.shapes[member].parents)
    return tuple(sorted(wanted))


def library_order(candidates: Candidates, members: Members) -> Members:
    """The library's own terms, then each variable's shapes, then the products."""
    given = range(candidates.variables)

    def place(member: int) -> tuple[bool, int, int]:
        variable = candidates.shapes[member].variable
        return variable == NONE, variable, member

    return (*given, *sorted(set(with_ancestors(candidates, members)).difference(given), key=place))


def text_of(candidates: Candidates, member: int) -> str:
    shape, design = candidates.shapes[member], candidates.sample.design
    if shape.kind == "product":
        left, right = (_factor(candidates, parent) for parent in shape.parents)
        return f"{left}*{right}"
    if shape.kind == "power":
        base = shape.parents[0]
        while candidates.shapes[base].parents:
            base = candidates.shapes[base].parents[0]
        return f"{_factor(candidates, base)}^{shape.number:g}"
    term = design.terms[shape.variable]
    if shape.kind == "given":
        return term.text
    x, argument = (
        operand(term.text, design.table),
        quote(term.node.text) if term.node.kind == "column" else term.text,
    )
    if shape.kind == "reciprocal":
        return f"1/{x}"
    if shape.kind not in ("above", "below"):
        return f"{shape.kind}({argument})"
    knot = _round_knot(shape.number, candidates.sample.X[term.first_column])
    if shape.kind == "above" and not shape.logged:
        return f"max({_less(x, knot) if knot else argument}, 0)"
    held = f"{'max' if shape.kind == 'above' else 'min'}({argument}, {knot:.15g})"
    return f"log({held})" if shape.logged else held


def _factor(candidates: Candidates, member: int) -> str:
    shape, sample = candidates.shapes[member], candidates.sample
    text = operand(text_of(candidates, member), sample.design.table)
    term = sample.design.terms[shape.variable]
    if term.codings or shape.kind not in ("given", "log", "below") or not sample.design.intercept:
        return text
    values = sample.X[term.first_column]
    values = np.minimum(values, shape.number) if shape.kind == "below" else values
    values = np.log(values) if shape.logged else values
    middle, spread = float(values.mean()), float(values.std())
    return (
        f"({_less(text, _roundest(middle, spread))})" if abs(middle) > _FAR_FROM_ZERO * spread > 0 else text
    )


def _less(text: str, value: float) -> str:
    return f"{text} {'+' if value < 0 else '-'} {abs(value):.15g}"


def _round_knot(knot: float, x: Floats) -> float:
    share = np.mean(x <= knot)
    low, high = np.quantile(x, np.clip([share - 0.25, share + 0.25], 0.02, 0.98))
    tolerance = min(_KNOT_TOLERANCE * (high - low), (knot - x.min()) / 4, (x.max() - knot) / 4)
    return _roundest(knot, float(tolerance)) if tolerance > 0 else knot


def _roundest(value: float, tolerance: float) -> float:
    """The number with the fewest digits that is this near."""
    digits = -math.ceil(math.log10(abs(value) + tolerance))
    while abs(round(value, digits) - value) > tolerance:
        digits += 1
    return round(value, digits) + 0.0
