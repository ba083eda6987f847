"""How one model's search is started, where its monitoring begins, and what it costs."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.errors import InputError
from analysis.fitting.robust.starts import default_coverage, robust_starts, subset_count
from analysis.forward.options import DEFAULT_SUBSAMPLES, ForwardOptions
from analysis.forward.search import Search, TooDependent, search
from analysis.wording import count
from analysis.work import Work

MOST_SUBSETS = 100_000_000
# The first half of a search is its dearest, and by the middle searches from any good start have met.
LONG = 20_000  # rows, beyond which that half is left out
_WORKING_BYTES = 1_500_000_000  # for all the searches that run at once


@dataclass(frozen=True)
class Schedule:
    n: int
    size: int
    coverage: int
    first_step: int
    trimmed: bool
    subsamples: int
    leaps: bool  # from the robust fit straight to the first step

    @property
    def m(self) -> Ints:
        return np.arange(self.first_step, self.n + 1)

    def starts(self, batch: Floats, seed: int, resolution: float, work: Work) -> Ints:
        """For each `data` of a batch, the rows from which to search."""
        if batch.shape[1] == 1:
            return np.empty((len(batch), 0), dtype=np.int64)
        rows, fits, objectives = robust_starts(
            batch, self.coverage, self.trimmed, self.subsamples, seed, resolution, work
        )
        if np.isinf(objectives).any():
            raise TooDependent
        if not self.leaps:
            return rows
        errors = np.abs(batch[:, -1] - np.einsum("mj,mji->mi", fits, batch[:, :-1]))
        np.put_along_axis(errors, rows, -1.0, axis=1)  # these give full rank, however many tie with them
        return np.sort(np.argpartition(errors, self.first_step - 1)[:, : self.first_step])

    def search(self, data: Floats, seed: int, resolution: float, work: Work, start: Ints | None) -> Search:
        """From a robust start, unless one is given."""
        rows = self.starts(data[None], seed, resolution, work)[0] if start is None else start
        return search(data, rows, self.first_step, resolution, work)

    def seconds(self, full_size: int) -> float:
        """For one model on one core, within a factor of two or so."""
        n, p = self.n, self.size
        start = subset_count(n, p, self.subsamples) * (0.05 * n * (p + 2) + 0.2 * p**3 + 40)
        steps = n * (200 + 4 * (20 + p) * p * max(np.log10(n) - 1.5, 0.3) + full_size**2)
        return 1e-9 * float(start + steps / (1 + 2 * self.leaps)) + 3e-5

    def sharing(self, searches: int, work: Work) -> tuple[Work, int]:
        """Controls for running these searches side by side, and the threads left for each one's start."""
        at_once = max(min(work.threads, searches, _WORKING_BYTES // (self.n * (24 * self.size + 200))), 1)
        return work.part(at_once), work.threads // at_once


def schedule_for(n: int, size: int, options: ForwardOptions) -> Schedule:
    """An option that this size cannot use gives way to its default. See `check_options`."""
    h = min(default_coverage(n, size), n)
    leaps = n > LONG and not options.first_step
    first = options.first_step or (h if leaps else size + 1 if n < 40 else min(3 * size + 1, h))
    return Schedule(
        n,
        size,
        options.coverage if options.coverage and size < options.coverage <= n else h,
        min(max(first, size + 1), n),
        options.start == "lts",
        options.subsamples
        if subset_count(n, size, options.subsamples) <= MOST_SUBSETS
        else DEFAULT_SUBSAMPLES,
        leaps,
    )


def check_options(n: int, size: int, options: ForwardOptions) -> None:
    schedule = schedule_for(n, size, options)
    if options.coverage not in (None, schedule.coverage):
        raise InputError(
            f"The coverage is {options.coverage:,}, but it must be more than the size, {size}, "
            f"and at most the {count(n, 'row')} in use.",
            flags=["--coverage"],
        )
    if (options.first_step or 0) > n:
        raise InputError(
            f"The first step is {options.first_step:,}, but the last step is {n:,}.", flags=["--first-step"]
        )
    if options.subsamples != schedule.subsamples:
        raise InputError(
            f"There are too many subsets of {size} among {count(n, 'row')} to try: the limit is "
            f"{MOST_SUBSETS:,}.",
            f"Ask for a random sample of them, such as {DEFAULT_SUBSAMPLES}.",
            flags=["--subsamples"],
        )
