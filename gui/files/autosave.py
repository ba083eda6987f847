"""Keeping a copy of unsaved work, in the background."""

import time

from PySide6.QtCore import QObject, QTimer

from analysis.project.project import Project
from gui.files.saving import Saver
from gui.files.slots import Slot, recovery_folder, store
from gui.frame import Frame

_PAUSE_SECONDS = 1.0
_REST = 10  # times as long as the last copy took, so that a large table does not keep the disk busy


class Autosave(QObject):
    def __init__(self, frame: Frame, saver: Saver) -> None:
        super().__init__(frame)
        self._session, self._saver = frame.session, saver
        self._slot: Slot | None = None
        self._stored: Project | None = None
        self._inherited: list[Slot] = []
        self._writing = False
        self._pause = _PAUSE_SECONDS
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)
        saver.changed.connect(self._schedule)
        frame.closing.connect(self._clear_away)

    def inherit(self, slot: Slot) -> None:
        """Recovered work stays in its old slot until it is safe elsewhere."""
        self._inherited.append(slot)

    @property
    def _at_risk(self) -> Project | None:
        return self._session.project if self._saver.unsaved else None

    def _schedule(self) -> None:
        due = self._at_risk != self._stored or self._inherited
        if due and not self._writing and not self._timer.isActive():
            self._timer.start(round(1000 * self._pause))

    def _write(self) -> None:
        self._slot = self._slot or Slot.new()
        if not self._slot:
            self._failed(f"Cannot write in “{recovery_folder()}”.")
            return
        project, replaced, started = self._at_risk, list(self._inherited), time.monotonic()

        def written(_: None) -> None:
            self._stored, self._writing = project, False
            self._pause = max(_PAUSE_SECONDS, _REST * (time.monotonic() - started))
            for slot in replaced:
                self._inherited.remove(slot)
                slot.discard()
            self._schedule()

        self._writing = True
        inputs = (self._slot.folder, project, self._saver.title)
        self._session.jobs.once(
            "Autosaving", store, *inputs, done=written, failed=self._failed, stoppable=False
        )

    def _failed(self, message: str) -> None:
        self._writing = False
        self._session.announced.emit(f"Autosave failed, so save your work yourself. {message}")

    def _clear_away(self) -> None:
        self._timer.stop()
        for slot in filter(None, [self._slot, *self._inherited]):
            slot.discard()
