"""The only owner of threads. Workers hold no Qt objects, and the newest request wins."""

import contextlib
import enum
import os
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Generic, cast

from PySide6.QtCore import QObject, QTimer, Signal

from analysis.errors import InputError
from analysis.step import Pending, Result, Step
from analysis.wording import OUT_OF_MEMORY
from analysis.work import Work
from gui.turns import turns

AUTOMATIC_SECONDS = 10.0  # work estimated to take longer waits for Run
_POLL_MS = 15
_LONGEST_WAIT = 5.0  # seconds, for a task that goes last
_SNAPSHOT_SECONDS = 0.1
_DELIVERY_SECONDS = 0.005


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

    step: Step[Any]
    work: Work
    may_wait: bool  # for Run
    latest: Any = None
    too_long: float = 0.0

    def run(self) -> None:
        if self.may_wait and (seconds := self.step.seconds(self.work.part())) > AUTOMATIC_SECONDS:
            self.too_long = seconds
            return
        for snapshot in self.step.snapshots(self.work):
            self.latest = snapshot
            self.work.check()


class Task(QObject, Generic[Result]):
    """A result that follows its inputs. `value` is never one computed from other inputs."""

    changed = Signal()

    def __init__(
        self, jobs: "Jobs", title: str = "", stoppable: bool = True, goes_last: bool = False
    ) -> None:
        """One that `goes_last` begins when the views are drawn and at most one other job is running."""
        super().__init__(jobs)
        self.title = title  # as in "Ranking models"; a step brings its own
        self.stoppable, self._goes_last = stoppable, goes_last
        self.state = State.IDLE
        self.value: Result | None = None  # partial unless the state is DONE
        self.error = ""
        self.rows_at_fault: tuple[int, ...] = ()
        self.estimated_seconds = 0.0
        self._jobs = jobs
        self._job: _Job | None = None
        self._future: Future[None] | None = None
        self._next_snapshot = 0.0

    @property
    def work(self) -> Work | None:
        return self._job.work if self._job and self._future else None

    @property
    def complete(self) -> Result | None:
        return self.value if self.state is State.DONE else None

    @property
    def step(self) -> Step[Result] | None:
        return self._job.step if self._job else None

    def follow(self, describe: Callable[..., Step[Result]], *arguments: Any) -> None:
        """Run a step of the study, unless the task holds it already. Idle while what it needs is missing."""
        try:
            step = describe(*arguments)
        except Pending:
            self.clear()
        else:
            if step != self.step:
                self._start(step, may_wait=True)

    def drop_unless(self, describe: Callable[..., Step[Result]], *arguments: Any) -> None:
        """`follow` for a step that is worth keeping, but not worth starting."""
        with contextlib.suppress(Pending):
            if describe(*arguments) == self.step:
                return
        self.clear()

    def adopt(self, finished: "Task[Result]") -> None:
        """Hold the other task's step and result too."""
        if finished.step and finished.step != self.step:
            self.clear()
            self._job = _Job(finished.step, Work(), may_wait=False)
            self._become(State.DONE, finished.value)

    def request(self, function: Callable[..., Result | Iterator[Result]], *inputs: Any) -> None:
        """`follow` for quick work that is no part of the study."""
        self.follow(Step, self.title, function, inputs)

    def run(self) -> None:
        """Start work that is waiting or was stopped, however long it takes."""
        if self._job and self.state in (State.WAITING, State.STOPPED):
            self._start(self._job.step, may_wait=False)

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
        if not job or self.state is not State.RUNNING:
            return
        if not future:
            is_free = len(self._jobs.tasks(State.RUNNING)) <= 2 and not turns().busy
            if is_free or job.work.seconds_so_far > _LONGEST_WAIT:
                job.work.begin("")
                self._future = self._jobs.submit(job.run)
        elif not future.done():
            if job.latest is not self.value and time.perf_counter() >= self._next_snapshot:
                self._next_snapshot = time.perf_counter() + _SNAPSHOT_SECONDS
                self._become(State.RUNNING, job.latest)
        elif error := future.exception():
            self._fail(error)
        else:
            self.estimated_seconds = job.too_long
            self._become(State.WAITING if job.too_long else State.DONE, job.latest)

    def _start(self, step: Step[Result], may_wait: bool) -> None:
        job, self.title = _Job(step, Work(), may_wait), step.title
        if self._job:
            self._job.work.cancel()
        self._job, self._future = job, None if self._goes_last else self._jobs.submit(job.run)
        self._become(State.RUNNING, None)

    def _fail(self, error: BaseException) -> None:
        if isinstance(error, InputError):
            self._become(State.FAILED, None, str(error), error.rows)
        elif isinstance(error, MemoryError):
            self._become(State.FAILED, None, OUT_OF_MEMORY)
        else:
            self._become(State.FAILED, None, f"{self.title} failed unexpectedly. Your work is still open.")
            raise error

    def _become(
        self, state: State, value: Result | None, error: str = "", rows: tuple[int, ...] = ()
    ) -> None:
        self.state, self.value, self.error, self.rows_at_fault = state, value, error, rows
        self._jobs.note(self)
        self.changed.emit()
        self._jobs.changed.emit()


def give_way(niceness: int = 10) -> None:
    """Let the window's thread go first. Elsewhere, the system already favours it."""
    if sys.platform == "linux":  # where this is set for each thread, and passed on to those that it starts
        os.nice(niceness)


class Jobs(QObject):
    """Also the `Results` of the window's study: they are what the tasks hold now."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._executor: ThreadPoolExecutor | None = ThreadPoolExecutor(32, "job", give_way)
        self._in_use: dict[Task[Any], None] = {}
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._deliver)
        self.changed.connect(self._keep_polling)

    def tasks(self, *states: State) -> list[Task[Any]]:
        """None that is idle."""
        return [task for task in self._in_use if task.state in states]

    def note(self, task: Task[Any]) -> None:
        """That its state has changed."""
        if task.state is State.IDLE:
            self._in_use.pop(task, None)
        else:
            self._in_use[task] = None

    @property
    def busy(self) -> bool:
        return bool(self.tasks(State.RUNNING))

    def get(self, step: Step[Result]) -> Result:
        for task in self.tasks(State.DONE):
            if task.step == step:
                return cast(Result, task.value)
        raise Pending

    def attempt(self, step: Step[Result]) -> Result | None:
        task = next((task for task in self.tasks(*State) if task.step == step), None)
        if task and task.state is State.RUNNING:
            raise Pending
        return task.value if task else None

    def finished(self) -> list[tuple[Step[Any], Any]]:
        return [(task.step, task.value) for task in self.tasks(State.DONE) if task.step]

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
        return self._executor.submit(run) if self._executor else None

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

    def _keep_polling(self) -> None:
        if self._executor and not self._timer.isActive():
            self._timer.start()

    def _deliver(self) -> None:
        """What does not fit into this pass of the event loop comes in the next."""
        end = time.perf_counter() + _DELIVERY_SECONDS
        for task in self.tasks(State.RUNNING):
            if time.perf_counter() < end:
                task.deliver()
        if not self.busy:
            self._timer.stop()
