"""Starting the window."""

import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSettings, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

import resources
from gui.collector import Collector
from gui.late import late_gui

if TYPE_CHECKING:
    from gui.frame import Frame

FIRST_SOURCE = "example:ozone"


class Application(QApplication):
    """macOS names the file that was opened in Finder by an event, not by an argument."""

    file_wanted = Signal(str)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_wanted.emit(event.file())
            return True
        return super().event(event)


def make_application() -> QApplication:
    """Call it before NumPy is imported."""
    os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
    # The jobs keep every core busy, so a product of matrices would spin for up to a second in wait for one.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    existing = QApplication.instance()
    application = existing if isinstance(existing, QApplication) else Application(["forwardfit"])
    application.setApplicationName("ForwardFit")
    application.setOrganizationName("ForwardFit")
    application.setDesktopFileName("forwardfit")
    application.setWindowIcon(QIcon(str(Path(resources.__file__).with_name("icon.svg"))))
    application.setStyle("Fusion")
    # Painting takes the GIL hundreds of times a frame, and waits this long for a busy worker each time.
    # Frames are then ten times as quick as by default. Windows counts whole milliseconds, and spins on less.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.00005)
    Collector(application)
    return application


def run_window(source: str | None) -> int:
    application = make_application()
    window = open_window(source)
    status = application.exec()
    del window  # before the application
    return status


def open_window(source: str | None) -> "Frame":
    window = late_gui.window.make_window(QSettings())
    late_gui.files.failures.report_exceptions(window)
    window.show()
    gc.freeze()
    warm_up = late_gui.warm_up.WarmUp(window)
    window.leaving.connect(warm_up.abandon)
    QTimer.singleShot(0, window, warm_up.begin)
    first = QTimer(window, singleShot=True)
    first.timeout.connect(lambda: window.open_wanted.emit(source or FIRST_SOURCE))
    first.start()
    if isinstance(application := QApplication.instance(), Application):
        application.file_wanted.connect(first.stop)
        application.file_wanted.connect(window.open_wanted)
    return window
