"""Puts this feature into the window."""

import functools

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMessageBox

from analysis import __version__
from gui.frame import Frame
from gui.help.manual import Manual

_ABOUT = f"""<h3>ForwardFit {__version__}</h3>
<p>Choose a regression model, and see which rows change the answer.</p>
<p>Free software under the MIT licence. It opens no network connection.
Built with Qt for Python (LGPL), pyqtgraph, NumPy, SciPy, pandas and Numba.</p>"""


def install(frame: Frame) -> None:
    manual = functools.cache(lambda: Manual(frame))
    for text, tip, page, shortcut in (
        (
            "&Tutorial",
            "Ten minutes from a table to a report.",
            "tutorial",
            QKeySequence.StandardKey.HelpContents,
        ),
        ("The Window and Its &Plots", "What each plot shows, and what to look for.", "plots", None),
        ("&Expressions", "How to write a term.", "terms", None),
        ("&Data Files", "Which files open, and how they are read.", "data-files", None),
    ):
        frame.menus.add("Help", 0, text, tip, lambda page=page: manual().show_page(page), shortcut)  # type: ignore[misc]
    frame.menus.add("Help", 1, "&About ForwardFit", "The version and the licence.", lambda: _about(frame))


def _about(frame: Frame) -> None:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "About ForwardFit", _ABOUT, parent=frame)
    box.setIconPixmap(frame.windowIcon().pixmap(64))
    box.finished.connect(box.deleteLater)
    box.open()
