"""The editor of the search's options."""

from analysis.forward.options import ForwardOptions
from gui.frame import Frame
from gui.widgets.options import OptionsDialog


def edit_options(frame: Frame) -> None:
    options = [*(("forward", name) for name in ForwardOptions.options()), ("", "seed")]
    OptionsDialog(frame, "Forward Search Options", frame.session.document, options).show()
