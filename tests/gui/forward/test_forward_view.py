import itertools
import time
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from analysis.forward.sizes import monitor_near
from analysis.model.spec import Term
from gui.jobs import State
from tests.building import columns_of, project_of, write_csv
from tests.driving import LEFT, action, click, control, drag, load, points_of, settle, wait_until


@pytest.fixture
def view(window):
    load(window, "ozone")
    window.session.document.edit_section("Size", "forward", sizes=(4,))
    settle(window)
    return window.reveal("Forward plot")


def trajectory_of(window, line):
    return window.session.monitoring.value.searches[0].trajectory(line.key)


def test_curves_arrive_before_the_end_and_the_job_stops_and_closes_cleanly(window, tmp_path, monkeypatch):
    def held_back(*inputs):
        """However fast the machine, it goes no further than the test has seen."""
        for snapshot in monitor_near(*inputs):
            yield snapshot
            while any(len(search.models) > first for search in snapshot.searches):
                inputs[-1].report(1, 2)
                time.sleep(0.005)

    first = 0
    monkeypatch.setattr("analysis.forward.sizes.monitor_near", held_back)
    monkeypatch.setattr("analysis.forward.sizes.seconds_near", lambda *_: 60.0)
    rng = np.random.default_rng(1)
    X = rng.normal(size=(400, 18))
    session, view = window.session, window.reveal("Forward plot")
    window.open_wanted.emit(
        str(write_csv(tmp_path / "wide.csv", columns_of(X, X[:, 0] + rng.normal(size=400))))
    )
    wait_until(lambda: session.design)
    session.document.edit_section("Size", "forward", sizes=(8,), subsamples=20_000)
    settle(window)
    assert session.monitoring.state is State.WAITING and view.notice.run.isVisible()
    assert "will take about" in view.notice.message.text()

    QTest.mouseClick(view.notice.run, LEFT)
    wait_until(lambda: len(view.plot.crowd.values))
    first = len(view.plot.crowd.values)
    wait_until(lambda: len(view.plot.crowd.values) > first)
    assert session.monitoring.state is State.RUNNING
    wait_until(lambda: "left" in window.statusBar().activity.text())

    action(window, "Stop").trigger()
    settle(window)
    assert "incomplete" in view.notice.message.text()
    assert len(view.plot.crowd.values) < session.monitoring.value.searches[0].planned

    action(window, "Run").trigger()
    wait_until(lambda: session.monitoring.value)
    work = session.monitoring.work
    window.close_guards.clear()
    assert window.close()
    assert work.stop[0]
    assert work.fraction < 1


def test_the_plot_frames_the_shortlist_and_its_labels_do_not_overlap(window, view):
    window.session.document.edit_section("Style", "style", label_steps=(40, 48, 64))
    settle(window)
    found, plot = window.session.monitoring.value.searches[0], view.plot
    assert plot.crowd.values.shape == (84, 68)
    low, high = plot.box.viewRange()[1]
    late = found.cp[[line.key for line in plot.curves], -16:]
    assert low < late.min() < late.max() < high < np.nanmax(found.cp) / 2
    named = plot.lettering.end_labels()
    assert {line.label for line in plot.curves} < {line.label for line, _, _ in named}
    places = [place for *_, place in named] + [place for _, place in plot.lettering.step_labels()]
    assert len(places) > len(named)
    assert not any(a.adjusted(0, 0.01, 0, -0.01).intersects(b) for a, b in itertools.combinations(places, 2))


def test_clicking_a_jump_picks_the_model_and_the_row(window, view):
    line = max((line for line in view.plot.curves if line.key >= 0), key=lambda line: line.y[-1] + line.y[-2])
    trajectory, middle = trajectory_of(window, line), (line.y[-1] + line.y[-2]) / 2
    assert line.label in view.plot.describe(QPointF(79.5, middle))
    click(view.plot, 79.5, middle)
    settle(window)
    selection = window.session.selection
    assert (window.session.model, selection.step) == (trajectory.model, 80)
    assert selection.rows.tolist() == trajectory.entered(80).tolist()
    assert f"row {selection.rows[0]} enters" in view.step_bar.caption.text()


def test_brushing_steps_selects_rows_and_one_key_excludes_them(window, view):
    session = window.session
    view.plot.picked.emit(
        int(session.monitoring.value.searches[0].shortlist[0]), Qt.KeyboardModifier.NoModifier
    )
    settle(window)
    expected = trajectory_of(window, view.plot.curves[0]).entered_between(76, 80).tolist()
    drag(view.plot, (75.5, 20), (81, 10))
    assert session.selection.rows.tolist() == expected

    window.activateWindow()
    wait_until(window.isActiveWindow)
    view.plot.setFocus()
    QTest.keyClick(view.plot, Qt.Key.Key_Delete)
    settle(window)
    assert session.design.rows_dropped.tolist() == expected
    assert view.plot.crowd.x[-1] == 80 - len(expected)
    session.document.history.undo()
    settle(window)
    assert view.plot.crowd.x[-1] == 80


