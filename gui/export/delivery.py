"""The last step of every export: to a file or to the clipboard, in the background, with a word when done."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from PySide6.QtGui import QGuiApplication, QImage

from gui.frame import Frame
from gui.widgets.choosing import choose_to_save, project_stem
from gui.widgets.text import show_problem


def to_file(
    frame: Frame, what: str, kinds: Mapping[str, str], write: Callable[..., None], *inputs: Any
) -> None:
    """Ask for a name, then call `write(*inputs, path, work)`."""

    def chosen(path: Path) -> None:
        write_in_background(frame, path, write, *inputs)

    choose_to_save(frame, f"Export {what}", f"{project_stem(frame)} {what.lower()}", kinds, chosen)


def write_in_background(frame: Frame, path: Path, write: Callable[..., None], *inputs: Any) -> None:
    frame.session.jobs.once(
        f"Writing {path.name}",
        write,
        *inputs,
        path,
        done=lambda _: frame.session.announced.emit(f"Wrote {path.name}."),
        failed=lambda message: show_problem(frame, "Not Exported", message),
        stoppable=False,  # Esc or quitting would otherwise leave no file, and no word of it
    )


def to_clipboard(frame: Frame, what: str, make: Callable[..., str | QImage], *inputs: Any) -> None:
    frame.session.jobs.once(
        "Copying",
        make,
        *inputs,
        done=lambda content: copy(frame, what, content),
        failed=lambda message: show_problem(frame, "Not Copied", message),
    )


def copy(frame: Frame, what: str, content: str | QImage) -> None:
    if isinstance(content, str):
        QGuiApplication.clipboard().setText(content)
    else:
        QGuiApplication.clipboard().setImage(content)
    frame.session.announced.emit(f"Copied: {what}.")
