"""What rows could take out of a recommended curve, and the rivals that would do it."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from analysis.arrays import Floats
from analysis.curves.problem import QUICK, Problem
from analysis.model.building import build_design
from analysis.model.editing import columns_used
from analysis.model.evaluation import evaluate
from analysis.model.expression import parse, quote
from analysis.model.spec import Term
from analysis.recommendation.prices import parameter_price
from analysis.recommendation.result import FoundCurve, Recommendation
from analysis.validation.shrinking import Claim, Duel, Shrinking
from analysis.work import Work

_PEERS = 3


def claims_of_curve(found: Recommendation, curve: FoundCurve, work: Work) -> Iterator[Claim]:
    """The law itself, the column that it runs along, and the column of its groups."""
    fit, setup, options = curve.fit, curve.fit.setup, curve.options
    problem, n = setup.problem, fit.design.n

    def tangent(model: Problem, point: Floats) -> Shrinking:
        values, slopes = map(np.nan_to_num, model.at(point))
        slopes = problem.whitened(slopes.T / np.fmax(np.abs(slopes).max(axis=0), 1e-300)[:, None])
        return Shrinking(slopes.T, problem.whitened(problem.y - values) / (fit.scale or 1.0))

    def behind(rival: Shrinking, score: float) -> Duel:
        own = tangent(problem, fit.coefficients)
        return rival, {own: score - n * (rival.log_sse - own.log_sse)}

    def other_laws() -> Iterator[Duel]:
        x = evaluate(parse(setup.x or "", fit.design.table), fit.design.table, fit.design.rows - 1)
        for peer, odds in setup.peers[1 : 1 + _PEERS]:
            rival = peer.on(x, problem.y, problem.weights, problem.groups)
            yield behind(tangent(rival.problem, rival.minimum.point), -2 * math.log(max(odds, 1e-300)))
        if other := curve.other:
            left_out, terms = tuple(fit.design.rows_dropped.tolist()), tuple(map(Term, other.terms))
            spec = replace(found.spec, response=other.response, terms=terms, excluded_rows=left_out)
            design = build_design(fit.design.table, spec, work)
            if other.response == fit.design.response:
                design = replace(design, weights=fit.design.weights, errors=fit.design.errors)
            yield behind(Shrinking.of(design.independent, design.full_model), curve.lead)

    def smaller(rival: Shrinking, size: int) -> Iterator[Duel]:
        yield rival, {tangent(problem, fit.coefficients): (size - fit.rank) * parameter_price(n)}

    def column(text: str, duels: Iterator[Duel]) -> Claim:
        names = columns_used(text, fit.design.table)
        return Claim(text, 1.0, duels, lambda again: names.isdisjoint(_columns_of(again)))

    name = f"the curve “{setup.title}”"
    yield Claim(
        name, 0.0, other_laws(), lambda again: not again.curve or again.curve.options.name != options.name
    )
    levels = np.unique(problem.groups)[:, None] == problem.groups
    flat = Shrinking(problem.whitened(levels * 1.0).T, problem.whitened(problem.y) / (fit.scale or 1.0))
    yield column(options.x or "", smaller(flat, len(levels)))
    if options.group and problem.varying.any():
        point = setup.pooled.best(fit.coefficients[problem.places], QUICK, work).point
        yield column(quote(options.group), smaller(tangent(setup.pooled, point), len(point)))


def _columns_of(found: Recommendation) -> set[str]:
    return {name for term in found.model for name in found.design.terms[term].variables}
