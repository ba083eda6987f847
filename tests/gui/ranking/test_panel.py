from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from analysis.recommendation import finishing
from gui.jobs import State
from tests.building import columns_of, project_of
from tests.driving import LEFT, NO_KEYS, action, click, control, load, settle, wait_until
from tests.reference.subsets import every_model, ranked


def random_columns(n=40, terms=4, outlier=0.0):
    random = np.random.default_rng(3)
    X = random.normal(size=(n, terms))
    y = X[:, 0] + 0.8 * X[:, 1] + 0.5 * random.normal(size=n)
    if outlier:
        X[0, 2], y[0] = outlier, outlier
    return columns_of(X, y)


def all_models(window):
    view = window.reveal("All Models")
    settle(window)
    return view


@pytest.fixture
def panel(window):
    load(window, project_of(random_columns()))
    return all_models(window)


def displayed(table):
    """{heading: the texts beneath it}."""
    cells = table.model()
    return {
        cells.headerData(column, Qt.Orientation.Horizontal): [
            cells.index(row, column).data() for row in range(cells.rowCount())
        ]
        for column in range(cells.columnCount())
    }


def numbers(texts):
    return np.array([float(text) for text in texts])


def click_row(table, row, keys=NO_KEYS):
    QTest.mouseClick(table.viewport(), LEFT, keys, table.visualRect(table.model().index(row, 0)).center())


def test_every_statistic_stands_under_its_own_heading(window, panel):
    design = window.session.design
    expected = ranked(every_model(design), "bic", design.n)
    column = {name: np.array([entry[name] for entry in expected]) for name in expected[0] if name != "model"}
    likelihoods = np.exp((column["bic"][0] - column["bic"]) / 2)
    wanted = {
        "#": np.arange(1, 17),
        "Size": column["size"],
        "SSE": column["sse"],
        "Cp": column["cp"],
        "AIC": column["aic"],
        "AICc": column["aicc"],
        "BIC": column["bic"],
        "EBIC": column["ebic"],
        "Adj. R²": column["adj-r2"],
        "Δ": column["bic"] - column["bic"][0],
        "Weight": likelihoods / likelihoods.sum(),
    }
    shown = displayed(panel.table)
    assert shown.pop("Terms") == [design.label(entry["model"]) for entry in expected]
    assert shown.keys() == wanted.keys()
    for heading, values in wanted.items():
        tolerance = 5e-3 if heading in ("Δ", "Weight") else 5e-4
        np.testing.assert_allclose(numbers(shown[heading]), values, tolerance, 1e-12, err_msg=heading)
    assert panel.title.text() == "Ranked by BIC: the best 10 of each size"


def test_the_painted_dots_stand_under_the_terms_of_each_model(window, panel):
    table, ranking = panel.table, window.session.ranking.value
    image, accent = table.viewport().grab().toImage(), window.session.theme.colours.accent
    for row in range(5):
        cell = table.visualRect(table.model().index(row, table.names.index("terms")))
        inked = [
            x
            for x in range(cell.left(), cell.right())
            if image.pixelColor(x, cell.center().y()).name() == accent
        ]
        assert {table.term_at(x) for x in inked} == set(ranking.design.texts(ranking.model(row)))


def test_a_click_on_a_heading_sorts_and_keeps_the_selection(window, panel):
    table, header = panel.table, panel.table.horizontalHeader()
    click_row(table, 0)
    heading = QPoint(header.sectionViewportPosition(table.names.index("size")) + 15, header.height() - 5)
    for direction in (1, -1):
        QTest.mouseClick(header.viewport(), LEFT, NO_KEYS, heading)
        settle(window)
        shown = displayed(table)
        assert (direction * np.diff(numbers(shown["Size"])) >= 0).all()
        assert [shown["#"][index.row()] for index in table.selectionModel().selectedRows()] == ["1"]


def test_the_selection_is_linked_both_ways(window, panel):
    session, table = window.session, panel.table
    click_row(table, 1)
    click_row(table, 3, Qt.KeyboardModifier.ControlModifier)
    assert session.selected_models == [session.ranking.value.model(1), session.ranking.value.model(3)]
    session.selection.set_models([("x4",)])
    settle(window)
    (selected,) = table.selectionModel().selectedRows()
    assert displayed(table)["Terms"][selected.row()] == "x4"
    assert table.marked_row == selected.row()


def test_options_change_the_ranking_and_can_be_undone(window, panel):
    by = control(panel, "Rank by")
    by.setCurrentIndex(by.findData("aic"))
    action(window, "Ranking Options…").trigger()
    QTest.keyClicks(control(window, "Best overall"), "3\r")
    settle(window)
    assert panel.title.text() == "Ranked by AIC: the best 3 overall"
    assert list(displayed(panel.table))[:2] == ["#", "AIC"]
    window.session.document.history.undo()
    settle(window)
    assert panel.table.model().rowCount() == 16


