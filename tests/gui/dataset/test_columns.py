from dataclasses import replace

import numpy as np
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from analysis.model.preparation import CorrectCell
from tests.building import project_of
from tests.driving import action, control, load, settle
from tests.panel_driving import (
    choose_in_menu,
    choose_on_chip,
    click_entry,
    enter,
    entries,
    entry,
    open_dialog,
    press,
    retype,
)


def chips(panel):
    return [each.chip for each in entries(panel.columns)]


def on_column(frame, panel, name, text):
    click_entry(panel.columns, name)
    action(frame, text).trigger()
    return open_dialog(frame)


def test_each_column_shows_its_kind_missing_count_histogram_and_role(panel):
    assert [each.remark for each in entries(panel.columns)[:3]] == ["number, 1 missing", "number", "category"]
    assert chips(panel) == ["predictor"] * 3 + ["response"]
    assert all(each.sketch for each in entries(panel.columns))
    assert "row 3: “x” is missing" in panel.row_notes.label.text()


def test_roles_are_chosen_on_the_chip(frame, panel):
    choose_on_chip(frame, panel.columns, "dose", "Weight", "Frequency")
    choose_on_chip(frame, panel.columns, "site", "Row Label")
    choose_on_chip(frame, panel.columns, "x", "Response")
    assert chips(panel) == ["response", "weight", "row label", "predictor"]
    assert entry(panel.columns, "dose").remark == "frequency"
    assert frame.session.design.n == 10 + 9 + 2 + 9 + 2
    assert frame.session.row_name(2) == "row 2 (a)"


def test_several_columns_are_ignored_in_one_step(frame, panel):
    click_entry(panel.columns, "x")
    click_entry(panel.columns, "dose", Qt.KeyboardModifier.ShiftModifier)
    choose_on_chip(frame, panel.columns, "x", "Ignored")
    assert frame.session.design.column_names == ["(constant)", "site[b]", "site[c]"]
    assert frame.session.document.history.count() == 1


def test_one_click_takes_the_log_and_one_adds_a_time_trend(frame, panel):
    press(frame, panel, "Log of the Response")
    press(frame, panel, "Add a Time Trend")
    assert_allclose(frame.session.design.y, np.log([1, 2, 4, 5, 6]))
    assert_allclose(frame.session.design.X[:, -1], [-3, -2, 0, 1, 2])
    press(frame, panel, "Log of the Response")
    assert panel.response.text() == "y"


def test_the_response_is_typed_and_a_bad_one_changes_nothing(frame, panel):
    enter(frame, panel.response, "sqrt(y + 1)")
    enter(frame, panel.response, "sqrt(why)")
    assert frame.session.design.response == "sqrt(y + 1)"
    assert panel.fault.isVisible() and "no column “why”" in panel.fault.text()


def test_a_missing_response_is_reported_beside_the_response(frame, panel):
    choose_on_chip(frame, panel.columns, "y", "Ignored")
    assert "no response" in panel.fault.text()
    assert len(entries(panel.columns)) == 4


def test_a_computed_column_is_added_and_removed(frame, panel):
    press(frame, panel, "Add a Computed Column…")
    dialog = open_dialog(frame)
    retype(control(dialog, "Name"), "ratio")
    enter(frame, control(dialog, "Formula"), "site*2")
    assert "must be a number" in dialog.error.text()
    enter(frame, control(dialog, "Formula"), "x/dose")
    assert_allclose(frame.session.design.X[:2, -1], [0.5, 1 / 3])
    on_column(frame, panel, "ratio", "Remove Added Column")
    assert frame.session.design.texts(frame.session.design.full_model) == ("x", "dose", "site")


def test_a_rename_carries_the_model_and_the_selection_in_one_step(frame, panel):
    frame.session.document.edit_section("Skip", "forward", skip=("dose;x^2",))
    frame.session.document.edit_section("Shorten", "style", short_names=("x = X",))
    before = frame.session.project
    frame.session.selection.set_models([("x",)])
    enter(frame, control(on_column(frame, panel, "x", "Rename Column…"), "Name"), "<b>R&D")
    assert frame.session.design.texts(frame.session.model) == ("<b>R&D",)
    assert frame.session.project.forward.skip == ("dose;`<b>R&D`^2",)
    assert frame.session.project.style.short_label(("<b>R&D",)) == "X"
    frame.session.document.history.undo()
    assert frame.session.project == before


def test_a_heading_s_menu_makes_a_category_whose_reference_can_be_chosen(frame, panel):
    header = panel.table.horizontalHeader()
    point = QPoint(header.sectionViewportPosition(1) + 9, 5)
    QApplication.sendEvent(header.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point))
    choose_in_menu(frame, "Treat as a Category")
    dialog = on_column(frame, panel, "dose", "Reference Level…")
    control(dialog, "Reference level").setCurrentText("9")
    press(frame, dialog, "Choose")
    assert frame.session.design.terms[1].column_names == ["dose[2]", "dose[10]"]


def test_a_refused_change_of_kind_leaves_the_table_as_it_was(frame, panel):
    on_column(frame, panel, "site", "Treat as a Number")
    assert "none of its values" in panel.column_error.text()
    assert frame.session.project.edits == ()


def test_edits_that_no_longer_fit_can_be_discarded(frame, panel):
    load(frame, replace(frame.session.project, edits=(CorrectCell("gone", 1, 1.0),)))
    assert "“gone”" in panel.fault.text()
    press(frame, panel, "Discard changes")
    assert frame.session.design and not panel.fault.isVisible()


def test_the_story_and_the_reading_notes_are_shown_with_the_way_to_read_again(frame, panel):
    project, wanted = frame.session.project, []
    load(frame, replace(project, about="A story.", table=replace(project.table, notes=("Skipped a title.",))))
    frame.reread_wanted.disconnect()
    frame.reread_wanted.connect(lambda: wanted.append(True))
    press(frame, panel, "Change reading")
    settle(frame)
    assert (panel.story.label.text(), panel.read_notes.label.text()) == ("A story.", "Skipped a title.")
    assert wanted
    assert panel.minimumSizeHint().width() <= 270


def test_a_name_is_inserted_by_clicking_and_one_with_a_unit_gets_its_backticks(frame, panel):
    load(frame, project_of({"Time (min)": [1, 2, 3, 4, 5, 6], "y": [2, 4, 7, 8, 9, 13]}))
    line = panel.response
    line.names.trigger()
    first = line.popup.visualRect(line.popup.model().index(0, 0)).center()
    QTest.mouseClick(line.popup.viewport(), Qt.MouseButton.LeftButton, pos=first)
    settle(frame)
    assert frame.session.design.y.tolist() == [1, 2, 3, 4, 5, 6]
    retype(line, "log(Time (min))")
    assert "backticks: `Time (min)`. Enter does that" in panel.fault.text()
    QTest.keyClick(line, Qt.Key.Key_Return)
    assert frame.session.project.model.response == "log(`Time (min)`)"
