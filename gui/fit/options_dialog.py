"""The fit's options. Only those that the chosen method uses are shown."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QWidget

from analysis.fitting.robust.options import OPTIONS_USED, RobustSettings
from gui.document import Document
from gui.widgets.controls import button
from gui.widgets.options import OptionsDialog
from gui.widgets.text import Label

_ALWAYS = ("method", "level")
_LEAST_SQUARES = ("solver", "errors")
_NAMES = (*_ALWAYS, *_LEAST_SQUARES, *RobustSettings.options())


class FitOptionsDialog(OptionsDialog):
    def __init__(self, parent: QWidget, document: Document, choose: QAction, remove: QAction) -> None:
        """The actions choose and remove the covariance matrix."""
        super().__init__(parent, "Fit Options", document, [("fit", name) for name in _NAMES])
        self.file = Label(elided=True)
        self.remove = button("Remove", remove.toolTip(), remove.trigger)
        row = QHBoxLayout()
        row.addWidget(self.file, 1)
        for each in (button("Choose…", choose.toolTip(), choose.trigger), self.remove):
            each.setAutoDefault(False)
            row.addWidget(each)
        self.form.addRow("Covariance matrix", row)
        document.changed.connect(self._show_relevant)
        self._show_relevant()

    def _show_relevant(self) -> None:
        if not (project := self._document.project):
            return
        used = (*_ALWAYS, *OPTIONS_USED.get(project.fit.method, _LEAST_SQUARES))
        for row, name in enumerate(_NAMES):
            self.form.setRowVisible(row, name in used)
        self.file.setText(project.fit.covariance.name if project.fit.covariance else "None")
        self.remove.setEnabled(project.fit.covariance is not None)
        self.adjustSize()