def test_excluding_a_row_shows_how_each_model_moved(window):
    load(window, project_of(random_columns(outlier=9.0)))
    window.session.selection.set_without_outliers(False)
    settle(window)
    panel = all_models(window)
    before = displayed(panel.table)["Terms"]
    window.session.document.edit_section("Exclude", "model", excluded_rows=(1,))
    settle(window)
    shown = displayed(panel.table)
    moves = [before.index(terms) - row for row, terms in enumerate(shown["Terms"])]
    assert numbers(shown["Move"]).tolist() == moves
    assert panel.hint.text() == f"New best model without row 1; it was {before[0]}."
    window.session.document.edit_section("Cap", "ranking", max_size=3)
    settle(window)
    assert "Move" not in displayed(panel.table)


def test_the_order_follows_cp_at_the_chosen_step(window, panel):
    session, ranking = window.session, window.session.ranking.value
    session.selection.set_step(30)
    settle(window)
    at_step = {
        session.design.label(model): cp[search.m == 30][0]
        for search in session.monitoring.value.searches
        for model, cp in zip(search.models, search.cp, strict=True)
    }
    shown = displayed(panel.table)
    assert [at_step[terms] for terms in shown["Terms"][: len(at_step)]] == sorted(at_step.values())
    np.testing.assert_allclose(numbers(shown["Cp(m)"][: len(at_step)]), sorted(at_step.values()), 5e-4)
    assert "Cp at step m = 30" in panel.title.text()
    assert session.ranking.value is ranking
    session.selection.set_step(None)
    settle(window)
    assert displayed(panel.table)["#"][:3] == ["1", "2", "3"]


def test_a_search_says_when_it_is_unproven_or_stopped(window):
    random = np.random.default_rng(0)
    session, panel = window.session, window.reveal("Ranking")
    session.document.open(project_of(columns_of(random.normal(size=(200, 90)), random.normal(size=200))))
    wait_until(lambda: "not proven" in panel.title.text())
    assert panel.keep_searching.isVisible()
    panel.keep_searching.control.click()
    wait_until(lambda: panel.title.text().startswith("Incomplete"))
    session.jobs.stop_all()
    settle(window)
    assert panel.title.text().startswith("Incomplete")
    assert panel.table.model().rowCount() > 0


def test_the_bounded_answer_stands_until_its_proof_is_done(window, monkeypatch):
    def beyond_the_bound(design, options, work):
        return replace(finishing.ranked(design, options, work), proven=options.exact)

    monkeypatch.setattr("analysis.recommendation.recommend.ranked", beyond_the_bound)
    session = window.session
    load(window, "ozone")
    bounded, ranking = session.recommending.complete, session.ranking.complete
    assert not bounded.proven
    session.document.edit_section("Keep Searching", "ranking", exact=True)
    assert session.proving.state is State.RUNNING and session.recommending.complete is bounded
    session.proving.stop()
    settle(window)
    assert session.recommending.complete is bounded and session.model == bounded.model
    assert session.ranking.complete is ranking
    session.proving.run()
    settle(window)
    assert session.recommending.complete.proven and session.design is session.proving.complete.design
    session.document.history.undo()
    settle(window)
    assert not session.recommending.complete.proven


def test_the_criteria_view_picks_models_and_sums_weights(window, panel):
    view, ranking = window.reveal("Criteria"), window.session.ranking.value
    view.criterion.setCurrentIndex(view.criterion.findData("cp"))
    settle(window)
    assert [line.label for line in view.plot.lettering.legend] == ["Cp = p"]
    click(view.plot, 5, 5)  # the full model has Cp = p
    assert window.session.selected_models == [ranking.design.full_model]
    weights = [ranking.weights[ranking.members[:, term]].sum() for term in range(4)]
    np.testing.assert_allclose(numbers(displayed(view.weights)["Weight"]), weights, 5e-3)


def test_an_exact_fit_leads_with_its_sse(window):
    load(window, "primitives")
    panel, view = all_models(window), window.reveal("Criteria")
    settle(window)
    shown = displayed(panel.table)
    assert list(shown)[:2] == ["#", "SSE"] and len(shown["#"]) == 31
    assert (shown["Terms"][0], shown["SSE"][0], shown["BIC"][0]) == ("x^0, x^(1/2), x^1", "0", "")
    assert "fits exactly" in panel.hint.text()
    click(view.plot, 5, 0)
    assert window.session.selected_models == [window.session.design.full_model]


def test_the_side_panel_names_the_models_in_words_and_never_scrolls_sideways(window):
    load(window, "ozone")
    table = window.reveal("Ranking").table
    assert [table.words_at(place) for place in (0, 2)] == ["time, ibh, vis, vh", "+\u00a0wind"]
    assert table.horizontalScrollBar().maximum() == 0
