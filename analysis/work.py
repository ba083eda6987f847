"""What long work needs from its caller: threads, a stop flag and a place to report progress."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from analysis.arrays import StopFlag
from analysis.errors import Cancelled
from analysis.kernels.stopwatch import kernel_loading
from analysis.wording import duration

Item = TypeVar("Item")
Result = TypeVar("Result")
_TELLING_SHARE, _TELLING_SECONDS = 0.15, 10  # an estimate from less than either can be out tenfold
_TICKING = 100  # seconds left: a longer time is shown too roughly to move


class Work:
    """One job's controls. No result depends on them."""

    def __init__(self, threads: int | None = None) -> None:
        self.threads = threads or os.cpu_count() or 1
        self.stop: StopFlag = np.zeros(1, dtype=np.uint8)  # an array, so that kernels can poll it
        self.begin("")

    def begin(self, activity: str) -> None:
        """Progress starts again, for the next of several steps."""
        self.activity, self._begun = activity, compute_clock()
        self.enter("")

    def enter(self, stage: str) -> None:
        """The same for a stage of one step, as in "screening the terms"."""
        self.stage, self.fraction, self._started = stage, 0.0, compute_clock()
        self._due = 0.0

    def cancel(self) -> None:
        self.stop[0] = 1

    def check(self) -> None:
        if self.stop[0]:
            raise Cancelled

    def report(self, done: float, total: float) -> None:
        self.fraction = done / total if total else 1.0
        now = compute_clock()
        if self.fraction > 0 and now - self._started > 0.3:
            self._due = self._started + (now - self._started) / self.fraction
        self.check()

    def part(self, threads: int | None = None) -> "Work":
        """Controls for a step of this job: it stops with the job, and its progress is not the job's."""
        part = Work(threads or self.threads)
        part.stop = self.stop
        return part

    @property
    def seconds_so_far(self) -> float:
        return compute_clock() - self._begun

    def seconds_left(self) -> float | None:
        """It counts down between reports. None once it has run out."""
        return max(self._due - compute_clock(), 0.0) or None

    def status(self, title: str) -> str:
        """What is being done, and the time left; where that is long or not known, the time so far."""
        text = ": ".join(filter(None, [self.activity or title, self.stage]))
        elapsed, left = int(self.seconds_so_far), self.seconds_left()
        so_far = f"{text}… {elapsed:,} s" if elapsed else f"{text}…"
        if left and (self.fraction >= _TELLING_SHARE or elapsed >= _TELLING_SECONDS):
            return f"{so_far if left > _TICKING else text}, about {duration(left)} left"
        return so_far

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Apply `function` on all threads, yielding in order. An interrupted result is never yielded."""

        def checked(item: Item) -> Result:
            self.check()
            result = function(item)
            self.check()
            return result

        if self.threads == 1:
            yield from map(checked, items)
            return
        pending: deque[Future[Result]] = deque()
        with ThreadPoolExecutor(self.threads) as pool:
            for item in items:
                pending.append(pool.submit(checked, item))
                if len(pending) > 2 * self.threads:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()


def final(snapshots: Iterable[Result]) -> Result:
    """Run a generator of ever more complete results to its end."""
    return deque(snapshots, maxlen=1).pop()


def compute_clock() -> float:
    """A clock that stands still while kernels load."""
    return time.perf_counter() - kernel_loading.seconds
