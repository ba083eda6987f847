"""Puts this feature into the window."""

from gui.frame import RIGHT, Frame
from gui.library.panel import TITLE, LibraryPanel
from gui.library.synthetic import SyntheticDialog


def install(frame: Frame) -> None:
    frame.add_dock(TITLE, LibraryPanel(frame), RIGHT)
    tip = "Make up data from a known model, with noise and outliers."
    frame.menus.add("Data", 7, "&Synthetic Data…", tip, lambda: SyntheticDialog(frame).open())
