"""The panels with more columns than rows, and more than fit on the screen."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from analysis.step import Step
from gui.jobs import State
from tests.building import columns_of, project_of, regression
from tests.driving import action, load, settle, wait_until
from tests.gui.ranking.test_panel import all_models, displayed
from tests.panel_driving import choose_on_chip, click_entry, click_tick, entry, retype


@pytest.fixture
def wide():
    return project_of(columns_of(*regression(0, 60, 400)))


def test_columns_are_found_by_name_and_changed_together(window, wide):
    load(window, wide)
    columns = window.reveal("Dataset").columns
    window.activateWindow()
    wait_until(window.isActiveWindow)
    retype(columns.filter, "X39")
    wanted = ["x39", *(f"x{j}" for j in range(390, 400))]
    assert columns.titles == wanted
    QTest.keyClick(columns.filter, Qt.Key.Key_Return)
    assert columns.chosen == wanted
    choose_on_chip(window, columns, "x39", "Ignored")
    assert [term.text for term in window.session.project.model.terms if term.state == "off"] == wanted
    columns.filter.clear()
    assert (len(columns.titles), columns.chosen) == (401, wanted)


def test_a_filter_does_not_outlast_the_long_list(window, wide):
    load(window, wide)
    terms = window.reveal("Model library").terms
    retype(terms.filter, "x400")
    click_entry(terms, "x400")
    click_tick(terms, "x400")
    assert window.session.project.model.terms[-1].state == "off"
    load(window, "ozone")
    assert terms.filter.isHidden() and len(terms.titles) == len(window.session.library.terms)


def test_thumbnails_are_drawn_when_they_come_into_sight(window, wide):
    load(window, wide)
    for chips in (window.reveal("Dataset").columns, window.reveal("Model library").terms):
        assert entry(chips, "x1").sketch and not entry(chips, "x400").sketch
        chips.scrollToBottom()
        settle(window)
        assert entry(chips, "x400").sketch


def test_a_stopped_search_leaves_a_screened_library(window, wide, monkeypatch):
    def endless(*inputs):
        while True:
            inputs[-1].check()
            yield None

    monkeypatch.setattr("analysis.recommendation.recommend.recommend", endless)
    window.session.document.open(wide)
    wait_until(lambda: window.session.recommending.state is State.RUNNING)
    action(window, "Stop").trigger()
    settle(window)
    design = window.session.design
    assert len(design.terms) < 30 and "x1" in design.texts(window.session.model)
    assert window.session.monitoring.complete


def test_moves_are_matched_by_term_when_other_terms_pass_the_screen(window, wide):
    load(window, wide)
    panel, session = all_models(window), window.session
    library, before = session.design.texts(session.design.full_model), displayed(panel.table)["Terms"]
    session.document.edit_section("Exclude", "model", excluded_rows=tuple(range(1, 21)))
    settle(window)
    assert session.design.texts(session.design.full_model) != library
    fields = panel.table.listing.fields
    moves = [before.index(t) - row if t in before else np.inf for row, t in enumerate(fields["terms"].values)]
    assert fields["move"].values.tolist() == moves


def test_run_does_not_start_the_work_of_a_view_that_was_left(window, monkeypatch):
    monkeypatch.setattr("analysis.study.Study.sweeping", lambda _: Step("Sizes", print, (), lambda _: 600.0))
    load(window, "ozone")
    view = window.reveal("Sizes")
    settle(window)
    assert view.notice.run.isVisible() and action(window, "Run").isEnabled()
    window.reveal("Fit")
    assert not action(window, "Run").isEnabled()
    window.reveal("Sizes")
    settle(window)
    assert view.notice.run.isVisible()
