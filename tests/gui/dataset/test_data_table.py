import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.building import project_of
from tests.driving import LEFT, NO_KEYS, action, control, drag, load, settle, wait_until
from tests.panel_driving import click_tick, enter, open_dialog, press, retype

Key, Keys = Qt.Key, Qt.KeyboardModifier


def centre(table, place, column=0):
    return table.visualRect(table.cells.index(place, column)).center()


def click_cell(table, place, keys=NO_KEYS):
    QTest.mouseClick(table.viewport(), LEFT, keys, centre(table, place))


def headings(table):
    return [table.cells.headerData(place, Qt.Orientation.Vertical) for place in range(table.cells.rowCount())]


def sort_by(frame, table, column):
    header = table.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, NO_KEYS, QPoint(header.sectionViewportPosition(column) + 12, 5))
    settle(frame)


def editor_of(table, place, column):
    QTest.mouseClick(table.viewport(), LEFT, NO_KEYS, centre(table, place, column))
    QTest.mouseDClick(table.viewport(), LEFT, NO_KEYS, centre(table, place, column))
    return next(line for line in table.findChildren(QLineEdit) if line.isVisible())


def selected(frame):
    return frame.session.selection.rows.tolist()


def test_sorting_keeps_row_numbers_and_puts_missing_values_last(frame, panel):
    for expected in (["5", "2", "1", "4", "6", "? 3"], ["6", "4", "1", "2", "5", "? 3"]):
        sort_by(frame, panel.table, 0)
        assert headings(panel.table) == expected
    click_cell(panel.table, 0)
    assert selected(frame) == [6]
    sort_by(frame, panel.table, 0)
    assert headings(panel.table)[:2] == ["1", "2"]


def test_rows_are_selected_by_click_shift_control_drag_and_keys(frame, panel):
    table = panel.table
    click_cell(table, 1)
    click_cell(table, 3, Keys.ShiftModifier)
    click_cell(table, 2, Keys.ControlModifier)
    assert selected(frame) == [2, 4]
    QTest.mousePress(table.viewport(), LEFT, NO_KEYS, centre(table, 0))
    QTest.mouseMove(table.viewport(), centre(table, 2))
    QTest.mouseRelease(table.viewport(), LEFT, NO_KEYS, centre(table, 2))
    assert selected(frame) == [1, 2, 3]
    QTest.keyClick(table, Key.Key_Down)
    QTest.keyClick(table, Key.Key_Down, Keys.ShiftModifier)
    assert selected(frame) == [4, 5]
    QTest.mouseClick(table.verticalHeader().viewport(), LEFT, NO_KEYS, QPoint(5, centre(table, 1).y()))
    assert selected(frame) == [2]
    QTest.keyClick(table, Key.Key_A, Keys.ControlModifier)
    assert len(selected(frame)) == 6


def test_a_cell_of_a_sorted_table_is_corrected_in_its_own_row(frame, panel):
    sort_by(frame, panel.table, 0)
    enter(frame, editor_of(panel.table, 5, 0), "0.5")
    assert frame.session.table.column("x").cell(2) == 0.5
    assert frame.session.design.n == 6
    assert np.isnan(frame.session.project.table.column("x").values[2])


def test_a_word_in_a_number_cell_is_refused_under_the_table(frame, panel):
    enter(frame, editor_of(panel.table, 0, 0), "five")
    assert "five" in panel.cell_error.text()
    assert frame.session.project.edits == ()


def test_delete_excludes_the_selected_rows_and_they_come_back(frame, panel):
    click_cell(panel.table, 0)
    click_cell(panel.table, 1, Keys.ShiftModifier)
    QTest.keyClick(panel.table, Key.Key_Delete)
    settle(frame)
    assert frame.session.design.rows.tolist() == [4, 5, 6]
    assert headings(panel.table)[:4] == ["× 1", "× 2", "? 3", "4"]
    click_cell(panel.table, 0)
    QTest.keyClick(panel.table, Key.Key_Delete, Keys.ShiftModifier)
    settle(frame)
    assert frame.session.project.model.excluded_rows == (2,)
    press(frame, panel, "Bring Back All Rows")
    assert frame.session.design.n == 5


def test_delete_while_typing_excludes_nothing(frame, panel):
    editor = editor_of(panel.table, 0, 0)
    for line in (editor, panel.response):
        line.setFocus()
        line.home(False)
        QTest.keyClick(line, Key.Key_Delete)
        assert line.text() == ""
        line.undo()
    assert selected(frame) == [1]
    assert frame.session.project.model.excluded_rows == ()


def test_rows_are_excluded_by_a_condition(frame, panel):
    action(frame, "Exclude Rows by a Condition…").trigger()
    dialog = open_dialog(frame)
    enter(frame, control(dialog, "Condition"), "dose + 1")
    assert "not a condition" in dialog.error.text()
    retype(control(dialog, "Condition"), 'site == "a" or x > 8')
    settle(frame)
    assert dialog.matches.text() == "Matches rows 2, 5 and 6."
    press(frame, dialog, "Exclude")
    assert frame.session.project.model.excluded_rows == (2, 5, 6)


def test_flagged_rows_are_marked(frame, panel):
    load(frame, "stars")
    assert headings(panel.table)[9:11] == ["10", "◆ 11"]


def test_the_scatter_matrix_does_not_wait_for_the_recommendation(frame, monkeypatch):
    session = frame.session
    monkeypatch.setattr(session.recommending, "deliver", lambda: None)
    session.document.open(project_of({"a": [1, 2, 3, 4], "b": [2, 1, 4, 3]}))
    view = frame.reveal("Scatter")
    wait_until(lambda: view.plots and view.plots[0, 1].ys.tolist() == [2, 1, 4, 3])
    assert session.design is None


def test_a_long_table_scrolls_to_a_row_selected_elsewhere(frame, panel):
    load(frame, project_of({"x": np.arange(1e6), "y": np.arange(1e6)}))
    frame.reveal("Scatter").hide()
    table = panel.table
    frame.session.selection.set_rows(np.arange(700_000, 1_000_000, 2))
    QApplication.processEvents()
    assert table.viewport().rect().contains(centre(table, 699_999))
    colours = [
        table.cells.index(place, 0).data(Qt.ItemDataRole.BackgroundRole) for place in (699_999, 700_000)
    ]
    assert colours[0] and not colours[1]


def test_brushing_the_scatter_matrix_selects_rows_that_delete_excludes(frame, panel):
    view = frame.reveal("Scatter")
    settle(frame)
    plot = view.plots[0, 1]
    assert plot.accessibleName() == "y against x"
    drag(plot, (7, 3.5), (9.1, 6.1))
    assert selected(frame) == [4, 6]
    assert [row for row in range(1, 7) if panel.table.cells.is_selected(row)] == [4, 6]
    plot.setFocus()
    QTest.keyClick(plot, Key.Key_Delete)
    settle(frame)
    assert frame.session.design.rows.tolist() == [1, 2, 5]


def test_the_scatter_matrix_shows_the_chosen_columns(frame):
    view = frame.reveal("Scatter")
    settle(frame)
    press(frame, view, "Choose columns")
    dialog = open_dialog(frame)
    for name in ("y", "site"):
        click_tick(control(dialog, "Columns"), name)
    press(frame, dialog, "Show")
    assert [plot.accessibleName() for plot in view.plots.values() if plot.isVisible()] == ["x against dose"]
