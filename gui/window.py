"""Assembling the window from its features."""

from PySide6.QtCore import QSettings

from gui import basics
from gui.answer import feature as answer
from gui.curves import feature as curves
from gui.dataset import feature as dataset
from gui.export import feature as export
from gui.files import feature as files
from gui.fit import feature as fit
from gui.forward import feature as forward
from gui.frame import Frame
from gui.help import feature as manual
from gui.library import feature as library
from gui.outliers import feature as outliers
from gui.ranking import feature as ranking
from gui.report import feature as report
from gui.validation import feature as validation


def make_window(settings: QSettings) -> Frame:
    frame = Frame(settings)
    # Views and docks stand in this order.
    views = (answer, outliers, fit, curves, library, ranking, forward, validation, dataset)
    for feature in (basics, files, *views, export, report, manual):
        feature.install(frame)
    frame.arrange()
    return frame
