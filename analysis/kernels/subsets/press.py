"""PRESS for many models, sharing the work for the columns with which they begin."""

import math

from analysis.arrays import Floats, Ints, Mask, StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.subsets.factor import ANY_ORDER, INNER, OUTER

_FULL_LEVERAGE = 1 - 1e-9


@kernel(fastmath=ANY_ORDER, **OUTER)
def add_press(
    vectors: Floats,
    inner: int,
    members: Mask,
    basis: Floats,
    residuals: Floats,
    leverages: Floats,
    path: Ints,
    press: Floats,
    stop: StopFlag,
) -> None:
    """Add some rows' part to each model's PRESS. Neighbours in `members` (models, columns) should be alike.

    Each of `vectors` is a column (the last the response) in two forms: its `inner` entries of the triangular
    factor, which give all inner products, and then its values on the rows. Gram-Schmidt on the first form is
    carried along to the second. The three scratch arrays hold the state after each number of columns,
    and `leverages[0]` is given.
    """
    length = vectors.shape[1]
    for i in range(length):
        residuals[0, i] = vectors[-1, i]
    known = 0
    for model in range(len(members)):
        if stop[0]:
            return
        size = 0
        for column in range(members.shape[1]):
            if members[model, column]:
                if size >= known or path[size] != column:
                    _extend(vectors[column], inner, size, basis, residuals, leverages)
                    path[size], known = column, size + 1
                size += 1
        errors, levers = residuals[size, inner:], leverages[size, inner:]
        total, undefined = 0.0, 0
        for i in range(len(errors)):
            total += (errors[i] / (1 - levers[i])) ** 2
            undefined += levers[i] > _FULL_LEVERAGE
        press[model] += math.nan if undefined else total


@kernel(fastmath=ANY_ORDER, **INNER)
def _extend(
    column: Floats, inner: int, size: int, basis: Floats, residuals: Floats, leverages: Floats
) -> None:
    new = basis[size]
    for i in range(len(new)):
        new[i] = column[i]
    for earlier in range(size):
        old = basis[earlier]
        overlap = _inner_product(old, new, inner)
        for i in range(len(new)):
            new[i] -= overlap * old[i]
    scale = 1 / math.sqrt(_inner_product(new, new, inner))
    effect = scale * _inner_product(new, residuals[size], inner)
    before, after = residuals[size], residuals[size + 1]
    for i in range(len(new)):
        new[i] *= scale
        after[i] = before[i] - effect * new[i]
    before, after = leverages[size], leverages[size + 1]
    for i in range(len(new)):
        after[i] = before[i] + new[i] * new[i]


@kernel(fastmath=ANY_ORDER, **INNER)
def _inner_product(first: Floats, second: Floats, length: int) -> float:
    total = 0.0
    for i in range(length):
        total += first[i] * second[i]
    return total