def test_the_slider_moves_the_step_with_no_new_search(window, view):
    session, slider = window.session, view.step_bar.slider
    results = (session.monitoring.value, session.following.value)
    handle = QPoint(slider.width() - 6, slider.height() // 2)
    middle = QPoint(slider.width() // 2, slider.height() // 2)
    QTest.mousePress(slider, LEFT, pos=handle)
    QTest.mouseMove(slider, middle)
    QTest.mouseRelease(slider, LEFT, pos=middle)
    settle(window)
    step = session.selection.step
    assert 40 < step < 53
    assert view.step_bar.caption.text().startswith(f"m = {step}: row")
    assert points_of(window.reveal("Fit").effects.plots[0], "hollow").x.size == 80 - step

    QTest.mouseClick(view.step_bar.play, LEFT)
    wait_until(lambda: session.selection.step > step + 1)
    assert (session.monitoring.value, session.following.value) == results


def test_aic_is_shown_less_its_median_or_raw(window, view):
    aic = window.session.monitoring.value.searches[0].aic
    for statistic, expected in (("aic", aic - np.median(aic, axis=0)), ("raw-aic", aic)):
        window.session.document.edit_section("Statistic", "style", statistic=statistic)
        settle(window)
        np.testing.assert_allclose(view.plot.crowd.values, expected, atol=1e-12)


def test_the_style_editor_changes_the_plot(window, view):
    action(window, "Style…").trigger()
    typed = {"x from": "40", "y to": "25", "Colours": "red", "Line types": "dot", "Short names": "time = <T>"}
    for name, text in typed.items():
        QTest.keyClicks(control(window, name), text + "\r")
    settle(window)
    (left, _), (_, top) = view.plot.box.viewRange()
    assert (left, top) == (40, 25)
    line = next(line for line in view.plot.curves if line.label == "<T>, ibh, vh")
    assert (line.colour, line.dash) == ("red", "dot")
    QTest.keyClicks(control(window, "Curve width"), "x\r")
    assert "must be a number" in control(window, "Curve width").parent().error.text()


def test_the_automatic_size_is_that_of_the_selected_model(window):
    load(window, "ozone")
    window.session.selection.set_models([("time", "vh")])
    settle(window)
    assert window.session.monitoring.value.sizes == (3,)
    assert window.reveal("Forward plot").plot.curves[0].label == "time, vh"


def test_clicking_a_candle_opens_its_trajectory(window, view):
    sizes = window.reveal("Sizes")
    settle(window)
    x, _, candle = next(each for each in sizes.plot.placed if each[1].search.size == 6)
    click(sizes.plot, x, candle.median)
    settle(window)
    assert view.isVisible()
    assert trajectory_of(window, view.plot.curves[0]).model == candle.model


def test_the_tables_select_what_they_list(window, view):
    stability = window.reveal("Stability")
    settle(window)
    assert stability.table.cells.index(0, 2).data() == "10"
    tables = window.reveal("Steps")
    settle(window)
    tables.table.selectRow(tables.table.cells.rowCount() - 1)
    assert window.session.selection.rows.tolist() == window.session.following.value.entered(80).tolist()
    tables.choice.setCurrentText("Rejected models")
    settle(window)
    tables.table.selectRow(2)
    assert window.session.design.label(window.session.model) == tables.table.cells.index(2, 0).data()


@pytest.mark.parametrize(
    ("section", "change", "cause"),
    [
        ("model", {"response": "nope"}, "no column “nope”"),
        ("model", {"terms": (Term("log(x1"),)}, "closing bracket"),
        ("model", {"excluded_rows": tuple(range(3, 21))}, "Too few rows"),
        ("forward", {"sizes": (9,)}, "No model has size 9"),
    ],
)
def test_bad_input_is_named_in_the_plot(window, section, change, cause):
    X = np.random.default_rng(0).normal(size=(20, 3))
    project = project_of(columns_of(X[:, :2], X[:, 2]))
    load(window, replace(project, **{section: replace(getattr(project, section), **change)}))
    view = window.reveal("Forward plot")
    assert view.notice.isVisible()
    assert cause in view.notice.message.text()
    assert not view.plot.curves


def test_no_search_is_made_until_it_is_looked_at(window):
    session = window.session
    load(window, "ozone")
    assert session.monitoring.complete and session.following.state is State.IDLE
    session.selection.set_step(50)
    settle(window)
    assert session.following.complete.model == session.model

    session.selection.set_step(None)
    window.reveal("Residuals")
    session.document.edit_section("Exclude", "model", excluded_rows=(1,))
    settle(window)
    assert (session.monitoring.state, session.following.state) == (State.IDLE, State.IDLE)
    view = window.reveal("Forward plot")
    settle(window)
    assert view.plot.crowd.x[-1] == 79
