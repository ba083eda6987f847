"""The changes that can be made to the library, and their places in the Models menu."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from analysis.model import library
from analysis.model.spec import ModelSpec, TermState
from analysis.wording import listing
from gui.frame import Frame
from gui.library.palette import PaletteDialog
from gui.library.term_list import STATES, TermList
from gui.widgets.controls import radio_group

CONSTANT_STATES: dict[TermState, str] = {"forced": "forced", "candidate": "candidate", "off": "absent"}
FORM_TIP = "Find the response's scale and each column's shape. Editing the library makes the form yours."
_SECTION = 2


class LibraryActions(QObject):
    def __init__(self, frame: Frame, terms: TermList, start_typing: Callable[[], None]) -> None:
        super().__init__(frame)
        session = self._session = frame.session
        self._terms = terms
        add, submenu = frame.menus.add, frame.menus.submenu
        tip = "Add powers, logarithms, polynomials, interactions, waves or hinges of the columns."
        self.palette = add(
            "Models", _SECTION, "&Add Terms…", tip, lambda: PaletteDialog(frame, session).open(), "Ctrl+T"
        )
        self._type = add("Models", _SECTION, "T&ype a Term", "Add any expression as a term.", start_typing)

        self.term_menu = submenu("Models", _SECTION, "Selected &Terms", "Change the selected terms.")
        names = {state: state for state in STATES}
        self._states = _choices(self.term_menu, names, lambda state: self.set_state(terms.chosen, state))
        self.term_menu.addSeparator()
        remove = self.term_menu.addAction("Remove")
        remove.setToolTip("Take the selected terms out of the library.")
        remove.triggered.connect(self.remove_chosen)

        self._constant_menu = submenu("Models", _SECTION, "&Constant", "Which models have a constant.")
        self._constants = _choices(self._constant_menu, CONSTANT_STATES, self.set_constant)
        tip = ModelSpec.options()["hierarchy"].help
        self._hierarchy = add("Models", _SECTION, "&Hierarchy", tip, self._toggle_hierarchy)
        self._hierarchy.setCheckable(True)
        self.form = add(
            "Models", _SECTION, "Fin&d the Form", FORM_TIP, lambda: self.set_form(not self.is_found)
        )
        self.form.setCheckable(True)
        self.constant: TermState = "forced"
        terms.selectionModel().selectionChanged.connect(self.enable)

    @property
    def spec(self) -> ModelSpec:
        return self._session.library

    def enable(self) -> None:
        table, chosen = self._session.table, set(self._terms.chosen)
        for each in (self.palette, self._type, self._constant_menu, self._hierarchy, self.form):
            each.setEnabled(bool(table))
        self.term_menu.setEnabled(bool(chosen))
        self.form.setChecked(self.is_found)
        self._hierarchy.setChecked(self.spec.hierarchy)
        if table:
            self.constant = library.constant_state(self.spec, table)
        held = {term.state for term in self.spec.terms if term.text in chosen}
        for state in STATES:
            self._states[state].setChecked(held == {state})
            self._constants[state].setChecked(state == self.constant)

    def edit(self, step: str, spec: ModelSpec) -> None:
        self._session.document.edit(step, model=spec)
        self.enable()  # Qt ticks or unticks a menu item even if nothing has changed

    def set_state(self, texts: list[str], state: TermState) -> None:
        self.edit(f"Change {listing(texts, 2)}", library.with_state(self.spec, set(texts), state))

    def remove_chosen(self) -> None:
        texts = self._terms.chosen
        self.edit(f"Remove {listing(texts, 2)}", library.without_terms(self.spec, set(texts)))

    def set_constant(self, state: TermState) -> None:
        if table := self._session.table:
            self.edit("Change the Constant", library.with_constant(self.spec, state, table))

    def set_form(self, found: bool) -> None:
        table = self._session.table
        if table and found != self.is_found:
            self.edit(
                *(
                    ("Find the Form", library.with_form_found(self.spec, table))
                    if found
                    else ("Keep the Form", self.spec)
                )
            )

    @property
    def is_found(self) -> bool:
        return bool(self._session.project and self._session.project.model.form == "auto")

    def _toggle_hierarchy(self) -> None:
        self.edit("Change Hierarchy", replace(self.spec, hierarchy=not self.spec.hierarchy))


def _choices(
    menu: QMenu, names: Mapping[TermState, str], choose: Callable[[TermState], None]
) -> dict[TermState, QAction]:
    actions, group = {}, radio_group(menu)
    for state, name in names.items():
        action = actions[state] = group.addAction(menu.addAction(name.capitalize()))
        action.setToolTip(STATES[state])
        action.setCheckable(True)
        action.triggered.connect(lambda _=False, state=state: choose(state))
    return actions
