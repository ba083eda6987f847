"""Puts the File menu into the window."""

import itertools

from PySide6.QtGui import QGuiApplication, QKeySequence

from analysis.project.examples import PREFIX, examples
from gui.files.dropping import DropTarget
from gui.files.enabling import enable_when
from gui.files.opening import Opener
from gui.files.recent import RecentFiles
from gui.files.saving import Saver
from gui.frame import Frame
from gui.widgets.text import menu_text, tooltip

Key = QKeySequence.StandardKey


def install(frame: Frame) -> None:
    recent = RecentFiles(frame)
    saver = Saver(frame, recent)
    opener = Opener(frame, saver, recent)
    _add_opening(frame, opener)
    recent.add_menu()
    _add_examples(frame)
    _add_saving(frame, saver)
    frame.menus.add("File", 9, "&Quit", "Close the window.", frame.close, "Ctrl+Q")


def _add_opening(frame: Frame, opener: Opener) -> None:
    frame.open_wanted.connect(opener.open)
    frame.project_wanted.connect(opener.adopt)
    DropTarget(frame, opener.open_contents)
    action = frame.menus.add("File", 0, "&Open…", "Open a table or a project.", opener.choose, Key.Open)
    frame.menus.put_on_toolbar(0, action, "Open")

    def paste() -> None:
        opener.open_contents(QGuiApplication.clipboard().mimeData())

    tip = "Analyse the cells that you copied in a spreadsheet."
    frame.menus.add("Edit", 1, "&Paste as New Table", tip, paste, Key.Paste)


def _add_examples(frame: Frame) -> None:
    menu = frame.menus.submenu("File", 0, "&Examples", "Open a worked example.")
    for group, members in itertools.groupby(examples(), lambda example: example.group):
        menu.addSection(menu_text(group))
        for example in members:
            action = menu.addAction(menu_text(example.title))
            action.setToolTip(tooltip(example.about))
            action.triggered.connect(lambda _=False, name=example.name: frame.open_wanted.emit(PREFIX + name))
    frame.menus.put_on_toolbar(0, menu.menuAction(), "Examples")


def _add_saving(frame: Frame, saver: Saver) -> None:
    tip = "Keep the data and the whole analysis in one project file."
    save = frame.menus.add("File", 2, "&Save", tip, saver.save, Key.Save)
    tip = "Save the project under another name."
    save_as = frame.menus.add("File", 2, "Save &As…", tip, saver.save_as, "Ctrl+Shift+S")
    frame.menus.put_on_toolbar(0, save, "Save")
    enable_when(lambda: frame.session.project, saver.changed, save, save_as)
