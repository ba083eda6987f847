"""The editors of the search's options and of the plots' style."""

from analysis.forward.options import ForwardOptions
from analysis.project.style import PlotStyle
from gui.frame import Frame
from gui.widgets.options import OptionsDialog


def edit_options(frame: Frame) -> None:
    options = [*(("forward", name) for name in ForwardOptions.options()), ("", "seed")]
    OptionsDialog(frame, "Forward Search Options", frame.session.document, options).show()


def edit_style(frame: Frame) -> None:
    options = [("style", name) for name in PlotStyle.options() if name != "statistic"]
    OptionsDialog(frame, "Plot Style", frame.session.document, options).show()
