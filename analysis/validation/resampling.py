"""What is chosen on bootstrap resamples.

As in any recommendation, a copy of a row is no further evidence: the choice goes by the distinct rows of a
resample, and the fit by all of them.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from analysis.arrays import Ints
from analysis.errors import InputError
from analysis.kernels.form.descent import NONE
from analysis.model.design import Design, Model
from analysis.model.expression import columns_in, parse
from analysis.outliers.repeats import distinct_rows
from analysis.recommendation.candidates import Candidates
from analysis.recommendation.finishing import ranked
from analysis.recommendation.found_library import text_of
from analysis.recommendation.improving import with_rows_fixed
from analysis.recommendation.result import SCORE, Grounds, Recommendation
from analysis.selection.options import RankOptions
from analysis.selection.screening import FEW
from analysis.validation.procedure import Procedure
from analysis.validation.result import RESAMPLES, Draw, Resampling
from analysis.work import Work

_DRAWN = 40  # of the resamples, as curves
_FEWEST, _DEAR = 20, 50  # resamples: of a large table, and where each is a search of its own
_CELLS = 20_000_000  # in all the resamples
_QUICKLY_RANKED = 20  # terms
_BATCH = 10

Chooser = Callable[[np.random.Generator], Draw | None]


def _plan(procedure: Procedure, asked: int | None) -> tuple[bool, int]:
    """Whether the whole analysis is repeated, and on how many resamples."""
    found = procedure.found
    # Columns that were screened on all the rows must be screened again.
    is_whole = not found.grounds or found.design.passed_over >= FEW
    is_dear = is_whole or (found.criterion != SCORE and len(found.design.terms) > _QUICKLY_RANKED)
    affordable = _CELLS // (procedure.cells * (10 if is_dear else 1))
    return is_whole, asked or max(min(affordable, _DEAR if is_dear else RESAMPLES), _FEWEST)


def estimate_seconds(procedure: Procedure, asked: int | None, work: Work) -> float:
    is_whole, total = _plan(procedure, asked)
    return procedure.seconds(work) * (total / work.threads if is_whole else 1)


def resample(procedure: Procedure, asked: int | None, work: Work) -> Iterator[Resampling]:
    procedure.require_model()
    found, (is_whole, total) = procedure.found, _plan(procedure, asked)
    if is_whole or not found.grounds:
        choose = _whole(procedure, work)
    else:
        choose = (
            _by_score(found.design, found.grounds, work)
            if found.criterion == SCORE
            else _by_criterion(procedure, work)
        )

    def drawn(number: int) -> Draw | None:
        draw = choose(np.random.default_rng([procedure.seed, number]))
        return replace(draw, rows=None, fit=None) if draw and number >= _DRAWN else draw

    used = (columns_in(parse(term.text, procedure.table)) for term in procedure.spec.active_terms)
    own = _of(found)
    columns = tuple(dict.fromkeys([*(name for names in used for name in names), *sorted(own.columns)]))
    draws: list[Draw] = []
    for done, draw in enumerate(procedure.sharing(work).map(drawn, range(total)), 1):
        draws += filter(None, [draw])
        work.report(done, total)
        if draws and (done % _BATCH == 0 or done == total):
            yield Resampling(own, columns, tuple(draws), is_whole)
    if not draws:
        raise InputError("There are too few rows to resample.")


def _of(found: Recommendation) -> Draw:
    draw = _draw(found.design, found.model, None)
    if found.curve:
        return replace(draw, label=found.curve.fit.setup.title, fit=found.fit)
    return replace(draw, fit=found.fit)


def _draw(design: Design, model: Model, rows: Ints | None) -> Draw:
    terms = (design.terms[term] for term in model)
    return _labelled(design, {term.text: term.variables for term in terms}, rows)


def _labelled(design: Design, terms: dict[str, tuple[str, ...]], rows: Ints | None) -> Draw:
    """Knots differ from one resample to the next, so the label says only that a column has a shape."""
    given = {term.text: place for place, term in enumerate(design.terms) if term.text not in design.found}
    found = {tuple(sorted(variables)) for text, variables in terms.items() if text not in given}
    parts = sorted(
        (text for text in terms if text in given and terms[text] not in found), key=given.__getitem__
    )
    parts += sorted(" × ".join(names) if names[1:] else f"f({names[0]})" for names in found)
    columns = frozenset(name for names in terms.values() for name in names)
    return Draw(", ".join(parts) or design.label(()), columns, tuple(terms), rows)


def _whole(procedure: Procedure, work: Work) -> Chooser:
    design = procedure.found.design
    positions, places = distinct_rows(design)

    def choose(rng: np.random.Generator) -> Draw | None:
        is_drawn = np.isin(places, rng.integers(len(positions), size=len(positions)))
        again = procedure.without(np.setdiff1d(design.rows, design.rows[is_drawn]), work)
        if not again:
            return None
        draw, response = _of(again), again.design.response
        return draw if response == design.response else replace(draw, label=f"{draw.label}, for {response}")

    return choose


def _by_criterion(procedure: Procedure, work: Work) -> Chooser:
    found = procedure.found
    design, options = found.fit.design.independent, procedure.options
    positions = distinct_rows(design)[0]
    best_only = RankOptions(found.criterion, top=1, max_size=options.max_size)

    def choose(rng: np.random.Generator) -> Draw | None:
        drawn = rng.choice(positions, len(positions))
        try:
            model = ranked(design.keeping(np.unique(drawn)), best_only, work.part(1)).best
        except InputError:
            return None
        return _draw(design, model, design.rows[drawn])

    return choose


def _by_score(library: Design, grounds: Grounds, work: Work) -> Chooser:
    best, sample = grounds.explanation, grounds.scorer.sample
    design, kept = sample.design, np.flatnonzero(~best.gross)

    def variables(candidates: Candidates, member: int) -> tuple[str, ...]:
        shape = candidates.shapes[member]
        if shape.variable != NONE:
            return design.terms[shape.variable].variables
        return tuple(name for parent in shape.parents for name in variables(candidates, parent))

    def choose(rng: np.random.Generator) -> Draw:
        scorer, drawn = grounds.scorer.afresh(work.part(1)), rng.choice(kept, len(kept))
        weights = np.zeros(sample.n)
        weights[drawn] = sample.precision[drawn]
        members = with_rows_fixed(scorer, best.response, weights).members
        candidates = scorer.candidates
        terms = {text_of(candidates, member): variables(candidates, member) for member in members}
        return _labelled(library, terms, design.rows[sample.positions[drawn]])

    return choose
