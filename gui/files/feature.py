"""Puts the File menu into the window."""

import itertools

from PySide6.QtCore import QMimeData, QTimer
from PySide6.QtGui import QGuiApplication, QKeySequence

from analysis.project.examples import PREFIX, examples
from gui.files.commands import CommandCopier
from gui.files.dropping import DropTarget
from gui.files.opening import Opener
from gui.files.recent import RecentFiles
from gui.files.recovery import Recovery
from gui.files.replacing import Replacer
from gui.files.saving import Saver
from gui.frame import Frame
from gui.widgets.enabling import enable_when
from gui.widgets.text import menu_text, tooltip

Key = QKeySequence.StandardKey


def install(frame: Frame) -> None:
    recent = RecentFiles(frame)
    saver = Saver(frame, recent)
    opener = Opener(frame, saver, recent)
    _add_opening(frame, opener)
    recent.add_menu()
    _add_examples(frame)
    _add_replacing(frame, Replacer(frame, opener))
    _add_saving(frame, saver)
    _add_recovery(frame, Recovery(frame, saver, opener))
    CommandCopier(frame, saver, opener).add_menu()
    frame.menus.add("File", 9, "&Quit", "Close the window.", frame.close, "Ctrl+Q")


def _add_opening(frame: Frame, opener: Opener) -> None:
    frame.open_wanted.connect(opener.open)
    frame.project_wanted.connect(opener.adopt)
    DropTarget(frame, opener.open_contents)
    action = frame.menus.add("File", 0, "&Open…", "Open a table or a project.", opener.choose, Key.Open)
    frame.menus.put_on_toolbar(0, action, "Open")

    def paste() -> None:
        opener.open_contents(QGuiApplication.clipboard().mimeData() or QMimeData())  # None if empty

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


def _add_replacing(frame: Frame, replacer: Replacer) -> None:
    frame.reread_wanted.connect(replacer.reread)
    tip = "Apply this analysis to another file, and see what no longer fits."
    replace = frame.menus.add("File", 1, "Replace &Data…", tip, replacer.choose)
    tip = "Change the sheet, header row, separator or decimal mark."
    reread = frame.menus.add("File", 1, "&How the File Is Read…", tip, replacer.reread)
    enable_when(lambda: frame.session.project, frame.session.document.changed, replace, reread)


def _add_recovery(frame: Frame, recovery: Recovery) -> None:
    def look() -> None:
        if not recovery.offer():
            frame.session.announced.emit("There is no unsaved work to recover.")

    frame.menus.add("File", 2, "Recover &Unsaved Work…", "Open what was autosaved before a crash.", look)
    QTimer.singleShot(0, recovery, recovery.offer)


def _add_saving(frame: Frame, saver: Saver) -> None:
    tip = "Keep the data and the whole analysis in one project file."
    save = frame.menus.add("File", 2, "&Save", tip, saver.save, Key.Save)
    tip = "Save the project under another name."
    save_as = frame.menus.add("File", 2, "Save &As…", tip, saver.save_as, "Ctrl+Shift+S")
    frame.menus.put_on_toolbar(0, save, "Save")
    enable_when(lambda: frame.session.project, saver.changed, save, save_as)
