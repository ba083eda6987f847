"""The Model library panel: the terms from which models are made."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QVBoxLayout, QWidget

from analysis.model.library import with_terms
from analysis.model.sketches import TermFacts
from gui.frame import Frame
from gui.jobs import State, Task
from gui.library.actions import CONSTANT_STATES, FORM_TIP, LibraryActions
from gui.library.tally import tally
from gui.library.term_list import TermList
from gui.turns import turns
from gui.widgets.controls import action_button, on_right_click, small_button
from gui.widgets.expression_edit import ExpressionEdit
from gui.widgets.options import OptionEditor
from gui.widgets.text import ErrorLabel, Label, described

TITLE = "Model library"


class LibraryPanel(QWidget):
    def __init__(self, frame: Frame) -> None:
        super().__init__()
        self._frame = frame
        session = self._session = frame.session
        self.typing_error, self.fault, self.total = ErrorLabel(), ErrorLabel(), Label(elided=True, muted=True)
        tip = "Type a term, such as log(x), x^2 or a*b, and press Enter."
        self.typed = ExpressionEdit(session, "New term", tip, "New term: x^2", self.typing_error)
        self._describing: Task[dict[str, TermFacts]] = Task(session.jobs, "Drawing the terms")
        self._tallying: Task[str] = Task(session.jobs, "Counting the models")
        self.terms = TermList(session.theme, self._describing, "Terms", chips=True)
        tip = "Forced: every model has a constant. Candidate: the search decides. Absent: no model has one."
        self.constant = described(QComboBox(), "Constant", tip)
        self.constant.addItems(list(CONSTANT_STATES.values()))
        self._actions = LibraryActions(frame, self.terms, self._start_typing)
        self.form = described(QCheckBox("Find the form"), "Find the form", FORM_TIP)
        self._lay_out()
        self._connect()
        self._clear_typing()
        self._show()

    def _lay_out(self) -> None:
        add = small_button("Add", "Add the term", "Add the typed term to the library.", self._add_typed)
        hierarchy = OptionEditor(self._session.document, "model", "hierarchy")
        sizes = OptionEditor(self._session.document, "forward", "sizes")
        top, bottom = QHBoxLayout(), QHBoxLayout()
        for widget in (self.typed, add, action_button(self._actions.palette, "Palette…")):
            top.addWidget(widget)
        for each in (Label("Constant"), self.constant, Label("Size")):
            bottom.addWidget(each)
        bottom.addWidget(sizes, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(2, 3, 5, 3)
        layout.setSpacing(4)
        layout.addLayout(top)
        layout.addWidget(self.typing_error)
        layout.addWidget(self.terms, 1)
        layout.addWidget(self.fault)
        last = QHBoxLayout()
        last.addWidget(self.form)
        last.addWidget(hierarchy)
        layout.addLayout(last)
        layout.addLayout(bottom)
        layout.addWidget(sizes.error)  # moved under the whole row, where it has room
        layout.addWidget(self.total)

    def _connect(self) -> None:
        terms, actions = self.terms, self._actions
        self._session.inputs_changed.connect(lambda: turns().add(self, self._show))
        self._session.document.opened.connect(self._clear_typing)
        self._describing.changed.connect(terms.show_facts)
        for task in (self._tallying, self._session.diagnosing):
            task.changed.connect(self._show_outcome)
        self.form.clicked.connect(actions.set_form)
        self.typed.returnPressed.connect(self._add_typed)
        self.constant.activated.connect(lambda place: actions.set_constant(list(CONSTANT_STATES)[place]))
        terms.ticks_wanted.connect(lambda texts, on: actions.set_state(texts, "candidate" if on else "off"))
        terms.removal_wanted.connect(actions.remove_chosen)
        terms.chip_pressed.connect(actions.term_menu.popup)
        on_right_click(terms, lambda _: actions.term_menu)

    def _show(self) -> None:
        session, project, spec = self._session, self._session.project, self._actions.spec
        self.setEnabled(bool(project))
        self.terms.show_terms(spec.terms, session.table, spec)
        if project and session.design:
            self._tallying.request(tally, session.design, project.ranking, session.study.ranking())
        else:
            self._tallying.clear()
        self._actions.enable()
        self.form.setChecked(self._actions.is_found)
        self.constant.setCurrentText(CONSTANT_STATES[self._actions.constant])
        self._show_outcome()

    def _show_outcome(self) -> None:
        session = self._session
        self.fault.setText(session.building.error if session.diagnosing.complete == "" else "")
        coming = session.is_working_out_design or self._tallying.state is State.RUNNING
        self.total.setText(self._tallying.value or ("Counting the models…" if coming else "No models yet."))

    def _start_typing(self) -> None:
        self._frame.reveal(TITLE)
        self.typed.setFocus()

    def _clear_typing(self) -> None:
        self.typed.clear()
        self.typing_error.setText("")

    def _add_typed(self) -> None:
        text, table, before = self.typed.expression, self._session.table, self._actions.spec
        self.typing_error.setText(self.typed.problem())
        if not table or self.typing_error.text():
            return
        after = with_terms(before, [text], table)
        if after == before:
            self.typing_error.setText("The library has this term already.")
            return
        self._clear_typing()
        self._actions.edit(f"Add {text}", after)
        if len(after.terms) > len(before.terms):
            self.terms.scrollToBottom()
