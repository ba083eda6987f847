"""Add, drop and swap terms, taking the best step each time, until no step lowers the score.

The score is rows·log(weighted SSE) plus the price of the model. Cross products are computed when first
needed, since few of the candidates ever meet.
"""

import math
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints, Mask, StopFlag
from analysis.kernels.compiler import kernel
from analysis.kernels.constants import ZERO

NONE = -1
_UNUSED = -1  # all bits
_DEPENDENT = 1e-9  # of a column's sum of squares
_EXACT = 1e-13  # of the response's
_GAIN = 1e-6
_LARGE = 40  # terms: beyond this even removals are dear, and wait until no addition helps


class Terms(NamedTuple):
    """One entry for each term. A term's parents come before it."""

    first: Ints  # (terms + 1,) its first column; the columns before `first[0]` are in every model
    variable: Ints  # what it is a shape of; NONE for a product
    parents: Ints  # (terms, 2) the terms that it needs, or NONE
    price: Floats
    families: Ints  # as bits: a variable's terms in one model must all have a family in common
    added: Mask  # a bend or a product, which gets cheaper the more of them there are
    forced: Mask
    category: int  # a term of many columns that have no row in common, or NONE


class Prices(NamedTuple):
    size: Floats  # by the number of coefficients; no model is larger than the last
    caution: Floats  # by the same: the factor on the sum of all that follows, if that is positive
    variables: Floats  # by the number of variables used
    additions: Floats  # by the number of added terms


class _Factor(NamedTuple):
    """The Cholesky factor of the columns taken so far."""

    columns: Floats  # (columns, rows)
    response: Floats
    weights: Floats
    products: Floats  # of the columns and, last, the response; NaN until needed
    taken: Ints
    L: Floats
    effects: Floats
    apart: tuple[int, int]  # the range of the columns of `Terms.category`


@kernel(fastmath={"reassoc", "contract"})
def weighted_dot(a: Floats, b: Floats, weights: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i] * weights[i]
    return total


@kernel(inline="always")
def _product(factor: _Factor, a: int, b: int) -> float:
    value: float = factor.products[a, b]
    if math.isnan(value):
        other = factor.columns[b] if b < len(factor.columns) else factor.response
        value = factor.products[a, b] = weighted_dot(factor.columns[a], other, factor.weights)
    return value


@kernel(inline="always")
def _is_level(factor: _Factor, column: int) -> bool:
    return factor.apart[0] <= column < factor.apart[1]


@kernel(_nrt=False, fastmath={"reassoc", "contract"})
def _take(factor: _Factor, start: int, stop: int, rank: int) -> tuple[int, float]:
    """Extend a factor of this rank by these columns. Gives the new rank and the fall in SSE.

    If the category's levels come first, their part of the factor is diagonal, and is neither set nor read.
    """
    L, effects, explained = factor.L, factor.effects, 0.0
    leads = _is_level(factor, factor.taken[0] if rank else start)
    for column in range(start, stop):
        if rank == len(L):
            return rank + 1, 0.0
        length = left = _product(factor, column, column)
        effect = _product(factor, column, len(factor.columns))
        is_level, own = _is_level(factor, column), L[rank]
        for j in range(0 if leads and is_level else rank):
            other, beside_level = L[j], _is_level(factor, factor.taken[j])
            value = 0.0 if is_level and beside_level else _product(factor, column, factor.taken[j])
            for i in range(0 if leads and beside_level else j):
                value -= own[i] * other[i]
            L[rank, j] = value = value * L[j, j]
            left -= value * value
            effect -= value * effects[j]
        if left > _DEPENDENT * length:
            L[rank, rank] = 1 / math.sqrt(left)  # the diagonal is kept inverted
            effects[rank] = effect * L[rank, rank]
            explained += effects[rank] ** 2
            factor.taken[rank] = column
            rank += 1
    return rank, explained


@kernel
def _without(terms: Terms, model: Mask, term: int, whole_variable: bool, rest: Mask) -> None:
    """Set `rest` to the model less a term, or all terms of its variable, and less what needs them."""
    for t in range(len(model)):
        gone = t == term or (whole_variable and terms.variable[t] == terms.variable[term])
        for parent in (terms.parents[t, 0], terms.parents[t, 1]):
            gone |= parent != NONE and not rest[parent]
        rest[t] = model[t] and (terms.forced[t] or not gone)


@kernel(_nrt=False)
def _lacking(terms: Terms, model: Mask, term: int, found: Ints) -> int:
    """List the term and those of its ancestors that the model lacks, and count them."""
    found[0], count, done = term, int(term != NONE), 0
    while done < count:
        for parent in (terms.parents[found[done], 0], terms.parents[found[done], 1]):
            if parent != NONE and not model[parent]:
                found[count] = parent
                count += 1
        done += 1
    return count


