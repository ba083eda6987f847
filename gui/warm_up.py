"""Compiling the kernels at the first start.

Within one process numba compiles one kernel at a time, holds the GIL for long, and cannot be interrupted.
Two processes halve the wait, leave the window alone, and end at once when it is closed. A job goes on as soon
as they have brought its own kernels.
"""

import contextlib
import multiprocessing
from collections.abc import Callable
from concurrent.futures import Future

from PySide6.QtCore import QObject, QTimer

from analysis.errors import Cancelled
from analysis.kernels.cache import FILLED_MARK, being_filled
from analysis.warm_up import EXERCISES
from gui.jobs import give_way


def _in_the_background(exercise: Callable[[], None]) -> None:
    give_way(15)  # to the window's workers too: one that is kept waiting may be holding the GIL
    exercise()


class WarmUp(QTimer):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=100)
        self._done: Future[None] = Future()
        self._processes: list[multiprocessing.process.BaseProcess] = []
        self.timeout.connect(self._look)

    def begin(self) -> None:
        if FILLED_MARK.exists():
            return
        context = multiprocessing.get_context("spawn")
        self._processes = [
            context.Process(target=_in_the_background, args=[exercise], daemon=True) for exercise in EXERCISES
        ]
        for process in self._processes:
            process.start()
        being_filled.append(self._done)
        self.start()

    def abandon(self) -> None:
        """Jobs that are waiting for the kernels give up."""
        if self.isActive():
            for process in self._processes:
                process.kill()
            self._done.set_exception(Cancelled())
            self.stop()

    def _look(self) -> None:
        if any(process.is_alive() for process in self._processes):
            return
        self.stop()
        self._done.set_result(None)  # whatever is still missing is compiled by the job that needs it
        if not any(process.exitcode for process in self._processes):
            with contextlib.suppress(OSError):
                FILLED_MARK.touch()
