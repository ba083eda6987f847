"""An unexpected exception: the details can be copied, and the work stays open."""

import platform
import sys
import traceback
from types import TracebackType

import PySide6
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QPlainTextEdit, QVBoxLayout, QWidget

from analysis import __version__
from gui.widgets.text import Label, described


def report_exceptions(window: QWidget) -> None:
    """From now on an exception that nothing catches opens a dialog, as well as being printed."""
    reporter = _Reporter(window)

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, trace)
        if issubclass(kind, KeyboardInterrupt):
            window.close()
        else:
            reporter.failed.emit("".join(traceback.format_exception(kind, error, trace)))

    sys.excepthook = hook


class _Reporter(QObject):
    failed = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._dialog: FailureDialog | None = None
        self._last = ""
        # Queued, because the exception may come from the middle of painting.
        self.failed.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def _show(self, details: str) -> None:
        repeated, self._last = details == self._last, details
        if self._dialog and not repeated:
            self._dialog.details.appendPlainText(details)
        elif not self._dialog:
            self._dialog = FailureDialog(QApplication.activeModalWidget() or self._window, details)
            self._dialog.destroyed.connect(self._forget)
            self._dialog.show()  # not modal: a fault that recurs with every repaint must not block Save

    def _forget(self) -> None:
        self._dialog = None


class FailureDialog(QDialog):
    def __init__(self, parent: QWidget, details: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Unexpected Error")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(680, 400)
        system = f"Python {platform.python_version()}, PySide6 {PySide6.__version__}, {platform.platform()}"
        text = QPlainTextEdit(readOnly=True, plainText=f"ForwardFit {__version__}, {system}\n\n{details}")
        self.details = described(text, "Details", "What went wrong, for the developers.")
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        described(buttons.button(QDialogButtonBox.StandardButton.Close), "Close", "Go back to your work.")
        copy = buttons.addButton("Copy Details", QDialogButtonBox.ButtonRole.ActionRole)
        described(copy, "Copy Details", "Put the text above on the clipboard.")
        copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(self.details.toPlainText()))
        message = (
            "ForwardFit has run into a fault of its own. Your work is still open, and you can save it. "
            "If you report the fault, please include these details."
        )
        layout = QVBoxLayout(self)
        for widget in (Label(message, wrapped=True), self.details, buttons):
            layout.addWidget(widget)
