"""From the named curve that has won on a sample to its fit on all the rows, and its place in the library."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from analysis.arrays import Ints
from analysis.curves.contest import Contender
from analysis.curves.fit import fit_curve
from analysis.curves.options import CurveOptions
from analysis.curves.setup import set_up_on
from analysis.fitting.options import FitOptions
from analysis.kernels.form.errors import LEAST_DF
from analysis.model.building import build_design
from analysis.model.expression import operand, quote
from analysis.model.spec import ModelSpec, Term
from analysis.recommendation.curve_contest import Contest, contest_of, lacks_fit
from analysis.recommendation.curve_score import CurveScorer, Entry, Layout
from analysis.recommendation.doubts import doubts_on
from analysis.recommendation.finishing import Finished
from analysis.recommendation.form_search import FormSearch
from analysis.recommendation.hurdles import curve_choice
from analysis.recommendation.result import SCORE, Form, FoundCurve, Recommendation, Rival, RunnerUp
from analysis.recommendation.sample import Sample
from analysis.work import Work

_APPROXIMATE = "The rows depart from this curve by more than chance, so it is an approximation."


class CurveAnswer(NamedTuple):
    recommendation: Recommendation
    form: Form
    score: float


def curve_answer(
    search: FormSearch, spec: ModelSpec, positions: Ints, places: Ints, most: int | None, work: Work
) -> CurveAnswer | None:
    """None unless a named curve of at most `most` coefficients wins.

    `positions` and `places` are those of `distinct_rows`.
    """
    if not (contest := contest_of(search, work)):
        return None
    entries = [each for each in contest.entries if each.contender.size <= (most or each.contender.size)]
    while entries and entries[0].score < contest.bar:
        winner = entries.pop(0)
        rivals = [
            Rival(each.contender.curve.title, each.score - winner.score, _aic(each, winner, work))
            for each in entries
            if each.fits_like(winner)
        ]
        found = _answer(winner, entries, contest, search.apart, spec, positions, places, work)
        # The profile can find a parameter open that its standard error had made look known.
        if found.curve and not any(found.curve.fit.remarks):
            other = search.form_of(search.best)
            curve = replace(
                found.curve,
                rivals=tuple(rivals),
                other=other,
                lead=contest.bar - winner.score,
            )
            columns = tuple(filter(None, [curve.options.x, curve.options.group]))
            form = Form(found.design.response, columns, len(found.outliers), curve.fit.setup.title)
            return CurveAnswer(replace(found, curve=curve), form, winner.score)
    return None


def _answer(
    winner: Entry,
    others: list[Entry],
    contest: Contest,
    apart: bool,
    spec: ModelSpec,
    positions: Ints,
    places: Ints,
    work: Work,
) -> Recommendation:
    sampled, misfit = contest.layout.sample, lacks_fit(winner, contest.layout)
    peers = _peers(winner, others)
    layout = replace(contest.layout, sample=Sample(sampled.design, positions))
    scorer = CurveScorer(layout, work)
    if sampled.n < len(positions):
        winner = _on_all_rows(winner, layout, scorer, places[sampled.positions], apart)
    done = Finished(spec, sampled.design, places, scorer, winner.explanation)
    contender, weighted = winner.contender, done.weighted()
    options = _options(winner, layout)
    by_group = contender.minimum.point[contender.problem.places]
    whole = set_up_on(weighted, spec, options)
    whole = replace(whole, known=whole.problem.point_from(by_group[: len(whole.labels)]))
    outliers = np.unique(weighted.rows[done.gross])
    choice = curve_choice(weighted, contender, len(outliers))
    whole = replace(whole, design=replace(whole.design, choice=choice), peers=peers)
    fit = all_rows_fit = fit_curve(whole.without(outliers.tolist()), FitOptions(), 0, work)
    if len(outliers):
        all_rows_fit = fit_curve(whole, FitOptions(), 0, work)

    table, groups = weighted.table, whole.groups
    texts = contender.terms(
        operand(options.x or "", table),
        quote(groups.column.name) if groups else "",
        groups.conditions if groups else (),
    ).texts
    added = [text for text in texts if text not in weighted.texts(weighted.full_model)]
    own = (term for term in spec.terms if term.text not in added)
    spec = replace(spec, terms=(*own, *(Term(text, found=True) for text in added)))
    design = replace(
        build_design(table, spec, work),
        weights=weighted.weights,
        errors=weighted.errors,
        found=frozenset(added),
    )
    model = design.model_of(texts) or ()
    return Recommendation(
        spec,
        design,
        outliers,
        fit,
        all_rows_fit,
        SCORE,
        (RunnerUp(model, 0.0),),
        proven=False,
        tested=len(positions) - contender.size >= LEAST_DF,
        doubts=(*[_APPROXIMATE] * misfit, *doubts_on(design, model, outliers)),
        apart=apart,
        curve=FoundCurve(options, fit, all_rows_fit),
    )


def _aic(entry: Entry, winner: Entry, work: Work) -> float:
    """Less the winner's, under the winner's law of errors."""
    weights, problem = winner.explanation.state.weights, winner.contender.problem
    own, rival = (
        each.contender.under(problem.serial, problem.rows).refit(weights, work) for each in (winner, entry)
    )
    return rival.cost(2) - own.cost(2)


def _peers(winner: Entry, others: list[Entry]) -> tuple[tuple[Contender, float], ...]:
    """With the odds that their scores give them. One with groups is no peer of a curve that has none."""
    alike = [each for each in (winner, *others) if winner.contender.varying or not each.contender.varying]
    return tuple((each.contender, math.exp((winner.score - each.score) / 2)) for each in alike)


def _options(winner: Entry, layout: Layout) -> CurveOptions:
    contender, terms = winner.contender, layout.sample.design.terms
    options = CurveOptions(name=contender.curve.name, x=terms[layout.along].text)
    if layout.by is None or not (contender.varying or winner.explanation.law.by_variable is not None):
        return options
    shared = tuple(name for name in contender.problem.formula.names if name not in contender.varying)
    return replace(options, group=terms[layout.by].node.text, shared=shared)


def _on_all_rows(winner: Entry, layout: Layout, scorer: CurveScorer, sampled: Ints, apart: bool) -> Entry:
    """The rows that were not sampled come in as they prove to fit."""
    weights, law = np.zeros(layout.sample.n), winner.explanation.law
    weights[sampled] = winner.explanation.state.weights
    law = scorer.nearest_law(law)
    contender = winner.contender.on(layout.x, layout.sample.y, weights, layout.groups)
    entry = scorer.settled(scorer.entry(contender, law, weights, True), True, any_law=False)
    entry = entry if apart else scorer.without_tail(entry, any_law=False)
    # Neighbours in time may meet for the first time here.
    serial = scorer.following(entry, True)
    return scorer.settled(serial, True) if serial and serial.score < entry.score else entry
