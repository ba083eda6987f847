"""The only owner of threads. Workers hold no Qt objects, and the newest request wins."""

import enum
import os
import sys
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from analysis.errors import InputError
from analysis.wording import OUT_OF_MEMORY, without_flags
from analysis.work import Work

Result = TypeVar("Result")

AUTOMATIC_SECONDS = 10.0  # work estimated to take longer waits for Run
_POLL_MS = 15
_SNAPSHOT_SECONDS = 0.1


class State(enum.Enum):
    IDLE = enum.auto()
    WAITING = enum.auto()  # for Run
    RUNNING = enum.auto()
    STOPPED = enum.auto()
    FAILED = enum.auto()
    DONE = enum.auto()


@dataclass
class _Job:
    """One run. A replaced job has nowhere to deliver."""

    function: Callable[..., Any]
    inputs: tuple[Any, ...]
    estimate: Callable[..., float] | None
    work: Work
    latest: Any = None
    too_long: float = 0.0

    def run(self) -> None:
        if self.estimate and (seconds := self.estimate(*self.inputs, self.work.part())) > AUTOMATIC_SECONDS:
            self.too_long = seconds
            return
        result = self.function(*self.inputs, self.work)
        for snapshot in result if isinstance(result, Generator) else [result]:
            self.latest = snapshot
            self.work.check()


class Task(QObject, Generic[Result]):
    """A result that follows its inputs. `value` is never one computed from other inputs."""

    changed = Signal()

    def __init__(self, jobs: "Jobs", title: str, stoppable: bool = True) -> None:
        super().__init__(jobs)
        self.title = title  # as in "Ranking models"
        self.stoppable = stoppable
        self.state = State.IDLE
        self.value: Result | None = None  # partial unless the state is DONE
        self.error = ""
        self.estimated_seconds = 0.0
        self._jobs = jobs
        self._job: _Job | None = None
        self._future: Future[None] | None = None
        self._next_snapshot = 0.0

    @property
    def work(self) -> Work | None:
        return self._job.work if self._job else None

    @property
    def complete(self) -> Result | None:
        return self.value if self.state is State.DONE else None

    def request(
        self,
        function: Callable[..., Result | Iterator[Result]],
        *inputs: Any,
        estimate: Callable[..., float] | None = None,
    ) -> None:
        """Compute `function(*inputs, work)`, unless that is what the task already holds.

        A generator's every value replaces the one before. `estimate`, with the same arguments, gives
        seconds. Inputs are compared with `==`, so pass frozen values and named functions.
        """
        if self._holds(function, inputs):
            return
        finished = self._jobs.lender.tasks(State.DONE) if self._jobs.lender else []
        if twin := next((task for task in finished if task._holds(function, inputs)), None):
            self.clear()
            self._job = _Job(function, inputs, None, Work())
            self._become(State.DONE, twin.value)
        else:
            self._start(function, inputs, estimate)

    def run(self) -> None:
        """Start work that is waiting or was stopped, however long it takes."""
        if self._job and self.state in (State.WAITING, State.STOPPED):
            self._start(self._job.function, self._job.inputs, None)

    def stop(self) -> None:
        if self._job and self.state is State.RUNNING:
            self._job.work.cancel()
            self._become(State.STOPPED, self._job.latest)

    def clear(self) -> None:
        if self._job:
            self._job.work.cancel()
            self._job = None
            self._become(State.IDLE, None)

    def deliver(self) -> None:
        job, future = self._job, self._future
        if not job or not future or self.state is not State.RUNNING:
            return
        if not future.done():
            if job.latest is not self.value and time.perf_counter() >= self._next_snapshot:
                self._next_snapshot = time.perf_counter() + _SNAPSHOT_SECONDS
                self._become(State.RUNNING, job.latest)
        elif error := future.exception():
            self._fail(error)
        else:
            self.estimated_seconds = job.too_long
            self._become(State.WAITING if job.too_long else State.DONE, job.latest)

    def _holds(self, function: Callable[..., Any], inputs: tuple[Any, ...]) -> bool:
        return self._job is not None and (self._job.function, self._job.inputs) == (function, inputs)

    def _start(
        self, function: Callable[..., Any], inputs: tuple[Any, ...], estimate: Callable[..., float] | None
    ) -> None:
        job = _Job(function, inputs, estimate, Work(self._jobs.threads))
        if self._job:
            self._job.work.cancel()
        self._job, self._future = job, self._jobs.submit(job.run)
        self._become(State.RUNNING, None)

    def _fail(self, error: BaseException) -> None:
        if isinstance(error, InputError):
            self._become(State.FAILED, None, without_flags(str(error)))
        elif isinstance(error, MemoryError):
            self._become(State.FAILED, None, OUT_OF_MEMORY)
        else:
            self._become(State.FAILED, None, f"{self.title} failed unexpectedly. Your work is still open.")
            raise error

    def _become(self, state: State, value: Result | None, error: str = "") -> None:
        self.state, self.value, self.error = state, value, error
        self.changed.emit()
        self._jobs.changed.emit()


def give_way(niceness: int = 10) -> None:
    """Let the window's thread go first. Elsewhere, the system already favours it."""
    if sys.platform == "linux":  # where this is set for each thread, and passed on to those that it starts
        os.nice(niceness)


class Jobs(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.threads: int | None = None  # for each job; None is all cores
        self.lender: Jobs | None = None  # whose finished results these tasks may take instead of working
        self._executor: ThreadPoolExecutor | None = ThreadPoolExecutor(32, "job", give_way)
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._deliver)

    def tasks(self, *states: State) -> list[Task[Any]]:
        return [task for task in self.children() if isinstance(task, Task) and task.state in states]

    @property
    def busy(self) -> bool:
        return bool(self.tasks(State.RUNNING))

    def once(
        self,
        title: str,
        function: Callable[..., Result],
        *inputs: Any,
        done: Callable[[Result], object],
        failed: Callable[[str], object],
        stoppable: bool = True,
    ) -> Task[Result]:
        """Do one thing in the background, such as reading or writing a file."""
        task: Task[Result] = Task(self, title, stoppable)

        def finish() -> None:
            if task.state is State.RUNNING:
                return
            state, value, error = task.state, task.value, task.error
            task.changed.disconnect(finish)
            task.clear()
            task.deleteLater()
            if state is State.DONE:
                done(value)  # type: ignore[arg-type]
            elif state is State.FAILED:
                failed(error)

        task.changed.connect(finish)
        task.request(function, *inputs)
        return task

    def submit(self, run: Callable[[], None]) -> Future[None] | None:
        if not self._executor:
            return None
        if not self._timer.isActive():
            self._timer.start()
        return self._executor.submit(run)

    def run_all(self) -> None:
        for task in self.tasks(State.WAITING, State.STOPPED):
            task.run()

    def stop_all(self) -> None:
        for task in self.tasks(State.RUNNING):
            if task.stoppable:
                task.stop()

    def shut_down(self) -> None:
        """Stop what may be stopped, and wait for the rest."""
        executor, self._executor = self._executor, None
        self._timer.stop()
        for task in self.tasks(State.RUNNING):
            if task.stoppable and task.work:
                task.work.cancel()
        if executor:
            executor.shutdown()

    def _deliver(self) -> None:
        for task in self.tasks(State.RUNNING):
            task.deliver()
        if not self.busy:
            self._timer.stop()
