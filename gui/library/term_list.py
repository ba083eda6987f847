"""The list of terms, with each one's state, shape and cost in rows."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent

from analysis.data.table import Table
from analysis.model.sketches import TermFacts, describe_terms
from analysis.model.spec import ModelSpec, Term, TermState
from analysis.wording import count
from gui.jobs import Task
from gui.theme import Theme
from gui.widgets.chip_list import ChipList, Entry, OnDemand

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
        self._terms: Sequence[Term] = ()
        self._facts: dict[str, TermFacts] = {}
        self._basis: object = None

    def show_terms(self, terms: Sequence[Term], table: Table | None, spec: ModelSpec) -> None:
        # News first, and last the terms that the search has turned off, which may be thousands.
        self._terms = sorted(terms, key=lambda term: term.found * (1 if term.state == "off" else -1))
        rows = replace(spec, terms=(), intercept=True, hierarchy=False)
        if (table, rows) != self._basis:
            self._basis, self._facts = (table, rows), {}
            self._describing.clear()
        texts = tuple(term.text for term in terms)
        if table and not all(text in self._facts for text in texts):
            self._describing.request(describe_terms, table, rows, texts)
        self.show_facts()

    def show_facts(self) -> None:
        self._facts |= self._describing.value or {}
        self.show_entries(OnDemand(self._entry, self._terms))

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

    def _entry(self, term: Term) -> Entry:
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
