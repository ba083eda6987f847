"""Drawing that must be done on the window's thread, in pieces between which the window answers the user."""

import functools
import time
from collections.abc import Callable, Hashable, Iterator

from PySide6.QtCore import QCoreApplication, QObject, QTimer
from shiboken6 import isValid

_TURN_SECONDS = 0.005  # after which no further piece is begun


class Turns(QTimer):
    """First come, first served."""

    def __init__(self) -> None:
        # With no interval it would go ahead of the timers that fell due during its last turn.
        super().__init__(QCoreApplication.instance(), singleShot=True, interval=1)
        self._waiting: dict[tuple[QObject, Hashable], Callable[[], object]] = {}
        self._has_stood_back = False
        self.timeout.connect(self._take_turn)

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def add(self, owner: QObject, piece: Callable[[], object], name: Hashable = None) -> None:
        """It takes the place of the owner's waiting piece of that name, and is dropped with the owner."""
        self._waiting[owner, name] = piece
        if not self.isActive():
            self.start()

    def run(self, owner: QObject, pieces: Iterator[None]) -> None:
        """The first piece now, and the others in their turns."""
        self._waiting.pop((owner, None), None)
        if next(pieces, "done") is None:
            self.add(owner, lambda: self.run(owner, pieces))

    def finish(self) -> None:
        while self._waiting:
            self._do_next()

    def _take_turn(self) -> None:
        """At every other timeout, so that a turn never follows hard on the work that asked for it."""
        self._has_stood_back = not self._has_stood_back
        end = time.perf_counter() + _TURN_SECONDS * (not self._has_stood_back)
        try:
            while self._waiting and time.perf_counter() < end:
                self._do_next()
        finally:
            if self._waiting:
                self.start()

    def _do_next(self) -> None:
        piece = self._waiting.pop(key := next(iter(self._waiting)))
        if isValid(key[0]):
            piece()


turns = functools.cache(Turns)
