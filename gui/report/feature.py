"""Puts this feature into the window."""

from gui.frame import Frame


def install(frame: Frame) -> None:
    pass
