"""The palette: choose a family of terms and some columns, and see what will be added."""

from collections.abc import Iterable

from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLineEdit, QListWidget, QWidget

from analysis import limits
from analysis.model.generators import GENERATORS, Generator, generate
from analysis.model.library import with_terms
from analysis.model.roles import roles_of
from analysis.model.spec import ModelSpec, Term
from analysis.wording import count
from gui.library.term_list import TermList
from gui.session import Session
from gui.widgets.column_picker import ColumnPicker
from gui.widgets.controls import small_button
from gui.widgets.form_dialog import FormDialog
from gui.widgets.text import Label, described

_OFFERED = ("predictor", "ignored")


class PaletteDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Add Terms", "Add")
        assert session.project and session.table, "the action is disabled until there is a table"
        self._session, self._spec, self._table = session, session.library, session.table
        self._unticked: set[str] = set()
        self._families = described(QListWidget(), "Kind of term", "The family of terms to add.")
        self._families.addItems([generator.title for generator in GENERATORS])
        self._picker = ColumnPicker(session.theme, *self._columns())
        self._help, self._outcome = Label(wrapped=True, muted=True), Label(muted=True)
        self._number_name, self._numbers = Label(), QLineEdit()
        self._generating = self.own_task(session.jobs, "Making the terms", self._show_preview)
        describing = self.own_task(session.jobs, "Drawing the terms", lambda: self.preview.show_facts())
        self.preview: TermList = TermList(session.theme, describing, "Terms to add", chips=False)
        self._lay_out()
        self._families.currentRowChanged.connect(self._show_family)
        self._picker.changed.connect(self._generate)
        self._numbers.textEdited.connect(self._generate)
        self.preview.ticks_wanted.connect(self._tick)
        self._families.setCurrentRow(0)

    def _columns(self) -> tuple[list[str], list[str]]:
        """Those on offer, and those ticked at first."""
        roles = roles_of(self._spec, self._table)
        columns = [c for c in self._table.columns if c.kind != "text" and roles[c.name] in _OFFERED]
        first = [c.name for c in columns if roles[c.name] == "predictor" and not c.has_levels][:1]
        return [column.name for column in columns] + ["row"] * (not self._table.find("row")), first

    def _lay_out(self) -> None:
        grid = QGridLayout()
        for place, title in enumerate(("1. Kind of term", "2. Columns", "3. Terms to add")):
            grid.addWidget(Label(title), 0, place)
            grid.addWidget((self._families, self._picker, self.preview)[place], 1, place)
            grid.setColumnStretch(place, (0, 2, 4)[place])
        self._families.setFixedWidth(self._families.sizeHintForColumn(0) + 24)
        self._families.setSpacing(2)
        parameter = QHBoxLayout()
        parameter.addWidget(self._number_name)
        parameter.addWidget(self._numbers)
        grid.addLayout(parameter, 2, 0)
        ticks = QHBoxLayout()
        ticks.addWidget(
            small_button("All", "Tick all columns", "Tick every column that suits.", self._tick_all)
        )
        ticks.addWidget(small_button("None", "Untick all columns", "Untick them.", self._tick_none))
        ticks.addStretch()
        grid.addLayout(ticks, 2, 1)
        grid.addWidget(self._outcome, 2, 2)
        grid.addWidget(self._help, 3, 0, 1, 3)
        grid.setRowStretch(1, 1)
        grid.setRowMinimumHeight(2, self._numbers.sizeHint().height())
        self.body.insertLayout(0, grid, 100)
        self.resize(780, 440)

    @property
    def _generator(self) -> Generator:
        return GENERATORS[self._families.currentRow()]

    def apply(self) -> None:
        spec = self._enlarged()
        limits.refuse_above(
            limits.TERMS, len(spec.active_terms), "terms in the library with these", "Add fewer."
        )
        self._session.document.edit(f"Add Terms: {self._generator.title}", model=spec)
        self.accept()

    def _enlarged(self) -> ModelSpec:
        texts = (text for text in self._generating.complete or () if text not in self._unticked)
        return with_terms(self._spec, texts, self._table)

    def _show_family(self) -> None:
        parameter = self._generator.parameter
        self._help.setText(self._generator.help)
        for widget in (self._number_name, self._numbers):
            widget.setVisible(bool(parameter))
        if parameter:
            self._number_name.setText(parameter.label)
            described(self._numbers, parameter.label, parameter.help).setText(parameter.default)
            self._help.setText(f"{self._generator.help} {parameter.help}")
        self._generate()

    def _generate(self) -> None:
        self._generating.request(
            generate, self._generator, tuple(self._picker.ticked), self._numbers.text(), self._table
        )

    def _tick_all(self) -> None:
        columns = filter(None, map(self._table.find, self._columns()[0]))
        self._picker.tick(
            [c.name for c in columns if self._generator.takes_categories or not c.has_levels], True
        )

    def _tick_none(self) -> None:
        self._picker.tick(self._picker.ticked, False)

    def _tick(self, texts: Iterable[str], ticked: bool) -> None:
        self._unticked = self._unticked.difference(texts) if ticked else self._unticked.union(texts)
        self._show_preview()

    def _show_preview(self) -> None:
        texts = self._generating.complete or ()
        terms = [Term(text, "off" if text in self._unticked else "candidate") for text in texts]
        self.preview.show_terms(terms, self._table, self._spec)
        self.error.setText(self._generating.error)
        new = len(self._enlarged().active_terms) - len(self._spec.active_terms)
        known = len(set(texts) - self._unticked) - new
        self._outcome.setText(count(new, "new term") + (f"; {known} in the library already" if known else ""))
        self.confirm.setEnabled(new > 0)
