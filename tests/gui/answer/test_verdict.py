import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from analysis.recommendation import recommend as recommending
from tests.building import project_of
from tests.driving import LEFT, NO_KEYS, action, control, load, settle, wait_until


def shown(banner):
    return banner.document()


def click_link(window, target):
    banner = control(window, "Verdict")
    for point in (QPoint(x, y) for y in range(6, banner.height(), 8) for x in range(6, banner.width(), 12)):
        if banner.anchorAt(point) == target:
            QTest.mouseClick(banner.viewport(), LEFT, NO_KEYS, point)
            return settle(window)
    raise AssertionError(f"there is no link to {target}")


def test_each_part_leads_to_its_evidence(window, cli):
    load(window, "false_term")
    selection = window.session.selection
    assert (
        shown(control(window, "Verdict")).toPlainText() == cli("recommend", "example:false_term")["verdict"]
    )
    click_link(window, "OUTLIERS")
    assert (selection.rows.tolist(), window.centre.in_front) == ([17, 18, 41, 52], "Outliers")
    click_link(window, "ALL_ROWS")
    assert selection.models == (("temperature", "minutes", "humidity"),)
    assert "humidity" in control(window, "Equation").toPlainText()
    assert control(window, "Back to the answer").isVisible()
    click_link(window, "MODEL")
    assert (selection.models, selection.without_outliers, window.centre.in_front) == (
        (),
        True,
        "Coefficients",
    )
    assert not control(window, "Back to the answer").isVisible()
    action(window, "Copy the Verdict").trigger()
    assert QGuiApplication.clipboard().text().startswith("Use temperature and minutes")


def test_an_edit_takes_the_old_verdict_away_at_once_and_keeps_its_height_meanwhile(window):
    load(window, "stars")
    banner = control(window, "Verdict")
    height = banner.height()
    window.session.document.edit_section("Exclude", "model", excluded_rows=(11, 20, 30, 34))
    assert shown(banner).toPlainText().startswith("Working out")
    assert banner.height() == height
    settle(window)
    assert "no row is an outlier" in shown(banner).toPlainText()
    window.session.document.edit_section("Break", "model", response="nothing")
    settle(window)
    assert "no column “nothing”" in shown(banner).toPlainText()


def test_the_best_so_far_shows_while_it_searches_and_a_stopped_search_is_taken_up(window, monkeypatch):
    def slowly(*inputs):
        for snapshot in recommend(*inputs):
            yield snapshot
            while not go_on.wait(0.005):
                inputs[-1].check()

    go_on, recommend, banner = threading.Event(), recommending.recommend, control(window, "Verdict")
    monkeypatch.setattr(recommending, "recommend", slowly)
    window.open_wanted.emit("example:stars")
    wait_until(lambda: "The best so far is log_light on" in banner.accessibleDescription())
    action(window, "Stop").trigger()
    go_on.set()
    settle(window)
    click_link(window, "run")
    assert window.session.recommending.complete.outliers.tolist() == [11, 20, 30, 34]


def test_names_stay_text_and_long_ones_leave_room_for_the_rest(window):
    x, noise = np.random.default_rng(1).normal(size=(2, 40))
    load(window, project_of({"<i>a</i> & " + "very long " * 60 + "name": x, "y": 5 * x + noise}))
    banner = control(window, "Verdict")
    assert shown(banner).toPlainText().startswith("Use <i>a</i> & very")
    assert shown(banner).toPlainText().endswith("no row is an outlier.")
    assert shown(banner).size().height() <= banner.contentsRect().height()


def test_compare_shows_both_fits_and_selects_from_its_lists(window):
    load(window, "false_term")
    view = window.reveal("Outliers")
    settle(window)
    term, ours, _, on_all_rows, _ = view.fits.cells.sheet.fields
    assert (term.text(3), ours.text(3), on_all_rows.text(3)) == ("humidity", "", "-0.22561")

    def click_second_line(table):
        QTest.mouseClick(table.viewport(), LEFT, NO_KEYS, table.visualRect(table.cells.index(1, 0)).center())

    click_second_line(view.rows)
    assert window.session.selection.rows.tolist() == [18]
    view = window.reveal("Runners-up")
    settle(window)
    click_second_line(view.table)
    assert window.session.selection.models == (("temperature", "minutes", "humidity"),)


@pytest.mark.parametrize(
    ("cells", "advice"),
    [
        ("y\n1\n3\n2\n5\n", "no terms to choose from"),
        ("a,b\nx,p\ny,q\nx,q\n", "Treat as a Number"),
        ("a,b,y\n1,4,2\n2,1,5\n3,7,4\n", "add rows"),
        ("x,y\n" + "".join(f"{i},5\n" for i in range(12)), "choose another response"),
        (
            "x,y\n" + "".join(f"{i if i % 3 else ''},{9 * i + i * i % 7}\n" for i in range(12)),
            "only 8 of 12 rows",
        ),
    ],
)
def test_a_table_that_allows_no_real_choice_gets_advice(window, tmp_path, cells, advice):
    (path := tmp_path / "table.csv").write_text(cells)
    window.open_wanted.emit(str(path))
    settle(window)
    assert advice in control(window, "Verdict").accessibleDescription()
