"""The Data menu's actions on columns, which the panel's buttons and context menus share."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from analysis import limits
from analysis.data.table import Column
from analysis.errors import InputError
from analysis.model.editing import is_added
from analysis.model.preparation import TreatAsCategory, TreatAsNumber
from analysis.model.roles import Role, inside_log
from analysis.model.spec import WEIGHT_KINDS
from gui.dataset.changes import ROLE_NAMES, Changes
from gui.dataset.column_list import ColumnList
from gui.dataset.dialogs import ComputedColumnDialog, ReferenceDialog, RenameDialog
from gui.frame import Frame
from gui.widgets.controls import radio_group

_ROLE_TIPS: dict[Role, str] = {
    "response": "The number that the models explain.",
    "predictor": "May help to explain the response.",
    "weight": "Says how much each row counts.",
    "label": "Names the rows in plots and tables.",
    "ignored": "Plays no part.",
}


class ColumnActions(QObject):
    """Those that change a column act on the ones selected in the list."""

    refused = Signal(str)  # empty when an action has worked

    def __init__(self, frame: Frame, changes: Changes, columns: ColumnList) -> None:
        super().__init__(frame)
        self._frame, self._changes, self._columns = frame, changes, columns
        session = self._session = frame.session
        self.computed = self._add(
            2,
            "Add a &Computed Column…",
            "Compute a new column from the others.",
            lambda: ComputedColumnDialog(frame, session, changes).open(),
        )
        self.trend = self._add(
            2, "Add a &Time Trend", "Add a predictor that counts the rows.", changes.add_time_trend
        )
        tip = "Explain the logarithm of the response. This often suits amounts that cannot be negative."
        self.log = self._add(2, "&Log of the Response", tip, changes.toggle_log)
        self.log.setCheckable(True)

        self.role_menu = frame.menus.submenu("Data", 3, "R&ole", "Say what the selected columns are for.")
        self._roles = self._add_roles()
        self.rename = self._add(
            3,
            "Re&name Column…",
            "Give the selected column another name.",
            lambda: RenameDialog(frame, changes, self._column().name).open(),
        )
        self._as_category = self._add(
            3,
            "Treat as a Cate&gory",
            "Read the column's values as names of groups, not as amounts.",
            lambda: self._convert("Treat as a Category", TreatAsCategory),
        )
        self._as_number = self._add(
            3,
            "Treat as a N&umber",
            "Read the column's values as amounts. Any that is no number becomes missing.",
            lambda: self._convert("Treat as a Number", TreatAsNumber),
        )
        self._reference = self._add(
            3,
            "Re&ference Level…",
            "Choose the level with which a category's other levels are compared.",
            lambda: ReferenceDialog(frame, changes, self._column()).open(),
        )
        self._remove = self._add(
            3,
            "Re&move Added Column",
            "Take away a computed column or a time trend, with the terms that use it.",
            lambda: changes.remove_column(self._column().name),
        )
        self.context_menu = QMenu(columns, toolTipsVisible=True)
        self.context_menu.addMenu(self.role_menu)
        self.context_menu.addActions(
            [self.rename, self._as_category, self._as_number, self._reference, self._remove]
        )
        self.context_menu.addSeparator()
        self.context_menu.addActions([self.computed, self.trend])
        columns.selectionModel().selectionChanged.connect(self.enable)

    def enable(self) -> None:
        project, table, chosen = self._session.project, self._session.table, self._columns.chosen
        for action in (self.computed, self.trend):
            action.setEnabled(bool(table))
        response = project.model.response if project else ""
        self.log.setEnabled(bool(table and response))
        self.log.setChecked(bool(table and inside_log(response, table)))

        column = table.find(chosen[0]) if table and len(chosen) == 1 else None
        self.role_menu.setEnabled(bool(table and chosen))
        self.rename.setEnabled(bool(column))
        self._as_category.setEnabled(bool(column and column.kind != "category"))
        self._as_number.setEnabled(bool(column and column.has_levels))
        self._reference.setEnabled(bool(column and 1 < len(column.levels) <= limits.LEVELS))
        self._remove.setEnabled(bool(project and column and is_added(column.name, project.edits)))
        held = {self._columns.roles.get(name) for name in chosen}
        for (role, kind), action in self._roles.items():
            suits = bool(column and (role == "label" or not column.has_levels))
            action.setEnabled(suits or role in ("predictor", "ignored"))
            action.setChecked(bool(project and held == {role} and kind in ("", project.model.weight_kind)))

    def _add(self, section: int, text: str, tip: str, change: Callable[[], object]) -> QAction:
        return self._frame.menus.add("Data", section, text, tip, lambda: self._attempt(change))

    def _add_roles(self) -> dict[tuple[Role, str], QAction]:
        actions, group = {}, radio_group(self.role_menu)
        for role, name in ROLE_NAMES.items():
            menu, titles = self.role_menu, {"": name.title()}
            if role == "weight":
                menu, titles = self.role_menu.addMenu("Weight"), WEIGHT_KINDS
                menu.menuAction().setToolTip(_ROLE_TIPS[role])
            for kind, title in titles.items():
                action = actions[role, kind] = group.addAction(menu.addAction(title))
                action.setCheckable(True)
                action.setToolTip(_ROLE_TIPS[role])
                action.triggered.connect(lambda _=False, role=role, kind=kind: self._set_role(role, kind))
        return actions

    def _set_role(self, role: Role, weight_kind: str) -> None:
        self._attempt(lambda: self._changes.set_role(self._columns.chosen, role, weight_kind))

    def _column(self) -> Column:
        return self._changes.ready()[1].column(self._columns.chosen[0])

    def _convert(self, step: str, edit: type[TreatAsCategory | TreatAsNumber]) -> None:
        self._changes.convert(step, edit(self._column().name), self.refused.emit)

    def _attempt(self, change: Callable[[], object]) -> None:
        self.refused.emit("")
        try:
            change()
        except InputError as error:
            self.refused.emit(str(error))
        self.enable()  # Qt has ticked or unticked the action, whatever came of it
