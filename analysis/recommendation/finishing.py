"""From the best explanation of a sample to the library, the weights and the outliers of all the rows."""

from dataclasses import dataclass, replace

import numpy as np

from analysis.arrays import Ints, Mask
from analysis.model.building import build_design
from analysis.model.design import Design, Model
from analysis.model.error_law import ErrorLaw
from analysis.model.powers import powered
from analysis.model.spec import ModelSpec, Term
from analysis.recommendation.candidates import given_candidates
from analysis.recommendation.explanation import Explanation, Law, Scorer
from analysis.recommendation.form_search import FormSearch
from analysis.recommendation.found_library import library_order, text_of
from analysis.recommendation.long_tail import beyond_any_tail, cluster_gain
from analysis.recommendation.result import RunnerUp
from analysis.recommendation.sample import Sample, response_of
from analysis.recommendation.serial_scorer import serial_scorer
from analysis.recommendation.shifted_group import without_the_shifted
from analysis.selection.options import RankOptions
from analysis.selection.ranking import rank
from analysis.selection.result import Ranking
from analysis.work import Work, final

_BOUND = 2.0  # seconds of effort for the exact search
_SAME_GROUP = 1.5  # times its share of the sample; more rows than that are a long tail
_RESCORED = 8.0  # how far behind, with the weights held, a model may be and still have its own score


@dataclass(frozen=True, eq=False)
class Finished:
    spec: ModelSpec
    plain: Design  # of that, under the user's weights alone
    places: Ints  # of each of its rows in the sample; copies share one
    scorer: Scorer  # whose candidates are its terms
    explanation: Explanation

    @property
    def gross(self) -> Mask:
        return self.explanation.gross[self.places]

    def weighted(self) -> Design:
        """A gross row has the weight that its spread gives it, so that the forward search can show it."""
        found, precision = self.explanation, self.scorer.sample.precision
        design = replace(self.plain, errors=self._errors())
        if found.law == Law():
            return design
        factors = np.where(found.gross, found.state.spread**-2.0, found.state.weights / precision)
        factors = factors[self.places] * self._typical_spread**2
        return design.weighted(factors if design.weights is None else factors * design.weights)

    def choice_on_all_rows(self) -> Model:
        found, scorer = self.explanation, self.scorer
        weights = np.where(found.gross, scorer.sample.precision / found.state.spread**2, found.state.weights)
        starts = [found.members, self.plain.forced]
        return scorer.descend(found.response, weights, scorer.candidates.everything, starts)

    @property
    def _typical_spread(self) -> float:
        """Made the unit, so that the residual SD is that of a middling row."""
        return float(np.median(self.explanation.state.spread))

    def _errors(self) -> ErrorLaw:
        found, state = self.explanation, self.explanation.state
        spread = state.spread / self._typical_spread
        if found.law.by_mean:
            kept = np.flatnonzero(~found.gross)
            ends = kept[[state.fitted[kept].argmin(), state.fitted[kept].argmax()]]
            low, high = found.response.centre + found.response.unit * state.fitted[ends]
            spreads = tuple(spread[ends].tolist())
            return ErrorLaw(found.law.tails, spreads, (float(low), float(high)), serial=found.serial)
        if (variable := found.law.by_variable) is None:
            return ErrorLaw(found.law.tails, serial=found.serial)
        groups, sample = self.scorer.groups_under(found.law), self.scorer.sample
        firsts, rows = np.unique(groups, return_index=True)[1], self.plain.rows[sample.positions] - 1
        column = self.plain.table.column(self.plain.terms[variable].node.text)
        law = ErrorLaw(found.law.tails, tuple(spread[firsts].tolist()), column=column.name)
        if sample.levels(variable) is not None:
            return replace(law, levels=tuple(map(column.cell_text, rows[firsts])))
        tops = (column.values[rows[groups == group]].max() for group in range(groups.max()))
        return replace(law, cuts=tuple(map(float, tops)))


