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
_WEAKEST = 12  # of the plain terms of such a model, only so many may leave


class Terms(NamedTuple):
    """One entry for each term. A term's parents come before it."""

    first: Ints  # (terms + 1,) its first column; the columns before `first[0]` are in every model
    variable: Ints  # what it is a shape of; NONE for a product
    parents: Ints  # (terms, 2) the terms that it needs, or NONE
    price: Floats
    families: Ints  # as bits: a variable's terms in one model must all have a family in common
    added: Mask  # a bend or a product, which gets cheaper the more of them there are
    forced: Mask
    category: int  # a term of many levels, which has no columns here, or NONE


class Prices(NamedTuple):
    size: Floats  # by the number of coefficients; no model is larger than the last
    caution: Floats  # by the same: the factor on the sum of all that follows, if that is positive
    variables: Floats  # by the number of variables used
    additions: Floats  # by the number of added terms


class Products(NamedTuple):
    """Of the columns and, last, the response."""

    plain: Floats  # NaN until needed
    between: Floats  # the part that the category's levels explain; empty if there is none
    levels: int  # the category's rank


class _Factor(NamedTuple):
    """The Cholesky factor of the columns taken so far."""

    columns: Floats  # (columns, rows)
    response: Floats
    weights: Floats
    products: Products
    taken: Ints
    L: Floats
    effects: Floats
    rows: int  # that have weight
    total: float  # the response's sum of squares
    noise: float


@kernel(fastmath={"reassoc", "contract"})
def weighted_dot(a: Floats, b: Floats, weights: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i] * weights[i]
    return total


@kernel(inline="always")
def _product(factor: _Factor, a: int, b: int, within: bool) -> float:
    value: float = factor.products.plain[a, b]
    if math.isnan(value):
        other = factor.columns[b] if b < len(factor.columns) else factor.response
        value = factor.products.plain[a, b] = weighted_dot(factor.columns[a], other, factor.weights)
    return value - factor.products.between[a, b] if within else value


@kernel(_nrt=False, fastmath={"reassoc", "contract"})
def _take(factor: _Factor, start: int, stop: int, rank: int, within: bool) -> tuple[int, float]:
    """Extend a factor of this rank by these columns. Gives the new rank and the fall in SSE.

    If `within`, the factor is of what the category's levels leave.
    """
    L, effects, explained = factor.L, factor.effects, 0.0
    for column in range(start, stop):
        if rank == len(L):
            return rank + 1, 0.0
        left, own = _product(factor, column, column, within), L[rank]
        effect = _product(factor, column, len(factor.columns), within)
        for j in range(rank):
            other, value = L[j], _product(factor, column, factor.taken[j], within)
            for i in range(j):
                value -= own[i] * other[i]
            L[rank, j] = value = value * L[j, j]
            left -= value * value
            effect -= value * effects[j]
        if left > _DEPENDENT * factor.products.plain[column, column]:
            L[rank, rank] = 1 / math.sqrt(left)  # the diagonal is kept inverted
            effects[rank] = effect * L[rank, rank]
            explained += effects[rank] ** 2
            factor.taken[rank] = column
            rank += 1
    return rank, explained


@kernel(_nrt=False, fastmath={"reassoc", "contract"})
def _weigh_terms(factor: _Factor, terms: Terms, model: Mask, losses: Floats) -> None:
    """For each of the model's terms: the mean rise in SSE from dropping one of its columns."""
    L, within = factor.L, terms.category != NONE and model[terms.category]
    rank = _take(factor, ZERO, terms.first[0], ZERO, within)[0]
    for t in range(len(model)):
        if model[t] and rank <= len(L):
            rank = _take(factor, terms.first[t], terms.first[t + 1], rank, within)[0]
    term = 0
    for j in range(rank if rank <= len(L) else 0):
        # Column j of the factor's inverse goes into the empty upper part of line j.
        dual = L[j]
        length, effect = dual[j] ** 2, dual[j] * factor.effects[j]
        for k in range(j + 1, rank):
            line, known, value = L[k, j:k], dual[j:k], 0.0
            for i in range(len(line)):
                value -= line[i] * known[i]
            dual[k] = value = value * L[k, k]
            length, effect = length + value * value, effect + value * factor.effects[k]
        while terms.first[term + 1] <= factor.taken[j]:
            term += 1
        if factor.taken[j] >= terms.first[0]:
            losses[term] += effect**2 / length / (terms.first[term + 1] - terms.first[term])


