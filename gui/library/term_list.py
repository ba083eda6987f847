"""The list of terms, with each one's state, shape and cost in rows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent

from analysis.data.table import Table
from analysis.model.sketches import TermFacts, describe_terms
from analysis.model.spec import ModelSpec, Term, TermState
from analysis.wording import count
from gui.jobs import Task
from gui.theme import Theme
from gui.widgets.chip_list import ChipList, Entry

STATES: dict[TermState, str] = {
    "candidate": "The search decides whether a model has it.",
    "forced": "Every model has it.",
    "off": "No model has it.",
}


class TermList(ChipList):
    removal_wanted = Signal()

    def __init__(self, theme: Theme, describing: Task[dict[str, TermFacts]], name: str, chips: bool) -> None:
        """Call `show_facts` when `describing` changes."""
        tip = "Tick the terms to use. Each picture shows the term's shape over the range of the data."
        super().__init__(theme, name, tip, [" "] * chips)
        self._describing, self._chips_shown = describing, chips
        self._facts: dict[str, TermFacts] = {}
        self._basis: tuple[Table | None, ModelSpec] | None = None
        self.sight_changed.connect(self._describe)

    def show_terms(self, terms: Sequence[Term], table: Table | None, spec: ModelSpec) -> None:
        # News first, and last the terms that the search has turned off, which may be thousands.
        ordered = sorted(terms, key=lambda term: term.found * (1 if term.state == "off" else -1))
        by_text = {term.text: term for term in ordered}
        basis = (table, replace(spec, terms=(), intercept=True, hierarchy=False))
        if basis != self._basis:
            self._basis, self._facts = basis, {}
            self._describing.clear()
        self.show_entries(list(by_text), partial(self._entry, by_text))

    def show_facts(self) -> None:
        self._facts |= self._describing.value or {}
        self.viewport().update()

    def _describe(self) -> None:
        missing = tuple(text for text in self.near_sight if text not in self._facts)
        if missing and self._basis and self._basis[0]:
            self._describing.request(describe_terms, *self._basis, missing)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self._removes(event):
            event.accept()  # here Delete removes terms, and must not exclude rows
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._removes(event):
            self.removal_wanted.emit()
        else:
            super().keyPressEvent(event)

    def _removes(self, event: QEvent) -> bool:
        deletes = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
        return deletes and bool(self.chosen)

    def _entry(self, terms: dict[str, Term], text: str) -> Entry:
        term = terms[text]
        facts, off = self._facts.get(term.text, TermFacts()), term.state == "off"
        rows = count(facts.rows_lost, "row")
        cost = f"{'would cost' if off else 'costs'} {rows}" if facts.rows_lost else ""
        why = f"Missing or undefined in {rows}, which every model loses while it is ticked." if cost else ""
        return Entry(
            term.text,
            facts.error or cost or "forced" * (term.state == "forced") or "found" * (term.found and not off),
            alarming=bool(facts.error or (cost and not off)),
            sketch=facts.sketch,
            chip=" " * self._chips_shown,
            strong=term.state == "forced",
            faint=off,
            ticked=not off,
            tip=facts.error or why or STATES[term.state],
        )
