"""How coarsely the response was recorded. Rounding to a step d leaves an error of variance d²/12."""

from dataclasses import replace

import numpy as np

from analysis.arrays import Floats
from analysis.data.table import Column, Table
from analysis.model.design import Design
from analysis.model.evaluation import evaluate
from analysis.model.expression import Node, columns_in, parse

_SAMPLE = 5_000
_ROUNDING = 16 * np.finfo(float).eps


def recording_steps(design: Design) -> Floats:
    """Each design row's step, in the units of `design.scaled.y`; zero where none shows.

    For a response such as log(count), it is how far one step of the column moves the response.
    """
    steps = np.full(design.n, lattice_step(design.y))
    node = parse(design.response, design.table)
    if node.kind != "column":
        columns = [design.table.column(name) for name in columns_in(node)]
        carried = [_carried_steps(design, node, column) for column in columns if not column.has_levels]
        # The finest, since a column with few values may be a setting that is known exactly.
        steps = np.maximum(steps, np.min(carried, axis=0)) if carried else steps
    if design.weights is not None:
        steps *= np.sqrt(design.weights)
    return np.asarray(steps / design.scaled.y_scale)


def lattice_step(values: Floats) -> float:
    """The largest step such that the values lie whole steps apart, or zero.

    Where most values are repeats, stray ones such as gross errors have no say.
    """
    distinct, counts = np.unique(values[:: len(values) // _SAMPLE + 1], return_counts=True)
    repeated = counts > 1
    commonest = counts.max()
    if repeated.sum() > 2 and counts[repeated].sum() - commonest > (counts.sum() - commonest) / 2:
        distinct = distinct[repeated]
    gaps = np.diff(distinct)
    errors = _ROUNDING * np.maximum(np.abs(distinct[:-1]), np.abs(distinct[1:]))
    real = gaps > errors
    return _common_divisor(gaps[real], errors[real]) if real.any() else 0.0


def _common_divisor(gaps: Floats, errors: Floats) -> float:
    """Euclid's algorithm on numbers that are known to within `errors`."""
    smallest = np.argmin(gaps)
    step, error = gaps[smallest], errors[smallest]
    while step > 1_000 * error:
        multiples = np.rint(gaps / step)
        remainders = np.abs(gaps - multiples * step)
        doubts = errors + multiples * error
        misfits = np.flatnonzero(remainders > doubts)
        if not len(misfits):
            return float(step) if step > 100 * np.median(doubts) else 0.0
        surest = misfits[np.argmin(doubts[misfits])]
        step, error = remainders[surest], doubts[surest]
    return 0.0


def _carried_steps(design: Design, node: Node, column: Column) -> Floats:
    indices = design.rows - 1
    step = lattice_step(column.values[indices])

    def change(shift: float) -> Floats:
        shifted = replace(column, values=column.values + shift)
        table = Table(tuple(shifted if each is column else each for each in design.table.columns))
        return np.abs(evaluate(node, table, indices) - design.y)

    # At the edge of the response's domain, only one side is defined.
    half_steps: Floats = np.fmin(change(step / 2), change(-step / 2))
    return 2 * np.nan_to_num(half_steps)
