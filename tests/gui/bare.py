"""A window with only some of its features."""

import contextlib

from PySide6.QtCore import QCoreApplication, QEvent, QSettings

from gui import basics
from gui.frame import Frame


@contextlib.contextmanager
def bare_window(folder, *features):
    frame = Frame(QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat))
    for feature in (basics, *features):
        feature.install(frame)
    frame.show()
    try:
        yield frame
    finally:
        frame.close_guards.clear()
        frame.close()
        frame.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
