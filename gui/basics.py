"""The actions that belong to no one feature: undo, run and stop, the selection and the theme."""

from PySide6.QtGui import QActionGroup, QKeySequence

from gui.frame import Frame
from gui.jobs import State
from gui.status import StatusBar
from gui.theme import MODES
from gui.widgets.enabling import enable_when


def install(frame: Frame) -> None:
    frame.setStatusBar(StatusBar(frame.session))
    _add_editing(frame)
    _add_run_and_stop(frame)
    _add_themes(frame)


def _add_editing(frame: Frame) -> None:
    history, menus = frame.session.document.history, frame.menus
    undo, redo = history.createUndoAction(frame), history.createRedoAction(frame)
    undo.setShortcuts(QKeySequence.StandardKey.Undo)
    redo.setShortcuts(QKeySequence.StandardKey.Redo)
    undo.setToolTip("Take back the last change.")
    redo.setToolTip("Make the change again.")
    menus.put_on_toolbar(1, menus.insert("Edit", 0, undo), "Undo")
    menus.put_on_toolbar(1, menus.insert("Edit", 0, redo), "Redo")
    tip = "Select no rows and no model, and go to the end of the search."
    menus.add("Edit", 5, "Clear &Selection", tip, frame.session.selection.clear, "Ctrl+Shift+A")


def _add_run_and_stop(frame: Frame) -> None:
    jobs, menus = frame.session.jobs, frame.menus
    run = menus.add("Models", 0, "&Run", "Start long or stopped work.", jobs.run_all, "F5")
    stop = menus.add("Models", 0, "&Stop", "Stop the work, keeping what has arrived.", jobs.stop_all, "Esc")
    menus.put_on_toolbar(2, run, "Run")
    menus.put_on_toolbar(2, stop, "Stop")
    enable_when(lambda: jobs.tasks(State.WAITING, State.STOPPED), jobs.changed, run)
    enable_when(lambda: jobs.busy, jobs.changed, stop)


def _add_themes(frame: Frame) -> None:
    theme = frame.session.theme
    theme.set_mode(str(frame.settings.value("theme", "system")))
    menu = frame.menus.submenu("View", 5, "&Theme", "Light or dark colours.")
    group = QActionGroup(menu)

    def choose(mode: str) -> None:
        frame.settings.setValue("theme", mode)
        theme.set_mode(mode)

    for mode, label in MODES.items():
        action = group.addAction(menu.addAction(label))
        action.setToolTip("Exported figures are always on white.")
        action.setCheckable(True)
        action.setChecked(mode == theme.mode)
        action.triggered.connect(lambda _=False, mode=mode: choose(mode))