@kernel
def _may_leave(factor: _Factor, terms: Terms, model: Mask, allowed: Mask) -> Mask:
    """Of a large model: the weakest terms, and those for which another shape could stand."""
    losses, may_leave = np.zeros(len(model)), model.copy()
    _weigh_terms(factor, terms, model, losses)
    for t in range(len(model)):
        weaker = akin = 0
        for other in range(len(model) * model[t]):
            weaker += model[other] and not terms.forced[other] and losses[other] < losses[t]
            akin += allowed[other] and terms.variable[other] == terms.variable[t]
        may_leave[t] &= weaker < _WEAKEST or akin > 1
    return may_leave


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
    factor: _Factor, terms: Terms, prices: Prices, model: Mask, tried: Mask
) -> tuple[float, int]:
    """The lowest score of the model as it is (NONE) or with one of the terms to be tried, and that term."""
    shared = np.full(len(prices.variables), _UNUSED)  # by variable: the families of all its terms
    within = terms.category != NONE and model[terms.category]
    rank, explained = _take(factor, ZERO, terms.first[0], ZERO, within)
    if rank > len(factor.L):
        return math.inf, NONE
    size, variables, additions, price = rank, 0, 0, 0.0
    if within:
        size, explained = size + factor.products.levels - 1, explained + factor.products.between[-1, -1]
    for t in np.flatnonzero(model):
        before = rank
        rank, gain = _take(factor, terms.first[t], terms.first[t + 1], rank, within)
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
    for term in range(NONE, len(tried)):
        if term != NONE and (model[term] or not tried[term]):
            continue
        new_rank, sse, new_variables, new_additions, new_price = (
            rank,
            factor.total - explained,
            variables,
            additions,
            price,
        )
        for place in range(_lacking(terms, model, term, lacking)):
            t, before = lacking[place], new_rank
            variable = terms.variable[t]
            if shared[variable] & terms.families[term if terms.variable[term] != NONE else t]:
                new_rank, gain = _take(factor, terms.first[t], terms.first[t + 1], new_rank, within)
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
            score = factor.rows * math.log(max(sse, _EXACT * factor.total) + factor.noise)
            score += prices.size[new_size] + max(prices.caution[new_size] * choices, choices)
            if score < best - _GAIN:
                best, best_term = score, term
    return best, best_term


@kernel
def _best_step(factor: _Factor, terms: Terms, prices: Prices, model: Mask, tried: Mask) -> tuple[float, int]:
    """`_best_addition`, or that of the category, for which the factor is made anew."""
    best, term = _best_addition(factor, terms, prices, model, tried)
    category = terms.category
    if category != NONE and tried[category] and not model[category]:
        model[category] = True
        score = _best_addition(factor, terms, prices, model, tried[:0])[0]
        model[category] = False
        if score < best - _GAIN:
            return score, category
    return best, term


@kernel
def descend(
    columns: Floats,
    response: Floats,
    weights: Floats,
    noise: float,
    products: Products,
    terms: Terms,
    prices: Prices,
    allowed: Mask,
    model: Mask,
    stop: StopFlag,
) -> float:
    """Improve `model` in place with the allowed terms, and give its score. `noise` is added to every SSE."""
    most = min(len(prices.size) - 1, len(columns))
    taken, L, effects = np.empty(most, np.int64), np.empty((most, most)), np.empty(most)
    rows, total = int(np.count_nonzero(weights)), weighted_dot(response, response, weights)
    factor = _Factor(columns, response, weights, products, taken, L, effects, rows, total, noise)
    rest, tried, chosen = model.copy(), allowed.copy(), model.copy()
    lacking = np.empty(8, np.int64)
    tried[:] = False
    score = _best_addition(factor, terms, prices, model, tried)[0]
    while not stop[0]:
        best, best_term = _best_step(factor, terms, prices, model, allowed)
        for t in range(len(model)):
            chosen[t] = model[t]
        adding = best < score - _GAIN
        seen = np.zeros(len(prices.variables), np.int64)
        leaving = model
        if model.sum() > _LARGE:
            leaving = model[:0] if adding else _may_leave(factor, terms, model, allowed)
        for dropped in np.flatnonzero(leaving):
            variable = terms.variable[dropped]
            # A swap puts another shape in its place, or another variable as it is. Swaps are dear to
            # weigh, so they wait until no addition helps.
            for t in range(len(model)):
                akin = terms.variable[t] == variable or (terms.price[t] <= 0 and not model[t])
                tried[t] = allowed[t] and akin and not adding
            seen[variable] += 1
            for whole in range(1 + ((variable != NONE) & (seen[variable] == 2))):
                _without(terms, model, int(dropped), whole == 1, rest)
                found, term = _best_step(factor, terms, prices, rest, tried)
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
