"""The recommendation: the explanation of the table with the lowest score, and what bears on it."""

from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np

from analysis import limits
from analysis.arrays import Ints, Mask
from analysis.data.table import Table
from analysis.fitting.fit import Fit, fit_model
from analysis.fitting.options import FitOptions
from analysis.kernels.form.errors import LEAST_DF
from analysis.model.building import build_design
from analysis.model.cautions import default_role_notes
from analysis.model.design import Design, Model
from analysis.model.error_law import ErrorLaw
from analysis.model.spec import ModelSpec, Term
from analysis.outliers.repeats import distinct_rows
from analysis.recommendation.curve_answer import curve_answer
from analysis.recommendation.curve_contest import contest_of
from analysis.recommendation.doubts import doubts_on, refusal_of
from analysis.recommendation.finishing import Finished, finished, ranked, rescored, with_gross
from analysis.recommendation.form_search import FormSearch
from analysis.recommendation.gaps import costly_terms, with_gaps_filled
from analysis.recommendation.hurdles import ByCriterion, ByScore, choice_of
from analysis.recommendation.ordered_search import OrderedSearch
from analysis.recommendation.result import CLEARLY, SCORE, Form, Grounds, Recommendation, RunnerUp
from analysis.recommendation.sample import Sample, thinned
from analysis.recommendation.wide import shortlisted
from analysis.selection.options import CRITERIA, RankOptions
from analysis.selection.ordering import LIKELIHOOD_CRITERIA
from analysis.selection.screening import FEW, is_wide, refuse_crowded, screening_note
from analysis.wording import listing
from analysis.work import Work, final

_COMPARED = 10
_SAMPLED_ROWS = 3_000  # at least; the form is searched on these, and then fitted to all
_ROWS_PER_COLUMN = 10


def recommend(
    table: Table, spec: ModelSpec, options: RankOptions, work: Work
) -> Iterator[Form | Recommendation]:
    """The best explanation so far, now and then, and at last the recommendation."""
    notes = list(default_role_notes(table, spec))
    spec, screening = yield from _narrowed(table, spec, work)
    costly, left_out = costly_terms(table, spec, work), set()
    if costly:
        trial = build_design(with_gaps_filled(table, spec), spec, work)
        search = _search(trial, distinct_rows(trial)[0], spec.form == "auto", work)
        yield from search.run()
        used = search.variables_used()
        if spec.form == "auto" and (contest := contest_of(search, work)):
            used |= contest.variables
        left_out = costly.difference(trial.texts(used))
    while True:
        found = yield from _recommend(table, _without(spec, left_out), options, work)
        if not (idle := costly - left_out - _terms_needed(found)):
            break
        left_out |= idle
    notes += [*screening, *found.notes]
    if left_out:
        names = listing(f"“{term.text}”" for term in spec.terms if term.text in left_out)
        notes.append(f"The model does not need {names}, so the rows with empty cells there are kept.")
    yield replace(found, notes=tuple(notes), proven=found.proven and not screening)


def _narrowed(
    table: Table, spec: ModelSpec, work: Work
) -> Generator[Form, None, tuple[ModelSpec, list[str]]]:
    """A wide library with most of its terms turned off, and the note that says so."""
    levels = sum(len(column.levels) for column in table.columns)
    if len(spec.active_terms) <= FEW and levels <= limits.SEARCHED_COLUMNS:
        return spec, []
    design, auto = build_design(with_gaps_filled(table, spec), spec, work), spec.form == "auto"
    if refusal_of(design, design.n) or not is_wide(design):
        return spec, []
    terms = yield from shortlisted(design, lambda few: _search(few, distinct_rows(few)[0], auto, work), work)
    dropped = set(design.texts(design.full_model)).difference(design.texts(terms))
    return _without(spec, dropped), [screening_note(design, terms)]


def _without(spec: ModelSpec, texts: set[str]) -> ModelSpec:
    return replace(
        spec, terms=tuple(Term(t.text, "off", found=True) if t.text in texts else t for t in spec.terms)
    )


def _terms_needed(found: Recommendation) -> set[str]:
    """Those of the library that use no other columns than the model and its spread do."""
    terms = found.design.terms
    used = {found.errors.column, *(name for index in found.model for name in terms[index].variables)}
    needed = (term for term in terms if term.node.kind == "column" or found.design.found)
    return {term.text for term in needed if used.issuperset(term.variables)}.union(
        found.design.texts(found.model)
    )


def _search(design: Design, positions: Ints, shaped: bool, work: Work) -> FormSearch:
    refuse_crowded(design, design.full_model)
    most = max(_SAMPLED_ROWS, _ROWS_PER_COLUMN * design.X.shape[1])
    return OrderedSearch(Sample(design, thinned(positions, most)), shaped, work)


