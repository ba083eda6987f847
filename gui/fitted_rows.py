"""Whether the fit on show counts the verdict's outliers: one switch for all its views and exports."""

import numpy as np
from PySide6.QtWidgets import QCheckBox

from analysis.model.design import Design
from analysis.wording import count, rows_phrase
from gui.session import Session
from gui.widgets.text import described

SWITCH_TIP = "Fit the model without the verdict's outliers, as it recommends. They stay in the table."


def avoidable_outliers(session: Session) -> tuple[int, ...]:
    """None under a robust method, which weighs the rows by itself."""
    found, project = session.recommending.complete, session.project
    return tuple(found.outliers.tolist()) if found and project and not project.fit.robust else ()


def left_out(session: Session) -> tuple[int, ...]:
    return avoidable_outliers(session) if session.selection.without_outliers else ()


def design_without(design: Design, rows: tuple[int, ...]) -> Design:
    return design.keeping(~np.isin(design.rows, rows)) if rows else design


def rows_sentence(session: Session) -> str:
    """Empty when there is no choice of rows to explain."""
    if not (outliers := avoidable_outliers(session)):
        return ""
    rows = f"{count(len(outliers), 'outlier')} ({rows_phrase(outliers, 4)})"
    return f"Without {rows}." if left_out(session) else f"All rows, including {rows}."


class OutlierSwitch(QCheckBox):
    """Put it in a layout, and call `follow` when what it stands beside is redrawn."""

    def __init__(self, session: Session) -> None:
        super().__init__("Without outliers")
        self._session = session
        described(self, self.text(), SWITCH_TIP)
        self.clicked.connect(session.selection.set_without_outliers)

    def follow(self) -> None:
        self.setVisible(bool(avoidable_outliers(self._session)))
        self.setChecked(self._session.selection.without_outliers)
