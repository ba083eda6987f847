"""The search for the form, made again under serial dependence if the residuals call for it."""

from collections.abc import Iterator

from analysis.recommendation.explanation import lowest
from analysis.recommendation.form_search import FormSearch
from analysis.recommendation.improving import pruned
from analysis.recommendation.result import CLEARLY, Form
from analysis.recommendation.sample import response_of
from analysis.recommendation.serial_scorer import serial_scorer


class OrderedSearch(FormSearch):
    def run(self) -> Iterator[Form]:
        yield from super().run()
        independent = (self.scorer, self._found, self.best, self.apart)
        if not (scorer := serial_scorer(self.scorer, held := self.best)):
            return
        bar = min(each.score for each in (held, *self._found))  # a group apart is kept out at a price
        given = tuple(member for member in held.members if member < scorer.candidates.variables)
        starts = dict.fromkeys([held.members, given, self._sample.design.forced])
        first = lowest(scorer.fit(held.response, each, held.law, held.state.weights) for each in starts)
        # A group apart in consecutive rows looks like dependence, so the other rows must show that clearly.
        if first.score > held.score + (-CLEARLY if self.apart else CLEARLY):
            return
        self.scorer, self._found, self.apart = scorer, [], False
        for _ in self._from_all_rows(response_of(self._sample, 1.0)):
            pass
        self._keep(first)
        self._keep(pruned(scorer, self.best))
        if self.best.score < bar:
            yield self.form_of(self.best)
        else:
            self.scorer, self._found, self.best, self.apart = independent