def _recommend(
    table: Table, spec: ModelSpec, options: RankOptions, work: Work
) -> Generator[Form, None, Recommendation]:
    design, auto = build_design(table, spec, work), spec.form == "auto"
    positions, places = distinct_rows(design)
    if refusal := refusal_of(design, len(positions)):
        return _refused(design, spec, refusal, work)
    search = _search(design, positions, auto, work)
    yield from search.run()
    work.enter("fitting all the rows")
    curved = None
    if auto and options.criterion not in LIKELIHOOD_CRITERIA:
        curved = curve_answer(search, spec, positions, places, options.max_size, work)
    if curved:
        found = curved.recommendation
    else:
        done, better = finished(search, spec, positions, places, work), None
        if not auto:
            done, better = _beside_better_form(done, search, positions, work)
        found = replace(
            _chosen(done, search, options, work), apart=search.apart, rival=search.rival(), better=better
        )
    notes = found.notes
    if len(positions) < design.n:
        notes += (
            f"The form and the outliers were judged with identical rows counted once ({len(positions):,} of "
            f"{design.n:,}), since a copy is no further evidence.",
        )
    return replace(found, notes=notes)


def _beside_better_form(
    done: Finished, given: FormSearch, positions: Ints, work: Work
) -> tuple[Finished, Form | None]:
    """A form that is clearly better than the given one, if any. The rows that it accounts for are kept."""
    design, spec, bar = done.plain, done.spec, given.best.score - CLEARLY
    shaped = _search(design, positions, True, work)
    better = final(shaped.run())
    curved = curve_answer(shaped, spec, positions, done.places, None, work)
    if curved and curved.score < bar:
        better, gross = curved.form, np.isin(design.rows, curved.recommendation.outliers)
    elif not shaped.has_found_a_form or shaped.best.score >= bar:
        return done, None
    elif done.gross.any():
        gross = finished(shaped, spec, positions, done.places, work).gross
    return with_gross(done, done.gross & gross) if done.gross.any() else done, better


def _chosen(done: Finished, search: FormSearch, options: RankOptions, work: Work) -> Recommendation:
    asked = options.criterion if options.criterion in LIKELIHOOD_CRITERIA else None
    by_score = done.spec.form == "auto" and not asked
    comparing = RankOptions(asked, top=_COMPARED, max_size=options.max_size, exact=options.exact)
    design, gross = done.weighted(), done.gross
    kept = _kept(design, gross)
    ranking = ranked(kept.independent, comparing, work)
    if by_score:
        held, (done, best_models) = done.explanation, rescored(done, ranking, options.max_size)
        if done.explanation is not held:
            design = done.weighted()
            kept = _kept(design, gross)
    else:
        best_models = tuple(
            map(RunnerUp, map(ranking.model, range(len(ranking))), ranking.differences.tolist())
        )
    model, power = best_models[0].model, done.explanation.response.power
    rows = kept.independent
    price = ByScore(rows, done.scorer.candidates, power) if by_score else ByCriterion(rows, ranking.criterion)
    work.enter("fitting the model")
    design = replace(design, choice=choice_of(rows, model, price, int(gross.sum()), work))
    fit = all_rows_fit = _fit(replace(kept, choice=design.choice) if gross.any() else design, model, work)
    if gross.any():
        # The default criterion depends on the number of rows, and only the rows may differ.
        again = replace(comparing, criterion=ranking.criterion, top=1)
        choice = done.choice_on_all_rows() if by_score else None
        if choice is None or len(design.columns_of(choice)) > (options.max_size or design.X.shape[1]):
            choice = ranked(design.independent, again, work).best
        all_rows_fit = _fit(design, choice, work)

    # The search knows more shapes, but of a long table only a sample.
    is_sampled = search.scorer.sample.n < done.scorer.sample.n
    grounds = (done.scorer, done.explanation) if is_sampled else (search.scorer, search.best)
    criterion, outliers = SCORE if by_score else ranking.criterion, np.unique(design.rows[gross])
    notes = () if by_score else ranking.notes
    if options.criterion and not asked:
        used = CRITERIA.get(criterion, "its score")
        notes += (
            f"The recommendation goes by {used}: {CRITERIA[options.criterion]} has no scale of evidence.",
        )
    return Recommendation(
        done.spec,
        design,
        outliers,
        fit,
        all_rows_fit,
        criterion,
        best_models,
        ranking.proven,
        tested=done.scorer.sample.n - done.explanation.rank >= LEAST_DF,
        doubts=tuple(doubts_on(design, fit.model, outliers)),
        notes=notes,
        grounds=Grounds(price, *grounds),
    )


def _kept(design: Design, gross: Mask) -> Design:
    return design.keeping(~gross) if gross.any() else design


def _refused(design: Design, spec: ModelSpec, refusal: str, work: Work) -> Recommendation:
    design, model = (
        replace(design, errors=ErrorLaw()),
        design.forced if design.intercept else design.full_model,
    )
    fit, none = _fit(design, model, work), design.rows[:0]
    return Recommendation(spec, design, none, fit, fit, SCORE, (RunnerUp(model, 0.0),), True, False, refusal)


def _fit(design: Design, model: Model, work: Work) -> Fit:
    return fit_model(design, model, FitOptions(), 0, work.part())
