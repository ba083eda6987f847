"""For each chosen term, the fewest rows that can be found whose removal takes it out.

Rows are removed greedily, each the one that most favours a rival model without the term, with the weights
held. That only proposes a set: it counts once the whole recommendation, made without it, lacks the term.
"""

import math
from collections.abc import Iterator

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.fitting.inference import term_tests
from analysis.fitting.least_squares import span_of
from analysis.model.design import Design, Model
from analysis.recommendation.hurdles import ByCriterion, Price, best_additions, with_dependants
from analysis.recommendation.result import Recommendation
from analysis.validation.procedure import Procedure
from analysis.validation.result import Checks, Support
from analysis.work import Work

_MOST_DROPPED, _DROPPED_SHARE = 50, 0.25
_MOST_REFITS = 6  # for each term
_REFIT_CELLS, _MOST_REFITTED = 1_000_000, 8  # together these bound the terms whose sets are checked
_PRODUCTS = 1e8  # bounds the terms that are searched
_SWAPS = 3
_BEYOND = 4  # further rows, for when the refit disagrees
_ALONE = 1e-8


def supported(procedure: Procedure, work: Work) -> Checks:
    found = procedure.found
    design = found.design.without(found.outliers.tolist()).independent
    most = min(_MOST_DROPPED, int(_DROPPED_SHARE * design.n))
    price = found.grounds.price if found.grounds else ByCriterion(design, "bic")
    terms = [] if found.curve else [term for term in found.model if term not in design.forced]
    strengths = dict(zip(found.fit.model, (test.f for test in term_tests(found.fit)), strict=False))
    terms.sort(key=lambda term: np.nan_to_num(strengths[term], nan=math.inf))
    searched = terms[: math.ceil(_PRODUCTS / (design.n * max(len(design.columns_of(found.model)), 10) ** 2))]

    def proposed(term: int) -> tuple[int, Ints] | None:
        paths = (
            _path(design, rival, [found.model, tuple(sorted({*rival, term}))], price, most, work)
            for rival in _rivals(found, design, term)
        )
        return min(filter(None, paths), key=lambda path: path[0], default=None)

    paths = {term: path for term in searched if (path := proposed(term))}
    affordable = min(math.ceil(_REFIT_CELLS / (_MOST_REFITS * procedure.cells)), _MOST_REFITTED)
    checked = sorted(paths, key=lambda term: paths[term][0])[:affordable]
    sets = procedure.sharing(work).map(lambda term: _confirmed(procedure, term, *paths[term], work), checked)
    rows = dict(zip(checked, sets, strict=True))
    supports = tuple(Support(design.terms[term].text, rows.get(term)) for term in sorted(terms))
    return Checks(
        found.design.rows_used, supports, most, len(terms) - len(searched) + len(paths) - len(checked)
    )


def _kin(found: Recommendation, terms: Model, variables: tuple[str, ...]) -> list[int]:
    return [term for term in terms if set(found.design.terms[term].variables) == set(variables)]


def _lacks(again: Recommendation, found: Recommendation, term: int) -> bool:
    """A found shape is not out if another has merely taken its place, as when a knot moves."""
    own = found.design.terms[term]
    if own.text in again.design.texts(again.model):
        return False
    if found.spec.form == "given":
        return True
    place = _kin(found, found.model, own.variables).index(term)
    return len(_kin(again, again.model, own.variables)) <= place and not (again.curve and not place)


def _rivals(found: Recommendation, design: Design, term: int) -> Iterator[Model]:
    """The model without the term; with another in its place; and the next best that lacks it."""
    model, barred, gone = found.model, [term], [term]
    if found.spec.form == "auto":
        kin = _kin(found, model, design.terms[term].variables)
        gone = kin[kin.index(term) :]
        barred = [
            t for t in _kin(found, design.full_model, design.terms[term].variables) if t not in kin
        ] + gone
    dropped = frozenset().union(*(with_dependants(design, model, each) for each in gone))
    if not dropped.isdisjoint(design.forced):
        return
    rest = tuple(each for each in model if each not in dropped)
    basis = span_of(design.scaled.X[:, design.columns_of(rest)])
    additions = best_additions(design, rest, basis, design.scaled.y - basis @ (basis.T @ design.scaled.y))
    others = [other for other, _ in additions if other not in dropped and other not in barred][:_SWAPS]
    placed = [each.model for each in found.best_models if set(barred).isdisjoint(each.model)][:_SWAPS]
    yield from dict.fromkeys([rest, *(tuple(sorted((*rest, other))) for other in others), *placed])


class _Shrinking:
    """Least squares, as its rows are removed one by one."""

    def __init__(self, design: Design, model: Model) -> None:
        self._basis, y = span_of(design.scaled.X[:, design.columns_of(model)]), design.scaled.y
        self._residuals, self._inverse = y - self._basis @ (self._basis.T @ y), np.eye(self._basis.shape[1])
        self._unshared = 1 - np.einsum("ij,ij->i", self._basis, self._basis)
        self._sse = float(self._residuals @ self._residuals)

    def log_sse_without_each(self) -> Floats:
        falls = self._residuals**2 / np.maximum(self._unshared, _ALONE)
        return np.asarray(np.log(np.maximum(self._sse - falls, 1e-24)))

    def remove(self, row: int) -> None:
        if (unshared := self._unshared[row]) > _ALONE:
            direction, error = self._inverse @ self._basis[row], self._residuals[row]
            shared = self._basis @ direction
            self._sse -= error**2 / unshared
            self._residuals += shared * (error / unshared)
            self._unshared -= shared**2 / unshared
            self._inverse += np.outer(direction, direction) / unshared


def _path(
    design: Design, rival: Model, holders: list[Model], price: Price, most: int, work: Work
) -> tuple[int, Ints] | None:
    """How many rows must go for the rival to beat these models, and those rows with some more, in order."""
    extras = {model: price(rival, design.n) - price(model, design.n) for model in holders}
    held = {_Shrinking(design, model): extra for model, extra in extras.items() if math.isfinite(extra)}
    other = _Shrinking(design, rival)
    removed: list[int] = []
    needed, before = 0, math.inf
    while held and len(removed) < (min(2 * needed + _BEYOND, most) if needed else most):
        work.check()
        left, own = design.n - len(removed) - 1, other.log_sse_without_each()
        leads = np.max(
            [left * (own - fit.log_sse_without_each()) + extra for fit, extra in held.items()], axis=0
        )
        leads[removed] = math.inf
        removed.append(row := int(np.argmin(leads)))
        lead = leads[row]
        if not needed and lead < 0:
            needed = len(removed)
        elif not needed and lead > 3 * (before - lead) * (most - len(removed) + 1):
            return None  # out of reach, even at three times this pace
        before = lead
        for fit in (other, *held):
            fit.remove(row)
    rows = design.rows[removed]
    return (len(set(rows[:needed])), np.array(list(dict.fromkeys(rows.tolist())))) if needed else None


def _confirmed(
    procedure: Procedure, term: int, needed: int, rows: Ints, work: Work
) -> tuple[int, ...] | None:
    """Outwards from the proposed size, in steps that double, and then by halving."""
    too_few, enough, size, step = 0, None, needed, 1
    for _ in range(_MOST_REFITS):
        again = procedure.without(rows[:size], work)
        if again and _lacks(again, procedure.found, term):
            enough = size
        else:
            too_few = size
        size = max(enough - step, (too_few + enough) // 2) if enough else min(too_few + step, len(rows))
        if size <= too_few:
            break
        step *= 2
    return tuple(sorted(rows[:enough].tolist())) if enough else None