@kernel
def _best_addition(
    factor: _Factor,
    terms: Terms,
    prices: Prices,
    model: Mask,
    tried: Mask,
    rows: int,
    total: float,
    noise: float,
) -> tuple[float, int]:
    """The lowest score of the model as it is (NONE) or with one of the terms to be tried, and that term."""
    shared = np.full(len(prices.variables), _UNUSED)  # by variable: the families of all its terms
    has_category = terms.category != NONE and model[terms.category]
    levels, explained = _take(factor, factor.apart[0], factor.apart[int(has_category)], ZERO)
    rank, gain = _take(factor, ZERO, terms.first[0], min(levels, len(factor.L)))
    explained += gain
    if max(rank, levels) > len(factor.L):
        return math.inf, NONE
    size, variables, additions, price = rank - levels, 0, 0, 0.0
    for t in np.flatnonzero(model):
        before, gain = rank - levels, 0.0
        if t != terms.category:
            before = rank
            rank, gain = _take(factor, terms.first[t], terms.first[t + 1], rank)
        if rank > len(factor.L):
            return math.inf, NONE
        explained += gain
        size += max(rank - before, 1)  # so that a dependent term is worth dropping
        additions += terms.added[t]
        price += terms.price[t]
        variable = terms.variable[t]
        if variable != NONE:
            variables += (shared[variable] == _UNUSED) & ~terms.forced[t]
            shared[variable] &= terms.families[t]

    lacking, best, best_term = np.empty(8, np.int64), math.inf, NONE
    for term in range(NONE, len(model)):
        if term != NONE and (model[term] or not tried[term]):
            continue
        new_rank, sse, new_variables, new_additions, new_price = (
            rank,
            total - explained,
            variables,
            additions,
            price,
        )
        for place in range(_lacking(terms, model, term, lacking)):
            t, before = lacking[place], new_rank
            variable = terms.variable[t]
            if shared[variable] & terms.families[term if terms.variable[term] != NONE else t]:
                new_rank, gain = _take(factor, terms.first[t], terms.first[t + 1], new_rank)
                sse -= gain
            if new_rank == before or new_rank > len(factor.L):
                new_price = math.inf
                break
            new_variables += (terms.parents[t, 0] == NONE) & (shared[variable] == _UNUSED)
            new_additions += terms.added[t]
            new_price += terms.price[t]
        new_size = size + new_rank - rank
        if new_size > 0 and new_size < len(prices.size) and new_price < math.inf:
            choices = new_price + prices.variables[new_variables] + prices.additions[new_additions]
            score = rows * math.log(max(sse, _EXACT * total) + noise)
            score += prices.size[new_size] + max(prices.caution[new_size] * choices, choices)
            if score < best - _GAIN:
                best, best_term = score, term
    return best, best_term


@kernel
def descend(
    columns: Floats,
    response: Floats,
    weights: Floats,
    noise: float,
    products: Floats,
    terms: Terms,
    prices: Prices,
    allowed: Mask,
    model: Mask,
    stop: StopFlag,
) -> float:
    """Improve `model` in place with the allowed terms, and give its score. `noise` is added to every SSE."""
    most = min(len(prices.size) - 1, len(columns))
    apart = terms.first[max(terms.category, 0)], terms.first[terms.category + 1]
    taken, L, effects = np.empty(most, np.int64), np.empty((most, most)), np.empty(most)
    factor = _Factor(columns, response, weights, products, taken, L, effects, apart)
    rows, total = int(np.count_nonzero(weights)), weighted_dot(response, response, weights)
    rest, tried, chosen = model.copy(), allowed.copy(), model.copy()
    lacking = np.empty(8, np.int64)
    tried[:] = False
    score = _best_addition(factor, terms, prices, model, tried, rows, total, noise)[0]
    while not stop[0]:
        best, best_term = _best_addition(factor, terms, prices, model, allowed, rows, total, noise)
        for t in range(len(model)):
            chosen[t] = model[t]
        adding = best < score - _GAIN
        seen = np.zeros(len(prices.variables), np.int64)
        for dropped in np.flatnonzero(model):
            if adding and model.sum() > _LARGE:
                break
            variable = terms.variable[dropped]
            # A swap puts another shape in its place, or another variable as it is. Swaps are dear to
            # weigh, so they wait until no addition helps.
            for t in range(len(model)):
                akin = terms.variable[t] == variable or (terms.price[t] <= 0 and not model[t])
                tried[t] = allowed[t] and akin and not adding
            seen[variable] += 1
            for whole in range(1 + ((variable != NONE) & (seen[variable] == 2))):
                _without(terms, model, int(dropped), whole == 1, rest)
                found, term = _best_addition(factor, terms, prices, rest, tried, rows, total, noise)
                if found < best - _GAIN:
                    best, best_term = found, term
                    for t in range(len(model)):
                        chosen[t] = rest[t]
        if not best < score - _GAIN:
            break
        for t in range(len(model)):
            model[t] = chosen[t]
        for place in range(_lacking(terms, chosen, best_term, lacking)):
            model[lacking[place]] = True
        score = best
    return score
