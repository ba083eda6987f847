"""The time spent waiting for kernels, which is no part of an analysis."""

import threading
import time


class Stopwatch:
    """Adds up the time during which at least one thread is between `start` and `end`."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._depth = 0
        self._since = 0.0
        self._total = 0.0

    @property
    def running(self) -> bool:
        return self._depth > 0

    @property
    def seconds(self) -> float:
        with self._lock:
            return self._total + (time.perf_counter() - self._since if self._depth else 0.0)

    def start(self) -> None:
        with self._lock:
            if not self._depth:
                self._since = time.perf_counter()
            self._depth += 1

    def end(self) -> None:
        with self._lock:
            self._depth -= 1
            if not self._depth:
                self._total += time.perf_counter() - self._since


kernel_loading = Stopwatch()  # from the cache, or by compiling
kernel_compiling = Stopwatch()
