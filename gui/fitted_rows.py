"""Whether the fit on show counts the verdict's outliers: one switch for all its views and exports."""

from PySide6.QtWidgets import QCheckBox

from analysis.wording import count, rows_phrase
from gui.session import Session
from gui.widgets.text import described

SWITCH_TIP = "Fit the model without the verdict's outliers, as it recommends. They stay in the table."


def rows_sentence(session: Session) -> str:
    """Empty when there is no choice of rows to explain."""
    if not (outliers := session.avoidable_outliers):
        return ""
    rows = f"{count(len(outliers), 'outlier')} ({rows_phrase(outliers, 4)})"
    return f"Without {rows}." if session.selection.without_outliers else f"All rows, including {rows}."


class OutlierSwitch(QCheckBox):
    """Put it in a layout, and call `follow` when what it stands beside is redrawn."""

    def __init__(self, session: Session) -> None:
        super().__init__("Without outliers")
        self._session = session
        described(self, self.text(), SWITCH_TIP)
        self.clicked.connect(session.selection.set_without_outliers)

    def follow(self) -> None:
        self.setVisible(bool(self._session.avoidable_outliers))
        self.setChecked(self._session.selection.without_outliers)
