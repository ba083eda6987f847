"""The exact search with a bound on its effort, and good models from elsewhere in case it cannot finish."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from analysis.model.design import Model
from analysis.selection.candidates import Candidates
from analysis.selection.ordering import LIKELIHOOD_CRITERIA, penalties
from analysis.selection.search import EFFORT_PER_SECOND, Found, TreeSearch
from analysis.selection.stepwise import Stepwise
from analysis.work import Work

FIRST_LOOK = 0.25 * EFFORT_PER_SECOND  # most searches end within this, and need nothing else
_MOST_GUESSED = 150  # columns
_MEASURED_CELLS = 20_000_000  # each guess is measured on the whole factor
_HOPELESS = 100  # times the bound: a search that is twice estimated at more gives up early


@dataclass(eq=False)
class BoundedSearch:
    tree: TreeSearch
    candidates: Candidates
    sizes: range
    criterion: str
    every_size: bool  # the best of each size is wanted, and not only the best overall
    bound: float
    _guesses: list[tuple[Model, float, int]] = field(default_factory=list)

    def rounds(self, work: Work) -> Iterator[float]:
        """The effort so far, before each round."""
        tree, next_estimate, estimates = self.tree, FIRST_LOOK, list[float]()
        while not tree.finished:
            if tree.effort >= next_estimate:
                if not estimates:
                    self._guess(work)
                estimates.append(tree.effort + tree.effort_left(work))
                next_estimate = 1.5 * tree.effort + 2 * FIRST_LOOK
                if len(estimates) > 1 and min(estimates[-2:]) > _HOPELESS * self.bound:
                    return
            if estimates and tree.effort >= self.bound:
                return
            yield tree.effort
            # One estimate can be out by orders of magnitude, so only the mean of several is shown.
            total = math.exp(np.log(estimates[-6:]).mean()) if len(estimates) > 2 else math.inf
            work.report(tree.effort, max(min(total, self.bound), 1.05 * tree.effort))
            tree.advance(work)

    def found(self) -> Found:
        found = self.tree.found()
        for guess in () if self.tree.finished else self._guesses:
            found = found.including(*guess)
        return found

    def _guess(self, work: Work) -> None:
        design = self.candidates.design
        name = self.criterion if self.criterion in LIKELIHOOD_CRITERIA else "aic"
        # The largest category is taken whole: in, and then out.
        largest = tuple(design.categories)[:1]
        ways = [design.forcing(largest)] + [design] * any(not self.candidates.forced[t] for t in largest)
        affordable = _MEASURED_CELLS // self.candidates.factor.R.size + 1
        for way in ways:
            sizes = np.arange(min(self.sizes.stop, len(way.columns_of(way.forced)) + _MOST_GUESSED + 1))
            search = Stepwise(way, penalties(design, name, sizes) / design.n, work, skipped=largest)
            search.improve(self.every_size)
            for model in dict.fromkeys(map(search.model, search.sizes[:affordable])):
                if (measured := self.candidates.sse_and_size(model, work)) and measured[1] in self.sizes:
                    self._guesses.append((model, *measured))
