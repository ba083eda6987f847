"""The search for the explanation with the lowest score."""

from collections.abc import Iterator

import numpy as np

from analysis.kernels.form.descent import NONE
from analysis.model.powers import powered
from analysis.recommendation.candidates import Members, given_candidates, with_shapes
from analysis.recommendation.explanation import Explanation, Law, Scorer, lowest
from analysis.recommendation.found_library import library_order, text_of
from analysis.recommendation.group_apart import Apart, can_take_in, find_apart, is_far_behind
from analysis.recommendation.improving import begun, improved, pruned, with_rows_fixed
from analysis.recommendation.knots import with_knots_moved
from analysis.recommendation.long_tail import beyond_any_tail
from analysis.recommendation.result import AS_GOOD, CLEARLY, Form
from analysis.recommendation.robust_starts import (
    WIDEST_TRIMMED,
    robust_weights,
    straightened,
    with_levels_settled,
)
from analysis.recommendation.sample import Response, Sample, response_of
from analysis.recommendation.scale_check import misses_far_more
from analysis.recommendation.shifted_group import shifted_group
from analysis.work import Work

_BEHIND, _BEHIND_PER_ROW = 10.0, 0.05  # a scale that is so far behind at first is given up
_MOST_RIVAL_TERMS = 4
_MOST_SHAPED = 40  # variables


