"""Puts this feature into the window."""

from gui.dataset.panel import DatasetPanel
from gui.frame import LEFT, Frame
from gui.late import late_gui


def install(frame: Frame) -> None:
    frame.add_dock("Dataset", DatasetPanel(frame), LEFT)
    frame.add_view(
        frame.model_views,
        "Scatter",
        "Each pair of columns, plotted against each other.",
        late_gui.dataset.scatter.ScatterView,
    )
