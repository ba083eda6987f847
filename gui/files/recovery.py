"""Offering back the work of a window that ended without closing."""

from PySide6.QtCore import QObject

from analysis.project.project import Project
from analysis.project.storage import load_project
from gui.files.autosave import Autosave
from gui.files.opening import Opener
from gui.files.saving import Saver
from gui.files.slots import Slot
from gui.frame import Frame
from gui.widgets.questions import Answer, Role, ask


class Recovery(QObject):
    def __init__(self, frame: Frame, saver: Saver, opener: Opener) -> None:
        super().__init__(frame)
        self._frame, self._saver, self._opener = frame, saver, opener
        self._autosave = Autosave(frame, saver)
        self._held: list[Slot] = []  # so that no other window offers them meanwhile
        frame.closing.connect(self._release)

    def offer(self) -> bool:
        """False if there is nothing to recover."""
        self._release()
        self._held = Slot.abandoned()
        found = bool(self._held)
        self._offer_next()
        return found

    def _offer_next(self) -> None:
        if not self._held:
            return
        slot = self._held[0]

        def discard() -> None:
            self._held.pop(0).discard()
            self._offer_next()

        def postpone() -> None:
            self._held.pop(0).release()
            self._offer_next()

        ask(
            self._frame,
            "Recover Unsaved Work",
            f"ForwardFit ended before your work on “{slot.title}” was saved. "
            f"It kept a copy on {slot.written.day} {slot.written:%B %Y at %H:%M}.",
            Answer("Recover", "Open the copy.", Role.AcceptRole, lambda: self._recover(slot)),
            Answer("Discard", "Delete the copy.", Role.DestructiveRole, discard),
            Answer("Later", "Keep the copy for File > Recover Unsaved Work.", Role.RejectRole, postpone),
        )

    def _recover(self, slot: Slot) -> None:
        def show(project: Project) -> None:
            self._held.remove(slot)
            self._autosave.inherit(slot)
            self._frame.session.document.open(project)
            self._saver.begin(None, kept=False)
            if self._held:
                self._frame.session.announced.emit("There is more in File > Recover Unsaved Work.")
            self._release()

        def loaded(project: Project) -> None:
            if slot in self._held:
                self._saver.when_nothing_is_lost(lambda: show(project), declined=self._release)

        self._opener.start("Recovering", load_project, slot.project_path, done=loaded)

    def _release(self) -> None:
        while self._held:
            self._held.pop().release()