class FormSearch:
    """`best` and `apart` are set as `run` goes on."""

    best: Explanation

    def __init__(self, sample: Sample, shaped: bool, work: Work) -> None:
        """Unless `shaped`, the scale and the terms are the library's own."""
        self._sample, self._shaped = sample, shaped
        self.scorer = Scorer(given_candidates(sample), work)
        self._found: list[Explanation] = []
        self.apart = False  # the best explanation's gross rows are a group apart

    def run(self) -> Iterator[Form]:
        """The best so far, at each stage."""
        scorer, sample, plain = self.scorer, self._sample, response_of(self._sample, 1.0)
        scorer.work.enter("trying scales and shapes")
        if self._shaped:
            scorer.candidates = with_shapes(scorer.candidates, self._worth_shaping())
        yield from self._from_all_rows(plain)

        scorer.work.enter("looking for outliers")
        groups: list[Apart] = []
        views = [(self.best.response, straightened(scorer, self.best)), (plain, scorer.widest)]
        for response, full in dict.fromkeys(views):
            for weights in robust_weights(scorer, response, full):
                start = scorer.fit(response, full, Law(), weights)
                seen = (each.gross for each in self._found if each.response is response)
                if start.gross.any() and not any(np.array_equal(start.gross, gross) for gross in seen):
                    yield self._keep(improved(scorer, begun(scorer, response, start.state.weights)))
                if shifted := shifted_group(scorer, response, full, weights):
                    yield self._keep(shifted)
                groups += filter(None, [find_apart(scorer, response, full, weights)])

        held = self.best  # of a model too wide to trim, its own weights are the most robust at hand
        is_open = (
            held.rank > WIDEST_TRIMMED and (held.gross.any() or held.law != Law()) and not scorer.is_spent
        )
        if is_open and (shifted := shifted_group(scorer, held.response, held.members, held.state.weights)):
            yield self._keep(shifted)
        if self.best.gross.any() and not scorer.is_spent:
            self._keep(with_rows_fixed(scorer, self.best.response, sample.precision))
        self._keep(pruned(scorer, with_knots_moved(scorer, self.best)))
        self.best = with_levels_settled(scorer, self.best)
        if (beyond := beyond_any_tail(self.best)).sum() < self.best.gross.sum():
            self._found = []  # their scores have taken the tail for gross rows
            self._keep(with_rows_fixed(scorer, self.best.response, sample.precision * ~beyond))
        if groups:
            self._keep_out(min(groups, key=lambda each: each.without.score))
        yield self.form_of(self.best)

    def form_of(self, found: Explanation) -> Form:
        candidates, design = self.scorer.candidates, self._sample.design
        members = (member for member in library_order(candidates, found.members) if member in found.members)
        return Form(
            powered(design.response, found.response.power, design.table),
            tuple(text_of(candidates, member) for member in members),
            round(float(found.gross.mean()) * design.n),
        )

    def rival(self) -> Form | None:
        """A close explanation that differs in whether there are outliers, or else in its scale."""
        best = self.best
        rivals = [each for each in self._within(CLEARLY) if each.gross.any() != best.gross.any()]
        rivals += [each for each in self._within(AS_GOOD) if each.response.power != best.response.power]
        return self.form_of(rivals[0]) if rivals and not self.apart else None

    def competitive(self) -> Members:
        """The best explanation's terms, and a few from its near rivals on the same scale."""
        best, first_found = self.best, self.scorer.candidates.variables
        near = (each for each in self._within(CLEARLY) if each.response is best.response)
        others = dict.fromkeys(
            m for each in near for m in each.members if m >= first_found and m not in best.members
        )
        return (*best.members, *list(others)[:_MOST_RIVAL_TERMS])

    def variables_used(self) -> set[int]:
        used = {self.scorer.candidates.shapes[member].variable for member in self.best.members}
        return {each for each in (*used, self.best.law.by_variable) if each is not None and each != NONE}

    @property
    def has_found_a_form(self) -> bool:
        return (
            self.best.response.power != 1
            or max(self.best.members, default=-1) >= self.scorer.candidates.variables
        )

    def _from_all_rows(self, plain: Response) -> Iterator[Form]:
        scorer, sample = self.scorer, self._sample
        others = (
            response_of(sample, power) for power in (0.0, 0.5, -1.0) if self._shaped and sample.allows(power)
        )
        scales = [plain, *others]
        if scorer.is_large and len(scales) > 1:
            scales = [
                lowest(
                    scorer.fit(each, scorer.widest, Law(), sample.precision) for each in scales[:3]
                ).response
            ]
        for response in scales:
            # The reciprocal lies beyond the logarithm, so it is tried only if that leads.
            if response.power != -1 or self.best.response.power == 0:
                yield self._keep(begun(scorer, response, sample.precision))
        for first in self._within(_BEHIND + _BEHIND_PER_ROW * sample.n):
            yield self._keep(improved(scorer, first))
        while any(misses_far_more(self.best, each, sample.y) for each in self._found):
            self._found = [each for each in self._found if each.response.power > self.best.response.power]
            yield self._keep(improved(scorer, lowest(self._found)))

    def _keep(self, found: Explanation) -> Form:
        self._found.append(found)
        self.best = lowest(self._found)
        return self.form_of(self.best)

    def _within(self, margin: float) -> list[Explanation]:
        """Of the best, which comes first."""
        return sorted(
            (each for each in self._found if each.score <= self.best.score + margin),
            key=lambda each: each.score,
        )

    def _keep_out(self, apart: Apart) -> None:
        if self.best.gross[apart.group].mean() <= 0.5:
            responses = dict.fromkeys(each.response for each in (apart.without, *self._found))
            taken_in = (can_take_in(self.scorer, apart, response) for response in responses)
            if is_far_behind(apart, self.best) or any(taken_in):
                return
            self.best = apart.without
        self.apart = bool(apart.group[self.best.gross].mean() > 0.5)

    def _worth_shaping(self) -> list[int]:
        """Of many variables: the likely ones, then those that go with the response alone."""
        candidates, sample = self.scorer.candidates, self._sample
        if candidates.variables <= _MOST_SHAPED:
            return list(range(candidates.variables))
        columns = np.array([block[0] for block in candidates.blocks], dtype=float)
        columns = columns - columns.mean(axis=1, keepdims=True)
        ranks = np.linspace(-1, 1, sample.n)  # the sample is in the order of the response
        strengths = [
            np.abs(np.einsum("ji,i->j", each, ranks)) / (each.std(axis=1) + 1e-300)
            for each in (columns, columns**2)
        ]
        strongest = np.argsort(-np.maximum(*strengths), kind="stable").tolist()
        return sorted(list(dict.fromkeys([*self.scorer.widest, *strongest]))[:_MOST_SHAPED])
