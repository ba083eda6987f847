"""Excluding rows and bringing them back."""

import sys

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from gui.dataset.changes import Changes
from gui.dataset.dialogs import ConditionDialog
from gui.frame import Frame


class RowActions(QObject):
    def __init__(self, frame: Frame, changes: Changes) -> None:
        super().__init__(frame)
        session = self._session = frame.session
        add, selection = frame.menus.add, session.selection
        self.exclude = add(
            "Data",
            5,
            "&Exclude Selected Rows",
            "Leave the selected rows out of every model. The file is not changed.",
            lambda: changes.set_excluded(selection.rows, True),
        )
        keys = ["Del", "Backspace"] if sys.platform == "darwin" else ["Del"]
        self.exclude.setShortcuts([QKeySequence(key) for key in keys])
        self.by_condition = add(
            "Data",
            5,
            "E&xclude Rows by a Condition…",
            "Leave out all rows in which something holds, such as age < 18.",
            lambda: ConditionDialog(frame, session, changes).open(),
        )
        self.bring_back = add(
            "Data",
            5,
            "&Bring Back Selected Rows",
            "Use the selected rows again.",
            lambda: changes.set_excluded(selection.rows, False),
            "Shift+Del",
        )
        self.bring_back_all = add(
            "Data", 5, "Bring Back &All Rows", "Use every excluded row again.", changes.bring_back_all
        )
        self.context_menu = QMenu(frame, toolTipsVisible=True)
        self.context_menu.addActions([self.exclude, self.by_condition, self.bring_back, self.bring_back_all])
        selection.rows_changed.connect(self._enable)
        session.inputs_changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        selected, excluded = self._session.selection.rows, self._session.excluded_rows
        is_ready = bool(self._session.table)
        are_excluded = np.isin(selected if is_ready else selected[:0], excluded, kind="table")
        self.exclude.setEnabled(not are_excluded.all())
        self.bring_back.setEnabled(bool(are_excluded.any()))
        self.by_condition.setEnabled(is_ready)
        self.bring_back_all.setEnabled(len(excluded) > 0)
