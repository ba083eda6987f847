"""The scatter-plot matrix. Each pair is shown once, and the response has the top row."""

import functools
import itertools

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy

from analysis.arrays import Floats
from analysis.data.table import Table
from analysis.errors import InputError
from analysis.model.evaluation import evaluate
from analysis.model.exclusion import marked
from analysis.model.expression import parse
from analysis.model.roles import roles_of
from analysis.wording import number
from analysis.work import Work
from gui.jobs import Task
from gui.plots.row_scatter import RowScatter
from gui.session import Session
from gui.turns import turns
from gui.widgets.column_picker import ColumnPicker
from gui.widgets.controls import small_button
from gui.widgets.form_dialog import FormDialog
from gui.widgets.text import Label
from gui.widgets.view import View

_AT_FIRST = 4
_MOST = 7


def coordinates(table: Table, texts: tuple[str, ...], work: Work) -> dict[str, Floats]:
    """A category's levels stand at 0, 1, 2 and so on."""
    return {
        t: column.values if (column := table.find(t)) else evaluate(parse(t, table), table) for t in texts
    }


class ScatterView(View):
    needs_design = False

    def __init__(self, session: Session) -> None:
        hint = "Drag over points to select their rows everywhere. Hollow points are left out of the models."
        super().__init__(session, hint)
        self.plots: dict[tuple[int, int], RowScatter] = {}
        self._chosen: list[str] = []
        self._placing: Task[dict[str, Floats]] = Task(session.jobs, "Placing the points")
        self.follow(self._placing)
        self._grid = QGridLayout()
        self._grid.setSpacing(2)
        self._names: list[tuple[Label, Label]] = []
        choose = small_button("Columns…", "Choose columns", "Choose what the plots show.", self._choose)
        self._grid.addWidget(choose, 0, 0)
        self.body.addLayout(self._grid)
        session.document.opened.connect(self._chosen.clear)
        self.redraw_on(session.recommending.changed)

    def show_columns(self, texts: list[str]) -> None:
        self._chosen[:] = texts
        self.outdate()

    def request(self) -> None:
        self._placing.request(coordinates, self.session.table, tuple(self._offered_and_shown()[1]))

    def redraw(self) -> None:
        table, design = self.session.table, self.session.design
        placed = (table and self._placing.complete) or {}
        for i, j in itertools.combinations(range(len(placed)), 2):
            if (i, j) not in self.plots:  # plots are slow to make, so one in each turn
                self._add_plot(i, j)
                self.outdate()
                return
        if placed:
            self._arrange(list(placed))
        if len(placed) == 1:
            self.empty_reason = "A scatter plot needs two columns."
        if not table or not placed:
            for plot in self.plots.values():
                turns().add(plot, plot.show_nothing, "rows")
            return
        row_count, verdict = table.row_count, self.session.recommending.complete
        rows = np.arange(1, row_count + 1)
        left_out = marked(design.rows_dropped if design else (), row_count)
        flagged = marked(verdict.outliers if verdict else (), row_count)

        for (i, y), (j, x) in itertools.combinations(enumerate(placed.values()), 2):
            plot = self.plots[i, j]
            turns().add(
                plot, functools.partial(plot.show_rows, rows, x, y, hollow=left_out, flagged=flagged), "rows"
            )

    def _offered_and_shown(self) -> tuple[list[str], list[str]]:
        """The response, then the predictors, then the other columns."""
        project, table = self.session.project, self.session.table
        if not project or not table:
            return [], []
        roles = roles_of(project.model, table)
        names = sorted(table.names, key=lambda name: (roles[name] != "predictor", roles[name] == "label"))
        offered = list(dict.fromkeys(filter(None, [project.model.response, *names])))
        if len(chosen := [text for text in offered if text in self._chosen]) > 1:
            return offered, chosen
        return offered, [*offered[:1], *(n for n in offered[1:_AT_FIRST] if roles.get(n) == "predictor")]

    def _choose(self) -> None:
        _ColumnsDialog(self, *self._offered_and_shown()).open()

    def _arrange(self, texts: list[str]) -> None:
        for j, (top, side) in enumerate(self._names, 1):
            used = j < len(texts)
            self._grid.setColumnStretch(j, used)
            self._grid.setRowStretch(j, used)
            for label, place in ((top, j), (side, j - 1)):
                label.setVisible(used)
                label.setText(texts[place] if used else "")
        for (i, j), plot in self.plots.items():
            plot.setVisible(j < len(texts))
            for axis in ("left", "bottom"):
                plot.showAxis(axis, len(texts) == 2)  # only a lone plot has room for numbers
            if j < len(texts):
                plot.setAccessibleName(f"{texts[i]} against {texts[j]}")
                plot.coordinates = functools.partial(self._cells, plot, texts[j], texts[i])

    def _cells(self, plot: RowScatter, x: str, y: str, index: int) -> str:
        """Levels and dates as the table shows them, not by their codes."""
        table, lines = self.session.table, []
        for text, value in ((y, plot.ys[index]), (x, plot.xs[index])):
            column = table.find(text) if table else None
            lines.append(f"{text}: {column.cell_text(plot.rows[index] - 1) if column else number(value)}")
        return "\n".join(lines)

    def _add_names(self, j: int) -> None:
        top, side = Label(elided=True), Label(elided=True)
        top.setAlignment(Qt.AlignmentFlag.AlignCenter)
        side.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        side.setContentsMargins(0, 0, 4, 0)
        for label in (top, side):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._grid.addWidget(top, 0, j)
        self._grid.addWidget(side, j, j - 1)
        self._names.append((top, side))

    def _add_plot(self, i: int, j: int) -> None:
        if j > len(self._names):
            self._add_names(j)
        plot = self.plots[i, j] = RowScatter(self.session, "")
        plot.tags_outliers, plot.point_size = False, 6
        plot.setMinimumSize(20, 20)
        plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        plot.plotItem.layout.setContentsMargins(3, 3, 3, 3)
        self._grid.addWidget(plot, i + 1, j)


class _ColumnsDialog(FormDialog):
    def __init__(self, view: ScatterView, offered: list[str], shown: list[str]) -> None:
        super().__init__(view, "Columns to Plot", "Show", f"Tick from 2 to {_MOST} columns.")
        self._view = view
        self._picker = ColumnPicker(view.session.theme, offered, shown)
        self.form.addRow(self._picker)

    def apply(self) -> None:
        if not 2 <= len(ticked := self._picker.ticked) <= _MOST:
            raise InputError(f"Tick from 2 to {_MOST} columns, not {len(ticked)}.")
        self._view.show_columns(ticked)
        self.accept()
