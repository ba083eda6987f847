import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from analysis.model.spec import Term
from tests.building import project_of
from tests.driving import LEFT, NO_KEYS, action, control, load, settle
from tests.panel_driving import (
    choose_on_chip,
    click_entry,
    click_tick,
    enter,
    entry,
    open_dialog,
    press,
    retype,
    window_without_analyses,
)

COLUMNS = {
    "x": np.arange(-2, 28),
    "body mass": np.arange(30) % 7 + 1,
    "site": list("abc") * 10,
    "y": np.sin(np.arange(30)),
}


@pytest.fixture
def frame(request):
    window = window_without_analyses(request)
    load(window, project_of(COLUMNS))
    return window


@pytest.fixture
def panel(frame):
    return frame.reveal("Model library")


def texts(frame):
    return [term.text for term in frame.session.project.model.terms]


def models(panel):
    return int(panel.total.text().split()[0])


def pick_family(dialog, title):
    families = control(dialog, "Kind of term")
    item = families.findItems(title, Qt.MatchFlag.MatchExactly)[0]
    QTest.mouseClick(families.viewport(), LEFT, NO_KEYS, families.visualItemRect(item).center())


def test_terms_are_turned_off_and_forced_and_the_count_follows(frame, panel):
    assert panel.total.text() == "8 models, ranked in under a second"
    click_tick(panel.terms, "x")
    choose_on_chip(frame, panel.terms, "site", "Forced")
    assert [term.state for term in frame.session.project.model.terms] == ["off", "candidate", "forced"]
    assert models(panel) == 2


def test_a_typed_term_shows_its_shape_and_its_cost_also_when_off(frame, panel):
    enter(frame, panel.typed, "log(x)")
    assert entry(panel.terms, "log(x)").remark == "costs 3 rows"
    choose_on_chip(frame, panel.terms, "log(x)", "Forced")
    assert frame.session.design.n == 27
    click_tick(panel.terms, "log(x)")
    settle(frame)
    assert entry(panel.terms, "log(x)").remark == "would cost 3 rows"
    assert entry(panel.terms, "log(x)").sketch.kind == "curve"


def test_names_are_completed_and_errors_show_while_typing(frame, panel):
    retype(panel.typed, "sq")
    QTest.keyClick(panel.typed.popup, Qt.Key.Key_Tab)
    QTest.keyClicks(panel.typed, "bo")
    QTest.keyClick(panel.typed.popup, Qt.Key.Key_Down)
    QTest.keyClick(panel.typed.popup, Qt.Key.Key_Return)
    assert panel.typed.text() == "sqrt(`body mass`"
    assert "closing bracket" in panel.typing_error.text()
    QTest.keyClicks(panel.typed, ")")
    assert not panel.typing_error.isVisible()
    press(frame, panel, "Add the term")
    assert texts(frame)[-1] == "sqrt(`body mass`)"


@pytest.mark.parametrize(
    ("text", "cause"), [("log(site)", "holds words"), ('site == "z"', "no value “z”"), ("(X)", "already")]
)
def test_a_bad_term_is_not_added(frame, panel, text, cause):
    enter(frame, panel.typed, text)
    assert cause in panel.typing_error.text()
    assert len(texts(frame)) == 3


def test_a_bad_term_in_a_project_has_its_error_beside_it(frame, panel):
    load(frame, project_of(COLUMNS, ["x", "log(site)"]))
    assert "holds words" in entry(panel.terms, "log(site)").remark
    assert "holds words" in panel.fault.text()
    assert not frame.reveal("Dataset").fault.text()


def test_delete_in_the_list_removes_terms_and_no_rows(frame, panel):
    frame.session.selection.set_rows([1])
    click_entry(panel.terms, "body mass")
    QTest.keyClick(panel.terms, Qt.Key.Key_Delete)
    assert texts(frame) == ["x", "site"]
    assert frame.session.project.model.excluded_rows == ()


def test_the_constant_and_the_hierarchy_change_the_count(frame, panel):
    for expected in (15, 7):
        QTest.keyClick(panel.constant, Qt.Key.Key_Down)
        settle(frame)
        assert models(panel) == expected
    enter(frame, panel.typed, "x^2")
    action(frame, "Hierarchy").trigger()
    settle(frame)
    assert models(panel) == 3 * 4 - 1


def test_the_sizes_for_the_forward_search_are_typed(frame, panel):
    enter(frame, control(panel, "Size"), "2, 3")
    assert frame.session.project.forward.sizes == (2, 3)


def test_the_palette_previews_and_adds_the_ticked_terms_in_one_step(frame, panel):
    press(frame, panel, "Add Terms…")
    dialog = open_dialog(frame)
    click_tick(control(dialog, "Columns"), "body mass")
    pick_family(dialog, "Powers")
    retype(control(dialog, "Powers"), "2, -1")
    settle(frame)
    assert entry(dialog.preview, "1/x").remark == "costs 1 row"
    click_tick(dialog.preview, "1/x")
    press(frame, dialog, "Add")
    assert texts(frame)[3:] == ["x^2", "`body mass`^2", "1/`body mass`"]
    assert frame.session.document.history.count() == 1


def test_the_palette_says_why_it_can_add_nothing(frame, panel):
    press(frame, panel, "Add Terms…")
    dialog = open_dialog(frame)
    pick_family(dialog, "Interactions")
    settle(frame)
    assert "two or more" in dialog.error.text()
    assert not dialog.confirm.isEnabled()


def test_synthetic_data_open_as_a_project(frame):
    action(frame, "Synthetic Data…").trigger()
    dialog = open_dialog(frame)
    for name, text in {"y =": "3*log(t)", "Noise": "0", "Outliers (%)": "0", "Rows": "12"}.items():
        retype(control(dialog, name), text)
    enter(frame, control(dialog, "From"), "0")
    assert "undefined at t = 0" in dialog.error.text()
    enter(frame, control(dialog, "From"), "0.5")
    assert_allclose(frame.session.design.y, 3 * np.log(np.linspace(0.5, 1, 12)))
    assert frame.session.project.model.terms[0] == Term("log(t)")


def test_the_example_of_five_primitives_makes_31_models(frame, panel):
    load(frame, "primitives")
    assert (models(panel), panel.constant.currentText()) == (31, "candidate")
    assert panel.minimumSizeHint().width() <= 360


def test_the_palette_ticks_all_columns_and_offers_no_shape_of_a_column_with_two_values(frame, panel):
    load(frame, project_of({"on": np.arange(30) % 2} | COLUMNS))
    press(frame, panel, "Add Terms…")
    dialog = open_dialog(frame)
    press(frame, dialog, "Tick all columns")
    assert dialog.preview.titles == [
        "on",
        "x",
        "x^2",
        "`body mass`",
        "`body mass`^2",
    ]


def test_found_terms_are_marked_an_edit_makes_the_form_the_users_and_a_click_gives_it_back(frame, panel):
    x, z, noise = np.random.default_rng(0).uniform(1, 50, (3, 200))
    load(frame, project_of({"x": x, "z": z, "y": 9 * np.log(x) + z / 4 + noise / 50}, form="auto"))
    assert entry(panel.terms, "log(x)").remark == "found" and panel.form.isChecked()
    click_tick(panel.terms, "z")
    settle(frame)
    assert "log(x)" in texts(frame) and not panel.form.isChecked()
    panel.form.click()
    assert (frame.session.project.model.form, texts(frame)) == ("auto", ["x", "z"])
