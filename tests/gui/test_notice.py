from tests.building import project_of
from tests.driving import load

COLUMNS = {"x": [1, 2, 3, 4, 5], "w (--top)": [1, -1, 2, -3, 1], "y": [2, 4, 7, 8, 9]}


def test_an_error_keeps_the_users_text_and_selects_its_rows(window):
    load(window, project_of(COLUMNS, ["x"], weights="`w (--top)`"))
    notice = window.reveal("Fit").notice
    assert "“`w (--top)`” is negative in rows 2 and 4" in notice.message.text()
    notice.select.click()
    assert window.session.selection.rows.tolist() == [2, 4]
    window.session.document.edit_section("Exclude", "model", excluded_rows=(2, 4), response="z")
    load(window, window.session.project)
    assert notice.isVisible() and not notice.select.isVisible()
