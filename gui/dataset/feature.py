"""Puts this feature into the window."""

from gui.centre import Question
from gui.dataset.panel import DatasetPanel
from gui.frame import LEFT, Frame
from gui.late import late_gui


def install(frame: Frame) -> None:
    frame.add_dock("Dataset", DatasetPanel(frame), LEFT)
    frame.add_view(
        Question.ROWS,
        "Scatter",
        "Each pair of columns, plotted against each other.",
        late_gui.dataset.scatter.ScatterView,
    )
