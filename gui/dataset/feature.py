"""Puts this feature into the window."""

from PySide6.QtWidgets import QWidget

from gui.dataset.panel import DatasetPanel
from gui.frame import LEFT, Frame
from gui.session import Session


def install(frame: Frame) -> None:
    frame.add_dock("Dataset", DatasetPanel(frame), LEFT)
    frame.add_view(
        frame.model_views, "Scatter", "Each pair of columns, plotted against each other.", _scatter
    )


def _scatter(session: Session) -> QWidget:
    from gui.dataset.scatter import ScatterView

    return ScatterView(session)
