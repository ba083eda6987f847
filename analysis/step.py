"""A computation that is described but not yet run, and the keeping of results."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar, cast

from analysis.errors import InputError
from analysis.wording import duration
from analysis.work import Work, final

Result = TypeVar("Result")


@dataclass(frozen=True)
class Step(Generic[Result]):
    """`function(*inputs, work)`. The inputs are all that it depends on, so equal steps have equal results.

    They are compared with `==`, so pass frozen values and named functions.
    """

    title: str = field(compare=False)  # as in "Ranking models"
    function: Callable[..., Result | Iterator[Result]]
    inputs: tuple[Any, ...]
    seconds: Callable[[Work], float] = field(default=lambda _: 0.0, compare=False)  # an estimate

    def snapshots(self, work: Work) -> Iterator[Result]:
        """A generator's ever more complete values, or a plain function's one."""
        result = self.function(*self.inputs, work)
        return result if isinstance(result, Generator) else iter([cast(Result, result)])

    def run(self, work: Work) -> Result:
        return final(self.snapshots(work))


class Pending(Exception):
    """A result is not there yet. Only the window raises this, since it never waits."""


class Results(Protocol):
    def get(self, step: Step[Result]) -> Result:
        """The complete result."""

    def attempt(self, step: Step[Result]) -> Result | None:
        """What came of the step: None if it was refused or is too long, and a part if it was stopped."""

    def finished(self) -> list[tuple[Step[Any], Any]]:
        """For another `KeptResults` to start from."""


class KeptResults:
    """Runs each step when it is first asked for."""

    def __init__(
        self, work: Work, known: Iterable[tuple[Step[Any], Any]] = (), patience: float = math.inf
    ) -> None:
        """A step that is estimated at over `patience` seconds is refused."""
        self._work, self._kept, self._patience = work, list(known), patience

    def get(self, step: Step[Result]) -> Result:
        if isinstance(outcome := self._outcome(step), InputError):
            raise outcome
        return outcome

    def attempt(self, step: Step[Result]) -> Result | None:
        return None if isinstance(outcome := self._outcome(step), InputError) else outcome

    def finished(self) -> list[tuple[Step[Any], Any]]:
        return list(self._kept)

    def _outcome(self, step: Step[Result]) -> Result | InputError:
        for kept, value in self._kept:
            if kept == step:
                return cast(Result, value)
        outcome: Result | InputError
        try:
            outcome = self._run(step)
        except InputError as error:
            outcome = error
        self._kept.append((step, outcome))
        return outcome

    def _run(self, step: Step[Result]) -> Result:
        self._work.begin(step.title)
        if self._patience < math.inf and (seconds := step.seconds(self._work.part())) > self._patience:
            raise InputError(f"Left out: {step.title.lower()} would take about {duration(seconds)}.")
        return step.run(self._work)
