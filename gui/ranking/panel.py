"""The Ranking panel: the table of models, linked to the shared selection."""

from analysis.model.design import ModelTexts
from analysis.selection.options import RankOptions
from analysis.wording import count
from gui.jobs import State, Task
from gui.ranking.changes import RowChanges
from gui.ranking.listing import Columns, Listing, make_columns, make_listing, with_searches
from gui.ranking.table import RankingTable
from gui.session import Session
from gui.widgets.controls import small_button
from gui.widgets.options import OptionEditor, OptionsDialog
from gui.widgets.text import Label, tooltip
from gui.widgets.view import View

_HINT = "Each row is a model; a dot marks each of its terms."
_BRIEF_HINT = "+ adds a term to the first model, and − drops one. Δ under 2 is about as good."
_OUTLIERS = {True: "The outliers are left out.", False: "This ranking counts the outliers."}
_PRECEDENCE = "Of these three, the lowest that is set applies. With none, ten of each size are listed."


class RankingPanel(View):
    OPTIONS_TIP = "Choose the criterion, how many models to keep, and the largest size."

    def __init__(self, session: Session, changes: RowChanges, brief: bool = False) -> None:
        self._reading = _BRIEF_HINT if brief else _HINT
        super().__init__(session, self._reading)
        self.table = RankingTable(session, brief)
        self.title = Label(elided=True)
        self.amount = Label(elided=True, muted=True)
        self.keep_searching = OptionEditor(session.document, "ranking", "exact")
        self._changes = changes
        self._picking = False
        # These are quick, so they neither raise a notice nor stop with the search.
        self._columns: Task[Columns] = Task(session.jobs, "Listing models", stoppable=False)
        self._linked: Task[Columns] = Task(session.jobs, "Listing models", stoppable=False)
        self._listing: Task[Listing] = Task(session.jobs, "Sorting models", stoppable=False)

        options = small_button("Options…", "Ranking options", self.OPTIONS_TIP, self.edit_options)
        self.controls.addWidget(Label("Rank by"))
        self.controls.addWidget(OptionEditor(session.document, "ranking", "criterion"))
        self.controls.addWidget(self.amount, 1)
        self.amount.setVisible(not brief)
        self.controls.addWidget(options)
        self.body.addWidget(self.title)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.keep_searching)

        self.follow(session.ranking)
        self.redraw_on(self._columns.changed, self._linked.changed, self._listing.changed)
        self.redraw_on(self.table.sorting_changed, session.model_changed, session.recommending.changed)
        self.redraw_on(session.selection.step_changed, session.monitoring.changed)
        self.table.models_picked.connect(self._pick)
        session.selection.models_changed.connect(self._follow_selection)

    def edit_options(self) -> None:
        names = [("ranking", name) for name in RankOptions.options()]
        dialog = OptionsDialog(self.window(), "Ranking Options", self.session.document, names)
        dialog.form.insertRow(len(names) - 1, Label(_PRECEDENCE, wrapped=True, muted=True))
        dialog.open()

    def request(self) -> None:
        session = self.session
        if (ranking := session.ranking.value) is None:
            for task in (self._columns, self._linked, self._listing):
                task.clear()
            return
        # A snapshot is listed to the end, or a fast stream of them would never be shown.
        if self._columns.state is not State.RUNNING or session.ranking.state is not State.RUNNING:
            self._columns.request(make_columns, ranking, self._changes.before)
        columns, monitoring, step = self._columns.complete, session.monitoring.value, session.selection.step
        if columns and step is not None and monitoring and monitoring.design.terms is ranking.design.terms:
            self._linked.request(with_searches, columns, monitoring)
            columns = self._linked.complete
        else:
            step = None
        if columns and self._listing.state is not State.RUNNING:
            self._listing.request(make_listing, columns, step, self.table.sort_by, self.table.descending)
        self._show(self._listing.complete)

    def redraw(self) -> None:
        session = self.session
        if session.ranking.value is None:
            self.table.show_listing(None)
        self.table.show_selection(session.selected_models, session.model)
        listing = self.table.listing
        notes = listing.ranking.notes if listing else ()
        if (found := session.recommending.complete) and len(found.outliers):
            notes = (_OUTLIERS[session.selection.without_outliers], *notes)
        unproven = bool(listing and listing.ranking.complete and not listing.ranking.proven)
        self.keep_searching.setVisible(unproven or bool(session.project and session.project.ranking.exact))
        self.title.setText(listing.title if listing else "")
        self.amount.setText(count(len(listing.ranking), "model") if listing else "")
        self.hint.setText(" ".join(filter(None, [self._changes.sentence, *notes])) or self._reading)
        self.hint.setToolTip(
            tooltip("\n".join(filter(None, [self._changes.sentence, *notes, self._reading])))
        )

    def _show(self, listing: Listing | None) -> None:
        """The table keeps its order until the next one is ready, so that it does not flicker."""
        shown, latest = self.table.listing, self.session.ranking.value
        assert latest is not None
        for candidate in (listing, shown):
            ranking = candidate.ranking if candidate else None
            if ranking is latest or (ranking and not ranking.complete and ranking.design is latest.design):
                self.table.show_listing(candidate)
                if candidate and shown and candidate.step != shown.step:  # the old place means nothing now
                    self.table.scrollToTop()
                    self.table.scroll_to(self.session.selected_models)
                return
        self.table.show_listing(None)

    def _pick(self, models: list[ModelTexts]) -> None:
        self._picking = True
        self.session.selection.set_models(models)
        self._picking = False

    def _follow_selection(self) -> None:
        if not self._picking and self.session.model is not None:
            self.table.scroll_to(self.session.selected_models or [self.session.model])
        self.outdate()
