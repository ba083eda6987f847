from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QUrl

from tests.building import project_of
from tests.driving import control, load, settle

pytestmark = pytest.mark.usefixtures("with_checks")


def texts(table, column):
    field = table.cells.sheet.fields[column]
    return [field.text(row) for row in range(len(field.values))]


def test_the_window_says_what_the_command_says(window, cli):
    load(window, "ozone")
    view, answer = window.reveal("How Sure"), cli("validate", "example:ozone")
    settle(window)
    assert control(window, "Verdict").toPlainText() == answer["verdict"]
    assert float(texts(view.misses, 1)[0]) == pytest.approx(answer["held_out"]["mae"], abs=0.005)
    shown = dict(zip(texts(view.columns, 2), map(int, texts(view.columns, 0)), strict=True))
    assert shown == {name: round(100 * share) for name, share in answer["inclusion"].items()}
    assert view.picturing.complete.heights.shape[0] == 40


def test_a_click_selects_the_rows_and_without_them_the_term_goes(window):
    load(window, "ozone")
    session = window.session
    term, rows = session.checking.complete.fragile[0]
    control(window, "Verdict").anchorClicked.emit(QUrl("SUPPORT"))
    assert window.centre.in_front == "How Sure" and session.selection.rows.tolist() == list(rows)
    view = window.reveal("How Sure")
    settle(window)
    view.support.selectRow(0)
    assert session.selection.rows.tolist() == list(session.checking.complete.supports[0].rows)

    project = session.project
    session.document.edit("Exclude", model=replace(project.model, excluded_rows=rows))
    assert session.checking.value is None
    settle(window)
    assert term not in texts(view.support, 0) and len(texts(view.support, 0))


def test_a_model_with_no_term_and_a_refused_table_are_shown(window):
    noise = np.random.default_rng(1).normal(size=(2, 40))
    load(window, project_of({"x": noise[0], "y": noise[1]}, form="auto"))
    view = window.reveal("How Sure")
    settle(window)
    assert view.support.isHidden() and "No clear skill" in view.skill.text()
    load(window, project_of({"x": noise[0], "y": np.ones(40)}, form="auto"))
    window.reveal("How Sure")
    settle(window)
    assert "no model to check" in view.notice.message.text() and not len(view.misses.cells.sheet)


def test_the_report_has_the_section(application, cli, tmp_path):
    cli.text("report", "example:ozone", "--output", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    for said in (
        "How sure",
        "rests on a few rows",
        "unseen values of O3",
        "bootstrap resamples",
        "faintly behind",
    ):
        assert said in page
    assert "Pred. R²" not in page
