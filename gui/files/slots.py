"""Where autosaves are kept: a folder for each window, locked for as long as that window lives."""

import os
import secrets
import shutil
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import platformdirs
from PySide6.QtCore import QLockFile

from analysis.project.atomic import write_bytes
from analysis.project.project import Project
from analysis.project.storage import SUFFIX, save_project
from analysis.work import Work

_PROJECT = "autosave" + SUFFIX
_TITLE = "title.txt"


def recovery_folder() -> Path:
    state = os.environ.get("FORWARDFIT_STATE_DIR") or platformdirs.user_state_dir("forwardfit", False)
    return Path(state) / "recovery"


def store(folder: Path, project: Project | None, title: str, _: Work) -> None:
    """Put the project in the slot, or with None empty it."""
    if project:
        write_bytes(folder / _TITLE, title.encode(errors="replace"))
        save_project(project, folder / _PROJECT, compressed=False)
    else:
        (folder / _PROJECT).unlink(missing_ok=True)


@dataclass(frozen=True)
class Slot:
    folder: Path
    lock: QLockFile

    @classmethod
    def new(cls) -> "Slot | None":
        """None if the folder cannot be written."""
        return cls._claim(recovery_folder() / secrets.token_hex(8))

    @classmethod
    def abandoned(cls) -> list["Slot"]:
        """Claim the slots of windows that ended with unsaved work, newest first, and clear away the rest."""
        slots = []
        for slot in filter(None, map(cls._claim, list(recovery_folder().glob("*/")))):
            if slot.project_path.exists():
                slots.append(slot)
            else:
                slot.discard()
        return sorted(slots, key=lambda slot: slot.written, reverse=True)

    @classmethod
    def _claim(cls, folder: Path) -> "Slot | None":
        # The lock stands beside the folder and comes first, so a living window's folder is never unlocked.
        lock = QLockFile(f"{folder}.lock")
        lock.setStaleLockTime(0)  # stale only when its process has gone, however old it is
        try:
            folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not lock.tryLock(0):
                return None
            folder.mkdir(exist_ok=True)
        except OSError:
            return None
        return cls(folder, lock)

    @property
    def project_path(self) -> Path:
        return self.folder / _PROJECT

    @property
    def title(self) -> str:
        path = self.folder / _TITLE
        return path.read_text("utf-8", "replace") if path.exists() else "a table"

    @property
    def written(self) -> datetime:
        return datetime.fromtimestamp(self.project_path.stat().st_mtime)

    def release(self) -> None:
        self.lock.unlock()

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()
