"""Asking for a file's name. Every such dialog starts in the folder that was used last."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog

from analysis.project.examples import PREFIX
from gui.frame import Frame
from gui.widgets.questions import Answer, Role, ask

Chosen = Callable[[Path], object]


def choose_to_open(frame: Frame, title: str, filters: list[str], then: Chosen) -> None:
    dialog = _dialog(frame, title, filters, then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def choose_to_save(frame: Frame, title: str, stem: str, kinds: Mapping[str, str], then: Chosen) -> None:
    """`kinds` names each suffix, as {".csv": "CSV"}. A suffix that is typed wins over the chosen kind."""
    suffixes = {f"{label} (*{suffix})": suffix for suffix, label in kinds.items()}

    def complete(path: Path) -> None:
        if path.suffix.lower() in kinds:
            then(path)
            return
        # Not left to the dialog: it takes the ".2" of "trial 1.2" for a suffix, and some systems' dialogs
        # complete the name only after they have asked about replacing a file.
        completed = path.with_name(path.name + suffixes[dialog.selectedNameFilter()])
        if not completed.exists():
            then(completed)
            return
        ask(
            frame,
            title,
            f"“{completed.name}” is there already. Replace it?",
            Answer("Replace", "The old file is lost.", Role.DestructiveRole, lambda: then(completed)),
            Answer("Cancel", "Write nothing.", Role.RejectRole),
        )

    dialog = _dialog(frame, title, list(suffixes), complete)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.selectFile(re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", stem) + next(iter(kinds)))
    dialog.open()


def project_stem(frame: Frame) -> str:
    """What files made from the open project are called, unless the user says otherwise."""
    project = frame.session.project
    return Path(project.name.removeprefix(PREFIX)).stem if project else ""


def _dialog(frame: Frame, title: str, filters: list[str], then: Chosen) -> QFileDialog:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = Path(str(frame.settings.value("folder", documents)))
    dialog = QFileDialog(frame, title, str(folder if folder.is_dir() else Path.home()))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)

    def chosen(name: str) -> None:
        frame.settings.setValue("folder", str(Path(name).parent))
        then(Path(name))

    dialog.fileSelected.connect(chosen)
    return dialog
