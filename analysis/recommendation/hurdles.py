"""What the selection has cost: the hurdle that each term cleared, and the degrees of freedom spent."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats
from analysis.curves.contest import Contender
from analysis.fitting.least_squares import span_of
from analysis.model.choice import Choice, Hurdle
from analysis.model.design import Design, Model
from analysis.model.error_law import ErrorLaw
from analysis.recommendation.candidates import Candidates
from analysis.selection.factor import factor_of
from analysis.selection.hierarchy import lower_terms
from analysis.selection.ordering import penalties
from analysis.work import Work

Price = Callable[[Model, int], float]  # of a model on so many rows, in the units of rows·log(SSE)

_BANDWIDTH = 0.5  # standard errors
_MOST_SPENT = 0.5  # of the residual degrees of freedom
_NEAR_MISSES = 40
_DEPENDENT = 1e-9


@dataclass(frozen=True, eq=False)
class ByScore:
    design: Design
    candidates: Candidates  # the design's terms
    power: float

    def __call__(self, model: Model, rows: int) -> float:
        return self.candidates.price(model, len(self.design.columns_of(model)), rows, self.power)


@dataclass(frozen=True, eq=False)
class ByCriterion:
    design: Design
    criterion: str

    def __call__(self, model: Model, rows: int) -> float:
        value = penalties(self.design, self.criterion, len(self.design.columns_of(model)), rows)
        return float(np.nan_to_num(value, nan=math.inf))


def choice_of(design: Design, model: Model, price: Price, outliers: int, work: Work) -> Choice:
    """`design` has the rows on which the model was chosen."""
    n, R = design.n, factor_of(design, work).R  # which has all the products of the rows
    basis = span_of(R[:, design.columns_of(model)])
    residuals, df = R[:, -1] - basis @ (basis.T @ R[:, -1]), n - basis.shape[1]
    sse, own = float(residuals @ residuals), price(model, n)
    if df < 2 or not sse or not math.isfinite(own):
        return Choice(model, (), 0.0)

    def height(extra_price: float, left: int) -> float:
        return left * math.expm1(min(max(extra_price, 0.0), 50.0 * n) / n)

    hurdles = {
        terms: height(own - price(tuple(each for each in model if each not in terms), n), df)
        for terms in droppable(design, model)
    }
    # Each near miss or near thing is a place where the fit jumps as the response moves, and Stein's
    # formula counts the size of the jump times its density (R. J. Tibshirani's search degrees of freedom).
    losses = _losses(design, model, R, basis)
    contests = [(df * losses[min(terms)] / sse, tall) for terms, tall in hurdles.items() if len(terms) == 1]
    for term, gain in best_additions(design, model, R[:, :-1], basis, residuals):
        if gain < sse and math.isfinite(larger := price(tuple(sorted((*model, term))), n)):
            contests.append(((df - 1) * gain / (sse - gain), height(larger - own, df - 1)))
    reached, needed = np.sqrt(np.maximum(np.reshape(contests, (-1, 2)), 0.0)).T
    densities = np.exp(-(((reached - needed) / _BANDWIDTH) ** 2) / 2) / (_BANDWIDTH * math.sqrt(2 * math.pi))
    spent = min(max(float(needed @ densities), _alternatives(design, model, outliers)), _MOST_SPENT * df)
    return Choice(model, tuple(Hurdle(*each) for each in hurdles.items()), spent)


def curve_choice(design: Design, contender: Contender, outliers: int) -> Choice:
    """The curve counts as one thing found. Its parameters come with it, so none has a hurdle."""
    spent = 1 + len(contender.varying) + _of_the_errors(design, outliers)
    return Choice(tuple(range(contender.size)), (), spent)


def _of_the_errors(design: Design, outliers: int) -> int:
    errors = design.errors or ErrorLaw()
    return bool(errors.spreads) + (errors.tails < math.inf) + outliers


def _alternatives(design: Design, model: Model, outliers: int) -> float:
    """About the log of the number of explanations like this one.

    In a small, wide table the best of them may fit so well by chance that no single step is close.
    """
    free = [term for term in design.terms if not term.forced and term.text not in design.found]
    texts = design.texts(model)
    found = [design.terms[term] for term in model if design.terms[term].text in design.found]
    shaped = {name for term in found for name in term.variables}
    used = sum(term.text in texts or not shaped.isdisjoint(term.variables) for term in free)
    others = (design.response in design.found) + _of_the_errors(design, outliers)
    return math.log(math.comb(len(free) + design.passed_over, used)) + len(found) + others


def droppable(design: Design, model: Model) -> list[frozenset[int]]:
    """Each term with those that need it, all terms of each column, and all the terms. None is forced."""
    free = frozenset(model).difference(design.forced)
    groups = [with_dependants(design, model, term) for term in model]
    for name in dict.fromkeys(name for term in model for name in design.terms[term].variables):
        groups.append(frozenset(term for term in free if name in design.terms[term].variables))
    return [group for group in dict.fromkeys([*groups, free]) if group and group <= free]


def with_dependants(design: Design, model: Model, term: int) -> frozenset[int]:
    if not design.hierarchy:
        return frozenset([term])
    shared = set(design.terms[term].variables)
    kin = [each for each in model if each == term or not shared.isdisjoint(design.terms[each].variables)]
    lower = lower_terms([design.terms[each] for each in kin])
    return frozenset(each for each, own in zip(kin, lower, strict=True) if kin.index(term) in own) | {term}


def _losses(design: Design, model: Model, R: Floats, basis: Floats) -> dict[int, float]:
    """By term: how much the model's SSE would grow without it."""
    columns, effects = design.columns_of(model), basis.T @ R[:, -1]
    # Each is orthogonal to all the other columns.
    inverse = np.linalg.inv if basis.shape[1] == len(columns) else np.linalg.pinv
    duals: Floats = np.asarray(inverse(basis.T @ R[:, columns]).T)
    own = (span_of(duals[:, np.searchsorted(columns, design.terms[term].columns)]) for term in model)
    return {term: float(np.sum((effects @ each) ** 2)) for term, each in zip(model, own, strict=True)}


def best_additions(
    design: Design, model: Model, X: Floats, basis: Floats, residuals: Floats
) -> Iterator[tuple[int, float]]:
    """Terms outside the model, and about how much each would take off its SSE."""
    lengths = np.einsum("ij,ij->j", X, X)
    left = lengths - np.sum(np.dot(basis.T, X) ** 2, axis=0)  # `@` would hold the GIL
    by_column = np.dot(residuals, X) ** 2 / np.where(left > _DEPENDENT * lengths, left, np.inf)
    gains = np.array([by_column[term.columns].sum() for term in design.terms])
    outside = (term for term in np.argsort(gains)[::-1].tolist() if term not in model)
    return ((term, float(gains[term])) for term, _ in zip(outside, range(_NEAR_MISSES), strict=False))
