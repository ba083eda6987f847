"""For each chosen term, the fewest rows that can be found whose removal takes it out.

A rival model without the term only proposes a set: it counts once the whole recommendation, made without
it, lacks the term.
"""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from analysis.arrays import Ints
from analysis.fitting.inference import term_tests
from analysis.fitting.least_squares import span_of
from analysis.model.design import Design, Model
from analysis.recommendation.hurdles import ByCriterion, best_additions, with_dependants
from analysis.recommendation.result import Recommendation
from analysis.validation.curve_support import claims_of_curve
from analysis.validation.procedure import Procedure
from analysis.validation.result import Checks, Support
from analysis.validation.shrinking import Claim, Duel, Shrinking, path_of
from analysis.work import Work

_MOST_DROPPED, _DROPPED_SHARE = 50, 0.25
_MOST_REFITS = 6  # for each term
_REFIT_CELLS, _MOST_REFITTED = 1_000_000, 8  # together these bound the terms whose sets are checked
_QUICK_TERMS = 4
_PRODUCTS = 1e8  # bounds the terms that are searched
_SWAPS = 3
_COPY, _COPY_ROWS = 0.99, 2_000  # the correlation, and about how many rows it is taken from


def supported(procedure: Procedure, work: Work) -> Checks:
    found = procedure.found
    design = found.design.without(found.outliers.tolist()).independent
    most = min(_MOST_DROPPED, int(_DROPPED_SHARE * design.n))
    claims = list(claims_of_curve(found, found.curve, work) if found.curve else _of_terms(found, design))
    within_effort = math.ceil(_PRODUCTS / (design.n * max(found.fit.rank, 10) ** 2))
    searched = sorted(claims, key=lambda claim: claim.strength)[:within_effort]

    def proposed(claim: Claim) -> tuple[int, Ints] | None:
        paths = (path_of(duel, found.fit.design.rows, most, work) for duel in claim.duels)
        return min(filter(None, paths), key=lambda path: path[0], default=None)

    paths = {claim: path for claim in searched if (path := proposed(claim))}
    refit = procedure.cells * max(len(found.model) / _QUICK_TERMS, 1)
    affordable = min(math.ceil(_REFIT_CELLS / (_MOST_REFITS * refit)), _MOST_REFITTED)
    checked = sorted(paths, key=lambda claim: paths[claim][0])[:affordable]
    sets = procedure.sharing(work).map(lambda each: _confirmed(procedure, each, *paths[each], work), checked)
    rows = dict(zip(checked, sets, strict=True))
    rows |= {claim: None for claim in searched if claim not in paths}
    supports = tuple(Support(claim.name, rows.get(claim, ())) for claim in claims)
    return Checks(found.design.rows_used, supports, most)


def _of_terms(found: Recommendation, design: Design) -> Iterator[Claim]:
    price = found.grounds.price if found.grounds else ByCriterion(design, "bic")

    def duels(term: int) -> Iterator[Duel]:
        for rival in _rivals(found, design, term):
            holders = (found.model, tuple(sorted({*rival, term})))
            extras = {model: price(rival, design.n) - price(model, design.n) for model in holders}
            held = {
                Shrinking.of(design, model): extra for model, extra in extras.items() if math.isfinite(extra)
            }
            yield Shrinking.of(design, rival), held

    for term, test in zip(found.model, term_tests(found.fit), strict=False):
        if term not in design.forced:
            strength = float(np.nan_to_num(test.f, nan=math.inf))
            yield Claim(test.name, strength, duels(term), partial(_lacks, found=found, term=term))


def _kin(found: Recommendation, terms: Model, variables: tuple[str, ...]) -> list[int]:
    return [term for term in terms if set(found.design.terms[term].variables) == set(variables)]


def _copies(found: Recommendation, term: int) -> set[str]:
    """Unused columns that measure what this term's column does, such as a height in inches as well."""
    design, own = found.design, found.design.terms[term].variables
    used = {name for each in found.model for name in design.terms[each].variables}
    plain = {t.node.text: t.first_column for t in design.terms if t.node.kind == "column" and not t.codings}
    if len(own) != 1 or own[0] not in plain:
        return set()
    X = design.X[:: design.n // _COPY_ROWS + 1]
    with np.errstate(all="ignore"):
        return {
            name
            for name in plain.keys() - used
            if abs(np.corrcoef(X[:, plain[own[0]]], X[:, plain[name]])[0, 1]) > _COPY
        }


def _lacks(again: Recommendation, found: Recommendation, term: int) -> bool:
    """A found shape is not out if another has merely taken its place, as when a knot moves.

    Nor is a column, if a copy of it has.
    """
    own, used = found.design.terms[term], [again.design.terms[each] for each in again.model]
    copies = _copies(found, term)
    if any(each.text == own.text or copies.intersection(each.variables) for each in used):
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
    copies = _copies(found, term)
    barred += [each for each in design.full_model if copies.intersection(design.terms[each].variables)]
    dropped = frozenset().union(*(with_dependants(design, model, each) for each in gone))
    if not dropped.isdisjoint(design.forced):
        return
    rest = tuple(each for each in model if each not in dropped)
    basis = span_of(design.scaled.X[:, design.columns_of(rest)])
    additions = best_additions(
        design, rest, design.scaled.X, basis, design.scaled.y - basis @ (basis.T @ design.scaled.y)
    )
    others = [other for other, _ in additions if other not in dropped and other not in barred][:_SWAPS]
    placed = [each.model for each in found.best_models if set(barred).isdisjoint(each.model)][:_SWAPS]
    yield from dict.fromkeys([rest, *(tuple(sorted((*rest, other))) for other in others), *placed])


def _confirmed(
    procedure: Procedure, claim: Claim, needed: int, rows: Ints, work: Work
) -> tuple[int, ...] | None:
    """Outwards from the proposed size, in steps that double, and then by halving."""
    too_few, enough, size, step = 0, None, needed, 1
    for _ in range(_MOST_REFITS):
        again = procedure.without(rows[:size], work)
        if again and claim.is_out(again):
            enough = size
        else:
            too_few = size
        size = max(enough - step, (too_few + enough) // 2) if enough else min(too_few + step, len(rows))
        if size <= too_few:
            break
        step *= 2
    return tuple(sorted(rows[:enough].tolist())) if enough else None