def finished(search: FormSearch, spec: ModelSpec, positions: Ints, places: Ints, work: Work) -> Finished:
    """`positions` and `places` are those of `distinct_rows`."""
    candidates, best = search.scorer.candidates, search.best
    design, power = candidates.sample.design, best.response.power
    texts = {
        member: text_of(candidates, member) for member in library_order(candidates, search.competitive())
    }
    # Knots have been rounded, so two may have become one.
    index = {text: place for place, text in enumerate(dict.fromkeys(texts.values()))}
    shapes = {text: candidates.shapes[member] for member, text in reversed(texts.items())}
    found, plain = list(index)[len(design.terms) :], design
    if found or power != 1:
        own = (term for term in spec.terms if term.text not in found)
        response = powered(spec.response, power, design.table)
        spec = replace(
            spec,
            response=response,
            response_before=spec.response * (power != 1),
            terms=(*own, *(Term(text, found=True) for text in found)),
            hierarchy=spec.hierarchy or bool(found),
        )
        plain = replace(
            build_design(design.table, spec, work), found=frozenset(found + [response] * (power != 1))
        )

    sample = Sample(replace(plain, y=design.y), positions)
    renumbered = [
        replace(shapes[text], parents=tuple(index[texts[p]] for p in shapes[text].parents)) for text in index
    ]
    scorer = Scorer(replace(given_candidates(sample), shapes=renumbered, variables=len(design.terms)), work)
    weights = np.zeros(sample.n)  # the rows that were not sampled come in as they prove to fit
    weights[places[candidates.sample.positions]] = best.state.weights
    members = tuple(sorted({index[texts[member]] for member in best.members}))
    law = scorer.nearest_law(best.law)
    scaled, sampled = response_of(sample, power), candidates.sample.n < sample.n
    # Judged one by one, the nearer rows of a shifted group would stay, and then draw the others in.
    is_slip, normal = sampled and cluster_gain(best) > 0, replace(law, tails=np.inf)
    parted = without_the_shifted(scorer, scaled, members, normal, weights) if is_slip else None
    if parted is not None and np.mean(parted == 0) < _SAME_GROUP * best.gross.mean():
        fitted = scorer.fit(scaled, members, law, parted, free=False)
    else:
        fitted = scorer.fit(scaled, members, law, weights, free=sampled)
        if sampled and not search.apart and (beyond := beyond_any_tail(fitted)).sum() < fitted.gross.sum():
            fitted = scorer.fit(scaled, members, law, sample.precision * ~beyond, free=False)
    # Neighbours in time may meet for the first time here, if only a few of the rows were sampled.
    if (sampled or best.serial) and (ordered := serial_scorer(scorer, fitted)):
        tried = ordered.fit(scaled, members, law, fitted.state.weights, free=sampled)
        if best.serial or tried.score < fitted.score - cluster_gain(fitted):
            scorer, fitted = ordered, tried
    return Finished(spec, plain, places, scorer, fitted)


def with_gross(done: Finished, gross: Mask) -> Finished:
    """With these rows of the design set aside and no others, and the law that then suits it."""
    scorer, found = done.scorer, done.explanation
    weights = np.where(gross[scorer.sample.positions], 0.0, scorer.sample.precision)
    members = scorer.descend(found.response, weights, scorer.candidates.of_kinds("given"), [found.members])
    refitted = scorer.fit(found.response, members, Law(), weights, free=False)
    return replace(done, explanation=scorer.with_best_law(refitted, free=False))


def ranked(design: Design, options: RankOptions, work: Work) -> Ranking:
    return final(rank(design, options, work, seconds=_BOUND, press=False))


def rescored(done: Finished, ranking: Ranking, most: int | None) -> tuple[Finished, tuple[RunnerUp, ...]]:
    """The best by the score, of the explanation and the models that the exact search has found."""
    scorer, held = done.scorer, done.explanation
    candidates, rows = scorer.candidates, int(np.count_nonzero(~held.gross))
    members = scorer.descend(held.response, held.state.weights, candidates.everything, [held.members])
    models = list(map(ranking.model, range(len(ranking))))
    prices = [
        candidates.price(model, int(size), rows, held.response.power)
        for model, size in zip(models, ranking.size, strict=True)
    ]
    with np.errstate(divide="ignore"):
        rough = rows * np.log(ranking.sse) + np.where(np.isinf(prices), np.nan, prices)
    near = [
        model
        for model, value in zip(models, rough, strict=True)
        if value <= np.fmin.reduce(rough) + _RESCORED
    ]
    others = [model for model in dict.fromkeys([members, *near]) if model != held.members]
    tried = [held]
    for model in others:
        if model == members or not scorer.is_spent or held.rank > (most or held.rank):
            tried.append(scorer.fit(held.response, model, held.law, held.state.weights, free=False))
    allowed = sorted(
        (each for each in tried if each.rank <= (most or each.rank)), key=lambda each: each.score
    )
    best = allowed[0] if allowed else held
    return replace(done, explanation=best), tuple(
        RunnerUp(each.members, each.score - best.score) for each in allowed
    )
